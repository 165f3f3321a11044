"""Timing laps to a fraction of a step, and deciding whether they are valid."""

from array import array
from typing import NamedTuple

import numpy as np

from trainview.analysis.runs import Road, Run
from trainview.play.course import Course
from trainview.play.world import STEP

MAX_LAP_S = 7200  # by then the car has been left standing, and its log should stop growing
MAX_SKIP_EDGES = 2.4  # enough to cut the corner of a crossing, but not to leave out a loop
MIN_INTERVAL_S = STEP / 4  # a sample that is closer to a gate crossing would give a noisy speed


class Sample(NamedTuple):
    """The car's state at one time, in the course's units."""

    t: float
    x: float
    y: float
    z: float
    heading: float
    s: float


class LapTimer:
    """A lap is valid if its `progress` gets to the finish. Progress follows the car, but never across a jump."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._log = array("d")  # the lap's samples, end to end
        self.start_time: float | None = None
        """None while no lap is under way."""
        self.progress = 0.0
        """The furthest `s` that the car has reached in this lap with no short cut."""

    def abandon(self) -> None:
        self.start_time = None
        self._log = array("d")

    def is_off_course(self, s: float) -> bool:
        """Whether a car at `s` has left out a part of the course."""
        return self.start_time is not None and self._wrapped(s) > self.progress + self._max_skip(s)

    def update(self, before: Sample, after: Sample) -> Run | None:
        """Record one step. Returns the valid lap that it finished, if any."""
        lap = self._check_finish(before, after)
        self._check_start(before, after)
        if self.start_time is not None:
            self._log.extend(after)
            s = self._wrapped(after.s)
            if 0 < s - self.progress < self._max_skip(s):
                self.progress = s
        return lap

    def _check_finish(self, before: Sample, after: Sample) -> Run | None:
        if self.start_time is None:
            return None
        finish = self._crossing(before, after, self._course.finish)
        if finish is None:
            return None
        is_valid = self.progress > self._course.finish - self._max_skip(finish.s)
        lap = self._logged_run(finish) if is_valid else None
        self.abandon()
        return lap

    def _check_start(self, before: Sample, after: Sample) -> None:
        """Start a lap at the line. Abandon one that reverses over the line, or takes too long."""
        gate = self._course.start
        if start := self._crossing(before, after, gate):
            self.start_time = start.t
            self.progress = gate
            self._log = array("d", start)
        elif self.start_time is not None:
            has_reversed = self._crossing(after, before, gate) is not None
            if has_reversed or after.t - self.start_time > MAX_LAP_S:
                self.abandon()

    def _max_skip(self, s: float) -> float:
        """The longest jump from `progress` to `s` that is no short cut. A wider road has more corner to cut."""
        return MAX_SKIP_EDGES * max(*self._course.edges(self.progress), *self._course.edges(s))

    def _wrapped(self, s: float) -> float:
        return s % self._course.length if self._course.closed else s

    def _crossing(self, before: Sample, after: Sample, gate: float) -> Sample | None:
        """The interpolated state at `s = gate`, if the car passed it forward between the samples."""
        to_gate = self._wrapped(gate - before.s)
        travelled = after.s - before.s
        if not 0 < to_gate <= travelled < self._max_skip(gate):
            return None
        return Sample(*(a + (b - a) * to_gate / travelled for a, b in zip(before, after)))

    def _logged_run(self, finish: Sample) -> Run:
        """The lap from its start to `finish`, in metres."""
        rows = np.vstack([np.reshape(self._log, (-1, len(finish))), finish])
        times = rows[:, 0] - rows[0, 0]
        is_kept = np.minimum(times, times[-1] - times) > MIN_INTERVAL_S
        is_kept[[0, -1]] = True
        _, x, y, z, headings, _ = rows[is_kept].T
        course = self._course
        return Run(
            times=times[is_kept],
            points=course.to_metres(np.column_stack([x, y, z])),
            headings=headings,
            road=Road(course.car_length, course.track.width or 0),
        )
