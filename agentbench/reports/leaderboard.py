"""Recordings, best first, with bars for their total, cost and latency."""

from rich import box
from rich.table import Table as Grid
from rich.text import Text

from agentbench.records.report import Result
from agentbench.reports.text import NONE, one_line

BAR_WIDTH = 12
HEADERS = ["#", "ID", "TOTAL", "COST", "LATENCY"]


def bar(value: float, most: float, width: int, colour: str) -> Text:
    filled = round(width * value / most) if most else 0
    return Text.assemble(("█" * filled, colour), ("░" * (width - filled), "dim"))


def rows(results: list[Result], bar_width: int = BAR_WIDTH) -> list[list[Text]]:
    """The bars of cost and latency are full for the dearest and for the slowest."""
    costs, latencies = ([each.metrics.get(name, 0) for each in results] for name in ("cost_usd", "latency_ms"))
    dearest, slowest = max(costs), max(latencies)
    # Enough decimals that no cost is shown as nothing.
    cheapest = min(filter(None, costs), default=1)
    decimals = next((count for count in range(5, 10) if round(cheapest, count)), 10)
    return [
        [
            Text(str(rank), "dim"),
            Text(one_line(result.subject)),
            bar(result.score or 0, 1, bar_width, "green") + f" {_total(result)}",
            bar(cost, dearest, bar_width, "yellow") + f" ${cost:.{decimals}f}",
            bar(latency, slowest, bar_width, "cyan") + f" {latency:.0f}ms",
        ]
        for rank, (result, cost, latency) in enumerate(zip(results, costs, latencies, strict=True), 1)
    ]


def _total(result: Result) -> str:
    return NONE if result.score is None else f"{result.score:.2f}"


def leaderboard(results: list[Result], bar_width: int, columns: int, colour: bool) -> Grid:
    """Bars are narrowed to fit the columns, since a figure must never be cut."""
    cells = rows(results, bar_width)
    widths = [max(cell.cell_len for cell in column) for column in zip(map(Text, HEADERS), *cells, strict=True)]
    widths[1] = min(widths[1], columns // 3)
    if (excess := sum(widths) + 2 * (len(widths) - 1) - columns) > 0:
        cells = rows(results, max(1, bar_width - (excess + 2) // 3))
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    grid.header_style = "bold" if colour else ""
    for header in HEADERS:
        grid.add_column(header, overflow="fold", no_wrap=header != "ID")
    for row in cells:
        grid.add_row(*(cell if colour else Text(cell.plain) for cell in row))
    return grid
