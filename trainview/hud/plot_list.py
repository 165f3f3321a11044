"""The list that chooses what is plotted, and which laps are drawn to compare with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, NamedTuple, TypeVar

from PIL import Image

from trainview import formatting
from trainview.hud import stamps, text
from trainview.hud.context import HudContext
from trainview.hud.controls import Gesture, Response
from trainview.hud.plot_painter import BUTTON_INK, DIM_INK, PLOT_INK, TEXT_INK, ZERO_INK
from trainview.hud.plots import has_plots, plotted_laps
from trainview.hud.stamps import Ink, bright
from trainview.hud.widget import Card
from trainview.options.cameras import MAX_PLOTS
from trainview.scene.logs import LapKey
from trainview.scene.plots import MAX_COMPARED_LAPS, PlotChoices, plottable
from trainview.scene.plotted_laps import lap_name, lap_of, unit_of
from trainview.scene.scene import Scene

COLUMN_EM = 19
ROW_EM = 1.6
PADDING_EM = 0.8
BOX_EM = 0.85
MAX_ROWS = 16
ROWS_PER_NOTCH = 3
QUANTITIES, LAPS = 0, 1  # the columns

Item = TypeVar("Item")


class Row(NamedTuple):
    """One line of a column."""

    name: str
    detail: str
    tick: Ink | None
    """The colour of its box, if it is chosen."""


class Column(NamedTuple):
    """The rows that are in sight."""

    title: str
    rows: tuple[Row, ...]
    first: int
    total: int


@dataclass(frozen=True)
class _Sheet:
    """Where the list lies: in the bottom left corner of the cameras. A title row comes before `row_count` rows."""

    left: int
    top: int
    size: int
    column_width: int
    row_count: int

    @property
    def row_height(self) -> int:
        return round(ROW_EM * self.size)


class PlotList:
    """Two columns of boxes to tick. The wheel scrolls each."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = True

    def __init__(self) -> None:
        self._items = lru_cache(maxsize=1)(_items)
        self._image = lru_cache(maxsize=1)(_paint)

    def cards(self, context: HudContext) -> Iterator[Card]:
        if context.view_state.plot_choices.shows_list and has_plots(context):
            sheet = self._sheet(context)
            columns = self._quantity_column(context, sheet), self._lap_column(context, sheet)
            yield Card(self._image(sheet, columns), sheet.left, sheet.top)

    def respond(self, context: HudContext, gesture: Gesture) -> Response:
        if gesture.kind == "drag" or not has_plots(context):
            return Response()
        sheet = self._sheet(context)
        choices = context.view_state.plot_choices
        column = LAPS if gesture.x - sheet.left >= sheet.column_width else QUANTITIES
        row = (gesture.y - sheet.top) // sheet.row_height - 1
        first = self._first(context, sheet, column)
        if gesture.kind != "press":
            first = max(first + (ROWS_PER_NOTCH if gesture.kind == "wheel down" else -ROWS_PER_NOTCH), 0)
            scroll = (choices.scroll[0], first) if column == LAPS else (first, choices.scroll[1])
            choices = replace(choices, scroll=scroll)
        elif row < 0:
            choices = replace(choices, shows_list=False)
        elif row < sheet.row_count and first + row < len(self._items(context.scene)[column]):
            choices = self._with_toggled(context, column, first + row)
        return Response(view={"plot_choices": choices})

    def _with_toggled(self, context: HudContext, column: int, index: int) -> PlotChoices:
        """The last plot stays, and so do those that a layout places."""
        scene, choices = context.scene, context.view_state.plot_choices
        names, keys = self._items(scene)
        if column == LAPS:
            chosen = choices.laps_in(scene)
            laps = plotted_laps(context)
            own = len(laps.replay.laps) == 1 and laps.replay.first_lap in chosen  # it is not drawn twice
            return replace(choices, laps=_toggled(chosen, keys[index], MAX_COMPARED_LAPS + own))
        if context.view_state.placed_plots(scene):
            return choices
        shown = choices.quantities_in(scene)
        return replace(choices, quantities=_toggled(shown, names[index], MAX_PLOTS) or shown)

    def _sheet(self, context: HudContext) -> _Sheet:
        size, inset = context.text_size, context.inset
        row_height = round(ROW_EM * size)
        bottom = max(area[3] for area in context.rectangles) - inset
        names, keys = self._items(context.scene)
        longest = max(len(names), len(keys))
        row_count = max(min(longest, MAX_ROWS, (bottom - inset) // row_height - 2), 1)
        column_width = max(min(COLUMN_EM * size, context.size[0] // 2 - inset), 1)
        top = max(bottom - (row_count + 1) * row_height - row_height // 3, 0)
        return _Sheet(inset, top, size, column_width, row_count)

    def _first(self, context: HudContext, sheet: _Sheet, column: int) -> int:
        last_first = len(self._items(context.scene)[column]) - sheet.row_count
        return max(min(context.view_state.plot_choices.scroll[column], last_first), 0)

    def _quantity_column(self, context: HudContext, sheet: _Sheet) -> Column:
        scene, view_state = context.scene, context.view_state
        names, _ = self._items(scene)
        first = self._first(context, sheet, QUANTITIES)
        placed = [pane.plot for pane in view_state.placed_plots(scene)]
        shown = placed or view_state.plots_under_cameras(scene)
        rows = (
            Row(name, unit_of(scene, name), TEXT_INK if name in shown else None)
            for name in names[first : first + sheet.row_count]
        )
        return Column(
            "Channels (set by the layout)" if placed else "Channels", tuple(rows), first, len(names)
        )

    def _lap_column(self, context: HudContext, sheet: _Sheet) -> Column:
        scene = context.scene
        _, keys = self._items(scene)
        first = self._first(context, sheet, LAPS)
        laps = plotted_laps(context)
        inks = {key: bright(lap.colour) for key, lap in laps.compared.items()}
        if len(laps.replay.laps) == 1 and laps.replay.first_lap:
            inks[laps.replay.first_lap] = bright(laps.followed.colour)
        rows = []
        for key in keys[first : first + sheet.row_count]:
            lap = lap_of(scene, key)
            rows.append(Row(lap_name(scene, lap), lap.reason or formatting.lap_time(lap.time), inks.get(key)))
        return Column("Laps to compare with", tuple(rows), first, len(keys))


def _items(scene: Scene) -> tuple[list[str], list[LapKey]]:
    keys = [LapKey(index, lap) for index, log in enumerate(scene.logs) for lap in range(len(log.laps))]
    return plottable(scene), keys


def _toggled(chosen: Sequence[Item], item: Item, limit: int) -> tuple[Item, ...]:
    """Without the item if it was chosen, and otherwise with it. At the limit, it replaces the last."""
    if item in chosen:
        return tuple(other for other in chosen if other != item)
    return *chosen[: limit - 1], item


def _paint(sheet: _Sheet, columns: Sequence[Column]) -> Image.Image:
    size, row_height = sheet.size, sheet.row_height
    width, height = 2 * sheet.column_width, (sheet.row_count + 1) * row_height + row_height // 3
    image = Image.new("RGBA", (width, height), PLOT_INK)
    image.paste(BUTTON_INK, (0, 0, width, row_height))
    padding = round(PADDING_EM * size)
    for index, column in enumerate(columns):
        left, right = index * sheet.column_width + padding, (index + 1) * sheet.column_width - padding
        stamps.write(image, column.title, size, TEXT_INK, left, row_height / 2, right - left - size)
        for line, row in enumerate(column.rows, 1):
            _paint_row(image, row, size, left, right, round((line + 0.6) * row_height))
        if column.total > sheet.row_count:
            ends = (column.first, column.first + sheet.row_count)
            top, bottom = (round(row_height * (1.1 + sheet.row_count * end / column.total)) for end in ends)
            thumb = (right + padding // 3, top, right + 2 * padding // 3, max(bottom, top + 3))
            stamps.fill_rounded(image, thumb, padding / 6, ZERO_INK)
    stamps.write(image, "×", size, TEXT_INK, width - padding, row_height / 2, size, 1)
    image.putalpha(text.plate(width, height, text.CORNER_RADIUS_EM * size, (0, 0, 0, 255)).getchannel("A"))
    return image


def _paint_row(image: Image.Image, row: Row, size: int, left: int, right: int, middle: int) -> None:
    side = round(BOX_EM * size)
    top = middle - side // 2
    stamps.fill_rounded(image, (left, top, left + side, top + side), side / 5, row.tick or BUTTON_INK)
    if row.tick:
        stamps.write(image, "✓", side, PLOT_INK, left + side / 2, top + side / 2, 2 * side, 0.5)
    left += side + size // 2
    detail_width = stamps.write(image, row.detail, size, DIM_INK, right, middle, (right - left) / 2, 1)
    room = right - left - detail_width - size // 2
    stamps.write(image, row.name, size, TEXT_INK if row.tick else DIM_INK, left, middle, room)
