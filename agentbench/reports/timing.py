"""The measurements of timed commands, as tables and as files."""

from collections import Counter
from collections.abc import Iterator

from agentbench.analysis.describe import describe
from agentbench.analysis.series import series_of, time_name
from agentbench.checks.valid_run import standing
from agentbench.records.report import Report
from agentbench.records.trial import Trial
from agentbench.reports.benchmark_files import export
from agentbench.reports.tables import Table

__all__ = ["export", "measurements", "notes"]

SUMMARIES = ("mean", "median", "min", "max", "p95", "p99")


def measurements(report: Report) -> Iterator[Table]:
    timed = _timed(report)
    for subject, trials in timed.items():
        if rows := list(_rows([trial for trial in trials if trial.status != "error"])):
            headers = ["Metric", "Runs", "Mean", "Median", "Min", "Max", "p95", "p99"]
            yield Table(f"Measurements of {subject}", headers, rows)
    rows = []
    for subject, trials in timed.items():
        found = [(trial.repeat, standing(trial)) for trial in trials]
        for status, count in Counter(each.status for _, each in found).items():
            why = next((f"Run {run}: {each.why}" for run, each in found if each.status == status and each.why), "")
            rows.append([subject, status, str(count), why])
    if rows:
        width = 4 if any(row[3] for row in rows) else 3
        headers = ["Command", "Status", "Runs", "The first"][:width]
        yield Table("Statuses", headers, [row[:width] for row in rows], notes(report))


def notes(report: Report) -> list[str]:
    """What happened beside the runs' validity, each thing once."""
    seen: dict[tuple[str, str], list[int]] = {}
    for subject, trials in _timed(report).items():
        for trial in trials:
            for note in standing(trial).notes:
                seen.setdefault((subject, note), []).append(trial.repeat)
    return [
        f"{note} ({subject}, run {runs[0]}{f' and {len(runs) - 1} more' * (len(runs) > 1)})."
        for (subject, note), runs in seen.items()
    ]


def _timed(report: Report) -> dict[str, list[Trial]]:
    timed: dict[str, list[Trial]] = {result.subject: [] for result in report.results if result.kind == "command"}
    for trial in report.trials:
        timed.get(trial.subject, []).append(trial)
    return timed


def _rows(trials: list[Trial]) -> Iterator[list[str]]:
    for name, series in series_of(trials, time_name(trials)).items():
        valid = [value for place, value in series.items() if trials[place].solved]
        yield [name, f"all {len(series)}", *_summary(list(series.values()))]
        if 0 < len(valid) < len(series):
            yield [name, f"{len(valid)} valid", *_summary(valid)]


def _summary(values: list[float]) -> list[str]:
    spread = describe(values)
    figures = (getattr(spread, name) for name in SUMMARIES)
    return [f"{each:.0f}" if 1e4 <= abs(each) < 1e15 else f"{each:.4g}" for each in figures]
