"""The barriers along a road. They stop where it crosses or joins itself on the level."""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, true_spans
from trainview.track import car
from trainview.track.spline import Track

# In car lengths:
THICKNESS = 0.08
HEIGHT = 0.1  # low enough for every rig to see over
MAX_LEVEL_DIFFERENCE = 0.36  # roads that differ less in height are one surface; the lowest bridge is higher
RUN_OFF = 1.5  # from each end of an open road to its gate
VERTEX_SPACING = 0.4  # along a barrier's polyline
CENTRE_LINE_SPACING = 1 / 8  # close enough for the nearest sample to stand for the nearest point
EDGE_TOLERANCE = 0.02  # keeps a barrier from being counted as inside its own road


def has_barrier(track: Track, car_length: float, s: Array) -> Array:
    """Whether there is a barrier at distances `s` (...), on the right and on the left: (..., 2).

    There is none where it would stand on another part of the road.
    """
    centre_line = track.position(track.stations(CENTRE_LINE_SPACING * car_length))
    tree = KDTree(centre_line[:, :2])
    half_width = car.deck_width(track, car_length) / 2 - (THICKNESS + EDGE_TOLERANCE) * car_length
    positions = _barrier_positions(track, car_length, s)
    points = positions.reshape(-1, 3)

    is_present = np.ones(len(points), bool)
    plan_distances, _ = tree.query(points[:, :2], distance_upper_bound=half_width)
    for index in np.flatnonzero(plan_distances < half_width):
        road_heights = centre_line[tree.query_ball_point(points[index, :2], half_width), 2]
        is_level = np.abs(road_heights - points[index, 2]) < MAX_LEVEL_DIFFERENCE * car_length
        is_present[index] = not is_level.any()
    return is_present.reshape(positions.shape[:-1])


def barrier_polylines(track: Track, car_length: float) -> list[Array]:
    """Each unbroken barrier as a polyline (N, 3). An open road also has one across each end."""
    s = np.linspace(0, track.length, round(track.length / (VERTEX_SPACING * car_length)) + 1)
    positions = _barrier_positions(track, car_length, s)
    is_present = has_barrier(track, car_length, s)
    polylines = []
    for side in (0, 1):
        polylines += [positions[start:stop, side] for start, stop in true_spans(is_present[:, side])]
    if not track.closed:
        polylines += [positions[0], positions[-1]]
    return polylines


def gate_distances(track: Track, car_length: float) -> list[float]:
    """The distances at which laps start and finish."""
    run_off = 0 if track.closed else RUN_OFF * car_length
    return [run_off, track.length - run_off]


def _barrier_positions(track: Track, car_length: float, s: Array) -> Array:
    """The middle of the right and of the left barrier's foot, at distances `s` (...): (..., 2, 3)."""
    offset = (car.deck_width(track, car_length) - THICKNESS * car_length) / 2
    left = track.axes(s)[..., None, :, 1]
    return track.position(s)[..., None, :] + left * [[-offset], [offset]]
