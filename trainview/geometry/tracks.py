"""The meshes of tracks: decks, rails, barriers, stripes and light lines. Sizes are in car lengths."""

from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, unit
from trainview.geometry.material import Material
from trainview.geometry.sweeps import Spine, SweptMesh, stacked
from trainview.track import car

GAUGE = 0.18
RAIL_WIDTH = 0.014
RAIL_HEIGHT = 0.016  # the rails' tops are on the track's line
BARRIER_INSET = 0.002  # from the deck's edge, so that their sides do not z-fight
BARRIER_FOOT = -0.03
SUNKEN_BARRIER_TOP = -0.02  # where a road has no barrier, the mesh runs on inside the deck
STRIPE_HALF_WIDTH = 0.085
STRIPE_LIFT = 0.012  # above the road
LIGHT_LINE_HALF_WIDTH = 0.02

DECK = Material("deck", (0.56, 0.54, 0.52, 1))
RAIL = Material("deck", (0.87, 0.85, 0.81, 1))
BARRIER = Material("deck", (0.80, 0.17, 0.15, 1))
STRIPE = Material.blended("stripe")
LIGHT_LINE = Material.blended("light_line")

EDGES = np.array([-1.0, 1.0])  # of a flat strip: right, then left


class Surface(IntEnum):
    """What deck.glsl paints on a face."""

    RAILWAY = 0
    ROAD = 1
    CONCRETE = 2
    STEEL = 3
    BARRIER = 4


@dataclass(frozen=True, eq=False)
class Section:
    """A cross-section's S points and their normals. Arrays broadcast to (chunks, samples, S)."""

    aside: Array
    above: Array
    normal_aside: Array
    normal_above: Array

    @classmethod
    def from_rectangle(
        cls, right: ArrayLike, left: ArrayLike, bottom: ArrayLike, top: ArrayLike, *, underside: bool = False
    ) -> Self:
        """Its top, its left side, its right side and, if asked, its underside."""
        size = 8 if underside else 6
        return cls(
            aside=stacked(right, left, left, left, right, right, left, right)[..., :size],
            above=stacked(top, top, top, bottom, bottom, top, bottom, bottom)[..., :size],
            normal_aside=np.array([0, 0, 1, 1, -1, -1, 0, 0])[:size],
            normal_above=np.array([1, 1, 0, 0, 0, 0, -1, -1])[:size],
        )

    @classmethod
    def join(cls, *sections: "Section") -> Self:
        names = [field.name for field in fields(cls)]
        return cls(*(np.concatenate([getattr(part, name) for part in sections], axis=-1) for name in names))


def deck(spine: Spine, is_road: Array) -> SweptMesh:
    """A concrete slab, with a road or a railway on top. `is_road` is (chunks,)."""
    is_road = is_road[:, None]
    top = np.where(is_road, 0, -RAIL_HEIGHT)
    section = Section.from_rectangle(
        -spine.half_width, spine.half_width, -car.DECK_DEPTH, top, underside=True
    )
    top_surface = np.where(is_road, Surface.ROAD, Surface.RAILWAY)
    surfaces = np.where(section.normal_above > 0, top_surface[..., None], Surface.CONCRETE)
    return _solid(spine, section, DECK, surfaces, spine.middle)


def rails(spine: Spine, is_road: Array) -> SweptMesh:
    """Both rails. On the chunks that are road, (chunks,), they lie hidden inside the deck."""
    top = np.where(is_road[:, None], -2 * RAIL_HEIGHT, 0)
    sections = [
        Section.from_rectangle(centre - RAIL_WIDTH / 2, centre + RAIL_WIDTH / 2, top - RAIL_HEIGHT, top)
        for centre in EDGES * GAUGE / 2
    ]
    return _solid(spine, Section.join(*sections), RAIL, Surface.STEEL)


def barriers(spine: Spine, is_standing: Array, thickness: float, height: float) -> list[SweptMesh]:
    """The left barrier and the right one. `is_standing` is (chunks, samples, 2), in that order."""
    tops = np.where(is_standing, height, SUNKEN_BARRIER_TOP)
    outer = spine.half_width - BARRIER_INSET
    inner = outer - thickness
    right = Section.from_rectangle(-outer, -inner, BARRIER_FOOT, tops[..., 1])
    left = Section.from_rectangle(inner, outer, BARRIER_FOOT, tops[..., 0])
    return [_solid(spine, section, BARRIER, Surface.BARRIER, spine.middle) for section in (left, right)]


def stripe(spine: Spine, half_width: float = STRIPE_HALF_WIDTH) -> SweptMesh:
    """A band along a road's middle. Its `distance` attribute, in metres, is for colouring it by a run."""
    distances = spine.distances[..., None, None]
    return _flat_strip(spine, half_width, STRIPE_LIFT, STRIPE, distance=distances)


def light_line(spine: Spine, colours: Array) -> SweptMesh:
    """A thin, glowing line that stands for a track in space. `colours` are (chunks, 3)."""
    untinted = np.pad(colours, ((0, 0), (0, 1)))[:, None, None]
    tangents = unit(spine.axes[:, :, None, :, 0])
    return _flat_strip(
        spine, LIGHT_LINE_HALF_WIDTH, -RAIL_HEIGHT, LIGHT_LINE, colours=untinted, tangent=tangents
    )


def _flat_strip(
    spine: Spine, half_width: float, above: float, material: Material, **values: Array
) -> SweptMesh:
    """One strip that faces up. Its v is 0 on the right edge, and 1 on the left."""
    grid = spine.swept(half_width * EDGES, np.full(2, above))
    normals = unit(spine.axes[:, :, None, :, 2])
    return SweptMesh.from_sections(grid, material, normals=normals, uvs=spine.uvs((EDGES + 1) / 2), **values)


def _solid(
    spine: Spine, section: Section, material: Material, surfaces: Array | Surface, origin: ArrayLike = 0
) -> SweptMesh:
    """A section swept for deck.glsl, `origin` (chunks, samples) to the left of the line.

    Its v is car lengths to the left of that, or upward on an upright face.
    """
    across = np.where(section.normal_above == 0, section.above, section.aside)
    return SweptMesh.from_sections(
        spine.swept(np.expand_dims(origin, -1) + section.aside, section.above),
        material,
        normals=unit(spine.offsets(section.normal_aside, section.normal_above)),
        uvs=spine.uvs(across),
        style=stacked(spine.half_width[..., None], surfaces),
    )
