"""The decks, pillars and gates that tracks imply. Sizes are in car lengths."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import UP, Array, axes_from
from trainview.scenery import barriers
from trainview.scenery.boxes import Boxes
from trainview.scenery.sea import Sea
from trainview.track import car
from trainview.track.spline import Track

SLAB = 0.7  # a straight box this long follows the tightest curve to within SWAY
SWAY = 0.06  # how far a car or a deck stands outside the straight box that stands for it
PILLAR_SPACING, SEA_SPACING = 3.0, 5.0
PILLAR_SECTION = (0.14, 0.5)  # along the line, and as a share of the deck's width across it
GATE_HEADROOM = 0.88  # between the chase camera and the underside of a bridge
GATE_SETBACK = 0.35  # from the deck's edge to a post, which leaves room for the lead camera


@dataclass(frozen=True, eq=False)
class Scenery:
    ground: float | None
    """The height of the ground or the sea bed. With none, tracks hang in space with no decks or pillars."""
    pillars: Boxes
    gates: Boxes
    """Each is two posts, a beam and a sill. An open line has one at each end."""
    walls: Boxes
    sea: Sea | None
    occluders: Boxes
    """Everything that blocks a view."""
    camera_obstacles: Boxes
    """Where a camera may not be: in anything solid, or where cars pass."""

    @classmethod
    def around(
        cls, given: Sequence[tuple[Track, float, bool]], grounded: bool, sea: Sea | None, walls: Boxes
    ) -> Self:
        """The scenery for tracks, each given with its cars' length and whether it has barriers."""
        lines = [(track, size) for track, size, _ in given]
        swept = Boxes.join(
            *(boxes_along(t, size, car.WIDTH + 2 * SWAY, 0, car.HEIGHT + SWAY) for t, size in lines)
        )
        gates = Boxes.join(
            *(
                _gate(t, size, at)
                for t, size, has_barrier in given
                for at in (barriers.gates(t, size) if has_barrier else [0, t.length])[: 2 - t.closed]
            )
        )
        if not (grounded or sea):
            return cls(None, Boxes.join(), gates, walls, None, gates, Boxes.join(gates, swept))
        ground = (
            sea.bed if sea else min(track.points[:, 2].min() - car.DECK_DEPTH * size for track, size in lines)
        )
        decks = Boxes.join(
            *(boxes_along(t, size, car.deck_width(t, size) / size, -car.DECK_DEPTH, 0) for t, size in lines)
        )
        pillars = Boxes.join(
            *(
                _pillars(track, size, ground, decks, SEA_SPACING if sea else PILLAR_SPACING)
                for track, size in lines
            )
        )
        occluders = Boxes.join(decks, pillars, gates, walls)
        return cls(ground, pillars, gates, walls, sea, occluders, Boxes.join(occluders, swept))

    def floor(self, points: Array) -> Array:
        """The height of whatever land is under each point."""
        if self.sea:
            return self.sea.floor(points)
        return np.full(points.shape[:-1], -np.inf if self.ground is None else self.ground)

    def obscures(self, eyes: Array, things: Array) -> Array:
        """Whether each sight is hidden, or dimmed by the sea's surface."""
        level = self.sea.level if self.sea else -np.inf
        return self.occludes(eyes, things) | ((eyes[..., 2] < level) != (things[..., 2] < level))

    def occludes(self, eyes: Array, things: Array) -> Array:
        hidden = self.occluders.intersects(eyes, things)
        if self.sea and len(self.sea.islands):
            between = eyes + np.multiply.outer([0, 0.25, 0.5, 0.75], things - eyes)
            hidden |= (between[..., 2] < self.sea.floor(between)).any(axis=0)
        return hidden


def boxes_along(
    track: Track, size: float, width: float, bottom: float, top: float, slab: float = SLAB
) -> Boxes:
    """A chain of boxes that fills a band along the track."""
    at = track.stations(slab * size)
    axes = track.axes(at)
    centres = track.position(at) + axes[..., 2] * (top + bottom) / 2 * size
    return Boxes.of(centres, axes, [0.55 * at[1], width * size / 2, (top - bottom) * size / 2])


def _pillars(track: Track, size: float, ground: float, decks: Boxes, spacing: float) -> Boxes:
    at = track.stations(spacing * size)
    at = at[track.up(at)[:, 2] > 0.7]
    tops = track.position(at) - UP * car.DECK_DEPTH * size * 0.6
    height = tops[:, 2] - ground
    feet = tops - UP * height[:, None]
    thick, across = PILLAR_SECTION[0] * size, PILLAR_SECTION[1] * car.deck_width(track, size)
    half_extents = np.stack(np.broadcast_arrays(thick, across, height), axis=1) / 2
    pillars = Boxes.of((tops + feet) / 2, axes_from(track.tangent(at) * [1, 1, 0], UP), half_extents)

    # Plumb lines down the pillar, starting under its own deck, find any track beneath it.
    sideways = pillars.axes[:, None, :, 1] * np.linspace(-across, across, 5)[:, None] / 2
    under = np.maximum(height - 0.42 * size, 0)[:, None, None] * UP
    plumb = feet[:, None] + sideways
    blocked = decks.intersects(plumb, plumb + under, 0.18 * size).any(axis=1) & (height > 0.42 * size)
    return pillars[~blocked & (height > 0.05 * size)]


def _gate(track: Track, size: float, at: float) -> Boxes:
    out, top = car.deck_width(track, size) / size / 2 + GATE_SETBACK, GATE_HEADROOM
    post, foot = (top - car.DECK_DEPTH) / 2, -car.DECK_DEPTH
    centres: Array = np.array([[0, out, post], [0, -out, post], [0, 0, top + 0.07], [0, 0, foot + 0.02]])
    half_extents: Array = np.array(
        [[0.025, 0.025, post - foot]] * 2 + [[0.03, out + 0.05, 0.07], [0.035, out + 0.04, 0.04]]
    )
    axes = track.axes(at)
    return Boxes.of(track.position(at) + size * centres @ axes.T, axes, size * half_extents)
