"""The terminal browser, through Textual's own driver."""

import asyncio
import contextlib
import os
import pty
import random
import select

import pytest
from conftest import FIX, Cli
from fake_server import FakeServer, Say, call, steps
from rich.text import Text

from agentbench import api
from agentbench.records.trial import Message, Trace
from agentbench.reports.browser.app import Browser
from agentbench.reports.browser.widgets import Pane, Rows

HOSTILE = "[bold]x[/nope] \x1b]0;title\x07"


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """`good` solves task 1 and not task 2. The other model only talks."""
    cli = Cli(tmp_path_factory.mktemp("browser"))
    solve = steps(call("edit", **FIX), Say("Mended."))
    server = FakeServer(lambda body: solve(body) if "good" in body["model"] else Say(HOSTILE), models=["good", "[/b]"])
    cli.suite({}, {"checks": {"never": {"type": "contains", "path": "calc.py", "pattern": "absent"}}})
    cli.run(server, "--models", "good,[/b]", "--runs", 2)
    server.stop()
    return api.load(cli.runs[0])


class Screen:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.pilot.pause()
        return self

    def lines(self, kind):
        widget = self.app.query_one(kind)
        return [widget.render_line(y).text.rstrip() for y in range(widget.size.height)]

    @property
    def chosen(self):
        (line,) = (line for line in self.lines(Rows) if line.startswith("▶"))
        return " ".join(line.split()[1:])

    @property
    def pane(self):
        return " ".join(" ".join(self.lines(Pane)).split())


def drive(report, traces, script, size=(80, 24), **settings):
    async def run():
        app = Browser(report, traces, **settings)
        async with app.run_test(size=size) as pilot:
            await pilot.pause()
            await script(Screen(app, pilot))

    asyncio.run(run())


def test_keys_move_the_selection_and_the_pane_follows(stored):
    async def script(screen):
        for down, up in (("down", "up"), ("j", "k"), ("G", "g"), ("end", "home"), ("pagedown", "pageup")):
            assert "[/b]" in (await screen.press(down, down)).chosen
            assert "no_tool_calls" in screen.pane
            assert "good 1/2" in (await screen.press(up, up)).chosen
            assert "Score 1/2" in screen.pane

    drive(stored.report, stored.trace, script)


def test_enter_leads_to_a_transcript_and_its_diff_and_escape_leads_back_out(stored):
    async def script(screen):
        assert (await screen.press("enter")).chosen.startswith("✓ 1 1 1")
        assert "✓ fixed" in screen.pane and "a + b" not in screen.pane
        assert "+ return a + b" in (await screen.press("d")).pane
        assert (await screen.press("n")).chosen.startswith("✗ 0 2 1")
        assert "✗ never" in screen.pane
        assert "Mended." in (await screen.press("enter", "G")).pane
        assert screen.app.query_one(Pane).size.width == 76
        assert (await screen.press("g")).pane.startswith("t1.2.1")
        assert (await screen.press("escape")).chosen.startswith("✗ 0 2 1")
        assert "good" in (await screen.press("escape")).chosen
        assert (await screen.press("left")).app.return_code is None
        assert (await screen.press("escape")).app.return_code == 0

    drive(stored.report, stored.trace, script)


@pytest.mark.parametrize("key", ["q", "ctrl+c"])
def test_a_model_s_text_stays_text_and_any_level_can_be_quit(stored, key):
    async def script(screen):
        assert r"[bold]x[/nope] \x1b]0;title\x07" in (await screen.press("j", "enter", "enter", "end")).pane
        assert (await screen.press(key)).app.return_code == 0

    drive(stored.report, stored.trace, script, size=(150, 40))


def test_a_large_run_is_read_only_where_it_is_looked_at(stored):
    report = stored.report.model_copy(deep=True)
    solved = next(trial for trial in report.trials if trial.solved)
    report.trials = [solved.model_copy(update={"id": f"t{n}", "repeat": n}) for n in range(1, 10_001)]
    transcript = [Message(role="assistant", content="word " * 100_000 + "line\n" * 100_000 + "the end")]
    asked = []

    def traces(trial_id):
        asked.append(trial_id)
        return Trace(transcript)

    async def script(screen):
        assert "10000" in (await screen.press("enter", "G")).chosen
        assert (await screen.press("enter", "G")).pane.endswith("line line the end")
        assert (await screen.press("k")).pane.endswith("line line")
        await screen.pilot.resize_terminal(50, 10)
        assert (await screen.press("G")).pane.endswith("line the end")

    drive(report, traces, script)
    assert asked == ["t1", "t10000"]


def test_paging_through_the_pane_loses_and_repeats_nothing(stored):
    chance = random.Random(3)
    pieces = ["\n", "\n\n", " ", "x" * 5000, "日本語", *(f"w{n} " for n in range(60))]
    content = "".join(chance.choices(pieces, k=900)) + "last"

    async def script(screen):
        pane, seen = screen.app.query_one(Pane), []
        pane.show([Text(content)])
        while pane.border_subtitle != "end":
            seen.append(pane.render_line(0).text)
            pane.move(1)
        assert "".join("".join(seen + screen.lines(Pane)).split()) == "".join(content.split())

    drive(stored.report, stored.trace, script)


def test_recordings_show_their_bars_beside_the_prompt_and_output(cli):
    cli("replay", "release-note", "--keywords", "timeout,rows", "--results", "results")
    stored = api.load(cli.runs[0])

    async def script(screen):
        assert screen.chosen == "1 for-users ████░ 0.80 ██░░░ $0.00032 ██░░░ 340ms"
        assert screen.app.query_one(Pane).outer_size.width == 50
        assert "Write a one-sentence release note" in screen.pane and "without a timeout." in screen.pane
        assert "Fixed a bug in exports." in (await screen.press("G")).pane

    drive(stored.report, stored.trace, script, size=(120, 30), bar_width=5, pane_width=50)


def test_it_is_refused_without_a_terminal(cli, stored):
    assert "needs a terminal" in cli.refuses("show", stored.folder, "-i")
    assert "needs a terminal" in cli.refuses("replay", "release-note", "-i", "--results", "results")


def test_the_command_opens_on_a_terminal_and_leaves_on_q(cli):
    ours, theirs = pty.openpty()
    process = cli.start("replay", "release-note", "-i", stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    drawn, asked_to_quit = b"", False
    with contextlib.suppress(OSError):
        while select.select([ours], [], [], 60)[0] and (chunk := os.read(ours, 65536)):
            drawn += chunk
            if b"Fixed a bug" in drawn and not asked_to_quit:
                asked_to_quit = os.write(ours, b"q")
    os.close(ours)
    assert asked_to_quit and process.wait(30) == 0
