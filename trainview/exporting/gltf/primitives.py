"""What a glTF mesh is made of. Values are still in trainview's conventions: z is up, and colours are sRGB."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.colours import Colour
from trainview.geometry.material import Rgba

BLACK = (0.0, 0.0, 0.0)


@dataclass(frozen=True, eq=False)
class Texture:
    image: Image.Image
    repeats: tuple[bool, bool] = (False, False)
    interpolates: bool = True
    is_photo: bool = False
    """It is large and has no alpha that counts, so it is stored as JPEG."""


@dataclass(frozen=True)
class Finish:
    """A matte glTF material. Its colour, its texture and the vertices' colours multiply."""

    name: str
    colour: Rgba = (1, 1, 1, 1)
    texture: Texture | None = None
    emission: Colour = BLACK
    emission_texture: Texture | None = None
    is_lit: bool = True
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False


@dataclass(frozen=True, eq=False)
class Geometry:
    """Triangles, and what each of V vertices has."""

    vertices: Array
    faces: Array
    normals: Array | None = None
    """Without them, shading is flat."""
    uvs: Array | None = None
    colours: Array | None = None
    """(V, 3), or (V, 4) with opacity."""
    frames: Array | None = None
    """(frames, V, 3): the vertices in each morph target."""
    joints: Array | None = None
    """(V,): the one joint of a skin that each vertex moves with."""

    def only(self, is_kept: Array) -> Self:
        """The faces that are kept (F,), and the vertices that they use."""
        used, faces = np.unique(self.faces[is_kept], return_inverse=True)

        def kept(values: Array | None, axis: int = 0) -> Array | None:
            return None if values is None else values.take(used, axis)

        return replace(
            self,
            vertices=self.vertices[used],
            faces=faces.reshape(-1, 3),
            normals=kept(self.normals),
            uvs=kept(self.uvs),
            colours=kept(self.colours),
            frames=kept(self.frames, axis=1),
            joints=kept(self.joints),
        )


class Primitive(NamedTuple):
    geometry: Geometry
    finish: Finish


def picture(colours: Array) -> Image.Image:
    """From RGB or RGBA (rows, columns, 3 or 4), each from 0 to 1."""
    return Image.fromarray((255 * colours.clip(0, 1)).round().astype(np.uint8))
