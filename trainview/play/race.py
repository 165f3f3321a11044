"""The simulation of a drive: a car, its road, the props and the lap timer. It knows nothing of drawing."""

from collections.abc import Sequence

from trainview.analysis.runs import Run
from trainview.options.scenes import PropSpec
from trainview.play.course import BODY_HEIGHT, CAR_LENGTH, Course
from trainview.play.handling import Controls, Preset, add_car, apply_controls
from trainview.play.timing import LapTimer, Sample
from trainview.play.world import Body, World
from trainview.scene.props import PROP_KINDS

# The `s` at which the car waits.
CLOSED_GRID = -3 * CAR_LENGTH  # a short run-up to the start line
OPEN_GRID = 0.65 * CAR_LENGTH  # just clear of the barrier across the road's end


class Race:
    """`s` is the car's distance along the course, and `prop_distances` are those of the bodies in `props`."""

    def __init__(self, course: Course, preset: Preset, props: Sequence[PropSpec] = ()) -> None:
        self.course = course
        self.preset = preset
        self.timer = LapTimer(course)
        self.world = World()
        course.add_barriers(self.world)
        self.car = add_car(self.world)
        self.s = 0.0
        self.props = [self._add_prop(prop) for prop in props]
        self.prop_distances = [prop.at / course.unit for prop in props]
        self.restart()

    @property
    def sample(self) -> Sample:
        """The car's present state."""
        return Sample(self.world.time, *self.car.position, self.car.level, self.car.heading, self.s)

    def step(self, controls: Controls) -> Run | None:
        """Advance by one step. Returns the valid lap that this finished, if any."""
        before = self.sample
        apply_controls(self.car, self.preset, controls)
        self.world.step()
        self.s = self.course.follow(self.car, self.s)
        for index, body in enumerate(self.props):
            if any(body.velocity):
                self.prop_distances[index] = self.course.follow(body, self.prop_distances[index])
        return self.timer.update(before, self.sample)

    def restart(self) -> None:
        """Abandon the lap, and put the car on the grid."""
        self.timer.abandon()
        self.place_car(CLOSED_GRID if self.course.closed else OPEN_GRID)

    def recover(self) -> None:
        """Put the car back where its lap was last valid; or on the grid, if no lap is under way."""
        if self.timer.start_time is None:
            self.restart()
        else:
            self.place_car(min(self.timer.progress, self.s % self.course.length))

    def place_car(self, s: float) -> None:
        """Put the car at rest on the centre line, facing along the road."""
        x, y, z, heading = self.course.pose_at(s)
        self.s = s
        self.car.position = (x, y)
        self.car.level = z
        self.car.heading = heading
        self.car.velocity = (0, 0)

    def _add_prop(self, prop: PropSpec) -> Body:
        kind = PROP_KINDS[prop.kind]
        x, y, z, heading = self.course.pose_at(prop.at / self.course.unit, prop.aside / self.course.unit)
        width = kind.size * CAR_LENGTH
        size = width if kind.is_round else (width, width)
        return self.world.add(
            size, (x, y), heading, mass=kind.mass, drag=kind.drag, level=z, height=BODY_HEIGHT
        )
