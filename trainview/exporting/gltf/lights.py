"""A scene's light as directional lights. glTF has no ambient light, so the sky's comes from a few directions."""

import numpy as np

from trainview.arrays import UP, Array, axes_from, unit_circle
from trainview.exporting.gltf.conventions import AIMED, linear, quaternions
from trainview.exporting.gltf.document import Document
from trainview.geometry.light import Light

SKY_LIGHTS = 3
SKY_LIGHT_ELEVATION_RAD = np.radians(20)  # from here, walls get about 0.9 of what level ground gets
WHITE_LUX = np.pi  # in this light, a matte surface shows its own colour


def light_nodes(document: Document, light: Light) -> list[int]:
    """They light level ground as the scene does. Its factors are on sRGB colours, and glTF's on linear ones."""
    sky = linear(light.sky)
    sun = (linear(light.on_level_ground) - sky) / max(light.direction[2], np.sin(SKY_LIGHT_ELEVATION_RAD) / 2)
    nodes = [_node(document, "sun", light.direction, sun)]

    rise = np.sin(SKY_LIGHT_ELEVATION_RAD)
    bearings = np.cos(SKY_LIGHT_ELEVATION_RAD) * unit_circle(SKY_LIGHTS)
    for number, bearing in enumerate(bearings, 1):
        direction = np.array([bearing.real, bearing.imag, rise])
        nodes.append(_node(document, f"sky light {number}", direction, sky / (SKY_LIGHTS * rise)))
    return [*nodes, _node(document, "ground light", -UP, linear(light.ground))]


def _node(document: Document, name: str, direction: Array, colour: Array) -> int:
    """`direction` is toward the light. `colour` is linear, and 1 is `WHITE_LUX`."""
    strength = float(colour.max())
    extensions = document.light(
        name=name,
        type="directional",
        color=(colour / (strength or 1)).tolist(),
        intensity=WHITE_LUX * strength,
    )
    least_aligned = np.eye(3)[np.abs(direction).argmin()]
    axes = axes_from(-direction, least_aligned) @ AIMED
    return document.add(
        "nodes", name=name, rotation=quaternions(axes[None])[0].tolist(), extensions=extensions
    )
