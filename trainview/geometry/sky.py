"""A sky as the six faces of a cube seen from inside."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from trainview.arrays import Array

# Each face's forward, right and up. `up` and `down` meet `front` along their bottom and top edges.
FACES = {
    "front": ((1, 0, 0), (0, -1, 0), (0, 0, 1)),
    "right": ((0, -1, 0), (-1, 0, 0), (0, 0, 1)),
    "back": ((-1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "left": ((0, 1, 0), (1, 0, 0), (0, 0, 1)),
    "up": ((0, 0, 1), (0, -1, 0), (-1, 0, 0)),
    "down": ((0, 0, -1), (0, -1, 0), (1, 0, 0)),
}


def face_directions(size: int) -> Array:
    """The unit vector through each pixel of each face, (6, size, size, 3). Edge pixels lie on the edges."""
    forward, right, up = np.array(list(FACES.values()), np.float32).transpose(1, 0, 2)[:, :, None, None]
    across = np.linspace(-1, 1, size, dtype=np.float32)[:, None]
    rays = forward + right * across - up * across[:, None]
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Sky:
    atlas: Array
    """The faces as RGBX pixels, three across and two down, in the order of `FACES`."""

    @classmethod
    def from_faces(cls, faces: Iterable[Image.Image], size: int) -> Self:
        cells = np.empty((2, size, 3, size, 4), np.uint8)
        for index, face in enumerate(faces):
            pixels = (face if face.size == (size, size) else face.resize((size, size))).tobytes("raw", "RGBX")
            cells[index // 3, :, index % 3] = np.frombuffer(pixels, np.uint8).reshape(size, size, 4)
        return cls(cells.reshape(2 * size, 3 * size, 4))

    @property
    def size(self) -> int:
        return len(self.atlas) // 2

    def faces(self, size: int | None = None) -> Iterator[Image.Image]:
        """Each face, reduced to `size` if that is given."""
        own = self.size
        whole = Image.frombuffer("RGBX", self.atlas.shape[1::-1], self.atlas, "raw", "RGBX", 0, 1)
        for row, column in np.ndindex(2, 3):
            box = column * own, row * own, (column + 1) * own, (row + 1) * own
            face = whole.reduce(max(own // (size or own), 1), box).convert("RGB")
            yield face.resize((size or own,) * 2, Image.Resampling.BOX)

    @property
    def horizon(self) -> tuple[float, ...]:
        """The mean colour at eye level, from 0 to 1."""
        eye = self.size // 2
        level = np.vstack([self.atlas[eye], self.atlas[self.size + eye, : self.size]])
        return tuple(level[:, :3].mean(axis=0) / 255)
