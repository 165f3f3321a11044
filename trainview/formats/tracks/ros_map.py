"""ROS maps: a YAML file that gives a picture its scale and its place in the world."""

import os
from dataclasses import dataclass
from pathlib import Path

from trainview.errors import InputError

MAX_BYTES = 100_000  # a real one has six lines
RESOLUTION_RANGE_M = (1e-6, 1e6)
MAX_ORIGIN = 1e9


@dataclass(frozen=True)
class RosMap:
    """What map_server's YAML file says."""

    picture: Path
    resolution: float
    """Metres to a pixel."""
    origin: tuple[float, float]
    """Where the picture's bottom left corner is."""
    yaw: float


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
    return RosMap(picture, resolution, (x, y), yaw)
