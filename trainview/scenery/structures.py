"""The decks, pillars and gates that tracks imply, and what they hide from a camera."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trainview.arrays import UP, Array, axes_from
from trainview.scenery import barriers
from trainview.scenery.boxes import Boxes
from trainview.scenery.landscape.features import Kind
from trainview.scenery.landscape.landscape import Landscape
from trainview.scenery.landscape.ways import SPAN
from trainview.scenery.sea import Sea
from trainview.track import car
from trainview.track.spline import Track

# In car lengths:
BOX_LENGTH = 0.7  # a straight box this long follows the tightest curve to within BOX_ERROR
BOX_ERROR = 0.06  # how far a car or a deck stands outside the straight box that stands for it
SEA_PILLAR_SPACING = 5.0  # wider, because tall pillars close together would hide the sea
PILLAR_THICKNESS = 0.14  # along the line
PILLAR_FOOTING = 0.4  # under a landscape's ground
MIN_PILLAR_HEIGHT = 0.05  # a shorter one could not be seen
PILLAR_CLEARANCE = 0.18  # from a deck that passes below
OWN_DECK_DEPTH = 0.42  # this near a pillar's top, a deck is the one that it carries
SIGHT_MARGIN = 0.06  # a sight line that passes nearer to a thing has part of the car behind it
GATE_HEADROOM = 0.88  # between the chase camera and the underside of a bridge
GATE_SETBACK = 0.35  # from the deck's edge to a post, which leaves room for the lead camera
GATE_POST_HALF_WIDTH = 0.025
GATE_BEAM_HALF_HEIGHT = 0.07

BOX_OVERLAP = 1.1  # a box's length over the spacing, which closes the gaps on the outside of a curve
PILLAR_WIDTH_SHARE = 0.5  # of the deck's width
PIER_WIDTH_SHARE = 0.96
PILLAR_INSET_SHARE = 0.6  # of the deck's depth: a pillar ends inside its deck, so no gap shows on a slope
MIN_SUPPORTED_COSINE = 0.7  # a deck that leans by more than about 45° gets no pillar
PLUMB_LINES = 5  # across a pillar: close enough that no deck fits between two
ISLAND_SAMPLE_SHARES = np.array([0, 0.25, 0.5, 0.75])  # of a sight line; islands are wide, so a few will do


@dataclass(frozen=True, eq=False)
class Scenery:
    """Everything that stands still, in the form in which cameras and flocks avoid it."""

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
    landscape: Landscape | None = None

    @classmethod
    def from_lines(
        cls,
        lines: Sequence[tuple[Track, float, bool]],
        grounded: bool,
        sea: Sea | None,
        walls: Boxes,
        landscape: Landscape | None = None,
        has_gates: bool = True,
    ) -> Self:
        """The scenery for tracks, each given with its cars' length and whether it has barriers."""
        tracks = [(track, car_length) for track, car_length, _ in lines]
        swept_volumes = Boxes.join(*(_swept_volume(track, car_length) for track, car_length in tracks))
        has_station = landscape is not None and any(group.kind is Kind.CANOPY for group in landscape.features)
        gates = Boxes.join(*(_gates(*line) for line in lines[has_station:] if has_gates))
        if not (grounded or sea):
            return cls(None, Boxes.join(), gates, walls, sea, gates, Boxes.join(gates, swept_volumes))
        ground = sea.bed if sea else ground_level(tracks)
        decks = Boxes.join(*(deck_boxes(track, car_length) for track, car_length in tracks))
        supports = []
        for index, (track, car_length) in enumerate(tracks):
            spacing = (SEA_PILLAR_SPACING if sea else SPAN) * car_length
            s = landscape.spans[index].piers if landscape else track.stations(spacing)
            feet = landscape.floor(track.position(s)) - PILLAR_FOOTING * car_length if landscape else ground
            supports.append(_pillars(track, car_length, s, feet, decks, bool(landscape)))
        pillars = Boxes.join(*supports)
        occluders = Boxes.join(decks, pillars, gates, walls, *([landscape.occluders] if landscape else []))
        return cls(
            ground, pillars, gates, walls, sea, occluders, Boxes.join(occluders, swept_volumes), landscape
        )

    def with_solids(self, *solids: Boxes) -> Self:
        """With more things that block a view, and that a camera may not enter."""
        return replace(
            self,
            occluders=Boxes.join(self.occluders, *solids),
            camera_obstacles=Boxes.join(self.camera_obstacles, *solids),
        )

    def floor(self, points: Array) -> Array:
        """The height (...) of whatever land is under points (..., 3), or −∞ where there is none."""
        if self.sea:
            return self.sea.floor(points)
        if self.landscape:
            return self.landscape.floor(points)
        return np.full(points.shape[:-1], -np.inf if self.ground is None else self.ground)

    def obscures(self, eyes: Array, targets: Array, car_length: float = 0) -> Array:
        """Whether each sight line to a car hits or grazes something, or is dimmed by crossing the sea's surface."""
        level = self.sea.level if self.sea else -np.inf
        crosses_surface = (eyes[..., 2] < level) != (targets[..., 2] < level)
        return self.occludes(eyes, targets, SIGHT_MARGIN * car_length) | crosses_surface

    def occludes(self, eyes: Array, targets: Array, margin: float = 0) -> Array:
        """Whether a structure, an island or a hill blocks each sight line: ends (..., 3) give (...)."""
        is_blocked = self.occluders.intersects(eyes, targets, margin)
        if self.landscape or (self.sea and len(self.sea.islands)):
            samples = eyes + np.multiply.outer(ISLAND_SAMPLE_SHARES, targets - eyes)
            is_blocked |= (samples[..., 2] < self.floor(samples)).any(axis=0)
        return is_blocked


def deck_boxes(track: Track, car_length: float, box_length: float = BOX_LENGTH) -> Boxes:
    """A chain of boxes that fills the deck. Each is `box_length` car lengths long."""
    s = track.stations(box_length * car_length)
    middles, half_widths = car.deck_span(track, car_length, s)
    return _boxes_along(track, s, middles, half_widths, -car.DECK_DEPTH * car_length)


def _swept_volume(track: Track, car_length: float) -> Boxes:
    """The space that cars pass through."""
    s = track.stations(BOX_LENGTH * car_length)
    half_width = (car.WIDTH / 2 + BOX_ERROR) * car_length
    return _boxes_along(track, s, 0, half_width, (car.HEIGHT + BOX_ERROR) * car_length)


def _boxes_along(
    track: Track, s: Array, middles: Array | float, half_widths: Array | float, height: float
) -> Boxes:
    """A box at each of the stations `s`, `middles` to the left. It reaches `height` up from the rails, or down."""
    axes = track.axes(s)
    centres = track.position(s) + axes[..., 1] * np.expand_dims(middles, -1) + axes[..., 2] * height / 2
    half_extents = np.stack(
        np.broadcast_arrays(BOX_OVERLAP * s[1] / 2, half_widths, abs(height) / 2), axis=-1
    )
    return Boxes.from_broadcast(centres, axes, half_extents)


def ground_level(tracks: Sequence[tuple[Track, float]]) -> float:
    """The height of the bottom of the decks, where they are lowest."""
    return min(track.points[:, 2].min() - car.DECK_DEPTH * car_length for track, car_length in tracks)


def _pillars(
    track: Track, car_length: float, s: Array, ground: Array | float, decks: Boxes, are_piers: bool
) -> Boxes:
    """Pillars at distances `s`, without those that would stand on one of `decks`. Piers are as wide as their arches."""
    is_supported = track.up(s)[:, 2] > MIN_SUPPORTED_COSINE
    s, ground = s[is_supported], np.broadcast_to(ground, s.shape)[is_supported]
    middles, half_widths = car.deck_span(track, car_length, s)
    tops = track.position(s) + track.axes(s)[..., 1] * middles[:, None]
    tops -= UP * car.DECK_DEPTH * car_length * PILLAR_INSET_SHARE
    heights = tops[:, 2] - ground
    feet = tops - UP * heights[:, None]
    axes = axes_from(track.tangent(s) * [1, 1, 0], UP)
    widths = (PIER_WIDTH_SHARE if are_piers else PILLAR_WIDTH_SHARE) * 2 * half_widths
    sizes = np.stack(np.broadcast_arrays(PILLAR_THICKNESS * car_length, widths, heights), axis=1)
    pillars = Boxes.from_broadcast((tops + feet) / 2, axes, sizes / 2)

    # Plumb lines, from the foot to just under the pillar's own deck, find any other deck in the way.
    plumb_offsets = np.linspace(-widths, widths, PLUMB_LINES, axis=1)[..., None] / 2
    plumb_feet = feet[:, None] + axes[:, None, :, 1] * plumb_offsets
    plumb_lengths = np.maximum(heights - OWN_DECK_DEPTH * car_length, 0)
    plumb_tops = plumb_feet + plumb_lengths[:, None, None] * UP
    hits = decks.intersects(plumb_feet, plumb_tops, PILLAR_CLEARANCE * car_length)
    is_blocked = hits.any(axis=1) & (plumb_lengths > 0)
    return pillars[~is_blocked & (heights > MIN_PILLAR_HEIGHT * car_length)]


def _gates(track: Track, car_length: float, has_barriers: bool) -> Boxes:
    """The start gate and, on an open track, the finish gate."""
    start, finish = barriers.gate_distances(track, car_length) if has_barriers else (0, track.length)
    distances = [start] if track.closed else [start, finish]
    return Boxes.join(*(_gate(track, car_length, s) for s in distances))


def _gate(track: Track, car_length: float, s: float) -> Boxes:
    """Two posts, a beam and a sill, across the track at distance `s`."""
    middle, half_width = car.deck_span(track, car_length, s)
    half_span = float(half_width) / car_length + GATE_SETBACK
    foot = -car.DECK_DEPTH
    post_middle = (GATE_HEADROOM + foot) / 2
    post = [GATE_POST_HALF_WIDTH, GATE_POST_HALF_WIDTH, post_middle - foot]
    beam = [0.03, half_span + 0.05, GATE_BEAM_HALF_HEIGHT]
    sill = [0.035, half_span + 0.04, 0.04]
    # Centres and half extents, in car lengths forward, left and up.
    parts = [
        ([0, half_span, post_middle], post),
        ([0, -half_span, post_middle], post),
        ([0, 0, GATE_HEADROOM + GATE_BEAM_HALF_HEIGHT], beam),
        ([0, 0, foot + 0.02], sill),
    ]
    centres, half_extents = car_length * np.array(parts).swapaxes(0, 1)
    axes = track.axes(s)
    return Boxes.from_broadcast(
        track.position(s) + axes[:, 1] * middle + centres @ axes.T, axes, half_extents
    )
