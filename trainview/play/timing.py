"""Timing laps between steps, and judging whether they count."""

from array import array
from typing import NamedTuple

import numpy as np

from trainview.arrays import Array
from trainview.motion.runs import Road, Run
from trainview.play.course import Course
from trainview.play.world import STEP

LONGEST_LAP = 7200  # seconds: after that the car has been left standing


class Sample(NamedTuple):
    t: float
    x: float
    y: float
    z: float
    heading: float
    s: float


class LapTimer:
    """A lap counts if `reached` gets to the finish, and it moves on only while the car is at it."""

    def __init__(self, course: Course) -> None:
        self._course, self._log = course, array("d")
        self._slack = 2.4 * course.half_width  # the corner of a crossing can be cut; a loop cannot
        self.began: float | None = None
        self.reached = 0.0

    def abandon(self) -> None:
        self.began, self._log = None, array("d")

    def is_astray(self, s: float) -> bool:
        """Whether the car has left out a part of the course."""
        return self.began is not None and self._within(s) > self.reached + self._slack

    def note(self, before: Sample, after: Sample) -> Run | None:
        """Take one step. Returns the lap that it finished, if that counts."""
        course, lap = self._course, None
        if self.began is not None and (finish := self._crossing(before, after, course.finish)):
            if self.reached > course.finish - self._slack:
                lap = self._run(np.vstack([np.reshape(self._log, (-1, len(finish))), finish]))
            self.abandon()
        if start := self._crossing(before, after, course.start):
            self.began, self.reached, self._log = start.t, course.start, array("d", start)
        elif self._crossing(after, before, course.start) or after.t - (self.began or after.t) > LONGEST_LAP:
            self.abandon()
        if self.began is not None:
            self._log.extend(after)
            if 0 < self._within(after.s) - self.reached < self._slack:
                self.reached = self._within(after.s)
        return lap

    def _within(self, s: float) -> float:
        return s % self._course.length if self._course.closed else s

    def _crossing(self, before: Sample, after: Sample, gate: float) -> Sample | None:
        short, gone = self._within(gate - before.s), after.s - before.s
        if not 0 < short <= gone < self._slack:
            return None
        return Sample(*(a + (b - a) * short / gone for a, b in zip(before, after)))

    def _run(self, rows: Array) -> Run:
        times, course = rows[:, 0] - rows[0, 0], self._course
        rows = rows[
            (np.minimum(times, times[-1] - times) > STEP / 4)
            | np.isin(np.arange(len(rows)), [0, len(rows) - 1])
        ]
        road = Road(course.car_length, course.track.width or 0)
        return Run(
            times=rows[:, 0] - rows[0, 0], points=course.outward(rows[:, 1:4]), headings=rows[:, 4], road=road
        )
