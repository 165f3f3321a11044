"""The corridor: all the tracks as samples, for asking how near a place is to them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, norm
from trainview.scenery.landscape.ways import Sections, Way

STEP = 0.5  # between samples
MAX_SAMPLES = 20_000  # for each track
NEIGHBOURS = 6
OVERPASS_HEIGHT = 0.45  # a deck that is this far above another passes over it
OVERPASS_REACH = 2.0  # from that deck's edge, which keeps an embankment's slope off it


@dataclass(frozen=True, eq=False)
class Corridor(Sections):
    """N samples of the decks, way by way."""

    distances: Array
    """Metres along its way."""
    lines: Array
    """The index of its way."""
    ways: Sequence[Way]

    @classmethod
    def from_ways(cls, ways: Sequence[Way]) -> Self:
        distances = [way.track.stations(max(STEP * way.unit, way.track.length / MAX_SAMPLES)) for way in ways]
        parts = [way.sections(own) for way, own in zip(ways, distances)]
        columns = {
            field.name: np.concatenate([getattr(part, field.name) for part in parts])
            for field in fields(Sections)
        }
        lines = np.repeat(np.arange(len(ways)), list(map(len, distances)))
        return cls(**columns, distances=np.concatenate(distances), lines=lines, ways=ways)

    @property
    def length(self) -> float:
        """Of all the ways together."""
        return sum(way.track.length / way.unit for way in self.ways)

    @cached_property
    def ends(self) -> Array:
        """The places (E,) where a way starts, or finishes if it is open."""
        return np.concatenate([way.sections(way.ends).places for way in self.ways])

    @cached_property
    def spacing(self) -> float:
        return float(np.median(np.abs(np.diff(self.places))))

    def clearance(self, places: Array) -> tuple[Array, Array]:
        """For places (...) as x + iy: the distance to the nearest deck's edge, and that sample's index."""
        distances, nearest = self._tree.query(np.stack([places.real, places.imag], axis=-1))
        sideways = np.abs(((places - self.places[nearest]) * self.lefts[nearest].conj()).real)
        # Between sparse samples, the distance across the track is the true one.
        distances = np.where(distances < self.spacing, sideways, distances)
        return distances - self.half_widths[nearest], np.asarray(nearest)

    def ceiling(self, places: Array, slope: float, flat: float = 0) -> Array:
        """The height (...) that rises at `slope` from every deck near a place, after a level verge of `flat`."""
        distances, nearest = self._sparse_tree.query(
            np.stack([places.real, places.imag], axis=-1), NEIGHBOURS
        )
        nearest = self._sparse[np.minimum(nearest, len(self._sparse) - 1)]
        rises = slope * np.maximum(distances - self.half_widths[nearest] - flat, 0)
        return (self.heights[nearest] + rises).min(axis=-1)

    @cached_property
    def is_overpass(self) -> Array:
        """Whether another deck passes under each sample, or close beside and below it."""
        reach = OVERPASS_REACH + 2 * self.half_widths.max()
        pairs = self._tree.query_pairs(reach, output_type="ndarray")
        pairs = np.vstack([pairs, pairs[:, ::-1]])
        upper, lower = pairs.T
        offsets = self.points[upper] - self.points[lower]
        gaps = norm(offsets[:, :2]) - self.half_widths[upper] - self.half_widths[lower]
        is_own = (self.lines[upper] == self.lines[lower]) & (
            np.abs(upper - lower) * self.spacing < 1.5 * reach
        )
        passes_over = (offsets[:, 2] > OVERPASS_HEIGHT) & (gaps < OVERPASS_REACH) & ~is_own
        return np.bincount(upper[passes_over], minlength=len(self)) > 0

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.points[:, :2], balanced_tree=False)

    @cached_property
    def _sparse(self) -> Array:
        """Samples so far apart that a place's nearest few include those of other decks."""
        return np.arange(0, len(self), max(round(2.5 / self.spacing), 1))

    @cached_property
    def _sparse_tree(self) -> KDTree:
        return KDTree(self.points[self._sparse, :2], balanced_tree=False)
