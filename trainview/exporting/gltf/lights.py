"""A scene's light as directional lights. glTF has no ambient light, so the sky's comes from a few directions."""

import numpy as np

from trainview.arrays import UP, Array, axes_from, unit_circle
from trainview.exporting.gltf.conventions import AIMED, linear, quaternions, y_up
from trainview.exporting.gltf.document import Document
from trainview.geometry.light import Light

SKY_LIGHTS = 3
SKY_LIGHT_ELEVATION_RAD = np.radians(20)  # from here, walls get about 0.9 of what level ground gets
WHITE_LUX = np.pi  # in this light, a matte surface shows its own colour

# In car lengths, from a car's centre. It is above the real lamps, whose light would only graze the road.
HEADLIGHT_PLACE = np.array([0.5, 0, 0.7])
HEADLIGHT_TARGET = np.array([3.0, 0, 0])
HEADLIGHT_COLOUR = (1.0, 0.8, 0.45)
HEADLIGHT_CONE_RAD = 0.55  # half of its angle
HEADLIGHT_STRENGTH = 20  # in `WHITE_LUX`, at one car length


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


def headlight_node(document: Document, car_length: float) -> int:
    """A spotlight, to be a child of a car's node."""
    extensions = document.light(
        name="headlight",
        type="spot",
        color=linear(HEADLIGHT_COLOUR).tolist(),
        intensity=HEADLIGHT_STRENGTH * WHITE_LUX * car_length**2,
        spot={"outerConeAngle": HEADLIGHT_CONE_RAD},
    )
    return document.add(
        "nodes",
        name="headlight",
        translation=y_up(car_length * HEADLIGHT_PLACE).tolist(),
        rotation=_aimed_along(HEADLIGHT_TARGET - HEADLIGHT_PLACE),
        extensions=extensions,
    )


def _node(document: Document, name: str, direction: Array, colour: Array) -> int:
    """`direction` is toward the light. `colour` is linear, and 1 is `WHITE_LUX`."""
    strength = float(colour.max())
    extensions = document.light(
        name=name,
        type="directional",
        color=(colour / (strength or 1)).tolist(),
        intensity=WHITE_LUX * strength,
    )
    return document.add("nodes", name=name, rotation=_aimed_along(-direction), extensions=extensions)


def _aimed_along(direction: Array) -> list[float]:
    least_aligned = np.eye(3)[np.abs(direction).argmin()]
    return quaternions(axes_from(direction, least_aligned)[None] @ AIMED)[0].tolist()
