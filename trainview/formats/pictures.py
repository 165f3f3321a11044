"""Tracks from pictures: the traced line, given a scale, a start and a direction."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.scene.draft import Draft, Placement, metres
from trainview.scene.spec import TrackOptions
from trainview.tracing.trace import trace_with
from trainview.track import polyline
from trainview.track.spline import Track

# A picture with no scale is given a nominal one, from the width of its line in metres.
TAPE = 0.019  # a Robotrace course's
ROAD = 10.0


def read_picture(path: Path, options: TrackOptions) -> Draft:
    if sum(map(bool, (options.length, options.picture_width, options.line_width))) > 1:
        raise InputError("length, picture_width and line_width each set the scale. Give only one.")
    trace = trace_with(path, options)
    pixels = _from_longest_straight(trace.pixels) if trace.closed and not trace.metre else trace.pixels
    note = "traced as a road" if trace.is_road else "traced"
    if options.length:
        scale = options.length / Track.from_points(pixels, trace.closed).length
    elif options.picture_width:
        scale = options.picture_width / trace.size[0]
    elif options.line_width:
        scale = options.line_width / trace.width
    elif trace.metre:
        scale, note = 1 / trace.metre, f"{note}, with start, direction and scale from its markers"
    else:
        scale = (ROAD if trace.is_road else TAPE) / trace.width
        note += f", at a nominal scale (the line is taken as {metres(scale * trace.width)} wide)"
    placement = Placement(trace.size, scale)
    track = Track.from_points(
        placement.to_world(pixels), trace.closed, trace.width * scale if trace.is_road else None
    )
    return Draft(track=track, picture=placement, note=note)


def _from_longest_straight(pixels: Array) -> Array:
    bend = gaussian_filter1d(polyline.turns(pixels, True), len(pixels) / 40, mode="wrap")
    return np.roll(pixels, -bend.argmin(), axis=0)
