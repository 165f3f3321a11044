"""The plots: quantities against distance, with a cursor at the followed car. A click seeks, and the wheel zooms."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import ClassVar

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.hud.context import HudContext
from trainview.hud.controls import Gesture, Response
from trainview.hud.plot_layout import Panel, panels_of
from trainview.hud.plot_painter import Painting, PlotPainter, paint_values
from trainview.hud.stamps import bright
from trainview.hud.widget import Card, Dots
from trainview.options.cameras import MAX_PLOTS
from trainview.scene.plots import MIN_SPAN
from trainview.scene.plotted_laps import PlottedLaps
from trainview.scene.replays import Replay

ZOOM_PER_NOTCH = 1.4
BEFORE_NEXT_LAP_S = 1e-4  # a seek stops this short of the next lap, or a drag would run on through every lap
CURSOR_RGBA = (255, 255, 255, 200)
DOT_EM, FOLLOWED_DOT_EM = 0.42, 0.62


class Plots:
    """Every panel of plots. They are panes, so they stay when the overlay is turned off."""

    always_shown: ClassVar[bool] = True
    takes_pointer: ClassVar[bool] = True

    def __init__(self) -> None:
        self._painter = lru_cache(maxsize=1)(PlotPainter)

    def cards(self, context: HudContext) -> Iterator[Card]:
        if not has_plots(context):
            return
        laps = plotted_laps(context)
        painter = self._painter(context.scene, context.messages.is_interactive)
        for index, panel in enumerate(panels_of(context, len(laps.all))):
            painting = painter.painting(index, panel, laps.all)
            values = laps.values(panel.quantities)
            left, top, _, _ = panel.area
            yield Card(painting.image, left, top, premultiplied=painting.pixels)
            yield Card(paint_values(panel, painting, laps, values), left, top + panel.rows_top)
            yield _cursor(panel, painting, laps, values)

    def respond(self, context: HudContext, gesture: Gesture) -> Response:
        if not has_plots(context):  # a key has hidden them during a drag
            return Response()
        laps = plotted_laps(context)
        panels = panels_of(context, len(laps.all))
        panel = next((panel for panel in panels if panel.contains(*gesture.pressed_at)), None)
        if panel is None:
            return Response()
        choices = context.view_state.plot_choices
        axis = panel.x_axis
        distance = axis.value_at(min(max(gesture.x + 0.5 - panel.area[0], axis.start), axis.stop))
        if gesture.kind in ("wheel up", "wheel down"):
            factor = 1 / ZOOM_PER_NOTCH if gesture.kind == "wheel up" else ZOOM_PER_NOTCH
            zoom = _zoomed(choices.zoom, distance / laps.followed.log.lap_length, factor)
            return Response(view={"plot_choices": replace(choices, zoom=zoom)})
        if gesture.kind == "press" and panel.is_on_button(*gesture.pressed_at):
            return Response(view={"plot_choices": replace(choices, shows_list=not choices.shows_list)})
        if gesture.pressed_at[0] - panel.area[0] < panel.gutter:
            return Response()
        return Response(t=_time_at(laps.replay, context.t, distance))


def has_plots(context: HudContext) -> bool:
    return bool(context.view_state.plot_areas(context.scene, context.size[0] / context.size[1]))


def plotted_laps(context: HudContext) -> PlottedLaps:
    view_state = context.view_state
    return PlottedLaps.from_scene(context.scene, view_state.subject, view_state.plot_choices, context.t)


def _cursor(panel: Panel, painting: Painting, laps: PlottedLaps, values: Array) -> Card:
    """A line through the plots, with a dot on each curve. It is invisible while the car is outside the zoom."""
    line = _cursor_line(max(round(panel.size / 13), 1), panel.rows_bottom - panel.rows_top)
    low, high = panel.span
    x = float(panel.x_axis.pixels(min(max(laps.distance, low), high)))
    left = round(x - line.width / 2)
    card = Card(line, panel.area[0] + left, panel.area[1] + panel.rows_top)
    if not low <= laps.distance <= high:
        return replace(card, opacity=0)
    # The followed lap's dots come last, so that they lie on top.
    heights = np.array([axis.pixels(row[::-1]) for axis, row in zip(painting.y_axes, values)])
    bottom, top = painting.y_axes[0].start + 1, painting.y_axes[0].stop - 1  # all rows are of one height
    rows, order = np.nonzero((heights >= top) & (heights <= bottom))
    is_followed = order == len(laps.all) - 1
    dots = Dots(
        centres=np.c_[np.full(len(rows), line.width / 2), heights[rows, order] + rows * panel.row_height],
        diameters=panel.size * np.where(is_followed, FOLLOWED_DOT_EM, DOT_EM),
        colours=np.array([bright(lap.colour) for lap in reversed(laps.all)])[order] / 255,
        rims=is_followed.astype(float),
    )
    return replace(card, dots=dots if len(rows) else None)


@lru_cache(maxsize=MAX_PLOTS)
def _cursor_line(width: int, height: int) -> Image.Image:
    return Image.new("RGBA", (width, height), CURSOR_RGBA)


def _zoomed(zoom: tuple[float, float], fixed: float, factor: float) -> tuple[float, float]:
    """The span times `factor`, with the place `fixed` where it was, unless that would show more than the lap."""
    start, stop = zoom
    span = min(max((stop - start) * factor, MIN_SPAN), 1)
    start = min(max(fixed - (fixed - start) * span / (stop - start), 0), 1 - span)
    return start, start + span


def _time_at(replay: Replay, now: float, distance: float) -> float:
    """When the lap that it is now on reaches a distance, or is nearest to it."""
    lap = replay.lap_at(now)
    t = float(lap.trace.log_time_at(distance))
    if len(replay.laps) == 1:
        return t
    next_start = next((later.start for later in replay.laps if later.start > lap.start), np.inf)
    return min(max(t, lap.start), next_start - BEFORE_NEXT_LAP_S)
