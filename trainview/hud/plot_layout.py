"""Where the parts of a panel of plots lie. Lengths in ems are in units of the text size.

button │ legend
       │ corner numbers
name   │ ticks, curves       one row for each plot
values │
place  │ distances
"""

from dataclasses import dataclass
from functools import cached_property
from math import ceil

from trainview.cameras.layouts import Rectangle
from trainview.hud.axes import Axis
from trainview.hud.context import HudContext, pane_rectangle

PADDING_EM = 0.6
HEADER_EM = 2
CORNERS_EM = 1.2
AXIS_EM = 1.5
LINE_EM = 1.2
VALUE_EM = 4.4  # the width of a value such as +0.123, and a space
TICKS_EM = 3.2
MIN_GUTTER_EM = 8.8
MAX_GUTTER = 0.35  # of the panel's width
MIN_WIDTH_EM, MIN_ROW_EM = 22, 2.5  # in a smaller panel the text shrinks
MIN_TEXT_SIZE_PX = 6
SMALL_TEXT = 0.82  # of the text size, for ticks and units


@dataclass(frozen=True)
class Panel:
    """Plots that share a distance axis. All but `area` count pixels from its own top left corner."""

    quantities: tuple[str, ...]
    area: Rectangle
    text_size: int
    """The picture's. A small panel uses less."""
    lap_count: int
    span: tuple[float, float]
    """The metres from the start line that it shows."""
    has_header: bool
    """One panel of a picture has the legend and the list's button."""

    @property
    def width(self) -> int:
        return self.area[2] - self.area[0]

    @property
    def height(self) -> int:
        return self.area[3] - self.area[1]

    @cached_property
    def size(self) -> int:
        """Pixels to an em."""
        height_em = HEADER_EM * self.has_header + CORNERS_EM + AXIS_EM + MIN_ROW_EM * len(self.quantities)
        return int(min(self.text_size, self.width / MIN_WIDTH_EM, self.height / height_em))

    @property
    def small_size(self) -> int:
        return max(round(SMALL_TEXT * self.size), min(self.size, 9))

    def ems(self, count: float) -> int:
        return round(count * self.size)

    @property
    def header_height(self) -> int:
        return self.ems(HEADER_EM) * self.has_header

    @property
    def rows_top(self) -> int:
        return self.header_height + self.ems(CORNERS_EM)

    @cached_property
    def row_height(self) -> int:
        return (self.height - self.rows_top - self.ems(AXIS_EM)) // len(self.quantities)

    def row_top(self, row: int) -> int:
        return self.rows_top + row * self.row_height

    @property
    def rows_bottom(self) -> int:
        return self.row_top(len(self.quantities))

    @property
    def value_lines(self) -> int:
        """How many lines of values fit under a plot's name."""
        return max(self.row_height // self.ems(LINE_EM) - 1, 1)

    @cached_property
    def value_columns(self) -> int:
        """As many as the laps need, or as fit."""
        most = int((MAX_GUTTER * self.width - self.ems(PADDING_EM)) / self.ems(VALUE_EM))
        return max(min(ceil(self.lap_count / self.value_lines), most), 2)

    @cached_property
    def gutter(self) -> int:
        """The width of the names and values."""
        return max(self.ems(PADDING_EM) + self.value_columns * self.ems(VALUE_EM), self.ems(MIN_GUTTER_EM))

    @cached_property
    def x_axis(self) -> Axis:
        return Axis(*self.span, self.gutter + self.ems(TICKS_EM), self.width - self.ems(PADDING_EM))

    def contains(self, x: int, y: int) -> bool:
        left, top, right, bottom = self.area
        return left <= x < right and top <= y < bottom

    def is_on_button(self, x: int, y: int) -> bool:
        return x - self.area[0] < self.gutter and y - self.area[1] < self.header_height


def panels_of(context: HudContext, lap_count: int) -> list[Panel]:
    """Those that the view has, and that are large enough to show anything."""
    view_state = context.view_state
    width, height = context.size
    length = context.scene.logs[0].lap_length
    start, stop = view_state.plot_choices.zoom
    panels = []
    for index, (quantities, shares) in enumerate(view_state.plot_areas(context.scene, width / height)):
        area = pane_rectangle(shares, context.size)
        span = (start * length, stop * length)
        panels.append(Panel(quantities, area, context.text_size, lap_count, span, has_header=index == 0))
    return [panel for panel in panels if panel.size >= MIN_TEXT_SIZE_PX]
