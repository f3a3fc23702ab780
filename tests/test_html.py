"""report.html, opened from its file in a real browser."""

import base64
import json
import random
import re
import zlib

import pytest
from conftest import FIX
from fake_server import Say, call, steps
from web_kit import HOSTILE, SUM, browser, page  # noqa: F401

from agentbench.reports.charts import best_trade_offs, of_samples
from agentbench.reports.svg import Axis

# ruff: noqa: F811


def unpacked(html):
    chunks = re.findall(r'data-keys="[^"]*">([^<]*)<', html)
    return {key: part for each in chunks for key, part in json.loads(zlib.decompress(base64.b64decode(each))).items()}


def test_the_report_is_one_file_whose_cells_open_their_trials(cli, serve, page):
    def script(body):
        solving = steps(call("edit", **FIX), Say("Fixed."))
        return solving(body) if body["model"].startswith("good") else Say("I would rather not.")

    report = cli.run(serve(script, models=["good", "bad"]), "--models", "good,bad,builtin/chatter", "--runs", 2)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((cli.runs[0] / "report.html").as_uri())

    assert page.inner_text("main .lead") == report["recommendation"]
    assert page.locator(".track .score").count() == 3
    assert page.locator(".track .score.scripted").count() == 1
    for title in ("Quality against time", "Quality against memory"):
        chart = page.locator("figure", has_text=title)
        assert chart.locator(".dot").count() == 2
        assert any(tip.startswith("good") for tip in chart.locator(".dot.best title").all_text_contents())

    page.locator("button.cell.solved").click()
    assert page.inner_text("#drawer .diff .added").strip() == "+    return a + b"
    assert "old_string" in page.inner_text("#drawer .call")
    assert report["trials"][0]["verdicts"][0]["check"] in page.inner_text("#drawer .checks")
    page.click("#drawer nav button >> nth=1")
    page.wait_for_selector("#drawer .eyebrow:has-text('repeat 2')")
    page.keyboard.press("Escape")
    page.locator(".findings", has_text="bad").get_by_text("See an example").first.click()
    page.wait_for_selector("#drawer[open] :text('I would rather not.')")
    assert [url for url in requests if not url.startswith("blob:")] == [page.url]

    page.keyboard.press("Escape")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(background) != light


def test_what_models_and_users_wrote_stays_text(cli, serve, page):
    cli.suite({"id": HOSTILE, "category": HOSTILE, "prompt": HOSTILE}, tiers={HOSTILE: 0}, name=HOSTILE)
    script = steps(call("write", path="x.html", content=HOSTILE), Say(f"{HOSTILE}\u202e\x1b"))
    cli.run(serve(script, models=[HOSTILE, "m"]), "--models", f"{HOSTILE},m", "--message", HOSTILE)
    page.goto((cli.runs[0] / "report.html").as_uri())
    page.click("button.cell >> nth=0")
    assert page.inner_text("#drawer .diff .added").strip() == f"+{HOSTILE}"
    assert page.inner_text("#drawer .assistant pre") == f"{HOSTILE}\\u202e\\x1b"
    assert HOSTILE in page.inner_text(".matrix tbody th")
    assert page.locator("img").count() == 0


def test_a_long_matrix_is_paged_and_can_show_only_what_failed(cli, serve, page):
    wrong = {"checks": {"answer": {"type": "number", "expected": 7}}}
    cli.suite(*[SUM] * 119, SUM | wrong)
    cli.run(serve(steps(Say("42"))), "--jobs", 4)
    page.goto((cli.runs[0] / "report.html").as_uri())
    assert page.locator("button.cell").count() == 50
    page.click("text=Next")
    page.wait_for_selector(".matrix th:text-is('51')")
    page.select_option("[aria-label='Which tasks']", label="1 not always solved")
    page.click("button.cell.failed")
    page.wait_for_selector("#drawer[open] .eyebrow:has-text('t1.120.1')")


def test_merged_runs_keep_their_own_trials_and_a_shared_report_has_no_transcript(cli, serve):
    cli.suite(SUM)
    for reply in ("first secret 42", "second secret 41"):
        cli.run(serve(steps(Say(reply))))
    parts = unpacked(cli("report", *cli.runs, "--format", "html").out)
    assert "first secret" in parts["trials/1:t1.1.1"]
    assert "second secret" in parts["trials/2:t1.1.1"]

    shared = cli("report", "--format", "html", "--share").out
    assert "not solved" in unpacked(shared)["trials/t1.1.1"]
    for private in ("secret", "17 + 25", "127.0.0.1", str(cli.folder)):
        assert private not in shared + str(unpacked(shared))


def test_depth_gets_a_curve_and_an_unwritable_cache_does_no_harm(cli, serve):
    buried = [
        SUM | {"prompt": "{haystack}?", "haystack": {"tokens": n, "position": 0.5, "fact": "42"}} for n in (500, 2000)
    ]
    cli.suite(*buried)
    cli.run(serve(steps(Say("42"))), env={"XDG_CACHE_HOME": str(cli.write("a-file", "x"))})
    html = (cli.runs[0] / "report.html").read_text()
    assert "Recall by depth" in html
    assert 'points="0,0 100,0"' in html


def test_timed_commands_and_recordings_are_reported(cli):
    cli("time", "--runs", 2, "--results", "results", "--name", "greet", "echo '<b>hello'")
    html = cli("report", "--format", "html").out
    assert "Time of each valid run" in html
    assert "&lt;b&gt;hello" in unpacked(html)["trials/t1.1.2"]
    cli("replay", "release-note", "--results", "results")
    assert cli("report", "--format", "html").out.count('<span class="tag">recording</span>') == 3


def test_a_spike_survives_among_many_samples():
    samples = [[1000 + second, 400 if second == 7777 else 10, 50] for second in range(20_000)]
    cpu, memory = of_samples({"server": samples})
    heights = [float(point.split(",")[1]) for point in re.search(r'points="([^"]*)"', cpu)[1].split()]
    assert len(heights) < 300
    assert min(heights) == 0
    assert "MiB" in memory


@pytest.mark.parametrize("seed", range(5))
def test_the_best_trade_offs_are_those_that_nothing_beats(seed):
    rng = random.Random(seed)
    places = [(rng.randint(1, 8), rng.randint(0, 8)) for _ in range(12)]
    unbeaten = {a for a in places if not any(b != a and b[0] <= a[0] and b[1] >= a[1] for b in places)}
    assert best_trade_offs(places) == sorted(unbeaten)


def test_an_axis_holds_its_greatest_value_in_a_few_steps():
    rng = random.Random(0)
    for most in [0, 1, 15, *(10 ** rng.uniform(-6, 9) for _ in range(500))]:
        axis = Axis.up_to("", most)
        assert 3 <= len(axis.ticks) <= 7
        assert 0 <= axis.place(most) <= 100
