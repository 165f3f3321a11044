"""A track as the landscape sees it: cross-sections of its deck, and the spans that carry it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np
from scipy import ndimage

from trainview.arrays import Array, as_complex
from trainview.track import car
from trainview.track.spline import Track

SPAN = 3.0  # from one pier to the next, in the track's own car lengths
MIN_EMBANKED_SPANS = 2  # one alone, between two bridges, looks like a plug
BANK_SLOPE = 1.35  # of an embankment: across for each one down
MIN_LEVEL_COSINE = 0.7  # a deck that leans further, as in a coaster's loop, rests on nothing


@dataclass(frozen=True, eq=False)
class Sections:
    """N cross-sections of a deck."""

    points: Array
    """(N, 3): the middle of the deck's underside."""
    lefts: Array
    """(N,) level unit vectors, as x + iy."""
    half_widths: Array
    is_level: Array

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def places(self) -> Array:
        """(N,) x + iy."""
        return as_complex(self.points)

    @property
    def heights(self) -> Array:
        return self.points[:, 2]

    def beside(self, side: Array | int, gap: Array | float) -> Array:
        """The places (N,) that are `gap` from the deck's edge: on its left for a `side` of 1, or its right for −1."""
        return self.places + side * self.lefts * (self.half_widths + gap)


@dataclass(frozen=True, eq=False)
class Way:
    """One track, with the landscape's origin and unit. Distances along it are in metres."""

    track: Track
    car_length: float
    origin: Array
    unit: float

    @property
    def is_road(self) -> bool:
        return self.track.width is not None

    @property
    def ends(self) -> Array:
        """The distances of its start and, if it is open, of its finish."""
        return np.array([0] if self.track.closed else [0, self.track.length], float)

    def sections(self, distances: Array) -> Sections:
        axes = self.track.axes(distances)
        middles, half_widths = car.deck_span(self.track, self.car_length, distances)
        points = self.track.position(distances) + axes[..., 1] * middles[:, None]
        points[:, 2] -= car.DECK_DEPTH * self.car_length
        points[:, 2] -= np.abs(axes[:, 2, 1]) * half_widths  # the lower edge of a banked deck
        return Sections(
            points=(points - self.origin) / self.unit,
            lefts=1j * np.exp(1j * np.angle(as_complex(axes[..., 0]))),
            half_widths=half_widths / self.unit,
            is_level=axes[:, 2, 2] > MIN_LEVEL_COSINE,
        )


@dataclass(frozen=True, eq=False)
class Spans:
    """A way in equal parts. Each is all embankment or all bridge, so that a bridge ends on a pier."""

    length: float
    """Of each, in metres."""
    is_embanked: Array
    is_closed: bool

    @classmethod
    def from_samples(cls, way: Way, distances: Array, needs_bridge: Array) -> Self:
        """A span is a bridge if a sample on it needs one. A span with no sample follows the nearest."""
        length = float(way.track.stations(SPAN * way.car_length)[1])
        count = round(way.track.length / length)
        is_bridge = np.interp((np.arange(count) + 0.5) * length, distances, needs_bridge) > 0.5
        is_bridge[np.minimum(distances[needs_bridge] // length, count - 1).astype(int)] = True
        mode: Literal["wrap", "nearest"] = "wrap" if way.track.closed else "nearest"
        is_embanked = ndimage.grey_opening((~is_bridge).view(np.uint8), (MIN_EMBANKED_SPANS,), mode=mode) > 0
        return cls(length, is_embanked, way.track.closed)

    def is_embanked_at(self, distances: Array) -> Array:
        indices = np.floor(distances / self.length).astype(int)
        return self.is_embanked.take(indices, mode="wrap" if self.is_closed else "clip")

    @property
    def piers(self) -> Array:
        """The distances at which a span of a bridge ends."""
        joints, before, after = self._joints
        return joints[~(before & after)]

    @property
    def abutments(self) -> Array:
        """The distances at which an embankment meets a bridge."""
        joints, before, after = self._joints
        return joints[before != after]

    @property
    def _joints(self) -> tuple[Array, Array, Array]:
        """The distances between spans, and whether there is an embankment before and after each."""
        joints = self.length * np.arange(len(self.is_embanked) + (not self.is_closed))
        half = self.length / 2
        return joints, self.is_embanked_at(joints - half), self.is_embanked_at(joints + half)
