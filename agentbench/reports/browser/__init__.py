"""A run in the terminal: the leaderboard beside a pane, down to a trial's transcript and diff."""

import sys

from agentbench.errors import UsageError
from agentbench.records.report import Report
from agentbench.reports.formats import Traces
from agentbench.reports.leaderboard import BAR_WIDTH


def need_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise UsageError(
            "--interactive needs a terminal, for its input and its output. Leave it out to get plain text."
        )


def browse(report: Report, traces: Traces, bar_width: int = BAR_WIDTH, pane_width: int | None = None) -> None:
    need_terminal()
    from agentbench.reports.browser.app import Browser

    Browser(report, traces, bar_width, pane_width).run()
