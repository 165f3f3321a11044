"""ROS maps: a YAML file that gives a picture its scale and its place in the world."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError

MAX_BYTES = 100_000  # a real one has six lines
RESOLUTION_RANGE_M = (1e-6, 1e6)
MAX_ORIGIN = 1e9
FREE, UNKNOWN, OCCUPIED = 254, 205, 0  # the shades that map_saver writes


@dataclass(frozen=True, eq=False)
class RosMap:
    """What map_server's YAML file says."""

    picture: Path
    resolution: float
    """Metres to a pixel."""
    origin: tuple[float, float]
    """Where the picture's bottom left corner is."""
    yaw: float
    shades: Array
    """(256,): for each grey of the picture, `FREE`, `UNKNOWN` or `OCCUPIED`."""


def read_ros_map(path: Path) -> RosMap:
    import yaml

    try:
        with path.open("rb") as file:
            keys = yaml.load(file.read(MAX_BYTES), yaml.BaseLoader)  # which makes nothing but text of it
        picture = path.parent / keys["image"]
        resolution = float(keys["resolution"])
        x, y, yaw = map(float, keys["origin"])
        finest, coarsest = RESOLUTION_RANGE_M
        if not (finest < resolution < coarsest and all(abs(value) < MAX_ORIGIN for value in (x, y, yaw))):
            raise ValueError
    except (yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError("it is not a ROS map. Give it image, resolution and origin: [x, y, yaw].") from None
    if picture.name and not os.path.lexists(
        picture
    ):  # map_saver writes the path that the picture had on the robot
        picture = path.with_name(picture.name)
    return RosMap(picture, resolution, (x, y), yaw, _shades(keys))


def _shades(keys: dict[str, str]) -> Array:
    """What each grey means, by map_server's rules."""
    try:
        negate = {"0": False, "false": False, "1": True, "true": True}[keys.get("negate", "0").lower()]
        is_raw = {"trinary": False, "scale": False, "raw": True}[keys.get("mode", "trinary").lower()]
        free = float(keys.get("free_thresh", 0.196))
        occupied = float(keys.get("occupied_thresh", 0.65))
        if not 0 <= free <= occupied <= 1:
            raise ValueError
    except (AttributeError, KeyError, TypeError, ValueError):
        raise InputError(
            "it does not say what is free. Give negate: 0 or 1, mode: trinary, scale or raw, "
            "and 0 <= free_thresh <= occupied_thresh <= 1."
        ) from None
    greys = np.arange(256)
    if is_raw:
        occupancy = greys / 100
        is_unknown = greys > 100
    else:
        darkness = greys if negate else 255 - greys
        occupancy = darkness / 255
        is_unknown = (
            darkness == 255 - UNKNOWN
        )  # ROS 2 saves a free_thresh of 0.25, which would make this free
    return np.select([is_unknown, occupancy > occupied, occupancy < free], [UNKNOWN, OCCUPIED, FREE], UNKNOWN)
