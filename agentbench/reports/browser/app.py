"""The browser's screen and keys."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Static

from agentbench.errors import UsageError
from agentbench.records.report import Report
from agentbench.records.trial import Trial
from agentbench.reports import terminal
from agentbench.reports.browser import pages
from agentbench.reports.browser.widgets import Pane, Rows, span
from agentbench.reports.formats import Traces
from agentbench.reports.leaderboard import BAR_WIDTH
from agentbench.reports.text import one_line

LEAST_PANE = 44
LEAST_LIST = 20
WIDE = 140
"""Columns. On fewer, the list makes way while the pane is being read."""
FRAME = 3
"""The columns that the list's border and padding take."""


class Browser(App[None]):
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False
    CSS = """
    #verdict { padding: 0 1; max-height: 4; }
    #keys { padding: 0 1; height: 1; }
    Rows, Pane { height: 100%; border: round $foreground 30%; border-title-color: $foreground; }
    Rows { padding-right: 1; }
    Pane { width: 1fr; padding: 0 1; }
    Rows.active, Pane.active { border: round $accent; border-title-style: bold; }
    """
    BINDINGS = [
        Binding(keys, action, priority=True)
        for keys, action in {
            "down,j": "move(1)",
            "up,k": "move(-1)",
            "pagedown": "turn(1)",
            "pageup": "turn(-1)",
            "home,g": "edge(False)",
            "end,G": "edge(True)",
            "space": "read_on",
            "enter,right,l": "open",
            "left,h,backspace": "close(False)",
            "escape": "close(True)",
            "tab,shift+tab": "switch",
            "d": "diff",
            "n": "next_unsolved",
            "q,ctrl+c": "quit",
        }.items()
    ]

    def __init__(
        self, report: Report, traces: Traces, bar_width: int = BAR_WIDTH, pane_width: int | None = None
    ) -> None:
        super().__init__()
        self._report, self._traces, self._pane_width = report, traces, pane_width
        self._standings = pages.standings(report, bar_width)
        self._trials: list[Trial] = []
        """Those that are listed: none while the leaderboard is."""
        self._reading, self._shown = False, 0
        self._rows, self._pane = Rows(self._standings), Pane()
        self._verdict = Static(terminal.text(report.recommendation, "bold"), id="verdict")
        self._keys = Static(id="keys")

    def compose(self) -> ComposeResult:
        yield from (self._verdict, Horizontal(self._rows, self._pane), self._keys)

    def on_mount(self) -> None:
        self._arrange()
        self._select()

    def on_resize(self) -> None:
        self.call_later(self._arrange)

    def on_rows_moved(self) -> None:
        # A held key can run ahead of the pane, which then skips the rows that it has passed.
        if self._shown != self._rows.listing.cursor:
            self._select()

    def action_move(self, rows: int) -> None:
        (self._pane if self._reading else self._rows).move(rows)

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * (self._pane if self._reading else self._rows).page)

    def action_edge(self, end: bool) -> None:
        if not self._reading:
            self._rows.move(len(self._rows.listing.rows) * (1 if end else -1))
        elif end:
            self._pane.to_end()
        else:
            self._pane.to_start()

    def action_read_on(self) -> None:
        self._pane.move(self._pane.page)

    def action_open(self) -> None:
        result = self._report.results[self._standings.cursor]
        if self._reading or self._trials or result.kind == "recording" or not result.trials:
            self._reading = True
        else:
            self._trials = pages.trials_of(self._report, result)
            self._rows.listing = pages.trial_list(result, self._trials)
            self._select()
        self._arrange()

    def action_close(self, or_quit: bool) -> None:
        if self._reading:
            self._reading = False
        elif self._trials:
            self._trials, self._rows.listing = [], self._standings
            self._select()
        elif or_quit:
            self.exit()
        self._arrange()

    def action_switch(self) -> None:
        self._reading = not self._reading
        self._arrange()

    def action_diff(self) -> None:
        self._pane.to_heading("Changes")

    def action_next_unsolved(self) -> None:
        cursor = self._rows.listing.cursor
        places = [place for place, trial in enumerate(self._trials) if not trial.solved]
        if places:
            self._rows.move(next((place for place in places if place > cursor), places[0]) - cursor)

    def _select(self) -> None:
        listing, result = self._rows.listing, self._report.results[self._standings.cursor]
        self._shown = listing.cursor
        self._rows.border_title = Text(one_line(listing.title))
        self._rows.border_subtitle = f"{listing.cursor + 1:,} of {len(listing.rows):,}"
        trial = self._trials[listing.cursor] if self._trials else None
        self._pane.border_title = Text(one_line(trial.id if trial else result.subject))
        parts: Iterable[RenderableType]
        try:
            if trial:
                parts = terminal.trial_view(trial, self._traces(trial.id))
            elif result.kind == "recording" and result.trials:
                played = pages.trials_of(self._report, result)[0]
                parts = pages.recording_page(played, self._traces(played.id))
            else:
                parts = pages.result_page(result)
        except UsageError as error:
            parts = [terminal.text(str(error), "red")]
        self._pane.show(parts)

    def _arrange(self) -> None:
        columns, rows = self.size.width, self._rows
        room = max(LEAST_LIST, columns - (self._pane_width or LEAST_PANE) - FRAME)
        if self._trials:
            room = min(room, max(columns // 3, 33))
        # The score is never cut off for the pane's sake.
        needed = min(span(rows.listing.widths(room)), columns - LEAST_LIST)
        rows.styles.width = max(needed, room if self._pane_width else LEAST_LIST) + FRAME
        rows.display = not self._reading or columns >= WIDE
        rows.set_class(not self._reading, "active").refresh()
        self._pane.set_class(self._reading, "active")
        self._verdict.display = not (self._trials or self._reading)
        self._keys.update(self._hints())

    def _hints(self) -> Text:
        hints = {"↑↓": "scroll" if self._reading else "move", "g/G": "ends"}
        if not self._reading:
            to_trials = not self._trials and self._report.results[self._standings.cursor].kind != "recording"
            hints |= {"enter": "trials", "space": "read on"} if to_trials else {"enter": "read"}
        if self._trials:
            hints |= {"d": "diff", "n": "next unsolved"}
        if self._trials or self._reading:
            hints["esc"] = "back"
        hints["q"] = "quit"
        return Text("  ").join(Text.assemble((key, "bold"), (f" {what}", "dim")) for key, what in hints.items())
