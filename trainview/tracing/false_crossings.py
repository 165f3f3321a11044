"""Tell two runs of the line that touch from two that cross.

Both leave one merged stretch of foreground. Where runs really cross at a shallow angle, that stretch narrows to a
waist of about one line's width. If it never does, they only touch, and each keeps to its own side.
"""

import numpy as np

from trainview.arrays import Array, dot, unit
from trainview.tracing.sampling import sample_nearest, turn_right
from trainview.track import polyline
from trainview.track.crossings import find_crossings
from trainview.track.spline import Track

MAX_ANGLE_RAD = np.radians(80)  # runs that meet more squarely do cross
BEND_SPAN_WIDTHS = 2.5  # either way from the crossing
MAX_STRAIGHT_BEND_RAD = np.radians(35)  # over that span: a run that turns less goes straight
MIN_WAIST_RATIO = 1.1  # times the waist of a true crossing at the same angle: wider runs only touch
MIN_STRAIGHT_WAIST_RATIO = 1.45  # two straight runs are likelier to cross, so they need more evidence
WAIST_SPAN_WIDTHS = 3  # either way from the crossing: the waist may be a little off it
SECTION_SPAN_WIDTHS = 2  # either way across: room for both runs side by side
SECTION_STEP_PX = 0.5
MAX_REPAIRS = 4  # limits the time, since each repair searches for crossings again


def undo_false_crossings(points: Array, closed: bool, width: float, mask: Array) -> Array:
    """The route (N, 2), resampled. At each false crossing, the loop between its two passes is reversed (2-opt)."""
    step = max(width / 4, 1.5)
    for _ in range(MAX_REPAIRS):
        points = polyline.resample(points, closed, step)
        passes = _first_false_crossing(Track.from_points(points, closed), width, mask)
        if passes is None:
            break
        first, second = np.searchsorted(polyline.distances(points), passes)
        points[first:second] = points[first:second][::-1].copy()
    return points


def _first_false_crossing(track: Track, width: float, mask: Array) -> Array | None:
    """The two distances (2,) along the track at which it passes a false crossing, if it has one."""
    for crossing in find_crossings(track):
        passes = np.array([crossing.first, crossing.second])
        if crossing.angle < MAX_ANGLE_RAD and _runs_only_touch(track, passes, width, mask):
            return passes
    return None


def _runs_only_touch(track: Track, passes: Array, width: float, mask: Array) -> bool:
    first, second = track.tangent(passes)[:, :2]
    if first @ second > 0:
        return False  # uncrossing runs that go the same way would split the route in two
    before = track.tangent(passes - BEND_SPAN_WIDTHS * width)
    after = track.tangent(passes + BEND_SPAN_WIDTHS * width)
    either_bends = dot(before, after).min() < np.cos(MAX_STRAIGHT_BEND_RAD)
    min_ratio = MIN_WAIST_RATIO if either_bends else MIN_STRAIGHT_WAIST_RATIO
    axis = unit(first - second)
    crossing_waist = width / (first @ axis)
    return bool(_waist(track, passes, axis, width, mask) > min_ratio * crossing_waist + 1)


def _waist(track: Track, passes: Array, axis: Array, width: float, mask: Array) -> float:
    """The least foreground, in pixels, in any section across two opposing runs that lie along `axis` (2,)."""
    along = np.linspace(-WAIST_SPAN_WIDTHS * width, WAIST_SPAN_WIDTHS * width, 25)
    midpoints = (track.position(passes[0] + along) + track.position(passes[1] - along))[:, :2] / 2
    offsets = np.arange(-SECTION_SPAN_WIDTHS * width, SECTION_SPAN_WIDTHS * width, SECTION_STEP_PX)
    sections = sample_nearest(mask, midpoints[:, None] + offsets[:, None] * turn_right(axis))
    return float(sections.sum(axis=1).min() * SECTION_STEP_PX)
