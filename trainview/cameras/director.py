"""The director: a view that cuts among the rigs by itself.

Cuts fall on a jittered beat. Each shot goes to the rig that best suits what is about to happen and keeps
the train in sight. Even shots choose freely and odd ones avoid both neighbours, so no rig comes twice
running, and any moment can be worked out without playing up to it.

It may open on the whole course. The first shot then dives into the second, with no cut.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from math import floor, hypot, inf

import numpy as np

from trainview.arrays import Array, norm, smoothstep
from trainview.cameras import overview
from trainview.cameras.camera import Camera
from trainview.cameras.coaches import hidden_by_coaches
from trainview.cameras.paths import CameraPath
from trainview.cameras.rigs import OVERVIEW
from trainview.motion.subjects import Subject
from trainview.motion.trains import Train
from trainview.options.cameras import Rig
from trainview.scenery.structures import Scenery
from trainview.track import polyline
from trainview.track.crossings import crossing_positions

MEAN_SHOT_S = 4.5
MIN_SHOT_S = 2.0  # a shorter shot is over before it can be read
MAX_SHOT_S = 8.0  # a longer one is dull
JITTER_SHARE = 0.95  # of what those limits allow, so that no shot is right at one
ENDLESS_SHOT_COUNT = 2**32  # for cuts that need not repeat; it is even, as a loop's count must be
CACHED_SHOTS = 64
OPENING_HOLD_S = 1.5  # long enough to read the course's shape before the dive

SAMPLES_PER_SHOT = 48  # moments at which the train must be seen
FORGIVEN_SAMPLES = 1  # of those: a pole that flashes by does not spoil a shot
MIN_HAIRPIN_RAD = np.radians(170)  # turned during the shot
MAX_MEETING_CARS = 9  # between two trains: near enough for both to be in the picture
MAX_NEAR_CARS = 25  # from a rig to its subject
# A rig's score is a random number from 0 to 1, plus these:
EVENT_WEIGHT = 0.7  # for each event that it suits; below 1, so that the choice still varies
DISTANT_WEIGHT = 0.45  # off, for a rig so far away that the subject is a speck
OCCLUSION_WEIGHT = 30  # off, times the share of the shot that is hidden; a few samples outweigh the rest


class Director:
    """Chooses the shots of one subject. Shots are numbered from 0 at time 0."""

    def __init__(
        self,
        rigs: Mapping[str, Rig],
        path: Callable[[str], CameraPath],
        subject: Subject,
        others: Sequence[Subject],
        scenery: Scenery,
        seed: int,
        loop: float | None,
        opens: bool = False,
    ) -> None:
        """`path` gives a rig's path by its name. With `loop`, the cuts repeat after that many seconds.

        If it `opens`, its first shot is the overview.
        """
        self._opens = opens
        self._rigs = {name: rig for name, rig in rigs.items() if rig.suits and rig.mount != "course"}
        self._path = path
        self._subject = subject
        self._others = others
        self._scenery = scenery
        self._seed = seed
        if loop:
            self._shot_count = 2 * max(round(loop / MEAN_SHOT_S / 2), 1)
            self._beat = loop / self._shot_count
        else:
            self._shot_count = ENDLESS_SHOT_COUNT
            self._beat = MEAN_SHOT_S
        slack = max(min(self._beat - MIN_SHOT_S, MAX_SHOT_S - self._beat), 0)
        self._max_jitter = slack / 2 * JITTER_SHARE  # a shot has a cut at each end
        self._rig_of = lru_cache(CACHED_SHOTS)(self._choose_rig)
        self._randoms = lru_cache(CACHED_SHOTS)(self._draw_randoms)

    def rig(self, t: float) -> str:
        """The name of the rig that is on at time t."""
        return self._rig_of(self._shot_at(t) % self._shot_count)

    def at(self, t: float, aspect: float, whole_course: Callable[[float], Camera]) -> Camera:
        """The camera at time t. `whole_course` gives the overview's camera for an aspect."""
        progress = self.dive_progress(t)
        if progress == 1:
            return self._camera(self._shot_at(t), t).for_aspect(aspect)
        start = whole_course(aspect)
        if progress == 0:
            return start
        halfway = (OPENING_HOLD_S + self._start_time(1)) / 2
        turn = overview.wrapped(self._camera(1, halfway).bearing - start.bearing)
        end = self._camera(1, t).for_aspect(aspect)
        return overview.dive(start, end, self._subject.lead_pose(t).positions, progress, turn)

    def dive_progress(self, t: float) -> float:
        """0 while the opening holds the overview, and 1 outside the opening."""
        if not self._opens or self._shot_at(t) != 0:
            return 1
        return max((t - OPENING_HOLD_S) / (self._start_time(1) - OPENING_HOLD_S), 0)

    def rise(self, t: float) -> float:
        """How far a track has risen out of its picture, from 0 to 1. It rises while the opening holds."""
        return float(smoothstep(t / OPENING_HOLD_S)) if self.dive_progress(t) == 0 else 1

    def _camera(self, shot: int, t: float) -> Camera:
        """A trackside camera keeps one spot for the whole shot."""
        middle = (self._start_time(shot) + self._start_time(shot + 1)) / 2
        return self._path(self._rig_of(shot % self._shot_count)).at(t, spot_time=middle)

    def _shot_at(self, t: float) -> int:
        nearest_cut = floor(t / self._beat + 0.5)
        return nearest_cut if t >= self._start_time(nearest_cut) else nearest_cut - 1

    def _start_time(self, shot: int) -> float:
        on_beat = shot * self._beat
        shot_in_loop = shot % self._shot_count
        if shot_in_loop == 0:
            return on_beat
        return on_beat + self._max_jitter * (2 * self._randoms(shot_in_loop)[0] - 1)

    def _draw_randoms(self, shot: int) -> Array:
        """Numbers from 0 to 1 that depend only on the seed and the shot: one for its cut, then one for each rig."""
        return np.random.default_rng([self._seed, shot]).random(len(self._rigs) + 1)

    def _choose_rig(self, shot: int) -> str:
        """The rig of highest score, by branch and bound: occlusion is slow to test, and can only lower a score."""
        if self._opens and shot == 0:
            return OVERVIEW
        excluded = set()
        if shot % 2:
            excluded = {self._rig_of((shot + side) % self._shot_count) for side in (-1, 1)}
        if self._opens and shot == 1:
            # A boom stands in the open air, so the dive can reach it without passing through anything.
            booms = {name for name, rig in self._rigs.items() if rig.mount == "boom"} - excluded
            excluded = set(self._rigs) - booms if booms else excluded
        if self._subject.period == inf:
            return self._choose_by_chance(shot, excluded)
        times = np.linspace(self._start_time(shot), self._start_time(shot + 1), SAMPLES_PER_SHOT)
        positions = self._subject.lead_pose(times).positions
        events = self._events(times, positions)
        upper_bounds = {
            name: _suitability(rig, events) + chance
            for (name, rig), chance in zip(self._rigs.items(), self._randoms(shot)[1:])
            if name not in excluded
        }

        best_rig = next(iter(self._rigs))  # taken if there are so few rigs that all are excluded
        best_score = -np.inf
        for name in sorted(upper_bounds, key=upper_bounds.__getitem__, reverse=True):
            if upper_bounds[name] <= best_score:
                break
            score = upper_bounds[name] - OCCLUSION_WEIGHT * self._hidden_share(name, times, positions)
            if score > best_score:
                best_rig = name
                best_score = score
        return best_rig

    def _choose_by_chance(self, shot: int, excluded: set[str]) -> str:
        """For a subject that is steered live. A guess at its future would depend on when it was made."""
        chances = dict(zip(self._rigs, self._randoms(shot)[1:]))
        return max(chances, key=lambda name: (name not in excluded, chances[name]))

    def _hidden_share(self, rig: str, times: Array, positions: Array) -> float:
        """The share of a shot's times (N,) at which a rig cannot see the lead car's positions (N, 3)."""
        path = self._path(rig)
        middle = times.mean()
        eyes = np.array([path.at(t, spot_time=middle).position for t in times])
        is_hidden = self._scenery.obscures(eyes, positions, self._subject.car_length)
        train = self._subject
        if isinstance(train, Train) and train.cars > 1:
            is_hidden |= hidden_by_coaches(train.track, train.car_length, eyes, train.distance(times))
        return max(is_hidden.sum() - FORGIVEN_SAMPLES, 0) / len(times)

    def _events(self, times: Array, positions: Array) -> set[str]:
        """What happens to the lead car, at `positions` (N, 3) at `times` (N,), in the words of `Rig.suits`."""
        car_length = self._subject.car_length
        events = set()
        if (norm(self._bridges[:, None] - positions[:, :2]) < car_length).any():
            events.add("bridge")
        if polyline.turn_angles(positions, False).sum() > MIN_HAIRPIN_RAD:
            events.add("hairpin")
        gaps = (norm(other.lead_pose(times).positions - positions).min() for other in self._others)
        if any(gap < MAX_MEETING_CARS * car_length for gap in gaps):
            events.add("meeting")
        return events or {"straight"}

    @cached_property
    def _bridges(self) -> Array:
        """The crossings in plan, (K, 2)."""
        track = self._subject.track
        return crossing_positions(track)[:, :2] if track else np.empty((0, 2))


def _suitability(rig: Rig, events: set[str]) -> float:
    """The part of a rig's score that needs no sight lines."""
    is_distant = hypot(rig.ahead, rig.aside, rig.above) > MAX_NEAR_CARS
    return EVENT_WEIGHT * len(events.intersection(rig.suits)) - DISTANT_WEIGHT * is_distant
