"""The sky: a textured cube at infinity, and stars as points so that they stay crisp at any zoom."""

import numpy as np
from vtkmodules.vtkRenderingCore import vtkTexture

from trainview.arrays import Array, unit
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.textures import texture
from trainview.geometry.primitives import SQUARE, squares
from trainview.geometry.sky import FACES, Sky

STARS = 14_000
STARS_AT_FOCAL = (
    12  # stars in the whole sky for each pixel of focal length: a small pane has the brightest only
)


class Atlas:
    """A sky's faces in one texture, three by two, at whatever reductions the panes ask for."""

    def __init__(self, sky: Sky) -> None:
        self.sky, self._textures = sky, dict[int, vtkTexture]()

    def reduced(self, reduction: int) -> vtkTexture:
        if reduction not in self._textures:
            size = self.sky.size // reduction
            sky = Sky.from_faces(self.sky.faces(size), size) if reduction > 1 else self.sky
            self._textures[reduction] = texture(sky.atlas)
        return self._textures[reduction]


class Dome:
    def __init__(self, canvas: Canvas, atlas: Atlas, lowest: float) -> None:
        """`lowest` is −1 for the whole sky, or 0 for the half above a ground."""
        self._atlas, self._batch = atlas, Batch(canvas, "sky", "backdrop")
        self._reductions: dict[int, int] = {}
        forward, right, up = np.array(list(FACES.values())).transpose(1, 0, 2)[:, :, None]
        cell = np.array([(face % 3, face // 3) for face in range(6)])[:, None]
        corners = np.tile(SQUARE, (6, 1, 1))
        corners[:4, :2, 1] = lowest - 0.002  # a little under the ground's edge, so that no gap shows
        corners = np.maximum(corners, -1)
        self._triangles = squares(6 if lowest < 0 else 5)
        place = np.concatenate(np.broadcast_arrays(cell, corners * [1, -1]), axis=-1)
        self._batch.load(forward + right * corners[..., :1] + up * corners[..., 1:], place=place)

    def update(self, frame: FrameContext) -> None:
        # One reduction for a whole pane does what mipmaps would, at half the cost.
        size = self._atlas.sky.size
        for pane, height in enumerate(frame.frusta.sizes[:, 1].tolist()):
            reduction = 0 if frame.frusta.submerged[pane] else max(size // (3 * height), 1)
            if self._reductions.get(pane) != reduction:
                self._reductions[pane] = reduction
                if reduction:
                    self._batch.paint(pane, self._atlas.reduced(reduction))
                self._batch.draw(pane, self._triangles[: None if reduction else 0])


class Stars:
    def __init__(self, canvas: Canvas, sky: Sky) -> None:
        random = np.random.default_rng(1)
        candidates = unit(random.normal(size=(4 * STARS, 3)))
        # Stars crowd where the sky glows. They are kept in order of brightness, which falls as it does in nature.
        luck = random.random(len(candidates)) / (_glow(sky, candidates) + 0.02)
        self._directions = random.permutation(candidates[np.argsort(luck)[:STARS]]).astype(np.float32)
        rank = np.arange(STARS) + 12.0
        warmth = random.beta(2, 2.4, STARS)[:, None]
        colours = np.minimum([0.55, 0.72, 1.45] + warmth * [0.95, 0.2, -1.0], 1) * [1, 1.08, 1]
        self._batch = Batch(canvas, "star", "veil", points=True)
        self._batch.load(self._directions, star=np.c_[colours, rank / STARS_AT_FOCAL])

    def update(self, frame: FrameContext) -> None:
        counts = (frame.frusta.focal * STARS_AT_FOCAL / max(frame.pixel, 1)).astype(int)
        for pane, (row, count) in enumerate(
            zip(frame.frusta.faces(self._directions[: counts.max()]), counts)
        ):
            self._batch.draw(pane, np.flatnonzero(row[:count]))


def _glow(sky: Sky, directions: Array, size: int = 100) -> Array:
    greys = np.array([np.asarray(face.convert("L")) for face in sky.faces(size)])
    forward, right, up = (np.array(list(FACES.values()), float) @ directions.T).transpose(1, 0, 2)
    face = forward.argmax(axis=0), np.arange(len(directions))
    row, column = (((1 + x[face] / forward[face]) * (size - 1) / 2).round().astype(int) for x in (-up, right))
    return greys[face[0], row, column] / 255
