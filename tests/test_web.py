"""The web app: who gets in, and runs from start to review."""

import json
import re
import shutil
import threading

import httpx
from conftest import FIX
from fake_server import Say, call, steps
from web_kit import ESSAY, HOSTILE, SUM, app, browser, eventually, page  # noqa: F401

from agentbench.store.lock import writer_of

# ruff: noqa: F811


def report_of(folder):
    return json.loads((folder / "report.json").read_text())


def stalling(after):
    """Answers so many requests, and holds the rest until its `go` is set."""

    def script(_):
        script.asked += 1
        if script.asked > after:
            script.go.wait(60)
        return Say("42")

    script.asked, script.go = 0, threading.Event()
    return script


def test_only_the_owner_gets_in(app, cli):
    stranger = httpx.Client(base_url=app.url, headers={"Origin": app.url}, trust_env=False)
    for path in ("/", "/?token=wrong", "/?token=é", "/suites/core", "/static/app.js"):
        assert stranger.get(path).status_code == 403
    assert stranger.post("/suites", json={"name": "a"}).status_code == 403
    assert app.http.get("/", headers={"Host": "rebound.example"}).status_code == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert app.http.post("/suites", json={"name": "a"}, headers={"Origin": origin}).status_code == 403
    assert not (cli.folder / "suites").exists()

    welcome = stranger.get(app.link.replace("/?", "//other.example/?page=2&"))
    assert welcome.headers["location"] == "/other.example/?page=2"
    assert "HttpOnly" in welcome.headers["set-cookie"]
    home = stranger.get("/")
    assert "No runs yet" in home.text
    assert "default-src 'none'" in home.headers["content-security-policy"]
    assert "unsafe" not in home.headers["content-security-policy"]
    assert "--port" in cli.refuses("serve", "--port", app.url.rpartition(":")[2])


def test_paths_stay_inside_the_folders(app, cli, serve):
    cli.suite(SUM)
    cli.run(serve(), "--results", "elsewhere")
    (outside,) = (cli.folder / "elsewhere").iterdir()
    for folder, name, target in (("results", "link", outside), ("suites", "link.yaml", cli.folder / "suite.yaml")):
        (cli.folder / folder).mkdir()
        (cli.folder / folder / name).symlink_to(target)
    for path in (
        "/runs/link",
        f"/runs/..%2Felsewhere%2F{outside.name}",
        "/suites/link.yaml",
        "/suites/..%2Fsuite.yaml",
    ):
        app.get(path, 404)
    app.get("/static/..%2Fapp.py", 404)
    app.post("/suites", 400, name="../escaped")
    app.post("/suites", 404, name="copy", original="../suite.yaml")
    app.post("/runs", 404, models=["builtin/solver"], agent=["build"], suite=["suite.yaml"])
    assert not (cli.folder / "escaped.yaml").exists()


def test_a_run_is_started_watched_cancelled_and_resumed(app, cli, serve, page):
    cli.suite(SUM, SUM, SUM, file="suites/sums.yaml")
    server = serve(script := stalling(after=1))
    app.open(page, "/new")
    page.wait_for_selector("#models :text('No model server answers')")
    page.fill("[name=base_url]", server.url)
    page.click("#scan")
    page.check("[name=models][value='m:latest']")
    page.uncheck("[value=core]")
    page.check("[value='sums.yaml']")
    page.fill("[name=runs]", "many")
    page.click("text=Start run")
    page.wait_for_selector("#toast:has-text('--runs')")
    assert not cli.runs

    for name, value in {"runs": "1", "temperature": "0.5", "context": "4096", "message": "--sandbox=none"}.items():
        page.fill(f"[name={name}]", value)
    page.click("text=Start run")
    page.wait_for_selector(".now:has-text('1 of 3'):has-text('m:latest'):has-text('50 tokens/s')")
    page.click("button.cell.solved")
    page.wait_for_selector("#drawer[open] :text('17 + 25?')")
    page.keyboard.press("Escape")

    page.click("button:text-is('Cancel')")
    page.wait_for_selector("button:text-is('Resume')")
    assert len(report_of(cli.runs[0])["trials"]) == 1
    script.go.set()
    page.click("button:text-is('Resume')")
    page.wait_for_selector("h1 .tag:text-is('complete')")
    page.wait_for_selector(".scale div:has-text('from 50'):has-text('m:latest')")
    assert page.locator("button.cell.solved").count() == 3
    config = report_of(cli.runs[0])["run"]["config"]
    assert (config["temperature"], config["context"]) == (0.5, [4096])
    assert (config["message"], config["sandbox"]) == ("--sandbox=none", None)


def test_a_command_line_run_is_followed_and_cancelled_and_a_refused_resume_says_why(app, cli, serve):
    cli.suite(SUM, SUM)
    server = serve(script := stalling(after=1))
    process = cli.start("--base-url", server.url, "--models", "m", "--suite", "suite.yaml", "--runs", 1)
    eventually(lambda: script.asked > 1)
    home = f"/runs/{cli.runs[0].name}"
    assert ">running<" in app.get("/")
    eventually(lambda: "1 of 2" in app.get(home))
    assert "already going" in app.post(f"{home}/resume", 400)["error"]
    for _ in range(3):
        app.post(f"{home}/cancel")
    assert process.wait(60) == 130
    assert report_of(cli.runs[0])["run"]["status"] == "incomplete"

    cli.suite(SUM, SUM, SUM)
    app.post(f"{home}/resume")
    eventually(lambda: "the suite suite has changed" in app.get(home))
    eventually(lambda: not writer_of(cli.runs[0]))
    script.go.set()


def test_a_run_that_ends_at_once_is_found_and_bad_input_starts_none(app, cli):
    cli.suite(SUM, file="suites/sums.yaml")
    usual = {"models": ["builtin/chatter"], "agent": ["build"], "suite": ["sums.yaml"]}
    assert "model" in app.post("/runs", 400, **usual | {"models": []})["error"]
    assert "agent_command" in app.post("/runs", 400, **usual, agent_command=["true"])["error"]
    assert "message" in app.post("/runs", 400, **usual, message=["\0"])["error"]
    assert "builtin/solver" in app.post("/runs", 400, **usual | {"models": ["builtin/solvr"]})["error"]
    assert not cli.runs
    assert app.post("/runs", **usual)["go"] == f"/runs/{cli.runs[0].name}"


def test_a_person_grades_an_answer(app, cli, serve, page):
    cli.suite(ESSAY, ESSAY)
    cli.run(serve(steps(Say(f"<think>hidden</think>{HOSTILE}")), models=["secret-model"]))
    app.open(page)
    page.click(f"text={cli.runs[0].name}")
    page.click(".tabs :text('Review')")
    assert page.locator(".case .pair pre").first.inner_text() == "Three lines."
    assert page.locator(".case .pair pre").nth(1).inner_text() == HOSTILE
    assert "secret-model" not in page.content()
    page.get_by_label("Right").first.check()
    page.get_by_label("Why").first.fill("It scans.")
    page.click("text=Save verdicts")
    page.wait_for_selector(".tabs .tag:text-is('1')")

    trials = {trial["status"]: trial for trial in report_of(cli.runs[0])["trials"]}
    graded, verdict = trials["graded"], trials["graded"]["verdicts"][0]
    assert (graded["score"], verdict["by"], verdict["reason"]) == (1, "person", "It scans.")
    # A stale page changes no verdict, and stores none of its others.
    again = [{"trial": trials[status]["id"], "check": "form", "passed": False} for status in ("unscored", "graded")]
    app.post(f"/runs/{cli.runs[0].name}/review", 400, grades=again)
    stored = json.loads(app.get(f"/runs/{cli.runs[0].name}/report.json"))["trials"]
    assert {trial["status"]: trial for trial in stored} == trials


def test_the_audit_filters_sorts_and_pages(app, cli, serve):
    cli.suite(*[SUM] * 59, SUM | {"name": "odd-one", "checks": {"answer": {"type": "number", "expected": 7}}})
    cli.run(serve(steps(Say("42"))), "--jobs", 4)
    home = f"/runs/{cli.runs[0].name}"

    def listed(query):
        return [int(task) for task in re.findall(r'data-trial="trials/t1\.(\d+)', app.get(f"{home}/trials?{query}"))]

    assert listed("sort=task") == list(range(1, 51))
    assert listed("sort=-task&page=2") == listed("sort=-task&page=99") == list(range(10, 0, -1))
    assert listed("outcome=failed") == listed("q=ODD-one") == listed("sort=score&page=x")[:1] == [60]
    assert listed("subject=nobody") == []
    assert "odd-one" in app.get(f"{home}/matrix/0/all/2")
    app.get(f"{home}/trials/none", 404)


def test_runs_are_listed_compared_and_downloaded(app, cli, serve, page):
    cli.run(serve(steps(Say("No."))), "--runs", 8)
    cli.run(serve(steps(call("edit", **FIX), Say("Fixed."))), "--runs", 8)
    older, newer = cli.runs
    shutil.copytree(older, broken := older.with_name("0-broken"))
    (broken / "run.sqlite").write_text("not a database")
    app.open(page)
    assert "unreadable" in page.inner_text("tbody tr >> nth=2")
    assert report_of(newer)["results"][0]["hardware"] in page.inner_text("tbody tr >> nth=0")
    for folder in (older, newer):
        page.check(f"[value='{folder.name}']")
    page.click("button:text-is('Compare')")
    assert page.inner_text(".lead") == cli("compare", older, newer, "--json").json["comparisons"][0]["verdict"]

    (newer / "report.html").write_text(HOSTILE)
    for ending, start in {"html": "<!doctype", "md": "# agentbench", "json": "{", "xml": "<?xml"}.items():
        response = app.http.get(f"/runs/{newer.name}/report.{ending}")
        assert response.text.startswith(start)
        assert response.headers["content-disposition"].startswith("attachment")
    assert "127.0.0.1" not in app.get(f"/runs/{newer.name}/report.html?share=1")

    page.set_viewport_size({"width": 360, "height": 700})
    for path in ("/", "/compare", "/new", "/suites", f"/runs/{newer.name}", f"/runs/{newer.name}/trials"):
        app.open(page, path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
