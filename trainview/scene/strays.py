"""Where runs leave their course, as into a pit lane. Nothing may stand there, and cameras must see there."""

from collections.abc import Sequence

import numpy as np

from trainview.arrays import Array, norm
from trainview.scene.replays import Replay

STEP_CARS = 0.5  # between samples, at a run's usual speed
MAX_SAMPLES = 20_000  # for all runs together
MIN_STRAY_CARS = 0.5  # beyond the road's edge


def strays(replays: Sequence[Replay]) -> tuple[Array, Array]:
    """The distances (N,) along the course, and the positions (N, 3), at even times when a run is off it."""
    distances, positions = [np.empty(0)], [np.empty((0, 3))]
    for replay in replays:
        track = replay.track
        count = replay.period * replay.cruise_speed / (STEP_CARS * replay.car_length)
        times = np.linspace(0, replay.period, int(min(count, MAX_SAMPLES / len(replays))))
        s, places = replay.distance(times), replay.lead_pose(times).positions
        offsets = norm((places - track.position(s))[:, :2])
        is_off = offsets > track.edges(s).max(axis=1) + MIN_STRAY_CARS * replay.car_length
        distances.append(s[is_off] % track.length if track.closed else s[is_off])
        positions.append(places[is_off])
    return np.concatenate(distances), np.concatenate(positions)
