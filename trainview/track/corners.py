"""Taming corners: in sparse points, so that a spline does not overshoot; in a track, so that cars fit."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from trainview.arrays import Array, cross, norm, ragged, unit
from trainview.errors import InputError
from trainview.track import polyline
from trainview.track.spline import Track

CORNER = np.radians(65)  # a hexagon's points sample a curve; a pentagon's are corners
FILLET = 0.15  # of the shorter side: how far back a corner is rounded
UNEVEN = 3.0  # a span this many times its neighbour is a straight between curves
MAX_LOST = 0.1  # of the length: rounding that takes more has made a different track


def without_overshoot(points: Array, closed: bool) -> Array:
    """Points whose spline stays near their polygon: corners get fillets, and long straights more points."""
    before, after = np.roll(points, 1, axis=0) - points, np.roll(points, -1, axis=0) - points
    back = FILLET * np.minimum(norm(before), norm(after))[:, None]
    sharp = polyline.turns(points, closed) > CORNER
    point, part = ragged(np.where(sharp, 7, 1))
    u = part[:, None] / 6
    fillet = back[point] * (unit(before[point]) * (1 - u) ** 2 + unit(after[point]) * u**2)
    ring = polyline.joined(points[point] + sharp[point, None] * fillet, closed)

    # Step into each long span from both ends in doubling strides.
    along = polyline.distances(ring)
    spans = np.diff(along)
    beside = np.pad(spans, 1, mode="wrap" if closed else "edge")
    extra = [along]
    for neighbour, end, way in ((beside[:-2], along[:-1], 1), (beside[2:], along[1:], -1)):
        ratio = spans / neighbour
        span, stride = ragged(np.where(ratio > UNEVEN, np.log2(ratio / UNEVEN) + 1, 0).astype(int))
        extra.append(end[span] + way * neighbour[span] * 2.0**stride)
    at = np.sort(np.concatenate(extra))
    return polyline.interpolate(at[:-1] if closed else at, along, ring)


def rounded(track: Track, radius: float) -> Track:
    """The track with every curve eased to at least `radius`, and left alone elsewhere."""
    closed, step, shortest = track.closed, radius / 6, (1 - MAX_LOST) * track.length
    edge = "wrap" if closed else "nearest"
    for _ in range(200):
        tight = track.knots[track.curvature(track.knots) * radius > 1]
        if not len(tight):
            return track
        at = track.stations(step)
        near = np.zeros(len(at))
        near[np.searchsorted(at, tight, side="right") - 1] = 1
        pull = gaussian_filter1d(maximum_filter1d(near, 11, mode=edge), 3, mode=edge)
        points = track.position(at)
        points += pull[:, None] * (polyline.smooth(points, closed, reach=3, order=2) - points)
        track = track.resampled(at, points)
        if track.length < shortest:
            break
    raise InputError("its curves are too tight for cars of this length. Give a smaller car_length.")


def tightest_radius(track: Track) -> float:
    """The radius of the tightest curve, measured over a radian of it so that noise does not count."""
    at = np.r_[track.stations(track.length / 20_000), track.knots]
    radius = 1 / max(track.curvature(at).max(), 1e-12)
    for _ in range(4):
        reach = min(radius / 2, track.length / 8)
        before, here, after = track.position(np.add.outer([-reach, 0, reach], at))
        bend = 2 * norm(cross(unit(here - before), unit(after - here))) / norm(after - before)
        radius = 1 / max(bend.max(), 1e-12)
    return float(radius)
