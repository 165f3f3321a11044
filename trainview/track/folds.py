"""Keeping a road's inner edges from folding over in tight bends."""

import numpy as np

from trainview.arrays import TINY, Array, dot, ragged
from trainview.errors import NoRoomError
from trainview.track.corners import round_corners
from trainview.track.spline import SIDES, Track

MIN_RADIUS_EDGES = 1.04  # in a tighter curve, a road's inner edge would fold over itself
MAX_LENGTH_LOST = 0.03  # as a share: a neater inner edge is not worth a greater change to the line
NEIGHBOURS = 24  # on each side of a place, which is enough to resolve the bend round it
SAMPLES_PER_EDGE = 4  # along the line, for each length of the widest edge
MAX_SAMPLES = 20_000  # for each lap, which bounds the time


def without_folds(track: Track, min_radius: float) -> Track:
    """The track with each curve eased to `min_radius`, and to suit its inner edge.

    Where the wide parts of a road leave no room for that, as round a hairpin, their edges are cut back instead.
    """
    radius = max(min_radius, MIN_RADIUS_EDGES * track.narrow_width / 2)
    track = round_corners(track, radius)
    if track.edge_shares is None:
        return track
    try:
        eased = round_corners(track, radius, MIN_RADIUS_EDGES)
    except NoRoomError:
        return _cut_back(track)
    return eased if eased.length > (1 - MAX_LENGTH_LOST) * track.length else _cut_back(track)


def _cut_back(track: Track) -> Track:
    """The road with each edge just short of the medial axis of its bend. The line stays as it is."""
    step = max(track.widest_edge / SAMPLES_PER_EDGE, track.length / MAX_SAMPLES)
    spans = np.diff(track.knots)
    part_counts = np.ceil(spans / step).astype(int)
    span, part = ragged(part_counts)
    s = track.knots[span] + spans[span] * part / part_counts[span]
    track = track.resampled(s if track.closed else np.r_[s, track.length])
    return track.with_edges(np.minimum(track.edges(track.knots), _room(track, track.knots)))


def _room(track: Track, s: Array) -> Array:
    """How far (N, 2) the left and right edges may reach at distances `s` (N,).

    The circle that touches the line at `s` and passes through a neighbour has the radius chord² / (2 × offset).
    The smallest on each side has its centre on the medial axis. Neighbours lie within half a turn of the edge.
    """
    reach = np.minimum(np.pi * track.edges(s).max(axis=1), track.length / 2)
    shares = np.linspace(0, 1, NEIGHBOURS + 1)[1:] ** 2  # the nearest measure the curvature itself
    chords = track.position(s + np.r_[-shares, shares][:, None] * reach) - track.position(s)
    curvatures = 2 * dot(chords, track.axes(s)[..., 1]) / np.maximum(dot(chords, chords), TINY)
    return 1 / np.maximum(MIN_RADIUS_EDGES * (curvatures[..., None] * SIDES).max(axis=0), TINY)
