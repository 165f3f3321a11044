"""The painted map of a landscape's ground. All the light on it is baked: slopes, cast shadows and soft occlusion."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageChops, ImageColor, ImageDraw, ImageFilter

from trainview.arrays import Array, smoothstep, true_spans, unit_circle
from trainview.scene.country.ground import map_uvs, slope_normals
from trainview.scenery.landscape.features import HOUSE_SPACING, PLANTS, Features, Kind
from trainview.scenery.landscape.land_use import WOOD_ABOVE
from trainview.scenery.landscape.landscape import Landscape

MAP_PIXELS = 1_700_000
COVER_STRIDE = 6  # pixels: the ground's own colour changes slowly
MEADOW = "#7fae55"
DRY_TINT, WOOD_TINT = np.array([1.16, 1.05, 1.0]), np.array([0.68, 0.8, 0.72])  # times the meadow's colour
FAR_RAMP, FAR_WOODED = (20, 50), 0.7
CROPS = ("#d9bd62", "#a4bd58", "#c7b054", "#6f9f47", "#b08f5e", "#e0cb7e", "#8db653")
FURROW_SHADE, FURROW_SPACING = 0.92, 0.42
MIN_FURROW_PX = 2.4
STREET, SHORE, SHALLOWS, WATER, RUN_OFF = "#cfc6b2", "#d9cfa4", "#6fb6c4", "#3f8fbd", "#d8c79a"
RUN_OFF_RADIUS = 14  # a tighter bend of a road has gravel outside it
MAX_RUN_OFF = 2.6
SHADOW = (128, 146, 176)  # of 255: what is left of each colour with no sun, which is the blue sky's light
OCCLUSION = 205
SLOPE_CONTRAST = 0.9
MAX_SHADOW_LENGTH = 3  # times a thing's height
FOOTPRINT = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
CIRCLE = unit_circle(10) / 2


def paint_ground(landscape: Landscape, sun: Array, meadow: str | None = None) -> Image.Image:
    """RGBA, where alpha is 0 on water. `sun` is the direction to it."""
    rows, columns = landscape.terrain.field.heights.shape
    cell_px = int(np.sqrt(MAP_PIXELS / (rows * columns)) / 2) * 2
    painter = _Painter(
        landscape, ((columns - 1) * cell_px, (rows - 1) * cell_px), cell_px / landscape.terrain.cell
    )
    colours = painter.cover(np.array(ImageColor.getrgb(meadow or MEADOW)[:3]))
    dryness = Image.new("L", colours.size, 255)
    draw = ImageDraw.Draw(colours)
    painter.fields(draw)
    painter.streets(draw)
    painter.run_off(draw)
    painter.lakes(draw, ImageDraw.Draw(dryness))
    lit = ImageChops.multiply(colours, painter.light(sun))
    lit.putalpha(dryness)
    return lit.filter(ImageFilter.BoxBlur(0.6))


@dataclass(frozen=True, eq=False)
class _Painter:
    landscape: Landscape
    size: tuple[int, int]
    scale: float
    """Pixels to a car length, near the tracks."""

    def pixels(self, places: Array) -> list[list[float]]:
        """Outlines (N, corners) as x + iy, as Pillow takes them."""
        points = map_uvs(self.landscape.terrain.field, places) * self.size - 0.5
        outlines: list[list[float]] = points.reshape(len(places), 2 * places.shape[1]).tolist()
        return outlines

    def cover(self, meadow: Array) -> Image.Image:
        """Meadow that is drier in patches, and darker under woods."""
        field, land_use = self.landscape.terrain.field, self.landscape.land_use
        xs, ys = (
            np.interp(
                (np.arange(count := side // COVER_STRIDE) + 0.5) / count, np.linspace(0, 1, len(lines)), lines
            )
            for side, lines in zip(self.size, (field.xs, field.ys))
        )
        places = (xs + 1j * ys[:, None]).astype(np.complex64)
        dry = smoothstep(0.4 + 0.22 * land_use.autumn(3 * places))[..., None]
        wooded = smoothstep((land_use.cover(places) - WOOD_ABOVE) * 5 + 0.5)[..., None]
        far = smoothstep(
            (np.abs(places) - np.abs(self.landscape.corridor.places).max() - FAR_RAMP[0]) / FAR_RAMP[1]
        )
        # Far off, the map is too coarse for woods to have edges.
        wooded += (FAR_WOODED - wooded) * far[..., None]
        colours = meadow * (1 + dry * (DRY_TINT - 1)) * (1 + wooded * (WOOD_TINT - 1))
        return self._enlarged(colours)

    def fields(self, draw: ImageDraw.ImageDraw) -> None:
        land_use = self.landscape.land_use
        middles = land_use.parcels.mean(axis=1, keepdims=True)
        parcels = middles + 0.94 * (land_use.parcels - middles)  # with a strip of grass between them
        crops = [ImageColor.getrgb(CROPS[int(crop * len(CROPS))]) for crop in land_use.crops]
        for outline, colour in zip(self.pixels(parcels), crops):
            draw.polygon(outline, colour)
        if FURROW_SPACING * self.scale > MIN_FURROW_PX:
            shares = np.linspace(0.07, 0.93, 9)[:, None]
            furrows = parcels[:, None, [0, 1]] * (1 - shares) + parcels[:, None, [3, 2]] * shares
            for index, furrow in enumerate(self.pixels(furrows.reshape(-1, 2))):
                darker = tuple(round(FURROW_SHADE * part) for part in crops[index // len(shares)])
                draw.line(furrow, darker, max(round(0.16 * self.scale), 1))

    def streets(self, draw: ImageDraw.ImageDraw) -> None:
        for village in self.landscape.land_use.villages:
            for street in self.pixels(village.streets(HOUSE_SPACING)):
                draw.line(street, STREET, max(round(0.42 * self.scale), 1))

    def run_off(self, draw: ImageDraw.ImageDraw) -> None:
        """Gravel on the outside of a road's bends."""
        corridor = self.landscape.corridor
        if not self.landscape.is_road:
            return
        turns = np.angle(np.roll(corridor.lefts, -4) / np.roll(corridor.lefts, 4)) / (8 * corridor.spacing)
        for side in (1, -1):
            for first, stop in true_spans((side * turns > 1 / RUN_OFF_RADIUS) & self.landscape.is_embanked):
                part = slice(first, stop)
                depth = min(0.16 * (stop - first) * corridor.spacing, MAX_RUN_OFF)
                reach = (
                    corridor.half_widths[part] + depth * np.sin(np.linspace(0, np.pi, stop - first)) ** 0.6
                )
                outer = corridor.places[part] - side * corridor.lefts[part] * reach
                if stop - first > 3:
                    draw.polygon(self.pixels(np.r_[corridor.places[part], outer[::-1]][None])[0], RUN_OFF)

    def lakes(self, draw: ImageDraw.ImageDraw, dryness: ImageDraw.ImageDraw) -> None:
        directions = unit_circle(120)
        shallow, deep = (np.array(ImageColor.getrgb(colour)) for colour in (SHALLOWS, WATER))
        for lake in self.landscape.terrain.lakes:
            shore = directions * lake.reach(directions)
            draw.polygon(self.pixels(lake.centre + 1.07 * shore[None])[0], SHORE)
            dryness.polygon(self.pixels(lake.centre + shore[None])[0], 0)
            for depth in np.linspace(0, 1, 12):
                colour = tuple((shallow + (deep - shallow) * depth).round().astype(int))
                draw.polygon(self.pixels(lake.centre + (1 - 0.3 * depth) * shore[None])[0], colour)

    def light(self, sun: Array) -> Image.Image:
        """How much of each colour's light reaches the ground."""
        level = sun[2]
        slopes = (
            (slope_normals(self.landscape.terrain.field) @ sun - level) * SLOPE_CONTRAST / max(level, 0.5)
        )
        cells = (slopes[1:, 1:] + slopes[:-1, 1:] + slopes[1:, :-1] + slopes[:-1, :-1]) / 4
        sunlit = np.clip(0.82 + 1.6 * cells, 0, 1)[..., None]
        light = self._enlarged(SHADOW + sunlit * np.subtract(255, SHADOW))

        toward = complex(*sun[:2])
        throw = -toward / max(level, abs(toward) / MAX_SHADOW_LENGTH)  # a shadow's, for each unit of height
        shadows, occlusion = (Image.new("L", self.size, value) for value in (0, 255))
        for features in self.landscape.features:
            self._shade_features(features, throw, ImageDraw.Draw(shadows), ImageDraw.Draw(occlusion))
        self._shade_tracks(throw, ImageDraw.Draw(shadows), ImageDraw.Draw(occlusion))
        light.paste(SHADOW, mask=shadows.filter(ImageFilter.BoxBlur(max(0.06 * self.scale, 0.5))))
        soft = occlusion.filter(ImageFilter.BoxBlur(max(0.22 * self.scale, 0.5)))
        return ImageChops.multiply(light, soft.convert("RGB"))

    def _shade_features(
        self, features: Features, throw: complex, shadows: ImageDraw.ImageDraw, occlusion: ImageDraw.ImageDraw
    ) -> None:
        places, heights = features.places[:, None], features.sizes[:, 2:]
        ground = self.landscape.terrain.field(places)
        tops = features.feet[:, None] + heights - ground
        if features.kind in PLANTS:
            footprints = places + CIRCLE * features.sizes[:, :1]
            away = throw / abs(throw) if throw else 1
            ring = away * CIRCLE * features.sizes[:, :1]
            if features.kind is Kind.CONIFER:
                outlines = [places + 0.9 * ring + throw * tops * np.where(CIRCLE.real > 0.45, 0.9, 0.2)]
            else:
                outlines = [places + ring + throw * tops * (0.55 + 0.5 * CIRCLE.real)]
        else:
            corners = FOOTPRINT.real * features.sizes[:, :1] + 1j * FOOTPRINT.imag * features.sizes[:, 1:2]
            footprints = places + features.headings[:, None] * corners
            eaves = footprints + 0.8 * throw * tops
            sides = ([corner, (corner + 1) % 4] for corner in range(4))
            outlines = [np.c_[footprints[:, side], eaves[:, side[::-1]]] for side in sides]
        for outline in self.pixels(np.vstack(outlines)):
            shadows.polygon(outline, 255)
        if features.kind is not Kind.POLE:
            for outline in self.pixels(footprints):
                occlusion.polygon(outline, OCCLUSION)

    def _shade_tracks(
        self, throw: complex, shadows: ImageDraw.ImageDraw, occlusion: ImageDraw.ImageDraw
    ) -> None:
        """Bridges throw their decks' shadows. Embankments darken the ground at their feet."""
        landscape, corridor = self.landscape, self.landscape.corridor
        gaps = corridor.heights - landscape.terrain.field(corridor.places)
        across = corridor.lefts * corridor.half_widths
        steps = np.flatnonzero(np.diff(corridor.lines) == 0)
        steps = steps[~landscape.is_embanked[steps]] if self.scale > 0.5 else steps[:0]
        for draw, middles, value in (
            (shadows, corridor.places + throw * gaps, 255),
            (occlusion, corridor.places, OCCLUSION),
        ):
            left, right = middles + across, middles - across
            for outline in self.pixels(
                np.stack([left[steps], left[steps + 1], right[steps + 1], right[steps]], axis=1)
            ):
                draw.polygon(outline, value)

    def _enlarged(self, colours: Array) -> Image.Image:
        return Image.fromarray(np.clip(colours, 0, 255).astype(np.uint8)).resize(
            self.size, Image.Resampling.BILINEAR
        )
