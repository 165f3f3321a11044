"""A scene's light as common.glsl takes it: constants for what never changes, and uniforms for headlights."""

import numpy as np
from vtkmodules.vtkCommonMath import vtkMatrix4x4

from trainview.arrays import norm, unit
from trainview.drawing.canvas import Uniform
from trainview.drawing.frame import FrameContext
from trainview.geometry.light import DAYLIGHT, Light

HEADLIGHTS = 4  # in a pane: one for each component of a vec4


def light_constants(light: Light) -> str:
    """GLSL. Constants cost nothing in a frame, and let the compiler drop the lamps by day."""
    colours = {
        "SUNLIGHT": light.sun,
        "SKY_LIGHT": light.sky,
        "GROUND_LIGHT": light.ground,
        "LEVEL_LIGHT": tuple(light.on_level_ground / DAYLIGHT.on_level_ground),
    }
    lines = [f"const vec3 {name} = vec3({r:.4f}, {g:.4f}, {b:.4f});" for name, (r, g, b) in colours.items()]
    return "\n".join([*lines, f"#define HAS_HEADLIGHTS {light.has_headlights:d}", ""])


def headlight_uniforms(frame: FrameContext, pane: int) -> dict[str, Uniform]:
    """The lamps of the vehicles that are nearest to the pane's camera."""
    leads = np.asarray(frame.scene.fleet.lead_cars)
    distances = norm(frame.cars.positions[leads] - frame.frusta.eyes[pane])
    cars = leads[np.argsort(distances)[:HEADLIGHTS]]
    forward = frame.cars.axes[cars, :, 0]
    places, aims = np.zeros((2, 4, HEADLIGHTS))
    places[:3, : len(cars)] = (frame.cars.positions[cars] + forward / 2).T
    places[3, : len(cars)] = frame.car_opacities[cars]
    aims[:3, : len(cars)] = unit(forward).T
    uniforms: dict[str, Uniform] = {}
    for name, rows in (("lamp_places", places), ("lamp_aims", aims)):
        uniforms[name] = matrix = vtkMatrix4x4()
        matrix.DeepCopy(rows.ravel().tolist())
    return uniforms
