"""Seeded trial pictures with known routes, by which the tracer is measured.

    python -m benchmarks.trial_pictures SEED COUNT FOLDER
    python -m benchmarks.trial_pictures score FOLDER [KIND ...] [--mode plain|through]

`courses` makes centre lines. `charts`, `diagrams`, `photos`, `roads` and `robot_maps` draw them, with one
function for each entry of `kinds.KINDS`. `scoring` judges the tracer's routes.
A fair measure needs a seed that the tracer was not tuned on.
"""

from .kinds import KINDS, read_route, write_trial
from .scoring import fault, judge, through_points

__all__ = ["KINDS", "fault", "judge", "read_route", "through_points", "write_trial"]
