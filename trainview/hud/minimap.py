"""The minimap: all lines from above, with a dot for each vehicle and a ring for each camera."""

from collections.abc import Iterator
from functools import lru_cache
from typing import ClassVar

import numpy as np
from PIL import Image
from scipy.ndimage import minimum_filter1d

from trainview.arrays import Array, norm
from trainview.hud import text
from trainview.hud.context import HudContext
from trainview.hud.controls import Gesture, Response
from trainview.hud.text_widgets import Readout
from trainview.hud.time_marks import EDGE_S, Span, section_at
from trainview.hud.widget import BOTTOM_RIGHT, Card, Dots
from trainview.plan_view import PlanView, Plotter
from trainview.scene.scene import Scene

SIDE_PX = 150  # the longer one, in the reference picture
MIN_SIDE_EM = 5  # a smaller map shows nothing
LINE_POINTS = 1200  # enough for the corners to be smooth at 4K
SUBJECT_LINE_ALPHA, OTHER_LINE_ALPHA = 215, 50

# Fractions of the longer side:
MARGIN = 0.07
MIN_SHORTER_SIDE = 0.4  # so that a straight line still has room for the cameras
LINE_WIDTH = 1 / 120
CORNER_RADIUS = 1 / 24
DOT_DIAMETER = 1 / 24

MIN_DOT_DIAMETER_PX = 4
DOT_INSET_PX = 3  # what is off the map is shown this far inside its edge
SUBJECT_DOT_SCALE = 1.6
SEEK_POINTS = 4000  # in a lap: several to a pixel, even at 4K
SEEK_TIE_PX = 2  # passes this nearly as close to a click count as equally close
CAMERA_GREY, CAMERA_RIM = 0.08, 0.8


class Minimap:
    """At the bottom right, if the readout leaves room and no overview is there. The subject's line and dot stand out.

    A click or a drag seeks to when the subject passes that place in its present lap.
    """

    always_shown: ClassVar[bool] = False
    takes_pointer: ClassVar[bool] = True

    def __init__(self) -> None:
        self._lines = lru_cache(maxsize=1)(_sample_lines)
        self._map = lru_cache(maxsize=1)(self._draw_map)
        self._path = lru_cache(maxsize=1)(_sample_path)

    def cards(self, context: HudContext) -> Iterator[Card]:
        if placed := self._placed(context):
            yield placed[1]

    def respond(self, context: HudContext, gesture: Gesture) -> Response:
        placed = self._placed(context)
        if not placed or context.messages.is_game or gesture.kind not in ("press", "drag"):
            return Response()
        view, card = placed
        subject = context.view_state.subject
        times, positions = self._path(context.scene, subject, section_at(context.scene, subject, context.t))
        pixel_centre = np.array([gesture.x - card.left, gesture.y - card.top]) + 0.5
        misses = norm(view.to_pixels(positions) - pixel_centre)
        # At a crossing, or on the way back along a line, it passes twice. Take the pass that is nearer in time.
        is_pass = (misses == minimum_filter1d(misses, 3)) & (misses <= misses.min() + SEEK_TIE_PX)
        passes = times[is_pass]
        return Response(t=float(passes[np.abs(passes - context.t).argmin()]))

    def _placed(self, context: HudContext) -> tuple[PlanView, Card] | None:
        side = context.scaled(SIDE_PX)
        readout_width = sum(card.image.width for card in Readout().cards(context))
        room = context.main_width - readout_width - 3 * context.inset
        if not MIN_SIDE_EM * context.text_size < side < room or _is_over_overview(context):
            return None
        line_index = context.scene.fleet.line_index
        subject = context.view_state.subject
        subject_line = int(line_index[subject]) if subject < len(line_index) else 0
        view, image = self._map(context.scene, side, subject_line)
        right = context.main_area[2] - context.inset
        bottom = context.main_bottom - context.inset
        return view, Card.from_anchor(image, BOTTOM_RIGHT, right, bottom, dots=_dots(context, view, side))

    def _draw_map(self, scene: Scene, side: int, subject_line: int) -> tuple[PlanView, Image.Image]:
        lines = self._lines(scene)
        view = PlanView.from_points(np.vstack(lines), side, MARGIN, MIN_SHORTER_SIDE)
        plotter = Plotter.from_view(view, "L", 0)
        width = max(LINE_WIDTH * side, 1)
        for index, line in enumerate(lines):
            if index != subject_line:
                plotter.line(view.to_pixels(line), OTHER_LINE_ALPHA, width)
        plotter.line(view.to_pixels(lines[subject_line]), SUBJECT_LINE_ALPHA, width)
        strokes = Image.new("RGBA", view.image_size, "white")
        strokes.putalpha(plotter.finish())
        return view, Image.alpha_composite(text.plate(*view.image_size, CORNER_RADIUS * side), strokes)


def _is_over_overview(context: HudContext) -> bool:
    """There it would only repeat the picture, and could cover a corner of the course."""
    cameras, subject = context.scene.cameras, context.view_state.subject
    return any(
        rectangle[2:] == context.main_area[2:] and cameras.overview_share(pane.rig, context.t, subject) > 0
        for pane, rectangle in zip(context.panes, context.rectangles)
    )


def _sample_lines(scene: Scene) -> list[Array]:
    """Points along each line, (LINE_POINTS, 3)."""
    return [line.track.position(np.linspace(0, line.track.length, LINE_POINTS)) for line in scene.lines]


def _sample_path(scene: Scene, subject: int, span: Span) -> tuple[Array, Array]:
    """Times within a span, (SEEK_POINTS,), and the subject's positions at them, (SEEK_POINTS, 3)."""
    times = np.linspace(span.start + EDGE_S, span.stop - EDGE_S, SEEK_POINTS)
    return times, scene.subjects[subject].lead_pose(times).positions


def _dots(context: HudContext, view: PlanView, side: int) -> Dots:
    """From back to front: the cameras, the vehicles that can be seen, and the subject."""
    fleet = context.scene.fleet
    subject = context.subject
    visible = np.ones(len(fleet.vehicles), bool)
    visible[len(fleet.trains) :] = [racer.opacity(context.t, racer is subject) > 0 for racer in fleet.racers]
    cameras = [camera.position for camera in context.cameras]
    positions = np.vstack([cameras, context.vehicle_positions[visible], _subject_position(context)])
    centres = np.clip(view.to_pixels(positions), DOT_INSET_PX, np.subtract(view.image_size, DOT_INSET_PX))

    diameters = np.full(len(centres), max(DOT_DIAMETER * side, MIN_DOT_DIAMETER_PX), float)
    diameters[-1] *= SUBJECT_DOT_SCALE
    camera_colours = np.full((len(cameras), 3), CAMERA_GREY)
    colours = np.vstack([camera_colours, fleet.colours()[fleet.lead_cars[visible]], subject.colour])
    rims = np.zeros(len(centres))
    rims[: len(cameras)] = CAMERA_RIM
    rims[-1] = 1
    return Dots(centres, diameters, colours, rims)


def _subject_position(context: HudContext) -> Array:
    index = context.view_state.subject
    if index < len(context.vehicle_positions):
        return context.vehicle_positions[index]
    return context.subject.lead_pose(context.t).positions
