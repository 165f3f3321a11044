"""A scene's light as shaders take it: constants for what never changes, and lamps that move."""

import numpy as np
from vtkmodules.vtkCommonMath import vtkMatrix4x4

from trainview.arrays import Array, norm, unit
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas, Uniform
from trainview.drawing.frame import FrameContext
from trainview.geometry.light import DAYLIGHT, Light
from trainview.geometry.material import Material
from trainview.geometry.primitives import transformed
from trainview.motion.subjects import Subject
from trainview.motion.trains import Train

HEADLIGHTS = 4  # in a pane: one for each component of a vec4
FULL_BEAM_SPEED_SHARE = 0.1  # of a train's top speed, so that its beam is dim only for a moment
# A racing car's lamps, from its centre: two at the front and two at the back.
LAMP_PLACES = np.array([[0.5, 0.1, -0.07], [0.5, -0.1, -0.07], [-0.49, 0.12, -0.01], [-0.49, -0.12, -0.01]])
LAMP_COLOURS = np.array([[1, 0.92, 0.7], [0.9, 0.08, 0.04]]).repeat(2, axis=0)

GLARE = Material.blended("glare")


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
    """The lamps of the vehicles that are nearest to the pane's camera. A reversing train has its lamp at its tail."""
    fleet = frame.scene.fleet
    distances = norm(frame.cars.positions[fleet.lead_cars] - frame.frusta.eyes[pane])
    vehicles = np.argsort(distances)[:HEADLIGHTS]
    beams = np.array([beam(fleet.vehicles[index], frame.t) for index in vehicles])
    is_reversing = beams < 0
    cars = np.where(is_reversing, np.flatnonzero(fleet.is_last)[vehicles], fleet.lead_cars[vehicles])
    forward = frame.cars.axes[cars, :, 0] * np.where(is_reversing, -1, 1)[:, None]
    places, aims = np.zeros((2, 4, HEADLIGHTS))
    places[:3, : len(cars)] = (frame.cars.positions[cars] + forward / 2).T
    places[3, : len(cars)] = frame.car_opacities[cars] * np.abs(beams)
    aims[:3, : len(cars)] = unit(forward).T
    uniforms: dict[str, Uniform] = {}
    for name, rows in (("lamp_places", places), ("lamp_aims", aims)):
        uniforms[name] = matrix = vtkMatrix4x4()
        matrix.DeepCopy(rows.ravel().tolist())
    return uniforms


def beam(vehicle: Subject, t: float) -> float:
    """From 1, at full strength ahead, to −1 behind. It dims as a train stops to change direction."""
    if not isinstance(vehicle, Train) or vehicle.track.closed:
        return 1
    return float(np.clip(vehicle.velocity(t) / (FULL_BEAM_SPEED_SHARE * vehicle.cruise_speed), -1, 1))


class Lamps:
    """The glare of the lamps on racing cars. `cars` are their indices in the fleet."""

    def __init__(self, canvas: Canvas, cars: Array) -> None:
        self._cars = cars
        self._batch = Batch(canvas, GLARE, points=True)

    def update(self, frame: FrameContext) -> None:
        axes = frame.cars.axes[self._cars]
        self._batch.load(
            transformed(LAMP_PLACES, frame.cars.positions[self._cars], axes),
            aim=np.sign(LAMP_PLACES[:, :1]) * axes[:, None, :, 0],
            colour=LAMP_COLOURS * frame.car_opacities[self._cars, None, None],
        )
        visible = frame.car_pixels[:, self._cars] > 0
        visible[frame.onboard_panes] &= self._cars != frame.followed_car
        self._batch.draw_instances(visible, np.arange(len(LAMP_PLACES)), len(LAMP_PLACES))
