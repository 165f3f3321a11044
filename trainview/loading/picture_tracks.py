"""Tracks from pictures: the traced line, given a scale, a start and a direction."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formatting import metres
from trainview.geometry.placement import Placement
from trainview.loading.track_source import TrackSource
from trainview.options.tracks import TrackOptions
from trainview.tracing.trace import Trace, trace_with
from trainview.track import polyline
from trainview.track.spline import Track

# A picture with no scale is given a nominal one, from the width of its line in metres.
TAPE = 0.019  # a Robotrace course's
ROAD = 10.0


def read_picture(path: Path, options: TrackOptions) -> list[TrackSource]:
    if sum(map(bool, (options.length, options.picture_width, options.line_width))) > 1:
        raise InputError("length, picture_width and line_width each set the scale. Give only one.")
    trace = trace_with(path, options)
    note = "traced as a road" if trace.is_road else "traced"
    if options.length:
        scale = options.length / Track.from_points(trace.pixels, trace.closed).length
    elif options.picture_width:
        scale = options.picture_width / trace.size[0]
    elif options.line_width:
        scale = options.line_width / trace.width
    elif trace.metre:
        scale, note = 1 / trace.metre, f"{note}, with start, direction and scale from its markers"
    else:
        scale = (ROAD if trace.is_road else TAPE) / trace.width
        note += f", at a nominal scale (the line is taken as {metres(scale * trace.width)} wide)"
    return [placed_trace(trace, Placement(path, trace.size, scale), note, is_drawing=True)]


def placed_trace(trace: Trace, placement: Placement, note: str, is_drawing: bool) -> TrackSource:
    pixels = _from_longest_straight(trace.pixels) if trace.closed and not trace.metre else trace.pixels
    width = trace.width * abs(placement.pixel) if trace.is_road else None
    track = Track.from_points(placement.to_world(pixels), trace.closed, width)
    return TrackSource(
        track=track, picture=placement, note=note, is_drawing=is_drawing, has_start=bool(trace.metre)
    )


def _from_longest_straight(pixels: Array) -> Array:
    bend = gaussian_filter1d(polyline.turns(pixels, True), len(pixels) / 40, mode="wrap")
    return np.roll(pixels, -bend.argmin(), axis=0)
