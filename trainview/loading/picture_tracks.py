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
    size = trace.sheet.size if trace.sheet else trace.size
    scale, remark = _scale(trace, size[0], options)
    note = "traced as a road" if trace.is_road else "traced"
    if trace.sheet:
        note = f"flattened and {note}"
    placement = Placement(path, size, scale, sheet=trace.sheet, page=options.page or 1)
    stroke_width = None if trace.is_road else scale * trace.plan.width
    return replace(
        _placed(trace, placement, options, note + remark), is_drawing=True, stroke_width=stroke_width
    )


def track_from_ros_map(path: Path, options: TrackOptions) -> TrackSource:
    """The traced line, in the map's own frame."""
    if _scale_options(options):
        raise InputError("a map has its own scale. Leave out length, picture_width and line_width.")
    if options.corners:
        raise InputError("a map is flat already. Leave out corners.")
    ros_map = read_ros_map(path)
    with error_context(ros_map.picture):
        trace = _traced(ros_map.picture, options, ros_map.shades)
    pixel = ros_map.resolution * np.exp(1j * ros_map.yaw)
    centre = complex(*ros_map.origin) + pixel * complex(*trace.size) / 2
    placement = Placement(ros_map.picture, trace.size, pixel, centre)
    return _placed(trace, placement, options, f"traced from {ros_map.picture.name}, in the map's frame")


def _traced(path: Path, options: TrackOptions, shades: Array | None = None) -> "Trace":
    from trainview.tracing.trace import read_subject, trace_subject  # slow to import, and logs do not need it

    return trace_subject(read_subject(path, options, shades), options)


def _scale_options(options: TrackOptions) -> int:
    return sum(map(bool, (options.length, options.picture_width, options.line_width)))


def _scale(trace: "Trace", picture_width_px: int, options: TrackOptions) -> tuple[float, str]:
    """Metres to a pixel, and a remark on where that came from if the user did not give it."""
    line = trace.plan
    if options.length:
        return options.length / Track.from_points(line.points, line.closed).length, ""
    if options.picture_width:
        return options.picture_width / picture_width_px, ""
    if options.line_width:
        return options.line_width / line.width, ""
    if line.pixels_per_metre:
        return 1 / line.pixels_per_metre, ", with start, direction and scale from its markers"
    width = ROAD_WIDTH_M if trace.is_road else STROKE_WIDTH_M
    return width / line.width, f", at a nominal scale (the line is taken as {metres(width)} wide)"


def _placed(trace: "Trace", placement: Placement, options: TrackOptions, note: str) -> TrackSource:
    from trainview.tracing.picture import read_picture

    line = trace.plan
    has_markers = bool(line.pixels_per_metre)
    start = _longest_straight(line.points) if line.closed and not has_markers else 0
    points = placement.on_ground(np.roll(line.points, -start, axis=0))
    widths = line.width if line.widths is None else np.roll(line.widths, -start)
    track = Track.from_points(points, line.closed, widths * abs(placement.pixel) if trace.is_road else None)
    is_whole = trace.sheet or not options.crop
    image = trace.image if is_whole else read_picture(placement.path, page=placement.page).image
    return TrackSource(track=track, picture=placement, image=image, note=note, has_start=has_markers)


def _longest_straight(pixels: Array) -> int:
    """The index of a point in the middle of it."""
    turns = polyline.turn_angles(pixels, True)
    return int(scipy.ndimage.gaussian_filter1d(turns, STRAIGHT_REACH * len(pixels), mode="wrap").argmin())
