"""The light on a landscape's ground, baked: slopes, cast shadows, soft occlusion, and the glow of lamps."""

import numpy as np
from PIL import Image, ImageChops

from trainview.arrays import Array, unit_circle
from trainview.scene.country.ground import slope_normals
from trainview.scene.country.map_canvas import MapCanvas
from trainview.scenery.landscape.features import BUILDINGS, PLANTS, Features, Kind
from trainview.scenery.landscape.landscape import Landscape

# Of 255:
SHADOW = (128, 146, 176)  # what is left of each colour with no sun, which is the blue sky's light
OCCLUSION = 205  # what is left under a thing
SMALL_OCCLUSION = 90  # under one that is smaller than the blur, which spreads this thin
LAMPLIGHT = (255, 196, 84)  # moonlight is blue, so only so strong a yellow stays warm under it

LEVEL_SUNLIGHT = 0.82  # the share of full sun on level ground, which leaves room for slopes to be brighter
SLOPE_CONTRAST = 1.44  # of that share, for each part by which a slope gets more sun than level ground
MIN_SUN_HEIGHT = 0.5  # the sine of its elevation; a lower sun adds no more contrast
MAX_SHADOW_LENGTH = 3  # times a thing's height
SHADOW_BLUR, OCCLUSION_BLUR = 0.06, 0.22  # car lengths
MIN_TRACK_SCALE = 0.5  # pixels to a car length; on a coarser map a track's shadow is lost
FULL_SHADOW_SCALE = (
    2.5  # likewise; on a coarser map a tree's shadow is drawn too large, so it must be fainter
)

# Shares of a thing's height, from which its shadow's outline is thrown:
CROWN_MIDDLE, CROWN_DEPTH = 0.55, 0.5
CONIFER_TIP, CONIFER_SKIRT = 0.9, 0.2
EAVES = 0.8
SMALL_KINDS = (Kind.SHEEP, Kind.COW, Kind.BALE)  # they get occlusion, but no shadow

GLOW_RADII = {Kind.HOUSE: 0.85, Kind.CHURCH: 0.9, Kind.LAMP: 1.0, Kind.STAND: 1.4}
GLOW_BLUR = 0.45
GLOW_STRENGTH = 190  # of 255

FOOTPRINT = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
CIRCLE = unit_circle(10) / 2


def sunlight(landscape: Landscape, canvas: MapCanvas, sun: Array) -> Image.Image:
    """How much of each colour's light reaches the ground. `sun` is the direction to it."""
    gains = (slope_normals(canvas.field) @ sun - sun[2]) / max(sun[2], MIN_SUN_HEIGHT)
    cell_gains = (gains[1:, 1:] + gains[:-1, 1:] + gains[1:, :-1] + gains[:-1, :-1]) / 4
    sunlit = np.clip(LEVEL_SUNLIGHT + SLOPE_CONTRAST * cell_gains, 0, 1)[..., None]
    light = canvas.enlarged(SHADOW + sunlit * np.subtract(255, SHADOW))

    toward = complex(*sun[:2])
    throw = -toward / max(sun[2], abs(toward) / MAX_SHADOW_LENGTH)  # a shadow's, for each unit of height
    shadows, occlusion = (Image.new("L", canvas.size, value) for value in (0, 255))
    strength = min(canvas.scale / FULL_SHADOW_SCALE, 1)
    shadow, occluded = round(255 * strength), round(255 - (255 - OCCLUSION) * strength)
    for features in landscape.features:
        if features.kind in (*PLANTS, *BUILDINGS):
            canvas.fill(shadows, _shadows(features, canvas.field(features.places), throw), shadow)
            canvas.fill(occlusion, _footprints(features), occluded)
        elif features.kind in SMALL_KINDS and features.sizes[0, 0] * canvas.scale > 1 / 2:
            canvas.fill(occlusion, _footprints(features), SMALL_OCCLUSION)
    if canvas.scale > MIN_TRACK_SCALE:
        _shade_tracks(landscape, canvas, throw, shadows, occlusion)
    light.paste(SHADOW, mask=canvas.blurred(shadows, SHADOW_BLUR))
    return ImageChops.multiply(light, canvas.blurred(occlusion, OCCLUSION_BLUR).convert("RGB"))


def add_lamplight(landscape: Landscape, canvas: MapCanvas, colours: Image.Image) -> None:
    """Pools of light round lamps and lit windows."""
    pools = Image.new("L", canvas.size)
    for features in landscape.features:
        if radius := GLOW_RADII.get(features.kind):
            canvas.fill(pools, features.places[:, None] + 2 * radius * CIRCLE, GLOW_STRENGTH)
    colours.paste(LAMPLIGHT, mask=canvas.blurred(canvas.blurred(pools, GLOW_BLUR), GLOW_BLUR))


def _footprints(features: Features) -> Array:
    """(N, corners) x + iy."""
    places, lengths, widths = features.places[:, None], features.sizes[:, :1], features.sizes[:, 1:2]
    if features.kind in PLANTS:
        return places + CIRCLE * lengths
    return places + features.headings[:, None] * (FOOTPRINT.real * lengths + 1j * FOOTPRINT.imag * widths)


def _shadows(features: Features, ground: Array, throw: complex) -> Array:
    """Outlines (M, corners) as x + iy. A building has one for each of its walls."""
    throws = throw * (features.feet + features.sizes[:, 2] - ground)[:, None]
    if features.kind not in PLANTS:
        footprints = _footprints(features)
        eaves = footprints + EAVES * throws
        walls = ([corner - 1, corner] for corner in range(len(FOOTPRINT)))
        return np.vstack([np.c_[footprints[:, wall], eaves[:, wall[::-1]]] for wall in walls])
    away = np.exp(1j * np.angle(throw))
    rings = features.places[:, None] + away * CIRCLE * features.sizes[:, :1]
    if features.kind is Kind.CONIFER:
        return rings + throws * np.where(CIRCLE[0] == CIRCLE, CONIFER_TIP, CONIFER_SKIRT)
    return rings + throws * (CROWN_MIDDLE + CROWN_DEPTH * CIRCLE.real)


def _shade_tracks(
    landscape: Landscape, canvas: MapCanvas, throw: complex, shadows: Image.Image, occlusion: Image.Image
) -> None:
    """A bridge throws the shadows of its deck and its piers. An embankment's shadow reaches back to its foot."""
    corridor = landscape.corridor

    def strips(lefts: Array, rights: Array, steps: Array) -> Array:
        return np.stack([lefts[steps], lefts[steps + 1], rights[steps + 1], rights[steps]], axis=1)

    steps = np.flatnonzero(np.diff(corridor.lines) == 0)
    throws = throw * np.maximum(corridor.heights - canvas.field(corridor.places), 0)
    lefts, rights = corridor.beside(1, 0), corridor.beside(-1, 0)
    bridges = steps[~landscape.is_embanked[steps]]
    canvas.fill(shadows, strips(lefts + throws, rights + throws, bridges), 255)
    canvas.fill(occlusion, strips(lefts, rights, bridges), OCCLUSION)

    sideways = (throws * corridor.lefts.conj()).real
    edges = np.where(sideways > 0, lefts, rights)
    banks = steps[landscape.is_embanked[steps] & (np.abs(sideways[steps]) * canvas.scale > 1)]
    canvas.fill(shadows, strips(edges, edges + throws, banks), 255)

    for way, spans in zip(corridor.ways, landscape.spans):
        piers = way.sections(spans.piers)
        reaches = throw * np.maximum(piers.heights - canvas.field(piers.places), 0)
        left, right = piers.beside(1, 0), piers.beside(-1, 0)
        canvas.fill(shadows, np.stack([left, right, right + reaches, left + reaches], axis=1), 255)
