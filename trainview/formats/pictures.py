"""Tracks from pictures: the traced line, given a scale, a start and a direction."""

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.scene.draft import Draft, Placement
from trainview.scene.spec import TrackOptions
from trainview.tracing.trace import trace_image
from trainview.track import polyline
from trainview.track.spline import Track

TAPE = 0.019  # metres: a picture with no scale is taken for a Robotrace course, whose line is this wide


def read_picture(path: Path, options: TrackOptions) -> Draft:
    if sum(map(bool, (options.length, options.picture_width, options.line_width))) > 1:
        raise InputError("length, picture_width and line_width each set the scale. Give only one.")
    trace = trace_image(path)
    pixels = _from_longest_straight(trace.pixels) if trace.closed else trace.pixels
    if options.length:
        scale = options.length / Track.from_points(pixels, trace.closed).length
    elif options.picture_width:
        scale = options.picture_width / trace.size[0]
    else:
        scale = (options.line_width or TAPE) / trace.width
    given = options.length or options.picture_width or options.line_width
    placement = Placement(trace.size, scale)
    note = "traced" if given else "traced, at a nominal scale (a 19 mm line)"
    return Draft(
        track=Track.from_points(placement.to_world(pixels), trace.closed), picture=placement, note=note
    )


def _from_longest_straight(pixels: Array) -> Array:
    bend = gaussian_filter1d(polyline.turns(pixels, True), len(pixels) / 40, mode="wrap")
    return np.roll(pixels, -bend.argmin(), axis=0)
