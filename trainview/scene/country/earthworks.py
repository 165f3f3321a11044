"""What carries a deck: an embankment where it is low, and the arches of a viaduct where it is high.

Both are one section of two sides and a soffit, swept along the track, so one runs into the other.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image
from scipy import ndimage

from trainview.arrays import UP, Array, unit
from trainview.geometry.sweeps import Spine, SweptMesh
from trainview.scene.country.ground import LAND, map_uvs
from trainview.scenery.landscape.landscape import Landscape
from trainview.scenery.landscape.ways import BANK_SLOPE, Spans
from trainview.scenery.structures import PILLAR_THICKNESS
from trainview.track import car
from trainview.track.spline import Track

# In car lengths:
SHOULDER = 0.03  # of ballast beside the deck
BURIED = 0.3  # the foot goes on under the land, which is coarser in a small pane
CROWN = 0.07  # the masonry over an arch
MAX_RISE = 0.85
GIRDER = 0.06  # over another track there is no room for an arch
WALL_INSET = 0.93  # of the deck's half width
ABUTMENT_PULL = 0.8  # of the way: under 1, so that the two samples keep their order
MAX_SOFFIT_SINE = 0.7  # of a normal's tilt; with more, a face that crosses a pier would be lit from behind
SHADED_BANK_SLOPE = 2 * BANK_SLOPE  # a bank is lit as if it were flatter, or a low sun would make it glare

# Red, green, blue, and the share that these have against the ground's map:
BALLAST = (0.60, 0.66, 0.38, 0.55)
GRASS = (0.44, 0.60, 0.29, 0)
STONE = (0.84, 0.80, 0.73, 1)
STEEL = (0.70, 0.26, 0.20, 1)


def earthworks_mesh(
    landscape: Landscape, lines: Sequence[tuple[Track, float, Spine]], ground_map: Image.Image
) -> SweptMesh:
    """For each track with its cars' length and its spine."""
    parts = [_sections(landscape, index, *line) for index, line in enumerate(lines)]
    grid, normals, colours = map(np.concatenate, zip(*parts))
    uvs = map_uvs(landscape.terrain.field, landscape.places_of(grid))
    return SweptMesh.from_sections(
        grid, replace(LAND, texture=ground_map), normals=normals, uvs=uvs, colours=colours
    )


def _sections(
    landscape: Landscape, index: int, track: Track, car_length: float, spine: Spine
) -> tuple[Array, ...]:
    """Vertices, normals and colours, each (chunks, samples, 6, ...)."""
    corridor = landscape.corridor
    spans = landscape.spans[index]
    s = spine.distances + _to_abutments(spans, spine.distances)
    spine = replace(spine, distances=s, points=track.position(s), axes=track.axes(s) * car_length)
    is_bank = spans.is_embanked_at(s)
    is_girder = landscape.along(corridor.is_overpass | ~corridor.is_level, index, spine.distances) > 0
    is_steel = landscape.along(ndimage.binary_erosion(corridor.is_overpass), index, spine.distances) == 1
    gaps = (spine.points[..., 2] - landscape.floor(spine.points)) / car_length - car.DECK_DEPTH

    span = spans.length
    from_crown = (2 * (spine.distances / span % 1) - 1) / (1 - PILLAR_THICKNESS * car_length / span)
    arch = CROWN + np.clip(gaps - CROWN, 0, MAX_RISE) * (1 - np.sqrt(np.maximum(1 - from_crown**2, 0)))
    depths = np.select([is_bank, is_girder], [np.maximum(gaps, 0) + BURIED, GIRDER], arch)
    top = np.where(is_bank, spine.half_width + SHOULDER, WALL_INSET * spine.half_width)
    spread = BANK_SLOPE * depths * is_bank
    # At the end of an open line, the two slopes come together in a nose.
    is_first, is_last = spine.distances == 0, spine.distances == track.length
    nose = (is_last.astype(int) - is_first) * (is_bank & (not track.closed))
    foot = np.where(nose, 0, top + spread)
    top = np.where(nose, 0, top)

    # The right side from its foot up, the left side from its top down, and the soffit back to the right.
    sides = np.array([-1, -1, 1, 1, 1, -1])
    is_foot = np.array([1, 0, 0, 1, 1, 1], bool)
    under_deck = spine.swept(
        spine.middle[..., None] + sides * top[..., None], np.full(6, -0.6 * car.DECK_DEPTH)
    )
    left = unit(spine.axes[..., 1] * [1, 1, 0])[:, :, None]
    fall = left * (sides * (foot - top)[..., None])[..., None] - UP * (
        depths[..., None, None] + 0.4 * car.DECK_DEPTH
    )
    forward = unit(spine.axes[..., 0] * [1, 1, 0])[:, :, None]
    fall += forward * (nose * spread)[..., None, None]
    grid = under_deck + car_length * fall * is_foot[:, None]

    normals = unit(left * sides[:, None] + UP * (SHADED_BANK_SLOPE * is_bank)[..., None, None])
    # A soffit turns with its arch, so that its light runs into that of the pier.
    sines = np.where(is_bank | is_girder, 0, MAX_SOFFIT_SINE * np.clip(from_crown, -1, 1))[..., None, None]
    normals[:, :, 4:] = -forward * sines - UP * np.sqrt(1 - sines**2)
    banks = np.where(is_foot[:, None], GRASS, BALLAST)
    colours = np.select(
        [is_bank[..., None, None], is_steel[..., None, None]], [banks, np.array(STEEL)], np.array(STONE)
    )
    return grid, normals, colours


def _to_abutments(spans: Spans, distances: Array) -> Array:
    """Metres that move the samples on both sides of an abutment toward it, so that its wing walls hide the step."""
    step = distances[0, 1] - distances[0, 0]
    is_bank = spans.is_embanked_at(distances)
    is_beside = (spans.is_embanked_at(distances - step) != is_bank) | (
        spans.is_embanked_at(distances + step) != is_bank
    )
    to_piers = np.round(distances / spans.length) * spans.length - distances
    return np.where(is_beside, ABUTMENT_PULL * to_piers, 0)
