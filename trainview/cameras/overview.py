"""The camera that frames the whole course, and the dive from it to a subject."""

from math import radians, tan

import numpy as np
from scipy.spatial.transform import Rotation

from trainview.arrays import UP, Array, axes_from, norm, smoothstep
from trainview.cameras.camera import Camera
from trainview.options.cameras import Rig

FILL = 0.86  # of the picture's width or height; the rest is room for the marks and the overlay
MIN_TURN_GAIN = 1.6  # a course is shown as it was drawn, unless a quarter turn makes it this much larger
MIN_DISTANCE_CARS = 8  # so that the camera stays outside a vehicle on a very short line
MIN_PITCH_COSINE = 1e-3  # a camera that is steeper cannot take its up vector from the world's


def framing(rig: Rig, points: Array, aspect: float, car_length: float) -> Camera:
    """The nearest camera that sees all the points (N, 3), from the direction of the rig's offset."""
    east, north, above = rig.ahead, rig.aside, rig.above
    if east or north:
        plain = axes_from(-np.array([east, north, above], float), UP)
        turned = axes_from(-np.array([-north, east, above], float), UP)
    else:
        plain = axes_from(-UP, np.array([0.0, 1, 0]))
        turned = axes_from(-UP, np.array([-1.0, 0, 0]))
    cameras = [_fitted(axes, rig.fov, points, aspect, car_length) for axes in (plain, turned)]
    plain_distance, turned_distance = (norm(camera.target - camera.position) for camera in cameras)
    return cameras[int(plain_distance > MIN_TURN_GAIN * turned_distance)]


def _fitted(axes: Array, fov: float, points: Array, aspect: float, car_length: float) -> Camera:
    """Each side of the frustum is moved in until it touches a point. The columns of `axes` are forward, left and up."""
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    local = (points - centre) @ axes
    depths, across = local[:, :1], local[:, 1:]
    slopes = FILL * tan(radians(fov) / 2) * np.array([aspect, 1])
    highs = (across - slopes * depths).max(axis=0)
    lows = (across + slopes * depths).min(axis=0)
    distance = max(((highs - lows) / (2 * slopes)).max(), MIN_DISTANCE_CARS * car_length - depths.min())
    target = centre + axes[:, 1:] @ (highs + lows) / 2
    looks_down = not axes[:2, 0].any()
    return Camera(target - distance * axes[:, 0], target, axes[:, 2] if looks_down else UP, fov)


def dive(start: Camera, end: Camera, anchor: Array, progress: float, turn: float) -> Camera:
    """The camera `progress` (0 to 1) through an eased dive, during which `anchor` (3,) never leaves the picture.

    The anchor crosses the picture in a straight line, and its depth shrinks geometrically, which looks like
    a steady zoom. `turn` is roughly the change of bearing in radians. It settles which way round the camera goes.
    """
    share = float(smoothstep(progress))

    def blend(first: Array | float, last: Array | float) -> Array:
        return np.asarray((1 - share) * first + share * last)

    first, last = start.project(anchor, 1), end.project(anchor, 1)
    right, up = blend(first[:2], last[:2])
    depth = np.exp(blend(np.log(abs(first[2])), np.log(abs(last[2]))))
    fov = float(blend(start.fov, end.fov))
    bearing = start.bearing + share * (turn + wrapped(end.bearing - start.bearing - turn))
    pitch = blend(_pitch(start), _pitch(end))

    level = _level_axes(bearing, float(pitch))
    axes = level @ Rotation.from_rotvec(blend(_lean(start), _lean(end))).as_matrix()
    half_height = depth * tan(radians(fov) / 2)
    eye = anchor - axes @ [depth, -right * half_height, up * half_height]
    is_vertical = np.cos(pitch) < MIN_PITCH_COSINE
    return Camera(eye, eye + depth * axes[:, 0], axes[:, 2] if is_vertical else axes @ level.T @ UP, fov)


def wrapped(angle: float) -> float:
    """The same direction, from −π to π."""
    return (angle + np.pi) % (2 * np.pi) - np.pi


def _level_axes(bearing: float, pitch: float) -> Array:
    """The columns forward, left and up of a camera whose horizon is level."""
    return Rotation.from_euler("ZY", [bearing, -pitch]).as_matrix()


def _lean(camera: Camera) -> Array:
    """The rotation vector from a level camera to this one, which may bank with its track."""
    axes = axes_from(camera.target - camera.position, camera.up)
    return Rotation.from_matrix(_level_axes(camera.bearing, _pitch(camera)).T @ axes).as_rotvec()


def _pitch(camera: Camera) -> float:
    sight = camera.target - camera.position
    return float(np.arctan2(sight[2], np.hypot(*sight[:2])))
