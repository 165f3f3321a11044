"""The sea: its bed, its islands, and its surface, which is a veil over all that lies beyond it."""

from collections.abc import Callable

import numpy as np

from trainview.arrays import Array, as_points, norm, unit
from trainview.drawing.batch import Batch, Kind
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext, Space
from trainview.geometry.primitives import FANS, POLES, SQUARE_TRIANGLES
from trainview.scenery.sea import RINGS, Sea

BEARINGS = 48
FINE_FROM = 70  # pixels to a car length, below which an island has half as many bearings


def _quads(rings: int, bearings: int, stride: int = 1) -> Array:
    """The corners of a polar grid's cells, anticlockwise from above."""
    ring, bearing = np.indices((rings - 1, bearings // stride)).reshape(2, -1, 1)
    return (ring + [0, 1, 1, 0]) * bearings + stride * (bearing + [0, 0, 1, 1]) % bearings


class _TwoSided:
    """A batch whose shader is built twice: for panes over the water, and for those under it."""

    def __init__(
        self, canvas: Canvas, shader: str, kind: Kind, position: Array, level: float = 0, **attributes: Array
    ) -> None:
        self._batches = [
            Batch(canvas, shader, kind, define=f"UNDER {side}", level=(level, 0, 0, 0))
            for side in ("false", "true")
        ]
        for batch in self._batches:
            batch.load(position, **attributes)

    def draw(self, frame: FrameContext, triangles: Callable[[int, bool], Array]) -> None:
        for pane, under in enumerate(frame.frusta.submerged.tolist()):
            self._batches[under].draw(pane, triangles(pane, under))
            self._batches[not under].draw(pane, FANS[:0])


class Bed:
    def __init__(self, canvas: Canvas, level: float) -> None:
        self._batch = _TwoSided(canvas, "bed", "backdrop", POLES, level)

    def update(self, frame: FrameContext) -> None:
        # Under water it is the sky too.
        self._batch.draw(frame, lambda pane, under: FANS if under else FANS[:4])


class Islands:
    def __init__(self, canvas: Canvas, sea: Sea, space: Space) -> None:
        bearings, rings = np.meshgrid(np.arange(BEARINGS) * 2 * np.pi / BEARINGS, RINGS)
        points = sea.on_islands(bearings, rings).transpose(2, 0, 1, 3)
        steps = np.eye(3)[:2] * space.unit / 2
        falls = [(sea.floor(points - step) - sea.floor(points + step)) / space.unit for step in steps]
        heights = (points[..., 2] - sea.level) / sea.islands[:, 3, None, None]
        facing = unit(np.stack([*falls, np.ones_like(heights)], axis=-1))
        points = space(points).reshape(-1, 3)
        self._batch = _TwoSided(canvas, "island", "solid", points, facing=facing, height=heights[..., None])
        firsts = len(RINGS) * BEARINGS * np.arange(len(sea.islands))[:, None, None]
        self._middles, self._radii = points[firsts.ravel()], sea.islands[:, 2] / space.unit
        self._levels = []
        for stride in (2, 1):
            quads = (firsts + _quads(len(RINGS), BEARINGS, stride)).reshape(-1, 4)
            centres = points[quads].mean(axis=1)
            self._levels.append(
                (quads[:, SQUARE_TRIANGLES], centres, norm(points[quads] - centres[:, None]).max(axis=1))
            )

    def update(self, frame: FrameContext) -> None:
        frusta = frame.frusta
        apart = np.maximum(norm(frusta.eyes[:, None] - self._middles) - self._radii, 1)
        fine = frusta.focal[:, None] / apart > FINE_FROM
        seen = [
            (frusta.scales(centres, radii) > 0)
            & (fine == level).repeat(len(centres) // len(self._radii), axis=1)
            for level, (_, centres, radii) in enumerate(self._levels)
        ]
        meshes = [triangles for triangles, _, _ in self._levels]
        self._batch.draw(
            frame, lambda pane, _: np.vstack([mesh[rows[pane]] for mesh, rows in zip(meshes, seen)])
        )


class Surface:
    def __init__(self, canvas: Canvas) -> None:
        """Rings round the eye, each wider than the last, keep its depth exact where it meets the shore."""
        radii, bearings = np.r_[0, 4.0 ** np.arange(9)], np.exp(2j * np.pi * np.arange(8) / 8)
        places = np.outer(radii, bearings)
        self._batch = _TwoSided(canvas, "surface", "veil", as_points(places) @ np.eye(2, 3))
        self._triangles = _quads(len(radii), len(bearings))[:, SQUARE_TRIANGLES]

    def update(self, frame: FrameContext) -> None:
        self._batch.draw(frame, lambda *_: self._triangles)
