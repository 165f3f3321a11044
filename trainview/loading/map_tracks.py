"""Tracks from ROS maps: a YAML file that gives a picture its place in the world."""

from pathlib import Path

import numpy as np

from trainview.errors import InputError, error_context
from trainview.geometry.placement import Placement
from trainview.loading.picture_tracks import placed_trace
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import TrackOptions
from trainview.tracing.trace import trace_with

MAX_BYTES = 100_000


def read_map(path: Path, options: TrackOptions) -> list[TrackSource]:
    import yaml

    if options.length or options.picture_width or options.line_width:
        raise InputError("a map has its own scale. Leave out length, picture_width and line_width.")
    try:
        with path.open("rb") as file:
            keys = yaml.load(file.read(MAX_BYTES), yaml.BaseLoader)  # which makes nothing but text of it
        picture, scale = path.parent / keys["image"], float(keys["resolution"])
        x, y, yaw = map(float, keys["origin"])
        if not (1e-6 < scale < 1e6 and np.abs([x, y, yaw]).max() < 1e9):
            raise ValueError
    except (yaml.YAMLError, KeyError, TypeError, ValueError, RecursionError):
        raise InputError("it is not a ROS map. Give it image, resolution and origin: [x, y, yaw].") from None
    if not picture.exists():  # map_saver writes the path that the picture had on the robot
        picture = path.with_name(picture.name) if picture.name else picture
    with error_context(picture):
        trace = trace_with(picture, options)
    pixel = scale * np.exp(1j * yaw)
    placement = Placement(picture, trace.size, pixel, complex(x, y) + pixel * complex(*trace.size) / 2)
    return [
        placed_trace(trace, placement, f"traced from {picture.name}, in the map's frame", is_drawing=False)
    ]
