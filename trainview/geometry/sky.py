"""A sky as a cube map: the six faces of a cube seen from inside."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from PIL import Image

from trainview.arrays import Array, as_complex, as_points

# Each face's forward, right and up. `up` and `down` meet `front` along their bottom and top edges.
FACES = {
    "front": ((1, 0, 0), (0, -1, 0), (0, 0, 1)),
    "right": ((0, -1, 0), (-1, 0, 0), (0, 0, 1)),
    "back": ((-1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "left": ((0, 1, 0), (1, 0, 0), (0, 0, 1)),
    "up": ((0, 0, 1), (0, -1, 0), (-1, 0, 0)),
    "down": ((0, 0, -1), (0, -1, 0), (1, 0, 0)),
}
ATLAS_ROWS = 2
ATLAS_COLUMNS = 3


def face_directions(size: int) -> Array:
    """The unit vector through each pixel of each face, (6, size, size, 3). Edge pixels lie on the edges."""
    bases = np.array(list(FACES.values()), np.float32)
    forward, right, up = bases.transpose(1, 0, 2)[:, :, None, None]  # each (6, 1, 1, 3)
    steps = np.linspace(-1, 1, size, dtype=np.float32)
    by_column = steps[None, :, None]
    by_row = steps[:, None, None]
    rays = forward + right * by_column - up * by_row
    return rays / np.linalg.norm(rays, axis=-1, keepdims=True)


def turned(directions: Array, degrees: float) -> Array:
    """Directions (..., 3), turned anticlockwise about the vertical."""
    level = as_points(as_complex(directions) * np.exp(1j * np.radians(degrees)))
    return np.concatenate([level, directions[..., 2:]], axis=-1)


@dataclass(frozen=True, eq=False)
class Sky:
    """A cube map, stored as one texture atlas."""

    atlas: Array
    """The faces in the order of `FACES`, three across and two down: (2 × size, 3 × size, 4) uint8 RGBX."""

    @classmethod
    def from_faces(cls, faces: Iterable[Image.Image], size: int) -> Self:
        """From six RGB pictures in the order of `FACES`, each resized to `size` pixels square."""
        cells = np.empty((ATLAS_ROWS, size, ATLAS_COLUMNS, size, 4), np.uint8)
        for index, face in enumerate(faces):
            row, column = divmod(index, ATLAS_COLUMNS)
            square = face if face.size == (size, size) else face.resize((size, size))
            pixels = np.frombuffer(square.tobytes("raw", "RGBX"), np.uint8)
            cells[row, :, column] = pixels.reshape(size, size, 4)
        return cls(cells.reshape(ATLAS_ROWS * size, ATLAS_COLUMNS * size, 4))

    @property
    def size(self) -> int:
        """The side of one face, in pixels."""
        return len(self.atlas) // ATLAS_ROWS

    def faces(self, size: int | None = None) -> Iterator[Image.Image]:
        """Each face in the order of `FACES`, box-filtered to `size` pixels square if that is given."""
        size = size or self.size
        reduction = max(self.size // size, 1)
        height, width = self.atlas.shape[:2]
        atlas = Image.frombuffer("RGBX", (width, height), self.atlas, "raw", "RGBX", 0, 1)
        for row, column in np.ndindex(ATLAS_ROWS, ATLAS_COLUMNS):
            left = column * self.size
            top = row * self.size
            face = atlas.reduce(reduction, (left, top, left + self.size, top + self.size))
            yield face.convert("RGB").resize((size, size), Image.Resampling.BOX)

    @property
    def horizon(self) -> tuple[float, ...]:
        """The mean red, green and blue at eye level, from 0 to 1."""
        middle_row = self.size // 2
        front_right_back = self.atlas[middle_row]
        left = self.atlas[self.size + middle_row, : self.size]
        ring = np.vstack([front_right_back, left])
        return tuple(ring[:, :3].mean(axis=0) / 255)
