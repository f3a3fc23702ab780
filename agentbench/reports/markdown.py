"""report.md"""

from agentbench.records.report import Finding, Report, Result
from agentbench.reports import tables
from agentbench.reports.text import markdown, number


def render(report: Report) -> str:
    parts = [
        f"# agentbench: {markdown(report.run.config.name or report.run.id)}",
        f"**{markdown(report.recommendation)}**",
    ]
    if report.run.status == "incomplete":
        parts.append(f"This run is incomplete. `agentbench --resume {markdown(report.run.id)}` finishes it.")
    for suite, results in report.by_suite().items():
        ranking, *others = (_section(table, "###") for table in tables.of_suite(results))
        parts += [f"## {markdown(suite)}", ranking, *_findings(results), *others]
    parts += (_section(table, "##") for table in tables.of_run(report))
    return "\n\n".join(parts) + "\n"


def row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def grid(headers: list[str], rows: list[list[str]]) -> str:
    head, *body = (row(list(map(markdown, cells))) for cells in (headers, *rows))
    return "\n".join([head, "|" + "---|" * len(headers), *body])


def _section(table: tables.Table, level: str) -> str:
    return "\n\n".join(
        [f"{level} {markdown(table.title)}", grid(table.headers, table.rows), *map(markdown, table.notes)]
    )


def _findings(results: list[Result]) -> list[str]:
    parts = []
    for result in (result for result in results if result.findings):
        parts += [f"**{markdown(result.subject)}**", "\n".join(map(_finding, result.findings))]
    note = ["One trial can have several causes, so points may add up to more than were lost."]
    return ["### Findings", *parts, *note] if parts else []


def _finding(finding: Finding) -> str:
    cost = f", costing {number(finding.points, 2)}" if finding.points else ""
    example = f" Example: {markdown(finding.example)}." if finding.example else ""
    return f"- `{finding.code}`{cost}: {markdown(finding.message)}{example}"
