"""How a mesh is shaded, and how it is combined with what lies behind it."""

from dataclasses import dataclass
from typing import Literal, Self

from PIL import Image

AlphaMode = Literal["opaque", "blend"]
Rgba = tuple[float, float, float, float]


@dataclass(frozen=True)
class Material:
    """A surface, in the terms of glTF and pygfx."""

    name: str
    """Which surface this is. Drawing uses the shader of this name."""
    base_colour: Rgba = (1, 1, 1, 1)
    """Red, green, blue and opacity, from 0 to 1. For a viewer with no such shader, it stands for the pattern."""
    alpha_mode: AlphaMode = "opaque"
    """Blending uses premultiplied alpha, so a colour with an alpha of 0 adds light."""
    depth_test: bool = True
    """Whether nearer things hide it."""
    depth_write: bool = True
    """Whether it hides further things that are drawn after it."""
    double_sided: bool = False
    """If false, backface culling removes the triangles that face away from the camera."""
    texture: Image.Image | None = None
    """Its top row is at v = 0."""
    repeats: tuple[bool, bool] = (True, True)
    """Whether a part's texture repeats along u and along v. Otherwise its edge goes on for ever."""
    interpolates: bool = True
    """Whether a part's texels are blended, and not shown as squares."""
    alpha_cutoff: float = 0
    """An opaque part has holes where its alpha is less than this."""
    is_clipped: bool = False
    """Whether the mesh is cut off where its attribute `clip_distance` falls below 0."""

    @classmethod
    def blended(cls, name: str, base_colour: Rgba = (1, 1, 1, 1)) -> Self:
        """Light, shade or water: it is laid over the opaque things, and hides nothing."""
        return cls(name, base_colour, alpha_mode="blend", depth_write=False, double_sided=True)

    @classmethod
    def background(cls, name: str, base_colour: Rgba = (1, 1, 1, 1)) -> Self:
        """Sky or ground: it is drawn first and with no depth, so it cannot z-fight."""
        return cls(name, base_colour, depth_test=False, depth_write=False, double_sided=True)


MODEL = Material("model", double_sided=True)  # fins and leaves are flat, and users' winding varies
PART = Material("part", double_sided=True)
