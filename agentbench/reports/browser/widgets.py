"""A list and a pane that lay out only what is in sight, so that the size of a run doesn't matter."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len
from rich.console import RenderableType
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

GAP = 2
MARK = "▶ "
SHORTEST_NAME, LONG_NAME = 12, 32
"""A name is cut to the second to make room for more columns, and to the first to make room for the score."""
WHEEL_ROWS = 3
# About a screen of text: whole lines where there are any, else whole words.
_BLOCK = re.compile(r".{1,4000}\Z|.{0,4000}\n|.{0,4000} |.{4000}", re.DOTALL)


@dataclass
class Listing:
    """Rows with a cursor. The second column is a name, and columns after the third are optional."""

    title: str
    headers: list[str]
    rows: list[list[Text]]
    cursor: int = 0
    top: int = 0

    @cached_property
    def _widths(self) -> list[int]:
        return [
            max(map(cell_len, {header, *(row[column].plain for row in self.rows)}))
            for column, header in enumerate(self.headers)
        ]

    def widths(self, room: int) -> list[int]:
        """Of the columns that fit."""
        widths = list(self._widths)
        while len(widths) > 3 and span(widths) - max(0, widths[1] - LONG_NAME) > room:
            widths.pop()
        widths[1] = max(min(widths[1], SHORTEST_NAME), widths[1] - max(0, span(widths) - room))
        return widths


def span(widths: list[int]) -> int:
    return len(MARK) + sum(widths) + GAP * (len(widths) - 1)


class Rows(Widget):
    class Moved(Message):
        pass

    def __init__(self, listing: Listing) -> None:
        super().__init__()
        self.listing = listing

    @property
    def page(self) -> int:
        return max(1, self.size.height - 1)

    def move(self, rows: int) -> None:
        listing = self.listing
        cursor = max(0, min(listing.cursor + rows, len(listing.rows) - 1))
        if cursor != listing.cursor:
            listing.cursor = cursor
            self.refresh()
            self.post_message(self.Moved())

    def render_line(self, y: int) -> Strip:
        listing, width = self.listing, self.size.width
        listing.top = max(0, min(listing.top, listing.cursor), listing.cursor - self.page + 1)
        index = listing.top + y - 1
        if index >= len(listing.rows):
            return Strip.blank(width, self.rich_style)
        chosen = y > 0 and index == listing.cursor
        cells = [cell.copy() for cell in listing.rows[index]] if y else [Text(each, "dim") for each in listing.headers]
        widths = listing.widths(width)
        for cell, room in zip(cells, widths, strict=False):
            cell.truncate(room, overflow="ellipsis", pad=True)
        line = Text(MARK if chosen else " " * len(MARK)) + Text(" " * GAP).join(cells[: len(widths)])
        style = self.rich_style + Style(bold=True, bgcolor="grey23") if chosen else self.rich_style
        return Strip(line.render(self.app.console)).adjust_cell_length(width).apply_style(style)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y:
            self.move(self.listing.top + offset.y - 1 - self.listing.cursor)

    def on_mouse_scroll_down(self) -> None:
        self.move(1)

    def on_mouse_scroll_up(self) -> None:
        self.move(-1)


class Pane(Widget):
    """Its place is a block and a row in it, since only the blocks in sight are ever wrapped."""

    def __init__(self) -> None:
        super().__init__()
        self._blocks: list[RenderableType] = [Text()]
        self._wrapped: dict[tuple[int, int], list[Strip]] = {}
        self._place = 0, 0

    @property
    def page(self) -> int:
        return max(1, self.size.height - 1)

    def show(self, parts: Iterable[RenderableType]) -> None:
        self._blocks = [block for part in parts for block in _blocks_of(part)] or [Text()]
        self._wrapped.clear()
        self._go(0, 0)

    def move(self, rows: int) -> None:
        self._go(self._place[0], self._place[1] + rows)

    def to_start(self) -> None:
        self._go(0, 0)

    def to_end(self) -> None:
        self._go(*self._last_place())

    def to_heading(self, heading: str) -> None:
        """Headings are bold, which no text of a model's is."""
        for index, block in enumerate(self._blocks):
            if isinstance(block, Text) and block.style == "bold" and block.plain.strip() == heading:
                self._go(index, 1)

    def on_resize(self) -> None:
        self._wrapped.clear()
        block, row = self._place
        self._go(block, min(row, len(self._rows(block)) - 1))

    def on_mouse_scroll_down(self) -> None:
        self.move(WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.move(-WHEEL_ROWS)

    def render_line(self, y: int) -> Strip:
        block, row = self._normal(self._place[0], self._place[1] + y)
        rows = self._rows(block)
        return (rows[row] if row < len(rows) else Strip.blank(self.size.width)).apply_style(self.rich_style)

    def _go(self, block: int, row: int) -> None:
        last = self._last_place()
        self._place = min(self._normal(block, row), last)
        block, row = self._place
        share = (block + row / len(self._rows(block))) / (last[0] + 1)
        self.border_subtitle = "" if last == (0, 0) else "end" if self._place == last else f"{share:.0%} ↓"
        self.refresh()

    def _last_place(self) -> tuple[int, int]:
        block = len(self._blocks) - 1
        return self._normal(block, len(self._rows(block)) - max(1, self.size.height))

    def _normal(self, block: int, row: int) -> tuple[int, int]:
        """The same place, counted from the block that it lies in."""
        while row < 0 and block > 0:
            block -= 1
            row += len(self._rows(block))
        while row >= len(self._rows(block)) and block < len(self._blocks) - 1:
            row -= len(self._rows(block))
            block += 1
        return block, max(0, row)

    def _rows(self, block: int) -> list[Strip]:
        console, width = self.app.console, self.size.width or 80
        if (block, width) not in self._wrapped:
            lines = console.render_lines(self._blocks[block], console.options.update(width=width, height=None))
            self._wrapped[block, width] = [Strip(line, width) for line in lines] or [Strip.blank(width)]
        return self._wrapped[block, width]


def _blocks_of(part: RenderableType) -> Iterator[RenderableType]:
    if not isinstance(part, Text) or len(ends := [found.end() for found in _BLOCK.finditer(part.plain)]) < 2:
        yield part
        return
    for block in part.divide(ends[:-1]):
        block.remove_suffix("\n")
        yield block
