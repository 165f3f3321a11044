"""The driving game: a race, with its ghosts, saved laps and messages."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from math import inf
from typing import NamedTuple

import numpy as np

from trainview import formatting
from trainview.analysis.runs import Run
from trainview.analysis.timing import time_runs
from trainview.colours import parse_colour
from trainview.errors import InputError, printable
from trainview.loading.saved_laps import SavedLap
from trainview.play.autopilot import autopilot_lap
from trainview.play.course import CAR_LENGTH, Course
from trainview.play.ghosts import GHOST_MODES, Ghost
from trainview.play.handling import PRESETS, Controls
from trainview.play.lap_store import LapStore, is_imported
from trainview.play.playback import DrivenCar, PropAnimator, PropHistory
from trainview.play.race import Race
from trainview.play.world import TIME_TOLERANCE_S
from trainview.scene.props import PROP_KINDS
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene

PODIUM_COLOURS = ("#ffd75e", "#dfe6ee", "#d99058")  # gold, silver and bronze
MAX_STEP_DISTANCE = 4 * CAR_LENGTH  # if `s` changes more in a step, the car has changed roads at a crossing


class Placing(NamedTuple):
    """A lap on the podium."""

    replay: Replay
    owner: str
    """As it is written before "best"."""


class Drive:
    """A game on the first line of a scene, which must be a road. `say` prints to the console.

    `scene` is a copy of the given one, with the car and three ghosts in place of that line's vehicles.
    """

    has_mouse_look = False

    def __init__(
        self, scene: Scene, lap_store: LapStore, say: Callable[[str], object], preset: str = "grip"
    ) -> None:
        line = scene.lines[0]
        self._lap_store = lap_store
        self._say = say
        self._track_name = printable(line.source.stem)
        self._unsaved: list[SavedLap] = []
        self._podium: list[Placing] = []
        self._last_lap_time: float | None = None
        self.messages: list[str] = []
        """Messages for the driver, for the window to take."""

        self.race = Race(Course(line.track, line.car_length), PRESETS[preset], scene.props)
        self.car = DrivenCar(self.race)
        self.ghosts = [
            Ghost(self.race, parse_colour(colour), self.car.cruise_speed) for colour in PODIUM_COLOURS
        ]
        self._props = PropHistory(self.race)
        self._set_preset(preset)
        self.scene = self._added_to(scene)

    def advance(self, t: float, held: Collection[str], bearing: float = 0) -> None:
        """Step until `t` seconds with these controls held. The camera's bearing makes no difference to a car."""
        race = self.race
        controls = Controls(*(name in held for name in Controls._fields))
        while race.world.time < t - TIME_TOLERANCE_S:
            for ghost in self.ghosts:
                ghost.step()
            previous_s = race.s
            lap = race.step(controls)
            self.car.record()
            self._props.record()
            if abs(race.s - previous_s) > MAX_STEP_DISTANCE:
                self.car.forget_past()
            if lap:
                self._finish_lap(lap)

    @property
    def headline(self) -> str:
        """The running lap time and its gap to the best lap; or what to do next."""
        race = self.race
        if race.timer.start_time is None:
            return self._prompt()
        elapsed = race.world.time - race.timer.start_time
        clock = formatting.lap_time(elapsed)
        if race.timer.is_off_course(race.s):
            return f"{clock}  ·  off course: r goes back"
        fastest = self.ghosts[0].replay
        if not fastest:
            return clock
        distance = min(race.timer.progress, race.s % race.course.length) * race.course.unit
        gap = elapsed - float(fastest.best.trace.time_at(distance))
        return f"{clock}  ·  {formatting.gap(gap)}"

    def next_preset(self) -> str:
        """Change the handling, and return a message. A lap has one preset, so the car goes back to the grid."""
        self._set_preset(_next_in(list(PRESETS), self.car.preset))
        self.race.restart()
        self.car.forget_past()
        return f"{self.car.preset.capitalize()}: {self.race.preset.description}"

    def next_ghost_mode(self) -> str:
        """Change the ghosts' mode, and return a message."""
        mode = _next_in(GHOST_MODES, self.ghosts[0].mode)
        for ghost in self.ghosts:
            ghost.mode = mode
        return f"Ghosts {mode}"

    def recover(self) -> str:
        """Put the car back on the road. The message is empty."""
        self.race.recover()
        self.car.forget_past()
        return ""

    def _added_to(self, scene: Scene) -> Scene:
        """The scene with the game's cars and moving props, following the driven car."""
        prop_kinds = np.array([prop.kind for prop in scene.props], str)
        groups = []
        for group in scene.instance_groups:
            if group.name in PROP_KINDS:
                indices = np.flatnonzero(prop_kinds == group.name)
                group = replace(group, animator=PropAnimator(self._props, indices))
            groups.append(group)
        road = replace(scene.lines[0], trains=(), racers=(self.car, *self.ghosts))
        lines = (road, *scene.lines[1:])
        car_index = sum(len(line.trains) for line in lines)  # racers come after all the trains
        return replace(scene, lines=lines, instance_groups=tuple(groups), follow=car_index, shots=())

    def _prompt(self) -> str:
        course = self.race.course
        is_past_finish = not course.closed and self.race.s > course.length / 2
        if not is_past_finish:
            return "cross the line to start"
        if self._last_lap_time is None:
            return "r to start again"
        return f"{formatting.lap_time(self._last_lap_time)}  ·  r to start again"

    def _set_preset(self, name: str) -> None:
        """Use this preset, and its best laps as the ghosts. If it has none, the autopilot sets one."""
        course = self.race.course
        preset = PRESETS[name]
        self.race.preset = preset
        self.car.preset = name
        self.car.colour = parse_colour(preset.colour)

        def is_comparable(lap: SavedLap) -> bool:
            return lap.header.preset == name and lap.is_on(course.track, course.car_length)

        saved = islice(self._lap_store.laps(is_comparable), len(self.ghosts))
        laps = [(lap, _owner(lap, is_imported(path))) for path, lap in saved]
        laps += [(lap, _owner(lap)) for lap in self._unsaved if is_comparable(lap)]
        self._set_podium([Placing(self._replay(lap.run_on(course.track)), owner) for lap, owner in laps])
        if not laps and (first_lap := autopilot_lap(course, preset)):
            self._add_lap(first_lap, driver="autopilot")

    def _finish_lap(self, run: Run) -> None:
        gap = run.duration - self.car.best_time
        verdict = "a new best" if gap < 0 else f"{formatting.gap(gap)} to {self.car.best_owner} best"
        self.messages.append(f"{formatting.lap_time(run.duration)}  ·  {verdict}")
        self._last_lap_time = run.duration
        self._add_lap(run, driver="")

    def _add_lap(self, run: Run, driver: str) -> None:
        """Save a lap, and make it a ghost if it is fast enough."""
        lap = SavedLap.from_run(run, self.race.course.track, self._track_name, self.car.preset, driver)
        if len(self._podium) < len(self.ghosts) or run.duration < self._podium[-1].replay.period:
            # The ghost replays the saved form, so that it is the same after a restart.
            self._set_podium([*self._podium, Placing(self._replay(lap.run()), _owner(lap))])
        self._save(lap)

    def _save(self, lap: SavedLap) -> None:
        """Save the lap, after any that could not be saved before. If that fails, print it for the user to keep."""
        self._unsaved.append(lap)
        try:
            while self._unsaved:
                path = self._lap_store.save(self._unsaved[0])
                self._unsaved.pop(0)
                self._say(f"Saved {path}")
        except InputError as error:
            message = f"The lap is not saved. {error}"
            self.messages.append(message)
            self._say(f"{message} Here it is, for `trainview laps import`:\n{lap.text}")

    def _replay(self, run: Run) -> Replay:
        course = self.race.course
        laps = time_runs([run], course.track, has_start=True).runs[0].laps
        return Replay(run, course.track, course.car_length, self.car.colour, laps)

    def _set_podium(self, placings: list[Placing]) -> None:
        """Give the fastest replays to the ghosts, in order."""
        self._podium = sorted(placings, key=lambda placing: placing.replay.period)[: len(self.ghosts)]
        replays = [placing.replay for placing in self._podium]
        self.car.best_time = replays[0].period if replays else inf
        self.car.best_owner = self._podium[0].owner if replays else ""
        for ghost, replay in zip_longest(self.ghosts, replays):
            ghost.set_replay(replay)


def _owner(lap: SavedLap, imported: bool = False) -> str:
    if lap.header.driver:
        return f"{printable(lap.header.driver)}'s"
    return "imported" if imported else "your"


def _next_in(cycle: Sequence[str], current: str) -> str:
    return cycle[(cycle.index(current) + 1) % len(cycle)]
