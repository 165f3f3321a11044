"""What makes the overview readable: the lines as bold strokes, and a mark on each vehicle."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.material import Material
from trainview.motion.subjects import Subject
from trainview.scene.line_colours import ColourScale

STROKE = Material.blended("stroke")
CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
TRIANGLES = np.array([0, 1, 2, 0, 2, 3])
STROKE_CARS = 0.5  # short enough for the tightest curve to look round
MAX_STROKES = 4000  # for all lines together: each is then a pixel or two long

# Widths, in pixels of the reference picture:
LINE_PX = 5
OTHER_LINE_PX = 2.5
CAR_PX = 9
LEAD_PX = 14
FOLLOWED_PX = 19
CASING_PX = 4  # both sides together
CASING_RGB = (0.07, 0.09, 0.14)
OTHER_LINE_RGB = (0.55, 0.62, 0.74)
WHITE = (1.0, 1.0, 1.0)


class _Strokes(NamedTuple):
    """N strokes. A colour or a width may be one for all."""

    starts: Array
    stops: Array
    colours: ArrayLike
    widths: Array | float

    def casing(self, colour: ArrayLike) -> "_Strokes":
        """The wider strokes that go under these, and outline them."""
        return self._replace(colours=colour, widths=self.widths + CASING_PX)


class CourseMarks:
    """Drawn over the scene, in the panes that show the overview. They grow thin as the director dives."""

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._lines = Batch(canvas, STROKE)
        self._vehicles = Batch(canvas, STROKE)
        self._colouring: tuple[Subject, str] | None = None
        self._line_indices = np.empty(0, int)

    def update(self, frame: FrameContext) -> None:
        self._lines.hide()
        self._vehicles.hide()
        subject = frame.view_state.subject
        shares = [frame.scene.cameras.overview_share(pane.rig, frame.t, subject) for pane in frame.panes]
        if not any(shares):
            return
        colouring = (frame.subject, frame.view_state.colouring(frame.scene))
        if colouring != self._colouring:
            self._colouring = colouring
            self._line_indices = _load(
                self._lines, _line_strokes(frame, ColourScale.from_subject(*colouring))
            )
        vehicle_indices = _load(self._vehicles, _vehicle_strokes(frame))
        switch = frame.view_state.lines
        is_line_shown = frame.scene.spec.lines is not False if switch is None else switch  # among stars too
        for pane in np.flatnonzero(shares).tolist():
            self._canvas.uniforms[pane]["boldness"] = (shares[pane] * frame.reliefs[pane], 0, 0, 0)
            self._vehicles.draw(pane, vehicle_indices)
            if is_line_shown:
                self._lines.draw(pane, self._line_indices)


def _line_strokes(frame: FrameContext, scale: ColourScale | None) -> list[_Strokes]:
    """The lines from back to front. The followed one is white or has the colours of `scale`; others are dim."""
    lines = frame.scene.lines
    strokes = []
    for line in sorted(lines, key=lambda line: line.track is frame.subject.track):
        count = min(int(line.track.length / line.car_length / STROKE_CARS) + 1, MAX_STROKES // len(lines))
        s = np.linspace(0, line.track.length, count + 1)
        points = frame.space(line.track.position(s))
        core = _Strokes(points[:-1], points[1:], WHITE, LINE_PX)
        if frame.subject.track not in (line.track, None):
            core = core._replace(colours=OTHER_LINE_RGB, widths=OTHER_LINE_PX)
        elif scale:
            core = core._replace(colours=scale.colours(s[:-1])[:, :3])
        strokes += [core.casing(CASING_RGB), core]
    return strokes


def _vehicle_strokes(frame: FrameContext) -> list[_Strokes]:
    """Each car as a dash in its own colour, and then a disc on each lead car. The followed one's is the largest."""
    fleet = frame.scene.fleet
    positions, colours = frame.cars.positions, fleet.colours()
    half_cars = frame.cars.axes[..., 0] / 2
    shown = np.flatnonzero(frame.car_opacities > 0)
    cars = _Strokes((positions - half_cars)[shown], (positions + half_cars)[shown], colours[shown], CAR_PX)
    strokes = [cars.casing(CASING_RGB), cars]
    leads = shown[fleet.car_index[shown] == 0]
    is_followed = leads == frame.followed_car
    for group, width in ((leads[~is_followed], LEAD_PX), (leads[is_followed], FOLLOWED_PX)):
        discs = _Strokes(positions[group], positions[group], colours[group], width)
        rims = discs.casing(WHITE)
        strokes += [rims.casing(CASING_RGB), rims, discs]
    return strokes


def _load(batch: Batch, groups: Sequence[_Strokes]) -> Array:
    """Give the batch a quad for each stroke. Returns the indices that draw them in order."""

    def pens(strokes: _Strokes) -> Array:
        count = len(strokes.starts)
        return np.c_[np.broadcast_to(strokes.colours, (count, 3)), np.broadcast_to(strokes.widths, count)]

    def at_corners(rows: list[Array]) -> Array:
        return np.vstack(rows).repeat(len(CORNERS), axis=0)

    count = sum(len(group.starts) for group in groups)
    batch.load(
        at_corners([group.starts for group in groups]),
        stop=at_corners([group.stops for group in groups]),
        pen=at_corners([pens(group) for group in groups]),
        corner=np.tile(CORNERS, (count, 1)),
    )
    return (len(CORNERS) * np.arange(count)[:, None] + TRIANGLES).ravel()
