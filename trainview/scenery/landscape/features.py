"""The kinds of thing that stand on the land, and batches of them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import Enum, auto
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array


class Kind(Enum):
    """What a feature is. Each has a model that fills a unit box."""

    BROADLEAF = auto()
    CONIFER = auto()
    BUSH = auto()
    HOUSE = auto()
    BARN = auto()
    CHURCH = auto()
    WINDMILL = auto()
    SHEEP = auto()
    COW = auto()
    BALE = auto()
    BOAT = auto()
    PLATFORM = auto()
    CANOPY = auto()
    LAMP = auto()
    PERSON = auto()
    STAND = auto()
    POLE = auto()
    SIGNAL = auto()
    FENCE = auto()
    WING_WALL = auto()
    BUFFER_STOP = auto()


PLANTS = (Kind.BROADLEAF, Kind.CONIFER, Kind.BUSH)
BUILDINGS = (Kind.HOUSE, Kind.BARN, Kind.CHURCH, Kind.WINDMILL, Kind.CANOPY, Kind.STAND)


@dataclass(frozen=True, eq=False)
class Features:
    """N things of one kind."""

    kind: Kind
    places: Array
    """x + iy."""
    feet: Array
    """The height of each one's base."""
    headings: Array
    """The way that its x faces, as a unit x + iy."""
    sizes: Array
    """(N, 3): length, width and height."""
    shades: Array
    """From 0 to 1: which of its kind's colours it has."""
    grades: Array
    """How far it rises for each unit along its x. Its uprights stay upright."""

    @classmethod
    def from_broadcast(
        cls,
        kind: Kind,
        places: Array,
        feet: ArrayLike,
        headings: ArrayLike,
        sizes: ArrayLike,
        shades: ArrayLike = 0,
        grades: ArrayLike = 0,
    ) -> Self:
        feet, headings, shades, grades = (
            np.broadcast_to(values, places.shape) for values in (feet, headings, shades, grades)
        )
        return cls(kind, places, feet, headings, np.broadcast_to(sizes, (len(places), 3)), shades, grades)

    @classmethod
    def from_row(
        cls, kind: Kind, joints: Array, heights: Array, section: tuple[float, float], overlap: float = 0
    ) -> Self:
        """N things end to end, through N + 1 `joints` as x + iy. `section` is their width and height."""
        chords = np.diff(joints)
        lengths = np.abs(chords)
        return cls.from_broadcast(
            kind,
            places=joints[:-1] + chords / 2,
            feet=(heights[:-1] + heights[1:]) / 2,
            headings=np.exp(1j * np.angle(chords)),
            sizes=np.c_[lengths + overlap, np.tile(section, (len(chords), 1))],
            grades=np.diff(heights) / np.maximum(lengths, section[0]),
        )

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, which: Array | slice) -> "Features":
        return Features(self.kind, *(getattr(self, field.name)[which] for field in fields(self)[1:]))

    @property
    def radii(self) -> Array:
        """Of a circle that holds each one, seen from above."""
        is_round = self.kind in PLANTS
        return self.sizes[:, 0] / 2 if is_round else np.hypot(*self.sizes[:, :2].T) / 2


def joined_by_kind(groups: Sequence[Features]) -> list[Features]:
    """One batch for each kind of which there is any."""
    batches = []
    for kind in Kind:
        if own := [group for group in groups if group.kind is kind and len(group)]:
            columns = ([getattr(group, field.name) for group in own] for field in fields(Features)[1:])
            batches.append(Features(kind, *map(np.concatenate, columns)))
    return batches
