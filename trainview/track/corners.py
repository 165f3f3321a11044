"""Rounding corners: in sparse points, so that a spline does not overshoot; in a track, so that cars fit."""

import numpy as np
import scipy

from trainview.arrays import Array, cross, norm, ragged, unit
from trainview.errors import NoRoomError
from trainview.track import polyline
from trainview.track.spline import MIN_CURVATURE, Track

MIN_CORNER_RAD = np.radians(65)  # a hexagon's points sample a curve; a pentagon's are corners
FILLET_SHARE = 0.15  # of the shorter side: how far back a corner is rounded
FILLET_POINTS = 7
MAX_SPAN_RATIO = 3.0  # a span this many times as long as its neighbour is a straight between curves

MAX_LENGTH_LOST = 0.1  # as a share: rounding that takes more has made a different track
MAX_ROUNDING_PASSES = 200
SAMPLES_PER_RADIUS = 6  # of the wanted radius, while rounding
ROUNDING_WINDOW_SAMPLES = 11  # smoothed round each tight place: about a radius on either side
ROUNDING_REACH_SAMPLES = 3  # half a radius, so that each pass moves the line only a little
MAX_RADIUS_RATIO = (
    10  # between the widest curve of a pass and the finest that it keeps, which bounds the samples
)

RADIUS_SAMPLES = 20_000
RADIUS_ITERATIONS = 4


def without_overshoot(points: Array, closed: bool) -> Array:
    """More points (M, D) on or near the polygon (N, D), so that a spline through them stays near it."""
    return _subdivide_long_spans(_fillet_corners(points, closed), closed)


def _fillet_corners(points: Array, closed: bool) -> Array:
    """Replace each sharp corner by points on a quadratic Bézier curve, whose control point is the corner."""
    to_previous = np.roll(points, 1, axis=0) - points
    to_next = np.roll(points, -1, axis=0) - points
    setback = FILLET_SHARE * np.minimum(norm(to_previous), norm(to_next))[:, None]
    is_corner = polyline.turn_angles(points, closed) > MIN_CORNER_RAD
    source, rank = ragged(np.where(is_corner, FILLET_POINTS, 1))
    u = rank[:, None] / (FILLET_POINTS - 1)
    bezier = unit(to_previous[source]) * (1 - u) ** 2 + unit(to_next[source]) * u**2
    return points[source] + is_corner[source, None] * setback[source] * bezier


def _subdivide_long_spans(points: Array, closed: bool) -> Array:
    """Add points to each span that is much longer than a neighbour, at doubling distances from that end."""
    points = polyline.with_closing_point(points, closed)
    distances = polyline.distances(points)
    spans = np.diff(distances)
    padded = np.pad(spans, 1, mode="wrap" if closed else "edge")

    def inserted(ends: Array, neighbours: Array, direction: int) -> Array:
        ratios = spans / neighbours
        counts = np.where(ratios > MAX_SPAN_RATIO, np.log2(ratios / MAX_SPAN_RATIO) + 1, 0)
        span, doublings = ragged(counts.astype(int))
        return ends[span] + direction * neighbours[span] * 2.0**doublings

    after_starts = inserted(distances[:-1], padded[:-2], 1)
    before_stops = inserted(distances[1:], padded[2:], -1)
    s = np.sort(np.concatenate([distances, after_starts, before_stops]))
    return polyline.interpolate(s[:-1] if closed else s, distances, points)


def round_corners(track: Track, radius: float, edge_radii: float = 0) -> Track:
    """The track with every curve eased by repeated local smoothing, the widest first.

    Each gets at least `radius`, and at least `edge_radii` times the distance to its inner edge.
    """
    min_length = (1 - MAX_LENGTH_LOST) * track.length
    for _ in range(MAX_ROUNDING_PASSES):
        wanted = np.maximum(radius, edge_radii * _inner_edges(track))
        is_too_tight = track.curvature(track.knots) * wanted > 1
        if not is_too_tight.any():
            return track
        widest = wanted[is_too_tight].max()
        places = track.knots[is_too_tight & (wanted > widest / 2)]
        finest = max(radius, widest / MAX_RADIUS_RATIO)
        track = _smoothed_near(track, places, finest / SAMPLES_PER_RADIUS, widest / finest)
        if track.length < min_length:
            break
    raise NoRoomError("its curves are too tight for cars of this length. Give a smaller car_length.")


def _inner_edges(track: Track) -> Array:
    """The distance (N,) at each knot to the edge that the line turns toward."""
    turns_left = cross(track.tangent(track.knots), track.spline(track.knots, 2))[:, 2] > 0
    left, right = track.edges(track.knots).T
    return np.where(turns_left, left, right)


def _smoothed_near(track: Track, distances: Array, step: float, stretch: float) -> Track:
    """The track, sampled `step` apart and blended with a smoothed copy near these distances along it.

    `stretch` widens the smoothing, for a wider curve than the step suits.
    """
    s = track.stations(step)
    mode = polyline.filter_mode(track.closed)
    reach = stretch * ROUNDING_REACH_SAMPLES
    blend: Array = np.zeros(len(s))
    blend[np.searchsorted(s, distances, side="right") - 1] = 1
    blend = scipy.ndimage.maximum_filter1d(blend, round(stretch * ROUNDING_WINDOW_SAMPLES), mode=mode)
    blend = scipy.ndimage.gaussian_filter1d(blend, reach, mode=mode)
    points = track.position(s)
    smoothed = polyline.smooth(points, track.closed, reach, order=2)
    return track.resampled(s, points + blend[:, None] * (smoothed - points))


def tightest_radius(track: Track) -> float:
    """The radius of the tightest curve, measured over a radian of it so that noise does not count.

    The measure is the Menger curvature: that of the circle through three points. Their spacing
    depends on the radius, so the radius is found by fixed-point iteration.
    """
    s = np.r_[track.stations(track.length / RADIUS_SAMPLES), track.knots]
    radius = 1 / max(track.curvature(s).max(), MIN_CURVATURE)
    for _ in range(RADIUS_ITERATIONS):
        spacing = min(radius / 2, track.length / 8)
        before, here, after = track.position(np.add.outer([-spacing, 0, spacing], s))
        turn_sine = norm(cross(unit(here - before), unit(after - here)))
        curvature = 2 * turn_sine / norm(after - before)
        radius = 1 / max(curvature.max(), MIN_CURVATURE)
    return float(radius)
