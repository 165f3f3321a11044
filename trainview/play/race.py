"""A car on a road, with the timer and whatever lies about: all that is stepped, and nothing that is drawn."""

from collections.abc import Sequence

from trainview.motion.runs import Run
from trainview.options.scenes import PropSpec
from trainview.play.course import BODY_HEIGHT, CAR, Course
from trainview.play.handling import Controls, Preset, add_car, work
from trainview.play.timing import LapTimer, Sample
from trainview.play.world import World
from trainview.scene.props import KINDS

GRID = 3 * CAR  # before the gate of a loop


class Race:
    def __init__(self, course: Course, preset: Preset, props: Sequence[PropSpec] = ()) -> None:
        self.course, self.preset = course, preset
        self.world, self.timer = World(), LapTimer(course)
        course.fence(self.world)
        self.car, self.s = add_car(self.world), 0.0
        self.props, self.prop_distances = [], [prop.at / course.unit for prop in props]
        for prop, s in zip(props, self.prop_distances):
            kind, (x, y, z, heading) = KINDS[prop.kind], course.at(s, prop.aside / course.unit)
            size = kind.size * CAR if kind.is_round else (kind.size * CAR,) * 2
            self.props.append(
                self.world.add(
                    size, (x, y), heading, mass=kind.mass, drag=kind.drag, level=z, height=BODY_HEIGHT
                )
            )
        self.restart()

    @property
    def sample(self) -> Sample:
        return Sample(self.world.time, *self.car.position, self.car.level, self.car.heading, self.s)

    def restart(self) -> None:
        self.timer.abandon()
        self._put(-GRID if self.course.closed else 0.65 * CAR)

    def recover(self) -> None:
        """Back to the middle of the road, at rest, where the lap had got to; or to the grid, if none is under way."""
        if self.timer.began is None:
            self.restart()
        else:
            self._put(min(self.timer.reached, self.s % self.course.length))

    def step(self, controls: Controls) -> Run | None:
        """Returns the lap that this step finished, if that counts."""
        before = self.sample
        work(self.car, self.preset, controls)
        self.world.step()
        self.s = self.course.keep(self.car, self.s)
        for index, body in enumerate(self.props):
            if any(body.velocity):
                self.prop_distances[index] = self.course.keep(body, self.prop_distances[index])
        return self.timer.note(before, self.sample)

    def _put(self, s: float) -> None:
        x, y, self.car.level, self.car.heading = self.course.at(s)
        self.s, self.car.position, self.car.velocity = s, (x, y), (0, 0)
