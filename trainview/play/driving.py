"""A drive: the race, recorded so that cameras can follow it, with its ghosts and saved laps."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import islice
from math import inf

import numpy as np
from numpy.typing import ArrayLike

from trainview import formatting
from trainview.arrays import Array, dot
from trainview.colours import parse_colour
from trainview.errors import InputError
from trainview.loading.saved_laps import SavedLap
from trainview.motion.racers import Motion, Racer, surface_poses
from trainview.motion.runs import Run
from trainview.motion.subjects import Animator, Poses, heading_vectors
from trainview.play.autopilot import autopilot_lap
from trainview.play.course import CAR, Course
from trainview.play.ghosts import MODES, Ghost
from trainview.play.handling import PRESETS, Controls
from trainview.play.lap_store import LapStore
from trainview.play.race import Race
from trainview.play.ring_buffer import RingBuffer
from trainview.scene.props import KINDS
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene

PODIUM = ("#ffd75e", "#dfe6ee", "#d99058")
PACE = 4  # car lengths a second, between the presets' top speeds
MEMORY = 30  # seconds, which is more than a camera or a trail looks back
HINDSIGHT = 0.4  # seconds over which the car's speed is judged, to tell where it is going


class Drive:
    """`scene` is the given one, whose first line must be a road, with the car and three ghosts on it."""

    mouse_looks = False

    def __init__(
        self, scene: Scene, lap_store: LapStore, say: Callable[[str], object], preset: str = "grip"
    ) -> None:
        line = scene.lines[0]
        self._garage, self._say, self._name, self._unsaved = (
            lap_store,
            say,
            line.source.stem,
            list[SavedLap](),
        )
        self.race = Race(Course(line.track, line.car_length), PRESETS[preset], scene.props)
        self.car, self._props = DrivenCar(self.race), RingBuffer(self._prop_row(), 1)
        self.ghosts = [Ghost(self.race, parse_colour(colour), self.car.cruise_speed) for colour in PODIUM]
        self._result = ""
        self.news: list[str] = []
        """Messages for the driver, for the window to take."""
        self._choose(preset)
        kinds = np.array([prop.kind for prop in scene.props], str)
        instance_groups = tuple(
            replace(
                group, animator=_Knocked(self.race.course, self._props, np.flatnonzero(kinds == group.name))
            )
            if group.name in KINDS
            else group
            for group in scene.instance_groups
        )
        lines = (replace(line, trains=(), racers=(self.car, *self.ghosts)), *scene.lines[1:])
        follow = sum(len(line.trains) for line in lines)
        self.scene = replace(scene, lines=lines, instance_groups=instance_groups, follow=follow, shots=())

    def advance(self, t: float, held: Collection[str], bearing: float = 0) -> None:
        """Step until `t` seconds with these controls held. The camera's bearing makes no difference to a car."""
        race, controls = self.race, Controls(*(name in held for name in Controls._fields))
        while race.world.time < t - 1e-9:
            for ghost in self.ghosts:
                ghost.step()
            before, lap = race.s, race.step(controls)
            self.car.history.append(race.sample[1:])
            self._props.append(self._prop_row())
            if abs(race.s - before) > 4 * CAR:
                self.car.history.cut(race.sample[1:])
            if lap:
                self._finish(lap)

    @property
    def headline(self) -> str:
        race, best = self.race, self.ghosts[0].replay
        if race.timer.began is None:
            over = not race.course.closed and race.s > race.course.length / 2
            return f"{self._result}r to start again" if over else "cross the line to start"
        clock = race.world.time - race.timer.began
        if race.timer.is_astray(race.s):
            return f"{formatting.lap_time(clock)}  ·  off course: r goes back"
        if not best:
            return formatting.lap_time(clock)
        place = min(race.timer.reached, race.s % race.course.length) * race.course.unit
        return f"{formatting.lap_time(clock)}  ·  {formatting.gap(clock - float(best.best.time_at(place)))}"

    def next_preset(self) -> str:
        """A lap is driven on one preset, so the car goes back to the grid."""
        self._choose([*PRESETS, *PRESETS][list(PRESETS).index(self.car.preset) + 1])
        self.race.restart()
        self.car.history.cut(self.race.sample[1:])
        return f"{self.car.preset.capitalize()}: {self.race.preset.feel}"

    def next_ghosts(self) -> str:
        mode = MODES[(MODES.index(self.ghosts[0].mode) + 1) % len(MODES)]
        for ghost in self.ghosts:
            ghost.mode = mode
        return f"Ghosts {mode}"

    def recover(self) -> str:
        self.race.recover()
        self.car.history.cut(self.race.sample[1:])
        return ""

    def _choose(self, preset: str) -> None:
        course = self.race.course
        self.race.preset, self.car.preset = PRESETS[preset], preset
        self.car.colour = parse_colour(PRESETS[preset].colour)

        def wanted(lap: SavedLap) -> bool:
            return lap.header.preset == preset and lap.header.is_on(course.track, course.car_length)

        laps = [lap for _, lap in islice(self._garage.laps(wanted), len(PODIUM))] + list(
            filter(wanted, self._unsaved)
        )
        self._field(list(map(self._replay, laps)))
        if not laps and (first := autopilot_lap(course, PRESETS[preset])):
            self._keep(first, "autopilot")

    def _finish(self, run: Run) -> None:
        best = self.car.best
        verdict = "a new best" if run.duration < best else formatting.gap(run.duration - best)
        self.news.append(f"{formatting.lap_time(run.duration)}  ·  {verdict}")
        self._result = f"{formatting.lap_time(run.duration)}  ·  "
        self._keep(run, "")

    def _keep(self, run: Run, driver: str) -> None:
        lap = SavedLap.of(run, self.race.course.track, self._name, self.car.preset, driver)
        podium = [ghost.replay for ghost in self.ghosts if ghost.replay]
        if len(podium) < len(PODIUM) or run.duration < podium[-1].period:
            self._field([*podium, self._replay(lap)])
        self._unsaved.append(lap)
        try:
            while self._unsaved:
                self._say(f"Saved {self._garage.save(self._unsaved[0])}")
                self._unsaved.pop(0)
        except InputError as refusal:  # it is tried again after the next lap
            self.news.append(f"The lap is not saved. {refusal}")
            self._say(f"{self.news[-1]} Here it is, for `trainview laps import`:\n{lap.text}")

    def _replay(self, lap: SavedLap) -> Replay:
        return Replay(lap.run(), self.race.course.track, self.race.course.car_length, self.car.colour)

    def _field(self, replays: list[Replay]) -> None:
        replays = sorted(replays, key=lambda replay: replay.period)
        self.car.best = replays[0].period if replays else inf
        for ghost, replay in zip(self.ghosts, [*replays, *[None] * len(PODIUM)]):
            ghost.take(replay)

    def _prop_row(self) -> list[float]:
        bodies = zip(self.race.props, self.race.prop_distances)
        return [value for body, s in bodies for value in (*body.position, body.level, body.heading, s)]


class DrivenCar(Racer):
    period = inf

    def __init__(self, race: Race) -> None:
        self._race, self.track, self.car_length = race, race.course.track, race.course.car_length
        self.cruise_speed, self.history = PACE * self.car_length, RingBuffer(race.sample[1:], MEMORY)
        self.preset, self.best = "", inf

    def opacity(self, t: float, followed: bool) -> float:
        return 1

    def motion(self, t: ArrayLike) -> Motion:
        """Cameras look into the future, where it is taken to keep its speed along the road and its side of it."""
        course, ahead = self._race.course, np.maximum(np.asarray(t) - self.history.now, 0)
        place, forward, along = _motion(course, self.history.at(t))
        if not ahead.any():
            return Motion(place, forward, along)
        earlier, now = self.history.at([self.history.now - HINDSIGHT, self.history.now])[:, 4]
        later = along + ahead * (now - earlier) / HINDSIGHT * course.unit
        (here, there), axes = self.track.frames([along, later])
        left, then = axes[..., 1]
        return Motion(
            place + there - here + (then - left) * dot(place - here, left)[..., None], forward, later
        )

    def readout(self, t: float) -> list[str]:
        speed = self._race.car.velocity.length * self._race.course.unit
        return [
            self.preset,
            formatting.speed(speed, self.cruise_speed),
            f"best {formatting.lap_time(self.best)}" if self.best < inf else "",
        ]


class _Knocked(Animator):
    def __init__(self, course: Course, history: RingBuffer, which: Array) -> None:
        self._course, self._tape, self._which = course, history, which

    def poses(self, t: float) -> Poses:
        return surface_poses(
            self._course.track, *_motion(self._course, self._tape.at(t).reshape(-1, 5)[self._which])
        )


def _motion(course: Course, rows: Array) -> Motion:
    return Motion(course.outward(rows[..., :3]), heading_vectors(rows[..., 3]), rows[..., 4] * course.unit)
