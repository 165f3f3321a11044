"""The director: a view that cuts among the rigs by itself.

Cuts fall on a jittered beat. Each shot goes to the rig that best suits what is about to happen and keeps
the train in sight. Even shots choose freely and odd ones avoid both neighbours, so no rig comes twice
running, and any moment can be worked out without playing up to it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from math import floor

import numpy as np

from trainview.arrays import Array, norm
from trainview.cameras.camera import Camera
from trainview.cameras.paths import CameraPath
from trainview.motion.subjects import Subject
from trainview.options.cameras import Rig
from trainview.scenery.structures import Scenery
from trainview.track import polyline
from trainview.track.crossings import crossing_positions

BEAT, SHORTEST, LONGEST = 4.5, 2.0, 8.0  # seconds
GLANCES = 48  # moments in a shot at which the train must be seen
HAIRPIN = np.radians(170)  # turned during the shot
MEETING = 9  # car lengths between two trains
SIGHT, SUITS = 30, 0.7  # weights, against a chance worth up to 1


class Director:
    def __init__(
        self,
        rigs: Mapping[str, Rig],
        path: Callable[[str], CameraPath],
        subject: Subject,
        others: Sequence[Subject],
        scenery: Scenery,
        seed: int,
        loop: float | None,
    ) -> None:
        """With `loop`, the cuts repeat after that many seconds."""
        self._rigs = {name: rig for name, rig in rigs.items() if rig.suits}
        self._path = path
        self._subject = subject
        self._others = others
        self._scenery = scenery
        self._seed = seed
        self._count = 2 * max(round(loop / BEAT / 2), 1) if loop else 2**32
        self._beat = loop / self._count if loop else BEAT
        self._choice = lru_cache(maxsize=64)(self._choose)
        self._dice = lru_cache(maxsize=64)(self._throw)

    def rig(self, t: float) -> str:
        return self._choice(self._shot(t) % self._count)

    def at(self, t: float) -> Camera:
        shot = self._shot(t)
        return self._path(self.rig(t)).at(t, standing_at=(self._cut(shot) + self._cut(shot + 1)) / 2)

    def _shot(self, t: float) -> int:
        near = floor(t / self._beat + 0.5)
        return near if t >= self._cut(near) else near - 1

    def _cut(self, shot: int) -> float:
        play = max(min(self._beat - SHORTEST, LONGEST - self._beat), 0) / 2 * 0.95
        return shot * self._beat + play * (2 * self._dice(shot % self._count)[0] - 1) * bool(
            shot % self._count
        )

    def _throw(self, shot: int) -> Array:
        return np.random.default_rng([self._seed, shot]).random(len(self._rigs) + 1)

    def _choose(self, shot: int) -> str:
        taken = {self._choice((shot + side) % self._count) for side in (-1, 1)} if shot % 2 else set()
        times = np.linspace(self._cut(shot), self._cut(shot + 1), GLANCES)
        lead = self._subject.lead_pose(times).positions
        events = self._events(times, lead)
        appeal = {
            name: SUITS * len(events & set(rig.suits)) + luck
            for (name, rig), luck in zip(self._rigs.items(), self._dice(shot)[1:])
            if name not in taken
        }
        best, most = next(iter(taken or self._rigs)), -np.inf
        for name in sorted(appeal, key=appeal.__getitem__, reverse=True):
            if appeal[name] > most:  # sight can only take away, so the rest need not be looked through
                eyes = np.array([self._path(name).at(t, standing_at=times.mean()).position for t in times])
                trouble = self._scenery.obscures(eyes, lead).mean()
                best, most = max(
                    (best, most), (name, appeal[name] - SIGHT * trouble), key=lambda pair: pair[1]
                )
        return best

    def _events(self, times: Array, lead: Array) -> set[str]:
        size = self._subject.car_length
        nearest = min(
            (norm(other.lead_pose(times).positions - lead).min() for other in self._others), default=np.inf
        )
        happening = {
            "bridge": (norm(self._bridges[:, None] - lead[:, :2]) < size).any(),
            "hairpin": polyline.turns(lead, False).sum() > HAIRPIN,
            "meeting": nearest < MEETING * size,
        }
        return {event for event, happens in happening.items() if happens} or {"straight"}

    @cached_property
    def _bridges(self) -> Array:
        track = self._subject.track
        return crossing_positions(track)[:, :2] if track else np.empty((0, 2))
