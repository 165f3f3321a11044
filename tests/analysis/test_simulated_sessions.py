"""Lap timing against the truth, in many simulated sessions."""

import numpy as np
from sessions import run_of, session

SESSIONS = 200
TOLERANCE_S = 0.4  # a receiver that is 4 m out, at 10 m/s


def faults(seed):
    """Whether the valid laps are other than the true ones, and whether the best of them is false."""
    drive, log = session(seed)
    laps = run_of(log).laps
    found = [lap for lap in laps if lap.valid]
    if not found:
        return True, False
    line = np.interp(found[0].start + found[0].time, drive.times, drive.laps) % 1
    truth = [(start, time) for start, time, is_valid in drive.true_laps(line) if is_valid]

    def is_true(lap):
        return any(abs(lap.start - start) < 2 and abs(lap.time - time) < TOLERANCE_S for start, time in truth)

    is_right = len(found) == len(truth) and all(map(is_true, found))
    return not is_right, not is_true(min(found, key=lambda lap: lap.time))


def test_the_valid_laps_are_found_and_no_best_lap_is_false():
    wrong, false_best = np.array([faults(seed) for seed in range(SESSIONS)]).T
    assert not false_best.any(), np.flatnonzero(false_best)
    assert wrong.mean() <= 0.01, np.flatnonzero(wrong)
