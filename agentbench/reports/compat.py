"""The compatibility doc. Its own table is its memory, so it outlives the runs, and people may edit it."""

import fcntl
import os
import re
from pathlib import Path

from agentbench.errors import UsageError
from agentbench.records.report import Report, Result
from agentbench.reports import markdown as md
from agentbench.reports.files import write_atomically
from agentbench.reports.share import guard, private_names, shared
from agentbench.reports.text import NONE, duration, markdown, percent, points, size, span

VERSION = 1
KEY = ("Model", "Quantisation", "Persona", "Context", "Machine", "Suite")
COLUMNS = (
    *KEY,
    "Score",
    "95% interval",
    "Tier",
    "Solved",
    "Trials",
    "Time",
    "Memory",
    "Findings",
    "Server",
    "Date",
    "Notes",
)
MEMORY_SIZES_GIB = (2, 4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024)
INTRODUCTION = """# Model compatibility

agentbench keeps the two tables below. A row is one model, quantisation, persona, loaded context, machine and
suite, and a newer run of the same replaces it. Other rows, the Notes column and all other text are kept.
"""
HEADINGS = {"best": "## Best measured model by memory", "results": "## Results"}

Row = dict[str, str]
"""Cells by their column, as Markdown."""


def check_usable(path: Path) -> None:
    """Before a run, so that no model time is spent on rows that can't be written."""
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UsageError(f"Can't write {path}. Choose another place with --compat-doc, or pass --no-compat-doc.")
    _merged(path, _read(path), [])


def update(path: Path, report: Report, any_suite: bool) -> int:
    """Merge the report's whole, complete results for real models. Gives the number of rows written."""
    public = shared(report.model_copy(update={"trials": []}))
    dates = {run.id: run.started[:10] for run in (public.run, *public.merged)}
    fit = [
        each
        for each in public.results
        if each.kind == "model" and each.complete and each.whole_suite and not each.unscored
    ]
    rows = [
        _row(each, dates[each.run])
        for each in sorted(fit, key=lambda each: each.run)
        if (any_suite or (each.bundled and each.agentic)) and (each.trials or each.findings)
    ]
    if not rows:
        return 0
    guard("\n".join(md.row(list(row.values())) for row in rows), private_names(report))
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)  # two runs may end at once
        write_atomically(path, _merged(path, _read(path), rows))
    finally:
        os.close(folder)
    return len(rows)


def _read(path: Path) -> str:
    text = path.read_bytes().decode(errors="surrogateescape") if path.exists() else ""
    if "\0" in text:
        raise UsageError(f"{path} is not UTF-8 text. Save it as UTF-8, or choose another file with --compat-doc.")
    return text


def _row(result: Result, date: str) -> Row:
    serving = result.serving
    assert serving
    guaranteed = serving.context or serving.load_s is None or not result.context
    cells = (
        result.model,
        serving.model.quantisation,
        result.agent,
        serving.context or (NONE if guaranteed else f"{result.context} (not guaranteed)"),
        result.hardware,
        result.suite if result.bundled else f"{result.suite} ({result.suite_digest[:6]})",
        points(result.score, result.max_score),
        span(result.interval),
        result.tier,
        percent(result.solve_rate),
        result.trials,
        duration(result.duration_s),
        size(serving.memory_bytes),
        ", ".join(finding.code for finding in result.findings),
        " ".join(filter(None, (serving.server, serving.server_version))),
        date,
    )
    return {column: markdown(str(cell or NONE)) for column, cell in zip(COLUMNS, cells, strict=False)}


def _merged(path: Path, original: str, new: list[Row]) -> str:
    text = original.replace("\r\n", "\n") if original.strip() else INTRODUCTION
    for name, heading in HEADINGS.items():
        if f"<!-- agentbench:{name} " not in text:
            markers = f"<!-- agentbench:{name} format {VERSION} -->\n<!-- agentbench:end -->"
            text = f"{text.rstrip()}\n\n{heading}\n\n{markers}\n"
    columns, old, _ = _parse(_block(path, text, "results")["inside"])
    if old and not set(KEY) <= set(columns):
        raise UsageError(f"The results table in {path} has lost one of its columns {', '.join(KEY)}. Restore it.")
    rows = list(old)
    for row in new:
        twin = next((each for each in rows if all(_bare(each[name]) == _bare(row[name]) for name in KEY)), None)
        if twin is None:
            rows.append(row)
        elif row["Date"] >= twin.get("Date", "") or not twin.get("Date", "")[:1].isdigit():
            twin |= row
    rows.sort(key=lambda row: (row["Suite"], -_share(row), row["Model"]))
    tables = {"results": (list(dict.fromkeys([*columns, *COLUMNS])), rows), "best": _best(rows)}
    for name, (headers, cells) in tables.items():
        block = _block(path, text, name)
        table = (
            [md.grid(headers, []), *(md.row([row.get(header, "") for header in headers]) for row in cells)]
            if cells
            else []
        )
        inside = "\n\n".join(filter(None, ["\n".join(table), _parse(block["inside"])[2]]))
        text = f"{text[: block.start('inside')]}\n\n{inside}\n\n{text[block.end('inside') :]}"
    return text.replace("\n", "\r\n") if "\r\n" in original else text


def _block(path: Path, text: str, name: str) -> re.Match[str]:
    inside = r"(?P<inside>(?:(?!<!-- agentbench:).)*)"
    block = re.search(
        rf"<!-- agentbench:{name} format (?P<version>\d+) -->{inside}<!-- agentbench:end -->", text, re.DOTALL
    )
    if not block:
        raise UsageError(f"{path} has lost the `<!-- agentbench:end -->` after its {name} table. Put it back.")
    if int(block["version"]) > VERSION:
        raise UsageError(f"{path} was written by a newer agentbench. Upgrade, or pass --no-compat-doc.")
    if re.search(r"^(<{7}|>{7})", block["inside"], re.MULTILINE):
        raise UsageError(f"{path} has an unresolved merge conflict. Resolve it.")
    return block


def _parse(inside: str) -> tuple[list[str], list[Row], str]:
    """The table's columns and rows, and whatever else people wrote among them."""
    columns: list[str] = []
    rows, other = [], []
    for line in inside.split("\n"):
        cells = (
            [cell.strip() for cell in re.findall(r"((?:\\.|[^|\\])*)\|", line.strip()[1:])]
            if line.lstrip().startswith("|")
            else []
        )
        if cells and not columns:
            columns = cells
        elif not cells or len(cells) != len(columns) or not line.rstrip().endswith("|"):
            other.append(line)
        elif not all(re.fullmatch(r":?-+:?", cell) for cell in cells):
            rows.append(dict(zip(columns, cells, strict=True)))
    return columns, rows, "\n".join(other).strip("\n")


def _bare(cell: str) -> str:
    """Without the escapes and emphasis that a formatter or a person may have changed."""
    return re.sub(r"[\\*`]", "", cell).lower().removesuffix(":latest")


def _share(row: Row) -> float:
    score = re.search(r"(\d+\.?\d*)/(\d+\.?\d*)", row.get("Score", ""))
    return float(score[1]) / float(score[2]) if score and float(score[2]) else -1


def _memory_gib(row: Row) -> float:
    memory = re.search(r"(\d+\.?\d*) ([GM])iB", row.get("Memory", ""))
    return float(memory[1]) / (1 if memory[2] == "G" else 1024) if memory else float("inf")


def _best(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """For each suite, every size at which the best of the models that fit changes."""
    best = []
    for suite in dict.fromkeys(row["Suite"] for row in rows):
        winner = None
        for most in MEMORY_SIZES_GIB:
            fitting = [row for row in rows if row["Suite"] == suite and _memory_gib(row) <= most and _share(row) >= 0]
            if fitting and (winner is None or _share(fitting[0]) > _share(winner)):
                winner = fitting[0]
                best.append(winner | {"Free memory": f"{most} GiB or more"})
    return [
        "Suite",
        "Free memory",
        "Model",
        "Quantisation",
        "Persona",
        "Context",
        "Score",
        "Tier",
        "Solved",
        "Memory",
    ], best
