"""How a scene's time is divided up: the laps of the followed subject, and its corners within them."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from math import ceil, floor

from trainview.analysis.laps import Lap
from trainview.motion.trains import Train
from trainview.scene.corners import Passing, passings_of
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene

EDGE_S = 1e-6  # a time this far inside a span is not rounded into its neighbour
MIN_PAUSE_S = 0.5  # a shorter time outside all laps counts as part of the lap beside it


@dataclass(frozen=True)
class Span:
    """A stretch of the scene's time, in seconds."""

    start: float
    stop: float

    @property
    def length(self) -> float:
        return self.stop - self.start

    def share(self, t: float) -> float:
        """How much of it has passed at `t`, from 0 to 1."""
        return min(max((t - self.start) / self.length, 0), 1)

    def at(self, share: float) -> float:
        """The time when this share has passed. It is always inside, so a drag never runs on into the next lap."""
        return min(max(self.start + share * self.length, self.start + EDGE_S), self.stop - EDGE_S)


@dataclass(frozen=True)
class Section(Span):
    """A lap; or, without a number, the time between laps."""

    number: int | None = None
    lap: Lap | None = None
    """Only a run's laps have one."""
    is_best: bool = False


@lru_cache(maxsize=2)
def sections_of(scene: Scene, subject: int) -> tuple[Section, ...]:
    """They share out the scene's duration, in order. A scene without an end has none."""
    followed = scene.subjects[subject]
    if scene.duration is None:
        return ()
    if isinstance(followed, Replay):
        return _run_sections(followed, scene.duration)
    count = ceil(scene.duration / followed.period)
    *whole, last = (_period(scene, subject, index) for index in range(count))
    return *whole, replace(last, stop=max(scene.duration, last.start + MIN_PAUSE_S))


def section_at(scene: Scene, subject: int, t: float) -> Section:
    """The subject's present lap."""
    if sections := sections_of(scene, subject):
        return sections[max(bisect_right(sections, t, key=lambda section: section.start) - 1, 0)]
    return _period(scene, subject, int(max(t, 0) // scene.subjects[subject].period))


def passings_in(scene: Scene, subject: int, span: Span) -> list[Passing]:
    """The corners that the subject passes within a span, in order."""
    followed = scene.subjects[subject]
    passings = passings_of(scene, subject)
    if isinstance(followed, Train):
        periods = range(floor(span.start / followed.period), ceil(span.stop / followed.period))
        passings = [
            Passing(t + index * followed.period, corner) for index in periods for t, corner in passings
        ]
    return [passing for passing in passings if span.start <= passing.t < span.stop]


def _period(scene: Scene, subject: int, index: int) -> Section:
    """One turn of a motion that repeats. A train's is a lap."""
    followed = scene.subjects[subject]
    number = index + 1 if isinstance(followed, Train) else None
    return Section(index * followed.period, (index + 1) * followed.period, number)


def _run_sections(replay: Replay, duration: float) -> tuple[Section, ...]:
    if len(replay.laps) == 1:  # it may have begun away from the line, and then wraps round the run's end
        return (Section(0, duration, replay.laps[0].number, replay.laps[0]),)
    openings: list[tuple[float, Lap | None]] = []
    end = 0.0
    for lap in replay.laps:
        if lap.start - end > MIN_PAUSE_S:
            openings.append((end, None))
        openings.append((lap.start if openings else 0, lap))
        end = lap.start + lap.time
    if duration - end > MIN_PAUSE_S:
        openings.append((end, None))
    best = replay.best if replay.best.valid else None
    return tuple(
        Section(start, stop, lap.number, lap, lap is best) if lap else Section(start, stop)
        for (start, lap), (stop, _) in pairwise([*openings, (duration, None)])
        if stop > start
    )
