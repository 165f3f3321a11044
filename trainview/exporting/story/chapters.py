"""What a story tells: which lap against which, and at which places. Distances are metres from the start line."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from trainview.analysis.comparison import Comparison, Entry
from trainview.analysis.corners import Corner, Cornering
from trainview.analysis.findings import findings
from trainview.analysis.results import results
from trainview.analysis.wording import NO_DIFFERENCE, Results, distance_decimals, stretch_sentence
from trainview.formats.logs.units import Unit

MAX_CHAPTERS = 3
MAX_NAME_CHARACTERS = 60  # two names then fit in a caption


@dataclass(frozen=True, kw_only=True)
class Chapter:
    """One place that the story visits."""

    caption: str
    section: tuple[float, float]
    """What the caption speaks of."""
    action: tuple[float, float]
    """What is to be watched: for a corner, from the first braking to the exit."""
    climax: float
    """What must be watched, even if the action is too long: a corner's apex."""
    corner: Corner | None = None
    braking_points: Sequence[tuple[Entry, float]] = ()


@dataclass(frozen=True, eq=False)
class Story:
    """One compared lap against the reference, or the reference alone."""

    comparison: Comparison
    speed_unit: Unit
    index: int
    """Of the entry that is told of. It is 0 if there is only the reference."""

    @classmethod
    def from_comparison(cls, comparison: Comparison, speed_unit: Unit) -> Self:
        """The most telling lap has the most seconds in findings that name a cause.

        A lap of another log than the reference's comes before any of its own.
        """
        entries = comparison.entries

        def rank(index: int) -> tuple[bool, float, bool]:
            found = findings(comparison, index, speed_unit)
            explained = [abs(finding.seconds) for finding in found if finding.causes]
            is_of_other_log = entries[index].run_index != entries[0].run_index
            return is_of_other_log, sum(explained), bool(found)

        return cls(comparison, speed_unit, max(range(1, len(entries)), key=rank, default=0))

    @property
    def lap(self) -> Entry:
        return self.comparison.entries[self.index]

    @property
    def entries(self) -> list[Entry]:
        """The laps that are shown, in the order of their logs."""
        shown = dict.fromkeys([self.comparison.entries[0], self.lap])
        return sorted(shown, key=lambda entry: entry.run_index)

    @property
    def heading(self) -> str:
        """Whose gains and losses the captions give."""
        name, reference = shortened(self.lap.name), shortened(self.comparison.entries[0].name)
        return f"{name} against {reference}" if self.index else name

    @cached_property
    def results(self) -> Results:
        return results(self.comparison, self.speed_unit)

    @property
    def difference(self) -> Results | None:
        """The lap's own part of the results, unless it is the reference."""
        return self.results["differences"][self.index - 1] if self.index else None

    @cached_property
    def chapters(self) -> list[Chapter]:
        """One to three, in the order of the lap. Where nothing differs by more than the noise, they say so."""
        chapters = self._findings() or self._stretches() or self._hardest_corners() or [self._whole_lap()]
        return sorted(chapters[:MAX_CHAPTERS], key=lambda chapter: chapter.climax)

    def _findings(self) -> list[Chapter]:
        found = findings(self.comparison, self.index, self.speed_unit) if self.index else []
        return [self._corner(finding.corner, finding.text) for finding in found]

    def _stretches(self) -> list[Chapter]:
        """Those that gain or lose most."""
        stretches = self.difference["stretches"] if self.difference else []
        return [
            _plain_chapter(
                f"{shortened(self.lap.name)} {stretch_sentence(stretch, self.comparison.length)}",
                stretch["start"],
                stretch["stop"],
            )
            for stretch in sorted(stretches, key=lambda stretch: -abs(stretch["seconds"]))
        ]

    def _hardest_corners(self) -> list[Chapter]:
        """Those for which the lap slows most."""
        corners, gap = self.comparison.corners, self.comparison.gaps[self.index]
        seen = [
            (corner, driven)
            for corner, driven in zip(corners, self.lap.cornering(corners))
            if driven.lowest_speed is not None and gap.lost_between(corner.start, corner.stop)[0] is not None
        ]
        seen.sort(key=lambda pair: (pair[1].lowest_speed or 0) - (pair[1].approach_speed or 0))
        return [
            self._corner(
                corner, f"Turn {corner.number}: {NO_DIFFERENCE if self.index else self._figures(driven)}"
            )
            for corner, driven in seen
        ]

    def _whole_lap(self) -> Chapter:
        """As far as it got."""
        start, stop = np.clip(self.lap.lap.trace.distances[[0, -1]], 0, self.comparison.length).tolist()
        return _plain_chapter(f"{self.heading}: {NO_DIFFERENCE}" if self.index else self.heading, start, stop)

    def _corner(self, corner: Corner, caption: str) -> Chapter:
        places = ((entry, entry.cornering([corner])[0].braking_point) for entry in self.entries)
        braking_points = [(entry, place) for entry, place in places if place is not None]
        first = min([corner.entry, *(place for _, place in braking_points)])
        chapter = _plain_chapter(caption, corner.start, corner.stop)
        action = first, max(corner.exit, corner.apex)
        return replace(
            chapter, action=action, climax=corner.apex, corner=corner, braking_points=braking_points
        )

    def _figures(self, driven: Cornering) -> str:
        """How a lap with no rival drove a corner."""
        unit, decimals = self.speed_unit, distance_decimals(self.comparison.length)

        def speed(value: float | None, where: str) -> str:
            return "" if value is None else f"{value / unit.size:.3g} {unit.symbol} {where}"

        parts = [
            speed(driven.approach_speed, "on the approach"),
            "" if driven.braking_point is None else f"brakes at {driven.braking_point:.{decimals}f} m",
            speed(driven.lowest_speed, "at the apex"),
            speed(driven.exit_speed, "at the exit"),
        ]
        return ", ".join(filter(None, parts))


def shortened(name: str) -> str:
    """Its middle is left out, because the ends tell laps apart."""
    half = (MAX_NAME_CHARACTERS - 1) // 2
    return name if len(name) <= MAX_NAME_CHARACTERS else f"{name[:half]}…{name[-half:]}"


def _plain_chapter(caption: str, start: float, stop: float) -> Chapter:
    return Chapter(caption=caption, section=(start, stop), action=(start, stop), climax=stop)
