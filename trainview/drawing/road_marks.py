"""The paint that a shot puts on the road."""

import numpy as np

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.tracks import STRIPE
from trainview.options.cameras import ShotSpec
from trainview.scene.road_marks import strips

QUAD = np.array([0, 2, 1, 1, 2, 3])  # from a strip's two vertices to its next two
EDGE_UVS = np.array([[0, 0], [0, 1]])


class RoadMarks:
    """It is uploaded again only at a cut."""

    def __init__(self, canvas: Canvas) -> None:
        self._batch = Batch(canvas, STRIPE)
        self._loaded: tuple[ShotSpec, int] | None = None
        self._indices = np.empty(0, int)

    def update(self, frame: FrameContext) -> None:
        self._batch.hide()
        shot, subject = frame.view_state.shot, frame.view_state.subject
        if shot is None or not (shot.stretch or shot.marks):
            return
        if (shot, subject) != self._loaded:
            self._loaded = shot, subject
            self._load(frame, shot)
        for pane in range(len(frame.panes)):
            self._batch.draw(pane, self._indices)

    def _load(self, frame: FrameContext, shot: ShotSpec) -> None:
        painted = list(strips(frame.scene, shot, frame.view_state.subject))
        lengths = np.array([len(strip.edges) for strip in painted], int)
        has_next = np.ones(lengths.sum(), bool)
        has_next[lengths.cumsum() - 1] = False
        self._indices = (2 * np.flatnonzero(has_next)[:, None] + QUAD).ravel()
        if painted:
            self._batch.load(
                frame.space(np.concatenate([strip.edges for strip in painted])),
                uv=np.tile(EDGE_UVS, (lengths.sum(), 1)),
                colour=np.repeat([(*strip.colour, 1) for strip in painted], 2 * lengths, axis=0),
            )
