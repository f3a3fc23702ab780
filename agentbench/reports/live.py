"""A run's progress on a terminal: the matrix filling in, and the time left."""

import threading
import time
from typing import Self

from rich import box
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from agentbench.analysis.intervals import total
from agentbench.analysis.progress import Progress
from agentbench.analysis.stopping import DEFAULT_REPEATS
from agentbench.records.trial import Trial
from agentbench.reports.lines import line_for
from agentbench.reports.terminal import text
from agentbench.reports.text import duration, points
from agentbench.runner.events import Began, Event, Loading, TrialBegan, TrialEnded

MOST_MARKS = 10
LEGEND = "● solved  ◐ some points  ○ none  ? unscored  ! error"


class LiveView:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._rows: list[Progress] = []
        self._doing = "Making sure that the tasks work here"
        self._doing_since = time.monotonic()
        self._first_began: float | None = None
        self._ended = 0
        self._matrix: RenderableType = Text()
        self._counts = (0, 0)
        self._stale = threading.Event()
        self._spinner = Spinner("dots")
        self._live = Live(console=console, get_renderable=self._render, refresh_per_second=4, transient=True)

    def __enter__(self) -> Self:
        self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __call__(self, event: Event) -> None:
        self._stale.set()
        match event:
            case Began():
                self._rows = event.rows
            case Loading():
                self._doing, self._doing_since = f"Loading {event.model}", time.monotonic()
                return
            case TrialBegan():
                self._doing, self._doing_since = (
                    f"{event.subject}: task {event.task} #{event.repeat}",
                    time.monotonic(),
                )
                self._first_began = self._first_began or self._doing_since
            case TrialEnded():
                self._ended += 1
                if not event.trial.error:
                    return
        if line := line_for(event):
            self._console.print(text(line, "dim"))

    def _render(self) -> RenderableType:
        if self._stale.is_set():
            self._stale.clear()
            self._matrix, self._counts = self._draw_matrix(), self._count()
        done, planned = self._counts
        now = time.monotonic()
        status = f"{done} of {'about ' * any(not row.pairing.repeats for row in self._rows)}{planned} trials"
        if self._ended and self._first_began:
            status += f", about {duration((now - self._first_began) / self._ended * (planned - done))} left"
        self._spinner.text = text(f"{self._doing} ({now - self._doing_since:.0f} s)")
        if not self._rows:
            return self._spinner
        footer = Table.grid(padding=(0, 1))
        footer.add_row(ProgressBar(planned or 1, done, width=24), text(status))
        return Group(self._matrix, text(LEGEND, "dim"), footer, self._spinner)

    def _count(self) -> tuple[int, int]:
        done = planned = 0
        for row in self._rows:
            trials, due = len(row.trials), len(row.due())
            usual = 0 if row.pairing.repeats or not due else DEFAULT_REPEATS * len(row.tasks)
            done, planned = done + trials, planned + max(trials + due, usual)
        return done, planned

    def _draw_matrix(self) -> RenderableType:
        drawn = []
        for name in dict.fromkeys(row.suite.name for row in self._rows):
            rows = [row for row in self._rows if row.suite.name == name]
            tasks = rows[0].chosen
            width = min(MOST_MARKS, max(row.pairing.repeats or MOST_MARKS // 2 for row in rows))
            room = self._console.width - max(len(row.subject.label) for row in rows) - 12
            shown = tasks if sum(max(width, len(task.id)) + 2 for task in tasks) <= room else []
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
            for header in (name, *(task.id for task in shown), "Score"):
                table.add_column(text(header), overflow="fold")
            for row in rows:
                cells = [_marks(list(row.by_task.get(task.id, {}).values()), row.pairing.repeats) for task in shown]
                table.add_row(text(row.subject.label), *cells, text(_score_so_far(row)))
            drawn.append(table)
        return Group(*drawn)


def _score_so_far(row: Progress) -> str:
    samples = [sample for task in row.chosen if (sample := row.sample(task)).scores]
    return points(total(samples), sum(sample.levels[-1] for sample in samples)) if samples else ""


def _marks(trials: list[Trial], repeats: int | None) -> Text:
    marks = Text()
    for trial in trials[-MOST_MARKS:]:
        if trial.status != "graded":
            marks.append(*(("!", "bold red") if trial.error else ("?", "cyan")))
        else:
            marks.append(*(("●", "green") if trial.solved else ("◐", "yellow") if trial.score else ("○", "red")))
    return marks.append("·" * (min(repeats or 1, MOST_MARKS) - len(marks)), "dim")
