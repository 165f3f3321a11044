"""Viewers interpolate between keys. So a jump needs a key close on each side, or it would be a glide."""

from collections.abc import Callable

import numpy as np

from trainview.arrays import Array, norm

MIN_CUT = 0.1  # in car lengths or radians: a camera that jumps less is not seen to glide
MIN_LEAP_STEPS = 5  # a body leaps if it goes this many times as far as in the steps before and after
JUMP_S = 1e-5  # between the keys on either side, so that no viewer draws a frame there
JUMP_FLOAT_STEPS = 4  # late in a long animation they are further apart, or float32 would make them one
GUARD_S = 0.001  # one more key this long before, for editors that merge keys which are closer


def cut_times(state_at: Callable[[float], Array], times: Array, states: Array) -> list[float]:
    """The times of the keys that a camera's cuts need, beside its `states` (K, D) at `times` (K,).

    A step that is unlike both of its neighbours may hide a cut, so it is searched.
    """
    is_unlike_next = np.r_[True, norm(np.diff(states, 2, axis=0)) > MIN_CUT, True]
    suspects = np.flatnonzero(is_unlike_next[:-1] & is_unlike_next[1:])
    return [time for step in suspects for time in _bisected(state_at, *times[step : step + 2])]


def _bisected(state_at: Callable[[float], Array], first: float, last: float) -> list[float]:
    """Bisection follows the half that changes more. Smooth motion dwindles as it does so, and a cut does not."""
    early, late = first, last
    before, after = state_at(early), state_at(late)
    while norm(after - before) > MIN_CUT:
        if late - early < _jump_seconds(late):
            return [max(early - GUARD_S, first), early, late]
        middle = (early + late) / 2
        between = state_at(middle)
        if norm(between - before) > norm(after - between):
            late, after = middle, between
        else:
            early, before = middle, between
    return []


def held_before_leaps(times: Array, positions: Array, length: float) -> tuple[Array, Array]:
    """For a body at `positions` (K, 3) that may leap, as when a log was reset or a flock wraps round its box.

    Returns the times of its keys, and the regular key that each one copies: it waits for the next, as in a video.
    There may be thousands of bodies, so none is searched as a camera is.
    """
    steps = norm(np.diff(positions, axis=0))
    neighbours = np.maximum(np.r_[0, steps[:-1]], np.r_[steps[1:], 0])
    leaps = np.flatnonzero((steps > length) & (steps > MIN_LEAP_STEPS * neighbours))
    regular = np.arange(len(times))
    if not len(leaps) or len(steps) == 1:  # one step has none to be compared with
        return times, regular
    held = times[leaps + 1, None] - _jump_seconds(times[-1]) - [GUARD_S, 0]
    return np.insert(times, leaps.repeat(2) + 1, held.ravel()), np.sort(np.r_[regular, leaps, leaps])


def _jump_seconds(time: float) -> float:
    return max(JUMP_S, JUMP_FLOAT_STEPS * float(np.spacing(np.float32(time))))
