"""Tracks from pictures and ROS maps: the traced line, given a scale, a place and a start."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import scipy

from trainview.arrays import Array
from trainview.errors import InputError, error_context
from trainview.formats.tracks.ros_map import read_ros_map
from trainview.formatting import metres
from trainview.geometry.placement import Placement
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import TrackOptions
from trainview.track import polyline
from trainview.track.spline import Track

if TYPE_CHECKING:
    from trainview.tracing.trace import Trace

# A picture with no scale is given a nominal one, from the width of its line.
STROKE_WIDTH_M = 0.019  # a Robotrace course's tape
ROAD_WIDTH_M = 10.0
STRAIGHT_REACH = 1 / 40  # of a lap: over this much, turns are averaged to find the longest straight


def track_from_picture(path: Path, options: TrackOptions) -> TrackSource:
    """The traced line, centred on the origin."""
    if _scale_options(options) > 1:
        raise InputError("length, picture_width and line_width each set the scale. Give only one.")
    trace = _traced(path, options)
    scale, remark = _scale(trace, options)
    note = ("traced as a road" if trace.is_road else "traced") + remark
    return replace(_placed(trace, Placement(path, trace.size, scale), options, note), is_drawing=True)


def track_from_ros_map(path: Path, options: TrackOptions) -> TrackSource:
    """The traced line, in the map's own frame."""
    if _scale_options(options):
        raise InputError("a map has its own scale. Leave out length, picture_width and line_width.")
    ros_map = read_ros_map(path)
    with error_context(ros_map.picture):
        trace = _traced(ros_map.picture, options)
    pixel = ros_map.resolution * np.exp(1j * ros_map.yaw)
    centre = complex(*ros_map.origin) + pixel * complex(*trace.size) / 2
    placement = Placement(ros_map.picture, trace.size, pixel, centre)
    return _placed(trace, placement, options, f"traced from {ros_map.picture.name}, in the map's frame")


def _traced(path: Path, options: TrackOptions) -> "Trace":
    from trainview.tracing.trace import trace_with  # slow to import, and logs do not need it

    return trace_with(path, options)


def _scale_options(options: TrackOptions) -> int:
    return sum(map(bool, (options.length, options.picture_width, options.line_width)))


def _scale(trace: "Trace", options: TrackOptions) -> tuple[float, str]:
    """Metres to a pixel, and a remark on where that came from if the user did not give it."""
    if options.length:
        return options.length / Track.from_points(trace.pixels, trace.closed).length, ""
    if options.picture_width:
        return options.picture_width / trace.size[0], ""
    if options.line_width:
        return options.line_width / trace.width, ""
    if trace.pixels_per_metre:
        return 1 / trace.pixels_per_metre, ", with start, direction and scale from its markers"
    width = ROAD_WIDTH_M if trace.is_road else STROKE_WIDTH_M
    return width / trace.width, f", at a nominal scale (the line is taken as {metres(width)} wide)"


def _placed(trace: "Trace", placement: Placement, options: TrackOptions, note: str) -> TrackSource:
    from trainview.tracing.picture import read_picture

    has_markers = bool(trace.pixels_per_metre)
    pixels = _from_longest_straight(trace.pixels) if trace.closed and not has_markers else trace.pixels
    width = trace.width * abs(placement.pixel) if trace.is_road else None
    track = Track.from_points(placement.to_world(pixels), trace.closed, width)
    whole_image = read_picture(placement.path, page=options.page or 1).image if options.crop else trace.image
    return TrackSource(track=track, picture=placement, image=whole_image, note=note, has_start=has_markers)


def _from_longest_straight(pixels: Array) -> Array:
    turns = polyline.turn_angles(pixels, True)
    turns = scipy.ndimage.gaussian_filter1d(turns, STRAIGHT_REACH * len(pixels), mode="wrap")
    return np.roll(pixels, -turns.argmin(), axis=0)
