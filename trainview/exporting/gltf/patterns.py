"""Twins of the patterns that shaders paint, for baking into textures.

Each takes coordinates that broadcast together, in the units of its shader, and gives sRGB colours (..., 3).
A test compares them with what is drawn.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.colours import Colour
from trainview.exporting.gltf.primitives import Texture, picture
from trainview.geometry import backgrounds, blocks, sea, tracks
from trainview.geometry.railcar import Surface as CarSurface

Pattern = Callable[[Array, Array], Array]

SUPERSAMPLING = 2  # samples along each side of a texel

CONCRETE = blocks.PILLAR.base_colour[:3]
RAIL_TOP_POLISH, RAIL_SIDE_POLISH = (1.05, 1.08, 1.15), (0.48, 0.42, 0.40)
POST_AMONG_STARS = (0.75, 0.85, 1.0)
BLOCK_CELL = 0.14  # car lengths: two squares of a gate's beam, or one stone of a wall
MOWN_CELL = 8  # car lengths: a light stripe and a dark one
PLANK_LENGTH = 11  # in widths
PLANK_ROWS, PLANKS_IN_ROW = 16, 3  # after which the baked floor repeats
CAUSTICS_CELL = 4  # car lengths
CAUSTICS_WAVES = ((4, 2), (-2, 5), (1, -6), (-5, -3))  # cycles across that cell, in x and in y
CAR_DARK = (0.10, 0.11, 0.14)
CAR_PALE = (0.96, 0.95, 0.92)
CAR_WINDOW = (0.14, 0.22, 0.32)
CAR_LIT_WINDOW = (1.0, 0.90, 0.62)
HEADLAMP, TAIL_LAMP = (1.0, 0.98, 0.85), (1.0, 0.16, 0.12)
HOUSE_LIT_WINDOW = (1.0, 0.84, 0.46)
SEA_FROM_ABOVE = (0.12, 0.42, 0.65, 0.5)  # with the sky that it mirrors at a usual slant
SEA_FROM_BELOW = (0.05, 0.43, 0.55, 1)


@dataclass(frozen=True)
class Tile:
    """The rectangle of a pattern's coordinates that a texture covers."""

    low: tuple[float, float]
    high: tuple[float, float]
    texels: tuple[int, int]
    repeats: tuple[bool, bool] = (True, True)

    def baked(self, pattern: Pattern) -> Texture:
        u, v = (
            low + (high - low) * (np.arange(count) + 0.5) / count
            for low, high, count in zip(self.low, self.high, SUPERSAMPLING * np.array(self.texels))
        )
        colours = pattern(u[None], v[:, None])
        samples = np.broadcast_to(colours, (len(v), len(u), colours.shape[-1]))
        return Texture(picture(samples).reduce(SUPERSAMPLING), self.repeats)

    def uvs(self, coordinates: Array) -> Array:
        """(V, 2) in the texture, from (V, 2) in the pattern."""
        return (coordinates - self.low) / np.subtract(self.high, self.low)


def mix(under: ArrayLike, over: ArrayLike, share: ArrayLike) -> Array:
    """GLSL's `mix`, for colours (..., 3) and shares (...)."""
    weight = np.asarray(share, np.float32)[..., None]
    return np.asarray(under, np.float32) * (1 - weight) + np.asarray(over, np.float32) * weight


def _band(x: Array, half_width: float) -> Array:
    return np.abs(x) < half_width


def _bands(x: Array, half_width: float) -> Array:
    """A band at every whole number."""
    return _band((x + 0.5) % 1 - 0.5, half_width)


# deck.glsl


def railway(along: Array, across: Array, half_width: float) -> Array:
    sleepers = _bands(7 * along, 0.2) & _band(across, 0.145)
    bed = mix(tracks.DECK.base_colour[:3], (0.37, 0.29, 0.23), sleepers)
    bed = mix(bed, (0.25, 0.24, 0.25), _band(np.abs(across) - tracks.GAUGE / 2, 0.011))
    return mix(CONCRETE, bed, _band(across, half_width - 0.055))


def road(along: Array, across: Array, half_width: float) -> Array:
    edge_lines = _band(half_width - np.abs(across) - 0.16, 0.015)
    centre_dashes = _band(across, 0.012) & _bands(along, 0.22)
    asphalt = mix((0.27, 0.28, 0.30), (0.9, 0.9, 0.9), edge_lines | centre_dashes)
    return mix(kerb(along, across), asphalt, _band(across, half_width - 0.09))


def kerb(along: Array, _across: Array) -> Array:
    return mix((0.93, 0.93, 0.93), tracks.BARRIER.base_colour[:3], _bands(along, 0.25))


# block.glsl


def pillar(_across: Array, height: Array) -> Array:
    return np.multiply.outer(0.8 + 0.17 * np.minimum(2 * height, 1), CONCRETE)


def beam(across: Array, height: Array) -> Array:
    x, y = _block_cells(across, height)
    return mix((0.08, 0.09, 0.12), (1, 1, 1), _bands(x, 0.25) ^ _bands(y, 0.25))


def wall(across: Array, height: Array) -> Array:
    x, y = _block_cells(across, height)
    joints = _bands(2 * y, 0.04) | _bands(x + 0.5 * np.floor(2 * y), 0.02)
    return np.multiply.outer(1 - 0.22 * joints, blocks.WALL.base_colour[:3])


def _block_cells(across: Array, height: Array) -> tuple[Array, Array]:
    return across / BLOCK_CELL + 0.25, height / BLOCK_CELL - 0.25


# ground.glsl and wood.glsl


def lawn(x: Array, y: Array, paint: Colour) -> Array:
    x_wave, y_wave = (np.sign(np.abs(each / MOWN_CELL % 1 - 0.5) - 0.25) for each in (x, y))
    return paint + np.multiply.outer(x_wave + 0.6 * y_wave, (0.016, 0.016, 0.009))


def planks(x: Array, y: Array, paint: Colour) -> Array:
    """In plank widths. The tones are as varied as the shader's, but they repeat, and there is no grain."""
    random = np.random.default_rng(0)
    row = np.floor(y).astype(int) % PLANK_ROWS
    plank = np.floor(x / PLANK_LENGTH + random.random(PLANK_ROWS)[row]).astype(int) % PLANKS_IN_ROW
    tones = random.random((PLANK_ROWS, PLANKS_IN_ROW))[row, plank]
    return np.multiply.outer(1 + 0.11 * (tones - 0.5) - 0.14 * _bands(y, 0.016), paint)


# island.glsl, bed.glsl and sea.glsl


def shore(height: Array, share: Array) -> Array:
    """Land that is `height` car lengths above the sea, which is this `share` of its island's height.

    What is under water has the colour that it shows from above. Deep down, that is much like a diver's fog.
    """
    depth = np.maximum(-height, 0)
    sand = mix(sea.ISLAND.base_colour[:3], backgrounds.SEA_BED.base_colour[:3], np.minimum(0.4 * depth, 1))
    land = mix(mix(sand, (0.97, 0.9, 0.72), height > 0), (0.42, 0.64, 0.3), share > 0.24)
    left = (1 + np.multiply.outer(depth, (5.0, 0.9, 0.5))) ** -2
    return land * (left + (1 - left) * (0.04, 0.36, 0.62))


def sea_bed(x: Array, y: Array, depth: float) -> Array:
    """Sand with caustics. They stand still, and repeat after `CAUSTICS_CELL`."""
    u, v = (2 * np.pi * each / CAUSTICS_CELL for each in (x, y))
    swell = sum(np.sin(a * u + b * v + 1.5 * np.sin(u + b + np.sin(v + a))) for a, b in CAUSTICS_WAVES)
    caustics = np.maximum(1 - 0.45 * np.abs(swell), 0)
    return np.multiply.outer(0.85 + 0.3 * caustics**3, shore(np.array(-depth), np.array(0)))


# car.glsl


def railcar_panel(
    x: Array, y: Array, surface: CarSurface, livery: Colour, windows: float
) -> tuple[Array, Array]:
    """The paint of a panel that runs from −1 to 1 both ways, and the light that it gives.

    `windows` is how brightly they glow, from 0 to 1.
    """
    paint = np.multiply.outer(0.98 + 0.07 * y, livery)
    skirt = _band(y + 1.2, 0.52)
    none = np.zeros((1, 1, 3))
    match surface:
        case CarSurface.ROOF:
            paint = np.multiply.outer(1.04 - 0.2 * y * y, livery)
            paint = mix(paint, CAR_PALE, _band(np.abs(y) - 0.74, 0.05))
            units = _rounded_rectangle(4 * (np.abs(x) - 0.38), y, 0.64, 0.42)
            return mix(paint, 0.92 * mix(CAR_PALE, livery, 0.25), units), none
        case CarSurface.SIDE:
            paint = mix(mix(paint, CAR_PALE, _band(y + 0.36, 0.08)), CAR_DARK, skirt)
            wheels = np.hypot(4 * (np.abs(np.abs(x) - 0.64) - 0.085), y + 0.8) < 0.2
            panes = _rounded_rectangle(4 * x % 1 - 0.5, y - 0.3, 0.38, 0.27) & _band(x, 0.75)
            paint = mix(mix(paint, (0.36, 0.37, 0.41), wheels), (1 - windows) * _glass(y - 0.3), panes)
            return paint, mix(0, np.add.outer(0.25 * (y - 0.3), CAR_LIT_WINDOW), windows * panes)
        case CarSurface.GANGWAY:
            paint = mix(paint, CAR_PALE, _band(y + 0.36, 0.08))
            return mix(paint, CAR_DARK, skirt | _rounded_rectangle(x, y + 0.08, 0.42, 0.76)), none
        case CarSurface.NOSE | CarSurface.TAIL:
            paint = mix(paint, CAR_DARK, skirt | _band(y + 0.36, 0.2))
            paint = mix(paint, _glass(y - 0.4), _rounded_rectangle(x, y - 0.4, 0.72, 0.35))
            lamps = _rounded_rectangle(np.abs(x) - 0.58, y + 0.36, 0.23, 0.12)
            return mix(paint, 0, lamps), mix(0, HEADLAMP if surface is CarSurface.NOSE else TAIL_LAMP, lamps)
        case CarSurface.LAMP:
            return none, none + HEADLAMP
        case CarSurface.WINDOW:
            return none + mix(CAR_WINDOW, 0, windows), none + mix(0, CAR_LIT_WINDOW, windows)
        case _:
            return none + 1, none  # the vertices have its colour


def _glass(height: Array) -> Array:
    return mix((0.07, 0.12, 0.20), (0.30, 0.44, 0.60), np.clip(0.3 + 1.5 * height, 0, 1))


def _rounded_rectangle(x: Array, y: Array, half_width: float, half_height: float) -> Array:
    radius = min(0.13, half_height)
    over_x = np.maximum(np.abs(x) - half_width + radius, 0)
    over_y = np.maximum(np.abs(y) - half_height + radius, 0)
    return np.hypot(over_x, over_y) < radius
