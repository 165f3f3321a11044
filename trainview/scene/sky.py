"""A sky as the six faces of a cube seen from inside."""

from dataclasses import dataclass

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
    faces: tuple[Image.Image, ...]
    """Square, of one size, in the order of `FACES`."""

    @property
    def horizon(self) -> tuple[float, ...]:
        """The mean colour at eye level, from 0 to 1."""
        size = self.faces[0].width
        rows = [np.asarray(face.crop((0, size // 2, size, size // 2 + 1))) for face in self.faces[:4]]
        return tuple(np.mean(rows, axis=(0, 1, 2))[:3] / 255)
