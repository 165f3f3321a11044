"""How a mesh is shaded, and how it is combined with what lies behind it."""

from dataclasses import dataclass
from typing import Literal

from PIL import Image

AlphaMode = Literal["opaque", "blend"]


@dataclass(frozen=True)
class Material:
    """A surface, in the terms of glTF and pygfx."""

    name: str
    """Which surface this is. Drawing uses the shader of this name."""
    base_colour: tuple[float, float, float, float] = (1, 1, 1, 1)
    """Red, green, blue and opacity, from 0 to 1. Where a shader paints a pattern, it is the main colour."""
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

    @classmethod
    def blended(cls, name: str, base_colour: tuple[float, float, float, float] = (1, 1, 1, 1)) -> "Material":
        """Light, shade or water: it is laid over the opaque things, and hides nothing."""
        return cls(name, base_colour, alpha_mode="blend", depth_write=False, double_sided=True)

    @classmethod
    def background(
        cls, name: str, base_colour: tuple[float, float, float, float] = (1, 1, 1, 1)
    ) -> "Material":
        """Sky or ground: it is drawn first and with no depth, so it cannot z-fight."""
        return cls(name, base_colour, depth_test=False, depth_write=False, double_sided=True)
