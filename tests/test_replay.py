"""`agentbench replay`: recorded outputs, ranked."""

import json
import random

import pytest

from agentbench.errors import UsageError
from agentbench.suites.recording_file import MOST_VARIANTS, read_recordings


def variant(id, output="Hello", cost=0.001, **changes):
    figures = {"promptTokens": 6, "completionTokens": 9, "latencyMs": 420, "costUsd": cost}
    return {"id": id, "prompt": "Greet the user.", "output": output} | figures | changes


def record(cli, *variants):
    return cli.write("greetings.json", json.dumps({"name": "greetings", "variants": variants}))


def totals(cli, *options):
    results = cli("replay", "greetings.json", "--json", *options).json["results"]
    return [(result["subject"], pytest.approx(result["score"])) for result in results]


def test_the_total_is_the_weighted_mean_of_the_checks(cli):
    record(cli, variant("dear", "Hello, can I help?", 0.004), variant("cheap", "Hello there", 0.001))
    assert totals(cli) == [("cheap", 0.75), ("dear", 0)]
    options = ["--keywords", "hello, help", "--target-length", 4, "--length-unit", "words"]
    assert totals(cli, *options) == [("dear", 2 / 3), ("cheap", (0.5 + 0.5 + 0.75) / 3)]
    options = ["--keywords", "help", "--target-length", 22, "--max-cost", 0.002, "--weights", "keywords=2,length=0.5"]
    assert totals(cli, *options) == [("dear", (2 + 0.5 * 18 / 22) / 3.5), ("cheap", (0.25 + 0.5) / 3.5)]


def test_keywords_are_words_anywhere_in_the_output(cli):
    outputs = {
        "marked": "A REFUND is due.\nFINAL ANSWER: yes",
        "hedged": "Final answer: a refund or a voucher",
        "denied": "There is no refund.",
        "thought": "<think>Refunds?</think>Yes.",
        "inside": "It is nonrefundable.",
        "empty": "",
    }
    record(cli, *(variant(name, output) for name, output in outputs.items()))
    scores = dict(totals(cli, "--keywords", "refund", "--weights", "cost=0"))
    assert scores == {"marked": 1, "hedged": 1, "denied": 1, "thought": 1, "inside": 0, "empty": 0}
    scores = dict(totals(cli, "--keywords", "refund", "--case-sensitive", "--weights", "cost=0"))
    assert (scores["marked"], scores["denied"]) == (0, 1)


def test_the_leaderboard_has_bars_and_nothing_is_left_behind(cli):
    record(cli, variant("b\x1b[2J[red]", cost=0.0002, latencyMs=100), variant(7, cost=0.00005, latencyMs=400))
    header, _, *rows = cli("replay", "greetings.json", "--bar-width", 4, "--no-color").out.splitlines()
    assert header.split() == ["#", "ID", "TOTAL", "COST", "LATENCY"]
    assert [" ".join(row.split()) for row in rows] == [
        "1 7 ███░ 0.75 █░░░ $0.00005 ████ 400ms",
        r"2 b\x1b[2J[red] ░░░░ 0.00 ████ $0.00020 █░░░ 100ms",
    ]
    assert [path.name for path in cli.folder.iterdir()] == ["greetings.json"] and not list(cli.tmp.iterdir())


def test_no_color_and_a_narrow_terminal_lose_no_figure(cli):
    record(cli, variant("free", cost=0, latencyMs=0), variant("also free", cost=0, latencyMs=0))
    env = {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert "\x1b[32m" in cli("replay", "greetings.json", env=env).out
    out = cli("replay", "greetings.json", "--no-color", "--bar-width", 200, env=env).out
    assert "\x1b" not in out and [out.count(figure) for figure in ("1.00", "$0.00000", "0ms")] == [2, 2, 2]


def test_with_results_it_is_a_run_like_any_other(cli):
    record(cli, variant("one", "Hello"), variant("two", "Good day"))
    cli("replay", "greetings.json", "--keywords", "hello", "--results", "results")
    shown = cli("show", "latest", "t2.1.1").out
    assert "Greet the user." in shown and "Good day" in shown and "lacks 'hello'" in shown
    assert "one ranks first, with 0.50" in (cli.runs[0] / "report.md").read_text()


def test_the_examples_are_listed_and_say_that_they_are_made_up(cli):
    lines = cli("replay", "--list").out.splitlines()
    assert len(lines) == 3 and all("3 variants" in line and "Made up" in line for line in lines)
    assert len(cli("replay", lines[0].split()[0], "--json").json["trials"]) == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Name a FILE"),
        (["release-notes"], "Did you mean release-note"),
        (["release-note", "--max-cost", "nan"], "--max-cost"),
        (["release-note", "--weights", "price=2"], "keywords, length, cost"),
        (["release-note", "--weights", "length=2"], "Add --target-length"),
        (["release-note", "--weights", "cost=0"], "nothing to score"),
        (["release-note", "--length-unit", "words"], "--target-length"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    assert cause in cli.refuses("replay", *options, "--results", "results")


def saved(*variants):
    return json.dumps({"variants": variants})


BROKEN = {
    "`variants[1].costUsd` is missing": saved(variant("a"), variant("b")).replace('costUsd": 0.001}]', 'cost": 1}]'),
    "`variants[0].latencyMs`: Input should be a valid number": saved(variant("a", latencyMs="420ms")),
    "`variants[0].costUsd`: Input should be greater": saved(variant("a", cost=-1)),
    "`variants[0].costUsd`": saved(variant("a", cost=float("nan"))),
    "`variants[0].promptTokens`: Input should be a number": saved(variant("a", promptTokens=True)),
    "`variants[0].output`: Input should be a valid string, but is null": saved(variant("a", None)),
    "`variants[0].id`": saved(variant(" ")),
    "`variants[0]` must be an object": saved("a"),
    "two variants have the `id` 'a'": saved(variant("a"), variant("a ")),
    "`variants`: List should have at least 1": saved(),
    f"at most {MOST_VARIANTS}": saved(*map(variant, range(MOST_VARIANTS + 1))),
    "`output` is given twice": saved(variant("a")).replace('"prompt"', '"output": "x", "prompt"'),
    "must hold one object": "[]",
    "r.json:2:1: this is not valid JSON": '{"variants": [\n',
    "nested too deeply": "[" * 100_000,
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_recording_names_the_field(tmp_path, cause):
    (tmp_path / "r.json").write_text(BROKEN[cause])
    with pytest.raises(UsageError) as refusal:
        read_recordings(str(tmp_path / "r.json"))
    assert cause in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("escaped", [True, False])
def test_a_recording_reads_the_same_however_it_was_saved(tmp_path, encoding, escaped):
    content = {"recorded": "today", "variants": [variant("a", "Grüß 👋", "0.001", promptTokens=6.0, model="m")]}
    text = json.dumps(content, indent="\t", ensure_ascii=escaped).replace("\n", "\r\n")
    (tmp_path / "mine.json").write_bytes(text.encode(encoding))
    file = read_recordings(str(tmp_path / "mine.json"))
    recording = file.variants[0].recording
    assert (file.name, recording.output, recording.cost_usd, recording.prompt_tokens) == ("mine", "Grüß 👋", 0.001, 6)


def test_a_damaged_recording_is_refused_in_a_line_or_can_be_stored(tmp_path):
    chance, whole, refused = random.Random(11), saved(variant("a"), variant("b")).encode(), 0
    damage = [b"", b'"', b"{", b"]", b"-", b"e999", b"9" * 5000, b"\xff", b"\\ud800", b"\0", b"null", b"x"]
    for _ in range(1000):
        at = chance.randrange(len(whole))
        (tmp_path / "r.json").write_bytes(whole[:at] + chance.choice(damage) + whole[at + chance.randrange(4) :])
        try:
            assert read_recordings(str(tmp_path / "r.json")).model_dump_json()
        except UsageError as error:
            refused += 1
            assert "r.json" in str(error) and "\n" not in str(error) and len(str(error)) < 400
    assert 500 < refused < 1000
