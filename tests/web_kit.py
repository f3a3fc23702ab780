"""A browser, and a running `agentbench serve`, for the tests of report.html and the web app."""

import os
import shutil
import signal
import time

import httpx
import pytest
from conftest import require

from agentbench.store.lock import writer_of

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
HOSTILE = "</pre></script><img src=x onerror=window.hacked=1><script>window.hacked=1</script>\"'&amp;"
ESSAY = {"fixture": None, "prompt": "Write a haiku.", "checks": {"form": {"type": "judge", "rubric": "Three lines."}}}
SUM = {"fixture": None, "prompt": "17 + 25?", "checks": {"answer": {"type": "number", "expected": 42}}}


@pytest.fixture(scope="module")
def browser():
    require(path := shutil.which("chromium"), "chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test on a script's error, on anything that the page's policy blocked, and on injected script."""
    page = browser.new_page()
    page.set_default_timeout(60_000)
    problems = []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
    yield page
    assert not problems
    assert page.evaluate("window.hacked") is None
    page.close()


class App:
    def __init__(self, cli, *options):
        self.process = cli.start("serve", "--port", 0, *options)
        self.link = self.process.stdout.readline().strip()
        self.url = self.link.partition("/?")[0]
        self.http = httpx.Client(base_url=self.url, headers={"Origin": self.url}, timeout=120, trust_env=False)
        self.http.get(self.link)

    def get(self, path, status=200):
        response = self.http.get(path)
        assert response.status_code == status, response.text
        return response.text

    def post(self, path, status=200, /, **body):
        response = self.http.post(path, json=body)
        assert response.status_code == status, response.text
        return response.json()

    def open(self, page, path="/"):
        page.goto(self.link.replace("/?", f"{path}?"))


@pytest.fixture
def app(cli):
    app = App(cli)
    yield app
    app.http.close()
    # Runs outlive the app.
    for pid in filter(None, map(writer_of, cli.runs)):
        os.kill(pid, signal.SIGKILL)
    app.process.terminate()
    assert "Traceback" not in app.process.communicate(timeout=30)[1]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)
