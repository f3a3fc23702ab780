"""Inline SVG charts. Places are percentages, so a chart takes any width and its text keeps its size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from agentbench.reports.text import one_line

Point = tuple[float, float]
COLOURS = 6
"""The style sheet's series, which also differ in their dashes."""
MOST_POINTS = 240


def short(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def words(text: str) -> str:
    return str(escape(one_line(text)))


@dataclass
class Axis:
    title: str
    ticks: Sequence[float]
    """From the least value to the greatest."""
    label: Callable[[float], str] = short
    scale: Callable[[float], float] = float

    @classmethod
    def up_to(cls, title: str, most: float, exactly: bool = False) -> "Axis":
        """From 0, in round steps, to `most` or just past it."""
        most = most if most > 0 else 1
        unit = 10 ** math.floor(math.log10(most / 5))
        step = next(unit * factor for factor in (1, 2, 3, 5, 10, 20) if most <= 5 * unit * factor)
        ticks = [step * index for index in range(math.ceil(most / step - 1e-9) + 1)]
        return cls(title, [*(each for each in ticks if each <= most - step / 2), most] if exactly else ticks)

    def place(self, value: float) -> float:
        low, high = self.scale(self.ticks[0]), self.scale(self.ticks[-1])
        return round(100 * (self.scale(value) - low) / (high - low), 2) if high > low else 50


class Plot:
    def __init__(self, title: str, x: Axis, y: Axis) -> None:
        self.title, self.x, self.y = title, x, y
        self._marks: list[str] = []
        self._legend: list[str] = []

    def line(self, points: Sequence[Point], style: str) -> None:
        places = " ".join(f"{self.x.place(x):g},{100 - self.y.place(y):g}" for x, y in _thinned(points))
        self._marks.append(
            f'<svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline class="{style}" points="{places}"/></svg>'
        )

    def series(self, name: str, points: Sequence[Point]) -> None:
        style = f"series s{len(self._legend) % COLOURS}"
        self.line(points, style)
        for x, y in points if len(points) <= 16 else []:
            self.dot((x, y), style, f"{name}: {self.y.label(y)} at {self.x.label(x)}")
        self.explain(f'<svg class="sample"><line class="{style}" x2="100%" y1="50%" y2="50%"/></svg>', name)

    def dot(self, point: Point, style: str, tip: str, number: int | None = None) -> None:
        x, y = f"{self.x.place(point[0]):g}%", f"{100 - self.y.place(point[1]):g}%"
        label = f'<text x="{x}" y="{y}" dy=".35em">{number}</text>' if number else ""
        circle = f'<circle cx="{x}" cy="{y}" r="{10 if number else 3}"/>'
        self._marks.append(f'<g class="dot {style}"><title>{words(tip)}</title>{circle}{label}</g>')

    def explain(self, symbol: str, name: str) -> None:
        """Add a line to the legend. `symbol` is markup."""
        self._legend.append(f"<li>{symbol}{words(name)}</li>")

    def draw(self, note: str = "") -> Markup:
        grid = "".join(
            f'<line x2="100%" y1="{(y := 100 - self.y.place(tick)):g}%" y2="{y:g}%"/>'
            f'<text class="left" x="-14" y="{y:g}%" dy=".35em">{self.y.label(tick)}</text>'
            for tick in self.y.ticks
        )
        grid += "".join(
            f'<text x="{self.x.place(tick):g}%" y="100%" dy="24">{self.x.label(tick)}</text>' for tick in self.x.ticks
        )
        return Markup(
            f'<figure class="card"><h3>{words(self.title)}</h3><p class="axis">{words(self.y.title)}</p>'
            f'<div class="plot"><svg role="img" aria-label="{words(self.title)}">'
            f'<g class="grid">{grid}</g>{"".join(self._marks)}</svg></div>'
            f'<p class="axis across">{words(self.x.title)}</p><ul class="legend">{"".join(self._legend)}</ul>'
            + (f'<p class="note">{words(note)}</p>' if note else "")
            + "</figure>"
        )


def _thinned(points: Sequence[Point]) -> Sequence[Point]:
    """The lowest and the highest of each stretch, so that no spike is lost."""
    if len(points) <= MOST_POINTS:
        return points
    step = math.ceil(2 * len(points) / MOST_POINTS)
    stretches = (sorted(points[at : at + step], key=lambda point: point[1]) for at in range(0, len(points), step))
    return sorted({point for stretch in stretches for point in (stretch[0], stretch[-1])})
