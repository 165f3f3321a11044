"""The painted map of a landscape's ground: grass, fields, streets and water, with all the light on them."""

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw

from trainview.arrays import Array, smoothstep, true_spans, unit_circle
from trainview.geometry.light import Light
from trainview.scene.country.ground_light import add_lamplight, sunlight
from trainview.scene.country.map_canvas import MapCanvas
from trainview.scenery.landscape.land_use import HOUSE_SPACING, WOOD_ABOVE
from trainview.scenery.landscape.landscape import Landscape

# Lengths are in car lengths.
MEADOW = "#7fae55"
COVER_STRIDE_PX = 6  # the ground's own colour changes slowly
DRY_TINT, WOOD_TINT = np.array([1.16, 1.05, 1.0]), np.array([0.68, 0.8, 0.72])  # times the meadow's colour
MEAN_DRYNESS, DRYNESS_DEVIATION = 0.4, 0.22
DRY_PATCHES = 3  # across one patch of autumn colour
WOOD_EDGE = 0.2  # of the cover's noise: the width over which a wood's floor darkens
# Far off, the map is too coarse for woods to have edges. Beyond the tracks, it fades to one mixture.
FAR_START, FAR_FADE, FAR_WOODED = 20, 50, 0.7
GRAIN_STRIDE_PX = 2
GRAIN = 14  # of 255, by which tufts differ: enough to show speed, and too little to shimmer

CROPS = ("#d9bd62", "#c7b054", "#e0cb7e", "#a4bd58", "#6f9f47", "#b08f5e", "#8db653")  # the mown ones first
CROPPED_SHARE = 0.94  # of a field's sides; the rest is a strip of grass
FURROWS, FURROW_MARGIN = 9, 0.07  # in each field; of its width
FURROW_SHADE, FURROW_WIDTH = 0.92, 0.16
MIN_FURROW_SCALE = 5.7  # pixels to a car length; on a coarser map, furrows run together
VERGE = 1.0  # of grass on each side of a deck, so that no crop climbs an embankment
VERGE_STRIDE = 2  # of the corridor's samples

STREET, STREET_WIDTH = "#cfc6b2", 0.42
MIN_STREET_SCALE = 1.2  # pixels to a car length; on a coarser map, streets run together into mud
RUN_OFF = "#d8c79a"
RUN_OFF_RADIUS = 14  # a tighter bend of a road has gravel outside it
BEND_SAMPLES = 4  # on each side of a place, over which its bend is measured; a shorter bend has no gravel
RUN_OFF_SHARE, MAX_RUN_OFF = 0.16, 2.6  # the gravel's depth, against the bend's length
RUN_OFF_FULLNESS = 0.6  # an exponent under 1, which rounds its ends

BEACH = "#d9cfa4"
WATER = ("#6fb6c4", "#3f8fbd")  # shallow and deep
NIGHT_WATER = ("#7c9c92", "#54767c")  # moonlight is so blue that it would make the day's water glow
BEACH_RADII, DEEP_RADII = 1.07, 0.7  # of the shore's
SHORE_POINTS, DEPTH_BANDS = 120, 12


def paint_ground(landscape: Landscape, light: Light, meadow: str | None = None) -> Image.Image:
    """RGBA, where alpha is 0 on water."""
    canvas = MapCanvas.from_terrain(landscape.terrain)
    grass = _grass(landscape, canvas, np.array(ImageColor.getrgb(meadow or MEADOW)[:3]))
    colours = grass.copy()
    _paint_fields(landscape, canvas, colours)
    if canvas.scale > MIN_STREET_SCALE:
        for village in landscape.land_use.villages:
            canvas.stroke(colours, village.streets(HOUSE_SPACING), STREET, STREET_WIDTH)
    colours.paste(grass, mask=_verges(landscape, canvas))
    if landscape.corridor.ways[0].is_road:
        _paint_run_off(landscape, canvas, colours)
    colours = ImageChops.add(colours, _grain(canvas), offset=-GRAIN // 2)
    dryness = Image.new("L", canvas.size, 255)
    _paint_lakes(landscape, canvas, colours, dryness, NIGHT_WATER if light.has_headlights else WATER)
    lit = ImageChops.multiply(colours, sunlight(landscape, canvas, light.direction))
    if light.has_headlights:
        add_lamplight(landscape, canvas, lit)
    lit.putalpha(dryness)
    return canvas.blurred(lit)


def _grass(landscape: Landscape, canvas: MapCanvas, meadow: Array) -> Image.Image:
    """Meadow that is drier in patches, and darker under woods."""
    land_use, places = landscape.land_use, canvas.places(COVER_STRIDE_PX)
    dry = smoothstep(MEAN_DRYNESS + DRYNESS_DEVIATION * land_use.autumn(DRY_PATCHES * places))
    wooded = smoothstep((land_use.cover(places) - WOOD_ABOVE) / WOOD_EDGE + 0.5)
    beyond = np.abs(places) - np.abs(landscape.corridor.places).max()
    wooded += (FAR_WOODED - wooded) * smoothstep((beyond - FAR_START) / FAR_FADE)
    return canvas.enlarged(
        meadow * (1 + dry[..., None] * (DRY_TINT - 1)) * (1 + wooded[..., None] * (WOOD_TINT - 1))
    )


def _grain(canvas: MapCanvas) -> Image.Image:
    """Grey noise from 0 to `GRAIN`."""
    shape = np.floor_divide(canvas.size[::-1], GRAIN_STRIDE_PX)
    return canvas.enlarged(np.random.default_rng(0).integers(GRAIN + 1, size=shape, dtype=np.uint8)).convert(
        "RGB"
    )


def _paint_fields(landscape: Landscape, canvas: MapCanvas, colours: Image.Image) -> None:
    land_use = landscape.land_use
    middles = land_use.parcels.mean(axis=1, keepdims=True)
    parcels = middles + CROPPED_SHARE * (land_use.parcels - middles)
    shares = np.linspace(FURROW_MARGIN, 1 - FURROW_MARGIN, FURROWS)[:, None]
    for index, crop in enumerate(CROPS):
        own = parcels[(land_use.crops * len(CROPS)).astype(int) == index]
        canvas.fill(colours, own, crop)
        if canvas.scale > MIN_FURROW_SCALE:
            furrows = own[:, None, [0, 1]] * (1 - shares) + own[:, None, [3, 2]] * shares
            darker = tuple(round(FURROW_SHADE * part) for part in ImageColor.getrgb(crop))
            canvas.stroke(colours, furrows.reshape(-1, 2), darker, FURROW_WIDTH)


def _verges(landscape: Landscape, canvas: MapCanvas) -> Image.Image:
    """A mask of the strips along the tracks."""
    corridor = landscape.corridor
    mask = Image.new("L", canvas.size)
    for line in range(len(corridor.ways)):
        own = corridor.lines == line
        width = 2 * (np.median(corridor.half_widths[own]) + VERGE)
        places = corridor.places[own][::VERGE_STRIDE]
        places = np.r_[places, places[0] if corridor.ways[line].track.closed else places[-1]]
        ImageDraw.Draw(mask).line(canvas.pixels(places[None])[0], 255, canvas.width_px(width), joint="curve")
    return mask


def _paint_run_off(landscape: Landscape, canvas: MapCanvas, colours: Image.Image) -> None:
    """Gravel on the outside of a road's bends."""
    corridor = landscape.corridor
    turns = np.angle(np.roll(corridor.lefts, -BEND_SAMPLES) / np.roll(corridor.lefts, BEND_SAMPLES))
    curvatures = turns / (2 * BEND_SAMPLES * corridor.spacing)
    for side in (1, -1):
        for first, stop in true_spans((side * curvatures > 1 / RUN_OFF_RADIUS) & landscape.is_embanked):
            count, bend = stop - first, slice(first, stop)
            if count >= BEND_SAMPLES:
                depth = min(RUN_OFF_SHARE * count * corridor.spacing, MAX_RUN_OFF)
                depths = depth * np.abs(np.sin(np.linspace(0, np.pi, count))) ** RUN_OFF_FULLNESS
                inner = corridor.places[bend]
                outer = inner - side * corridor.lefts[bend] * (corridor.half_widths[bend] + depths)
                canvas.fill(colours, np.r_[inner, outer[::-1]][None], RUN_OFF)


def _paint_lakes(
    landscape: Landscape,
    canvas: MapCanvas,
    colours: Image.Image,
    dryness: Image.Image,
    water: tuple[str, str],
) -> None:
    directions = unit_circle(SHORE_POINTS)
    shallow, deep = map(ImageColor.getrgb, water)
    blues = np.linspace(shallow, deep, DEPTH_BANDS).round().astype(int)
    for lake in landscape.terrain.lakes:
        shore = directions[None] * lake.reach(directions)
        canvas.fill(colours, lake.centre + BEACH_RADII * shore, BEACH)
        canvas.fill(dryness, lake.centre + shore, 0)
        for radii, blue in zip(np.linspace(1, DEEP_RADII, DEPTH_BANDS), blues.tolist()):
            canvas.fill(colours, lake.centre + radii * shore, tuple(blue))
