"""The barriers along a road. They stop where it crosses or joins itself on the level."""

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, true_spans
from trainview.track import car
from trainview.track.spline import SIDES, Track

# In car lengths:
THICKNESS = 0.08
HEIGHT = 0.1  # low enough for every rig to see over
MAX_LEVEL_DIFFERENCE = 0.36  # roads that differ less in height are one surface; the lowest bridge is higher
RUN_OFF = 1.5  # from each end of an open road to its gate
VERTEX_SPACING = 0.4  # along a barrier's polyline
CENTRE_LINE_SPACING = 1 / 8  # close enough for the nearest sample to stand for the nearest point
EDGE_TOLERANCE = 0.02  # keeps a barrier from being counted as inside its own road

OWN_STATIONS = 4  # this near along the line, a wider part is the barrier's own road where it tapers


def has_barrier(track: Track, car_length: float, s: Array) -> Array:
    """Whether there is a barrier at distances `s` (...), on the left and on the right: (..., 2).

    There is none where it would stand on another part of the road.
    """
    points = _barrier_positions(track, car_length, s).reshape(-1, 3)
    stations = track.stations(CENTRE_LINE_SPACING * car_length)
    spacing = stations[1]
    centres = track.position(stations)
    axes = track.axes(stations)
    next_centres = track.position(stations + spacing)
    next_tangents = track.tangent(stations + spacing)
    clear_edges = car.deck_edges(track, car_length, stations) - (THICKNESS + EDGE_TOLERANCE) * car_length

    pairs = KDTree(points[:, :2]).sparse_distance_matrix(
        KDTree(centres[:, :2]), clear_edges.max(), output_type="ndarray"
    )
    pairs = pairs[track.separation(s.repeat(2)[pairs["i"]], stations[pairs["j"]]) > OWN_STATIONS * spacing]
    point, station = pairs["i"], pairs["j"]
    offsets = points[point] - centres[station]
    is_past_station = dot(offsets, axes[station, :, 0]) >= 0
    is_before_next = dot(points[point] - next_centres[station], next_tangents[station]) < 0
    aside = dot(offsets, axes[station, :, 1])
    edges = np.where(aside > 0, *clear_edges[station].T)
    is_on_road = is_past_station & is_before_next & (np.abs(aside) < edges)
    is_level = np.abs(offsets[:, 2]) < MAX_LEVEL_DIFFERENCE * car_length

    is_present = np.ones(len(points), bool)
    is_present[point[is_on_road & is_level]] = False
    return is_present.reshape(*s.shape, 2)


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
    """The middle of the left and of the right barrier's foot, at distances `s` (...): (..., 2, 3)."""
    offsets = SIDES * (car.deck_edges(track, car_length, s) - THICKNESS * car_length / 2)
    left = track.axes(s)[..., None, :, 1]
    return track.position(s)[..., None, :] + left * offsets[..., None]
