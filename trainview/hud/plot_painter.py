"""The images of a panel of plots. Each part is cached, so a new lap costs only its own curves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from PIL import Image

from trainview.analysis.corners import Corner
from trainview.analysis.laps import Lap, best_lap
from trainview.arrays import Array
from trainview.hud import stamps
from trainview.hud.axes import Axis, number
from trainview.hud.curves import SUBCOLUMNS, Envelope, draw_curve, envelopes_of
from trainview.hud.plot_layout import AXIS_EM, CORNERS_EM, LINE_EM, PADDING_EM, VALUE_EM, Panel
from trainview.hud.stamps import bright
from trainview.options.bounds import MAX_PANES
from trainview.options.cameras import MAX_PLOTS
from trainview.scene.plots import GAP, MAX_COMPARED_LAPS, SPEED
from trainview.scene.plotted_laps import PlottedLap, PlottedLaps, lap_name, unit_of
from trainview.scene.scene import Scene

PANEL_INK = (17, 20, 28)
PLOT_INK = (24, 28, 39)
CORNER_INK = (33, 39, 54)
GRID_INK = (47, 54, 71)
ZERO_INK = (84, 94, 117)
BUTTON_INK = (42, 49, 66)
TEXT_INK = (232, 236, 244)
DIM_INK = (143, 154, 177)

FOLLOWED_WIDTH_EM, COMPARED_WIDTH_EM = 0.14, 0.105
MIN_CURVE_WIDTH_PX = 1.1
ROW_GAP_EM = 0.25
CURVE_MARGIN_EM = 0.4  # above the highest value and below the lowest: half a tick's label
X_TICK_SPACING_EM, MIN_X_TICK_SPACING_EM = 5.5, 3.5
Y_TICK_SPACING_EM, MIN_Y_TICK_SPACING_EM = 1.6, 0.9
SWATCH_EM, SWATCH_HEIGHT_EM = 1.1, 0.25
SPACE_EM = 0.4  # between neighbours on a line
BUTTON_HEIGHT_EM, BUTTON_RADIUS_EM = 1.5, 0.35
CAPTION_EM = 10  # the width of a usual caption, such as "behind Sato, lap 3"
CAPTION_INSET = 0.7  # of its text size, from the plot's edge to its middle
VALUE_CHARACTERS = 6  # that fit in a column at full size. A longer value is set smaller
GAP_DECIMALS = 3  # as the readout has it
CACHED_ROWS = 2 * MAX_PLOTS  # a plot's range changes with some laps, and comes back


@dataclass(frozen=True, eq=False)
class Painting:
    """A panel, without what moves with the car."""

    image: Image.Image
    pixels: Array
    """The image's own, which are opaque."""
    y_axes: Sequence[Axis]
    """For each plot, in pixels from the top of its row."""
    decimals: Sequence[int]


class PlotPainter:
    """Paints the panels of one scene."""

    def __init__(self, scene: Scene, has_button: bool) -> None:
        self.scene = scene
        self._has_button = has_button
        self._corners: Sequence[Corner] = next(each.corners for each in scene.replays if each.first_lap)
        self._envelopes = lru_cache(maxsize=MAX_PANES * (MAX_COMPARED_LAPS + 1))(_envelopes)
        self._row = lru_cache(maxsize=CACHED_ROWS)(self._paint_row)
        self._margins = lru_cache(maxsize=MAX_PLOTS)(self._paint_margins)
        self._last: dict[int, tuple[object, Painting]] = {}

    def painting(self, index: int, panel: Panel, laps: Sequence[PlottedLap]) -> Painting:
        """Of the picture's panel with this index. The followed lap is the first."""
        if index not in self._last or self._last[index][0] != (panel, laps):
            self._last[index] = (panel, laps), self._paint(panel, laps)
        return self._last[index][1]

    def _paint(self, panel: Panel, laps: Sequence[PlottedLap]) -> Painting:
        followed, *compared = laps
        above, below = self._margins(panel)
        pixels = np.empty((panel.height, panel.width, 4), np.uint8)
        if panel.has_header:
            pixels[: panel.header_height] = np.asarray(self._header(panel, laps))
        pixels[panel.header_height : panel.rows_top] = above
        pixels[panel.rows_bottom :] = below
        y_axes, decimals = [], []
        for index, quantity in enumerate(panel.quantities):
            envelopes = [self._envelopes(lap, panel)[quantity] for lap in laps]
            y_axis = _y_axis(panel, envelopes)
            row = pixels[panel.row_top(index) : panel.row_top(index + 1)]
            reference = followed.reference if quantity == GAP else None
            caption_y = _caption_y(panel, envelopes, y_axis)
            row[:] = self._row(panel, quantity, y_axis, tuple(compared), reference, caption_y)
            _draw_lap(row, panel, envelopes[0], y_axis, followed, FOLLOWED_WIDTH_EM)
            y_axes.append(y_axis)
            decimals.append(self._decimals(quantity, y_axis, followed))
        return Painting(Image.fromarray(pixels), pixels, y_axes, decimals)

    def _decimals(self, quantity: str, y_axis: Axis, lap: PlottedLap) -> int:
        if quantity in (SPEED, GAP):
            return GAP_DECIMALS if quantity == GAP else 1 + (y_axis.high < 10)
        channels = lap.log.run.channels
        return 0 if quantity in channels and channels[quantity].is_discrete else y_axis.decimals

    def _header(self, panel: Panel, laps: Sequence[PlottedLap]) -> Image.Image:
        """The list's button, and each lap's name after its colour."""
        image = _blank(panel.width, panel.header_height)
        padding, middle = panel.ems(PADDING_EM), panel.header_height // 2 + 1
        if self._has_button:
            half_height = panel.ems(BUTTON_HEIGHT_EM / 2)
            button = (padding, middle - half_height, panel.gutter, middle + half_height)
            stamps.fill_rounded(image, button, panel.ems(BUTTON_RADIUS_EM), BUTTON_INK)
            room = panel.gutter - padding
            stamps.write(
                image, "Channels, laps", panel.small_size, TEXT_INK, padding + room / 2, middle, room, 0.5
            )

        x = round(panel.x_axis.start)
        indent, thickness = panel.ems(SWATCH_EM + SPACE_EM), max(panel.ems(SWATCH_HEIGHT_EM), 2)
        for index, lap in enumerate(laps):
            room = (panel.width - x) // (len(laps) - index) - indent - padding
            swatch = (
                x,
                middle - thickness // 2,
                x + panel.ems(SWATCH_EM),
                middle - thickness // 2 + thickness,
            )
            stamps.fill_rounded(image, swatch, thickness / 2, bright(lap.colour))
            name = lap_name(self.scene, lap.lap)
            if index and len(lap.log.laps) > 1 and lap.lap is best_lap(lap.log.laps):
                name += " (best)"
            ink = DIM_INK if index else TEXT_INK
            x += (
                indent
                + stamps.write_numbered(image, name, panel.size, ink, x + indent, middle, room)
                + 2 * padding
            )
        return image

    def _paint_margins(self, panel: Panel) -> tuple[Array, Array]:
        """The corners' numbers above the plots, and the distances below them."""
        axis, size = panel.x_axis, panel.small_size
        above = _blank(panel.width, panel.ems(CORNERS_EM))
        spans = self._corner_spans(axis)
        for _, left, right in spans:
            above.paste(CORNER_INK, (left, 0, right, above.height))
        free_from = 0.0
        for corner, left, right in spans:
            label = f"T{corner.number}"
            half_width = stamps.width_of(label, size) / 2
            middle = min((left + right) / 2, panel.width - half_width)
            if middle - half_width >= free_from:
                free_from = middle + half_width + 2
                stamps.write(above, label, size, TEXT_INK, middle, above.height / 2, panel.width, 0.5)
        below = _blank(panel.width, panel.height - panel.rows_bottom)
        for x, label in _x_ticks(panel):
            if x + stamps.width_of(label, size) / 2 < panel.width:
                stamps.write_figures(below, label, size, DIM_INK, x, panel.ems(AXIS_EM) / 2 - 1, 0.5)
        return np.asarray(above), np.asarray(below)

    def _paint_row(
        self,
        panel: Panel,
        quantity: str,
        y_axis: Axis,
        compared: Sequence[PlottedLap],
        reference: Lap | None,
        caption_y: float,
    ) -> Array:
        """One plot with its name, its grid and the compared laps. A gap's says what it is measured to."""
        image = _blank(panel.width, panel.row_height)
        left, right = round(panel.x_axis.start), round(panel.x_axis.stop)
        bottom = panel.row_height - panel.ems(ROW_GAP_EM)
        hair = max(panel.size // 16, 1)
        image.paste(PLOT_INK, (left, 0, right, bottom))
        for _, start, stop in self._corner_spans(panel.x_axis):
            image.paste(CORNER_INK, (start, 0, stop, bottom))
        for x, _ in _x_ticks(panel):
            image.paste(GRID_INK, (int(x), 0, int(x) + hair, bottom))
        for y, label in y_axis.ticks(Y_TICK_SPACING_EM * panel.size, MIN_Y_TICK_SPACING_EM * panel.size):
            is_zero = y_axis.low < 0 < y_axis.high and float(label) == 0
            image.paste(ZERO_INK if is_zero else GRID_INK, (left, int(y), right, int(y) + hair))
            _write_y_tick(image, panel, label, y)
        is_name_whole = self._write_name(image, panel, quantity)
        if reference or not is_name_whole:
            caption = f"behind {lap_name(self.scene, reference)}" if reference else quantity
            x = left + panel.ems(SPACE_EM)
            stamps.write(image, caption, panel.small_size, DIM_INK, x, caption_y, right - x)
        pixels = np.array(image)
        for lap in compared:
            envelope = self._envelopes(lap, panel)[quantity]
            _draw_lap(pixels, panel, envelope, y_axis, lap, COMPARED_WIDTH_EM)
        return pixels

    def _write_name(self, image: Image.Image, panel: Panel, quantity: str) -> bool:
        """With its unit. Returns whether all of it had room."""
        padding, y = panel.ems(PADDING_EM), panel.ems(LINE_EM) / 2
        unit = unit_of(self.scene, quantity)
        unit = "" if unit.lower() == quantity.lower() else unit
        room = panel.gutter - padding
        unit_room = min(stamps.width_of(unit, panel.small_size) + 1, room // 2) if unit else 0
        space = panel.ems(SPACE_EM)
        width = stamps.write(image, quantity, panel.size, TEXT_INK, padding, y, room - unit_room - space)
        stamps.write(image, unit, panel.small_size, DIM_INK, padding + width + space, y + 1, unit_room)
        return stamps.width_of(quantity, panel.size) < room - unit_room - space

    def _corner_spans(self, axis: Axis) -> list[tuple[Corner, int, int]]:
        """The corners in sight, each with its first pixel and the one after its last. Neighbours stay apart."""
        edges = np.reshape([(corner.entry, corner.exit) for corner in self._corners], (-1, 2))
        spans = np.clip(axis.pixels(edges), axis.start, axis.stop).round().astype(int).tolist()
        return [
            (corner, left, right - 1) for corner, (left, right) in zip(self._corners, spans) if right > left
        ]


def paint_values(panel: Panel, painting: Painting, laps: PlottedLaps, values: Array) -> Image.Image:
    """What the gutter shows under the names: `values` (plots, laps) in the laps' colours, and the car's distance."""
    image = Image.new("RGBA", (panel.gutter, panel.height - panel.rows_top))
    line, padding = panel.ems(LINE_EM), panel.ems(PADDING_EM)
    inks = [bright(lap.colour) for lap in laps.all][: panel.value_lines * panel.value_columns]
    for row, (quantity, decimals) in enumerate(zip(panel.quantities, painting.decimals)):
        top = row * panel.row_height + line
        image.paste(PANEL_INK, (0, top, panel.gutter, (row + 1) * panel.row_height))
        for index, (value, ink) in enumerate(zip(values[row].tolist(), inks)):
            text = number(value, decimals)
            text = f"+{text}" if quantity == GAP and round(value, decimals) > 0 else text
            down, across = divmod(index, panel.value_columns)
            x, y = padding + across * panel.ems(VALUE_EM), top + (down + 0.5) * line
            size = max(panel.size * VALUE_CHARACTERS // max(len(text), VALUE_CHARACTERS), 1)
            stamps.write_figures(image, text, size, ink, x, y, 0)
    top = panel.rows_bottom - panel.rows_top
    image.paste(PANEL_INK, (0, top, *image.size))
    place = f"{number(laps.distance, panel.x_axis.decimals)} m"
    stamps.write_figures(
        image, place, panel.small_size, TEXT_INK, padding, top + panel.ems(AXIS_EM) / 2 - 1, 0
    )
    return image


def _envelopes(lap: PlottedLap, panel: Panel) -> dict[str, Envelope]:
    first, last = np.searchsorted(lap.lap.trace.distances, panel.span)
    envelopes = envelopes_of(partial(lap.along, panel.quantities), panel.x_axis, int(last - first))
    return dict(zip(panel.quantities, envelopes))


def _y_axis(panel: Panel, envelopes: Sequence[Envelope]) -> Axis:
    """It holds all that is in sight of every curve."""
    low = np.fmin.reduce([np.fmin.reduce(envelope.lows) for envelope in envelopes])
    high = np.fmax.reduce([np.fmax.reduce(envelope.highs) for envelope in envelopes])
    if not np.isfinite([low, high]).all():
        low = high = 0
    margin = panel.ems(CURVE_MARGIN_EM) + 0.5
    return Axis.from_extremes(
        float(low), float(high), panel.row_height - panel.ems(ROW_GAP_EM) - margin, margin
    )


def _caption_y(panel: Panel, envelopes: Sequence[Envelope], y_axis: Axis) -> float:
    """The middle of a plot's caption: at the top left, or at the bottom left if the curves leave more room there."""
    columns = SUBCOLUMNS * panel.ems(CAPTION_EM)
    values = np.concatenate([edge[:columns] for envelope in envelopes for edge in envelope])
    room_above = y_axis.high - np.fmax.reduce(values)
    room_below = np.fmin.reduce(values) - y_axis.low
    inset = CAPTION_INSET * panel.small_size
    return panel.row_height - panel.ems(ROW_GAP_EM) - inset if room_below > room_above else inset


def _x_ticks(panel: Panel) -> list[tuple[float, str]]:
    return panel.x_axis.ticks(X_TICK_SPACING_EM * panel.size, MIN_X_TICK_SPACING_EM * panel.size)


def _write_y_tick(image: Image.Image, panel: Panel, label: str, y: float) -> None:
    """A label that is too long for the margin goes inside the plot, at its right, so that no digit is hidden."""
    space = panel.ems(SPACE_EM)
    fits = stamps.width_of(label, panel.small_size) + space <= panel.x_axis.start - panel.gutter
    right = panel.x_axis.start if fits else panel.x_axis.stop
    stamps.write_figures(image, label, panel.small_size, DIM_INK, right - space, y, 1)


def _draw_lap(
    row: Array, panel: Panel, envelope: Envelope, y_axis: Axis, lap: PlottedLap, width_em: float
) -> None:
    width = max(width_em * panel.size, MIN_CURVE_WIDTH_PX)
    draw_curve(row, round(panel.x_axis.start), envelope, y_axis, bright(lap.colour), width)


def _blank(width: int, height: int) -> Image.Image:
    return Image.new("RGBA", (width, height), PANEL_INK)
