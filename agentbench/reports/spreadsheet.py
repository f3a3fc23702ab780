"""A report as CSV, with a row for each trial."""

import csv
import io

from agentbench.records.report import Report
from agentbench.records.trial import Trial
from agentbench.reports.text import plain

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
COLUMNS = (
    *("id", "subject", "model", "agent", "context", "suite", "task", "repeat", "seed", "status", "stop"),
    *("score", "max_score", "solved", "duration_s", "tool_calls", "failed_checks", "error"),
)


def render(report: Report) -> str:
    contexts = {(result.subject, result.suite): result.context for result in report.results}
    maxima = {(result.suite, task.task): task.max_score for result in report.results for task in result.tasks}

    def row(trial: Trial) -> dict[str, object]:
        failed = [each.check for each in trial.verdicts if each.value is not None and not each.passed]
        return {
            **vars(trial),
            "context": contexts.get((trial.subject, trial.suite)),
            "max_score": maxima.get((trial.suite, trial.task)),
            # A trial without a score was neither solved nor failed.
            "solved": trial.solved if trial.status == "graded" else None,
            "failed_checks": ", ".join(failed),
            # With a prefix, since a command names its own metrics and might call one `score`.
            **{f"metrics.{name}": value for name, value in trial.metrics.items()},
            **{f"signals.{name}": count for name, count in trial.signals.items()},
        }

    rows = list(map(row, report.trials))
    columns = [*COLUMNS, *sorted({name for each in rows for name in each if "." in name})]
    out = io.StringIO()
    # Every text is quoted, so that a spreadsheet that splits at `;` finds no new cell inside one.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(each.get(name)) for name in columns] for each in rows)
    return out.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    if not isinstance(value, str):
        return value
    text = plain(value)
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
