"""Draw the six faces of each sky in skyboxes/.

Each sky is a function from a direction to a colour, so it has no seam. The
galaxy is layers of light and absorbing dust, shaped by solid noise that the unit sphere cuts through. The day
sky is a slab of cloud, lit and seen one level at a time. Directions have z up.
The discs of the sun and the moon are not here, because a scene may move them.
Give the names of some skies to draw only those.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy import fft, ndimage
from scipy.spatial.transform import Rotation

from trainview.geometry.light import DAYLIGHT, MOONLIGHT, SUNSET
from trainview.geometry.sky import FACES, face_directions

SKYBOXES = Path(__file__).resolve().parent.parent / "skyboxes"
FACE_SIZE = 1200
SOFT_FACE_SIZE = 640  # for a sky with no fine detail

# Turns the galaxy's frame (bulge along x, pole along z) into the world's: a tilted band, a raised bulge.
GALAXY_POSE = Rotation.from_euler("xy", [29, -7], degrees=True)
GALAXY_PEAK = 0.67  # leaves the top third of the range to whatever glows in front
NIGHT = (0.006, 0.012, 0.032)  # the darkest sky is still blue
NEBULA_PINK, NEBULA_TEAL, NEBULA_VIOLET = (1.0, 0.30, 0.56), (0.10, 0.56, 0.74), (0.42, 0.36, 1.0)
NEBULAE = [  # galactic longitude, latitude and radius in degrees, brightness, colour
    (13, -2, 2.2, 0.9, NEBULA_PINK),
    (-24, 2, 2.6, 0.6, NEBULA_PINK),
    (-9, 19, 4, 0.13, NEBULA_TEAL),
    (-16, 14, 3, 0.18, NEBULA_PINK),
    (47, -9, 6, 0.18, NEBULA_TEAL),
    (78, 2, 4, 0.34, NEBULA_PINK),
    (-70, -2, 4, 0.45, NEBULA_PINK),
    (-98, -13, 9, 0.16, NEBULA_TEAL),
    (128, -8, 8, 0.18, NEBULA_TEAL),
    (-152, -15, 7, 0.17, NEBULA_PINK),
    (170, 5, 5, 0.2, NEBULA_PINK),
    (95, -52, 17, 0.07, NEBULA_TEAL),
    (-60, -50, 15, 0.05, NEBULA_VIOLET),
    (-130, -62, 22, 0.12, NEBULA_VIOLET),
    (-10, -48, 20, 0.10, NEBULA_VIOLET),
    (-95, -66, 14, 0.08, NEBULA_TEAL),
    (160, -45, 20, 0.09, NEBULA_VIOLET),
]

SUN = DAYLIGHT.direction
HAZE = np.array([208, 222, 234]) / 255  # the ground fades to this colour
HAZE_TOP = np.radians(2.0)  # half a degree above the 1.5 that must be plain, to keep JPEG ringing out
CLOUD_GRID = (64, 1280, 1280)  # levels, then a tile wide enough that haze hides its repeats
CLOUD_CELL = 0.016  # km
CLOUD_BASE = 1.7  # km
CLEARING = 3.2  # km: nearer clouds are kept small, or their grey bases would fill the view
VISIBILITY = 19.0  # km


def smoothstep(low: float, high: float, x: NDArray) -> NDArray:
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def bell(x: NDArray) -> NDArray:
    return np.exp(-x * x)


def tint(amount: NDArray, colour: ArrayLike) -> NDArray:
    return amount[..., None] * np.asarray(colour, np.float32)


def mix(a: ArrayLike, b: ArrayLike, share: NDArray) -> NDArray:
    return tint(1 - share, a) + tint(share, b)


def blobs(rng: np.random.Generator, shape: tuple[int, ...], size: float) -> NDArray:
    """A smooth random array that tiles, with unit variance and features about `size` cells in radius."""
    spectrum = fft.rfftn(rng.standard_normal(shape, np.float32))
    field = fft.irfftn(ndimage.fourier_gaussian(spectrum, size, n=shape[-1]), shape)
    return (field - field.mean()) / field.std()


class SolidNoise:
    """Fractal noise at points in space. Every call gives a new pattern, of about unit variance."""

    BLOB = 3.0  # cells: smooth enough that linear interpolation leaves no facets

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.volume = blobs(self.rng, (128, 128, 128), self.BLOB)

    def octaves(self, points: NDArray, size: float, count: int) -> Iterator[NDArray]:
        """Layers whose features halve from `size` degrees, each turned at random to hide the lattice."""
        for octave in range(count):
            turn = Rotation.from_quat(self.rng.normal(size=4)).as_matrix()
            scale = 4 * self.BLOB * 2**octave / np.radians(size)
            cells = np.tensordot(scale * turn, points, (1, -1)) + self.rng.uniform(0, len(self.volume))
            yield ndimage.map_coordinates(self.volume, cells, order=1, mode="grid-wrap")

    def clouds(self, points: NDArray, size: float, count: int, gain: float = 0.62) -> NDArray:
        layers = self.octaves(points, size, count)
        return sum(gain**i * layer for i, layer in enumerate(layers)) * (1 - gain**2) ** 0.5

    def ridges(self, points: NDArray, size: float, count: int, gain: float = 0.7) -> NDArray:
        """Noise folded about zero, so that it peaks along a web of thin lines."""
        layers = (1.33 - 1.66 * np.abs(layer) for layer in self.octaves(points, size, count))
        return sum(gain**i * layer for i, layer in enumerate(layers)) * (1 - gain**2) ** 0.5

    def warp(self, points: NDArray, size: float, count: int, degrees: float) -> NDArray:
        shift = np.stack([self.clouds(points, size, count, gain=0.55) for _ in range(3)], axis=-1)
        return points + float(np.radians(degrees)) * shift


def galaxy(rays: NDArray) -> NDArray:
    """The Milky Way without its stars, as RGB from 0 to 1."""
    noise = SolidNoise(seed=7)
    points = rays @ GALAXY_POSE.as_matrix().astype(np.float32)
    warped = noise.warp(points, size=16, count=6, degrees=0.75)
    sheared = warped * np.float32([1, 1, 1.7])  # rotation draws the dust out along the band
    latitude = np.degrees(np.arcsin(np.clip(points[..., 2], -1, 1)))
    from_core = np.degrees(np.arccos(np.clip(points[..., 0], -1, 1)))
    inner = bell(from_core / 65)

    mottle = noise.clouds(points, size=13, count=7, gain=0.82)
    disc = (0.56 + 0.36 * inner) * np.exp(1 - np.hypot(1, latitude / (4.4 + 0.6 * inner)))
    bulge = 2.7 * np.exp(-((np.hypot(from_core / 14, latitude / 12)) ** 1.45))
    light = tint(disc * np.exp(0.32 * mottle), mix((0.46, 0.66, 1.15), (0.84, 0.72, 0.98), inner))
    light += tint(bulge * np.exp(0.17 * mottle), (1.2, 0.76, 0.38))

    lane = latitude + 1.5 * noise.clouds(points, size=32, count=3) - 0.5
    lanes = (0.50 + 0.75 * inner) * bell(lane / 3.0) + 0.22 * bell(lane / (9 + 6 * inner)) + 0.015
    clumps = noise.clouds(sheared, size=17, count=7, gain=0.76)
    filaments = noise.ridges(sheared, size=20, count=6)
    dust = lanes * np.exp(0.78 * clumps + 0.9 * filaments)
    light *= 0.05 + 0.95 * np.exp(-tint(dust, (0.80, 1.0, 1.25)))  # dust reddens what it dims

    wisps = np.exp(0.45 * noise.clouds(warped, size=7, count=6, gain=0.68) - 0.3 * np.minimum(dust, 3))
    for longitude, height, radius, brightness, colour in NEBULAE:
        centre = Rotation.from_euler("yz", [-height, longitude], degrees=True).apply([1, 0, 0])
        away = np.degrees(np.linalg.norm(warped - centre.astype(np.float32), axis=-1))
        light += tint(brightness * wisps * np.exp(1 - np.hypot(1, 2.2 * away / radius)), colour)

    cirrus = np.exp(0.48 * noise.clouds(warped, size=48, count=8, gain=0.72) + 0.09 * filaments)
    cirrus *= 0.3 + 0.7 * np.exp(-dust)
    hue = smoothstep(-1.6, 1.6, noise.clouds(points, size=70, count=2))
    light += tint(cirrus, mix((0.020, 0.046, 0.088), (0.038, 0.038, 0.090), hue)) + NIGHT
    return GALAXY_PEAK * (1 - np.exp(-1.25 * light))


def cumulus(rng: np.random.Generator) -> NDArray:
    """The optical depth of each cell in a slab of flat-bottomed, billowing clouds, lowest level first."""
    plan = CLOUD_GRID[1:]
    cover = 0.35 * blobs(rng, plan, 80) + 0.85 * blobs(rng, plan, 24) + 0.35 * blobs(rng, plan, 10)
    offsets = [np.fft.fftfreq(cells, 1 / cells) * CLOUD_CELL for cells in plan]
    overhead = bell(np.hypot(*np.ix_(*offsets)) / CLEARING)
    cover -= overhead * np.logaddexp(0, 3 * (cover - 0.3)) / 3.4
    height = np.linspace(0, 1, CLOUD_GRID[0], dtype=np.float32)[:, None, None]
    excess = cover - 1.42 - 1.9 * height**1.5 - 1.6 * bell(height / 0.07) - 3 * height**10
    for size, weight in ((9, 0.42), (4, 0.27), (1.8, 0.15), (0.9, 0.06)):
        excess += weight * np.abs(blobs(rng, CLOUD_GRID, size))
    return 0.42 * smoothstep(0, 0.7, excess)


def clear_sky(rays: NDArray) -> NDArray:
    """Blue that pales toward the horizon and round the sun."""
    altitude = np.maximum(np.arcsin(rays[..., 2]) - HAZE_TOP, 0)
    blue = mix((0.14, 0.35, 0.72), (0.44, 0.68, 0.93), np.exp(-altitude / 0.45))
    from_sun = np.linalg.norm(rays - SUN / np.linalg.norm(SUN), axis=-1)
    glowing = mix(blue, (0.97, 0.99, 1.0), 0.74 / (1 + (from_sun / 0.24) ** 2) ** 1.3)
    return mix(glowing, HAZE, np.exp(1 - np.hypot(1, altitude / 0.09)) ** 0.6)


def day(rays: NDArray) -> NDArray:
    """Fair-weather cumulus over a plain haze, as RGB from 0 to 1."""
    above = rays[..., 2] > np.sin(HAZE_TOP)
    up = rays[above]
    rise = up[:, 2]
    slope = up[:, :2].T / rise
    clear = clear_sky(up)
    cloud = np.zeros((2, len(up)), np.float32)  # how much of each pixel is cloud, and how much is lit cloud
    shadow = np.zeros(CLOUD_GRID[1:], np.float32)

    # From the top down is both the way that sunlight travels and the order in which to paint.
    for level, depth in reversed(list(enumerate(cumulus(np.random.default_rng(3))))):
        shadow = ndimage.shift(shadow, -SUN[:2] / SUN[2], order=1, mode="grid-wrap")
        shadow = 0.985 * ndimage.gaussian_filter(shadow, 0.7, mode="wrap") + depth  # scattering softens it
        cells = slope * (CLOUD_BASE / CLOUD_CELL + level)
        seen_depth, seen_shadow = (
            ndimage.map_coordinates(field, cells, order=1, mode="grid-wrap") for field in (depth, shadow)
        )
        opacity = 1 - np.exp(-seen_depth / rise)
        cloud *= 1 - opacity
        cloud += opacity, opacity / (1 + (seen_shadow / 2.6) ** 1.5)

    cloud *= bell(CLOUD_BASE / rise / VISIBILITY)
    cover, lit = cloud
    colours = np.full(rays.shape, HAZE)
    colours[above] = (
        tint(1 - cover, clear) + tint(cover - lit, (0.58, 0.66, 0.79)) + tint(lit, (1, 0.99, 0.97))
    )
    return colours


def gradient(rays: NDArray, stops: dict[float, tuple[float, float, float]]) -> NDArray:
    """Colours that blend smoothly between those at some elevations, in degrees."""
    elevations = np.linspace(-90, 90, 1801)
    table = np.column_stack([np.interp(elevations, list(stops), part) for part in zip(*stops.values())])
    table = ndimage.gaussian_filter1d(table, 9, axis=0)
    return np.stack([np.interp(elevation_of(rays), elevations, part) for part in table.T], axis=-1)


def elevation_of(rays: NDArray) -> NDArray:
    return np.degrees(np.arcsin(np.clip(rays[..., 2], -1, 1)))


def degrees_from(rays: NDArray, direction: NDArray) -> NDArray:
    return np.degrees(np.arccos(np.clip(rays @ direction, -1, 1)))


def blend(under: NDArray, over: ArrayLike, share: NDArray) -> NDArray:
    return under + share[..., None] * (np.asarray(over) - under)


def streaks(rays: NDArray, seed: int) -> tuple[NDArray, NDArray]:
    """A thin sheet of cloud: its opacity, and how much each part faces the horizon, both from 0 to 1."""
    rng = np.random.default_rng(seed)
    shape = (768, 768)
    field = sum(
        weight * blobs(rng, shape, size) for size, weight in ((22, 0.8), (9, 0.5), (4, 0.25), (1.6, 0.12))
    )
    cells = np.moveaxis(rays[..., :2] / (np.abs(rays[..., 2:]) + 0.1) * [105, 62], -1, 0)
    here, further = (ndimage.map_coordinates(field, cells * k, order=1, mode="grid-wrap") for k in (1, 1.035))
    opacity = smoothstep(0.25, 1.5, here) * smoothstep(2, 8, elevation_of(rays))
    return opacity, smoothstep(-0.6, 0.6, here - further)


def sunset(rays: NDArray) -> NDArray:
    """Gold toward a low sun and rose away from it, under clouds that are lit from below."""
    haze = (0.95, 0.69, 0.55)
    toward = {3: haze, 7: (1, 0.74, 0.42), 16: (1, 0.72, 0.46), 30: (0.72, 0.56, 0.6), 65: (0.25, 0.3, 0.56)}
    away = {3: haze, 8: (0.9, 0.6, 0.6), 17: (0.62, 0.5, 0.68), 32: (0.36, 0.38, 0.64), 65: (0.2, 0.26, 0.52)}
    nearness = bell(degrees_from(rays, SUNSET.direction) / 65)
    colours = blend(gradient(rays, away), gradient(rays, toward), nearness)
    opacity, underside = streaks(rays, seed=5)
    lit = mix((1, 0.62, 0.56), (1, 0.86, 0.56), nearness)
    shaded = mix((0.46, 0.37, 0.56), (0.8, 0.47, 0.44), nearness)
    return blend(colours, blend(shaded, lit, underside), 0.85 * opacity)


def night(rays: NDArray) -> NDArray:
    """Deep blue, with clouds that are silver toward the moon. Stars are drawn over it, as points."""
    haze = (0.13, 0.18, 0.32)
    colours = gradient(
        rays, {3: haze, 12: (0.08, 0.12, 0.26), 35: (0.035, 0.06, 0.16), 80: (0.02, 0.03, 0.1)}
    )
    from_moon = degrees_from(rays, MOONLIGHT.direction)
    glare = smoothstep(1, 10, elevation_of(rays)) / (2 + (from_moon / 9) ** 1.6)
    opacity, _ = streaks(rays, seed=11)
    return blend(colours, mix((0.12, 0.16, 0.29), (0.8, 0.85, 0.95), glare), 0.6 * opacity**2)


def indoors(rays: NDArray) -> NDArray:
    """A pale room that is out of focus, with tall windows and a grid of lamps on its ceiling."""
    haze = (0.84, 0.78, 0.7)
    colours = gradient(rays, {3: haze, 9: (0.88, 0.85, 0.8), 26: (0.82, 0.8, 0.77), 34: (0.66, 0.66, 0.68)})
    across, far = np.sort(np.abs(rays[..., :2]), axis=-1).transpose(-1, *range(rays.ndim - 1))
    along, up = across / np.maximum(far, 1e-6), rays[..., 2] / np.maximum(far, 1e-6)
    pane = smoothstep(0.13, 0.09, np.abs(np.abs(along - 0.42) - 0.135)) * smoothstep(
        0.19, 0.14, np.abs(up - 0.28)
    )
    colours = blend(colours, (0.93, 0.97, 1), pane)
    on_ceiling = 2.2 * rays[..., :2] / np.maximum(rays[..., 2:], 0.1)
    from_lamp = np.linalg.norm(on_ceiling % 1 - 0.5, axis=-1)
    lamps = (smoothstep(0.12, 0.08, from_lamp) + 0.25 * bell(from_lamp / 0.22)) * smoothstep(0.55, 0.7, up)
    return blend(colours, (1, 0.99, 0.94), np.minimum(lamps, 1))


def quantisation(mean: int, base: float, growth: float) -> list[list[int]]:
    """A JPEG table that keeps each block's mean and slope, whose loss shows as bands, and gives up grain."""
    steps = np.round(base + growth * np.sum(np.indices((8, 8)) ** 2, axis=0)).astype(int)
    steps[0, 0] = mean
    return [steps.ravel().tolist()]


SKIES = {
    "galaxy": (galaxy, FACE_SIZE, {"qtables": quantisation(1, 1.6, 0.25)}),
    # No 8-bit YCbCr triple decodes to HAZE, so this file keeps its channels as RGB.
    "day": (day, FACE_SIZE, {"qtables": quantisation(4, 3.5, 1.8), "keep_rgb": True}),
    **{
        sky.__name__: (sky, SOFT_FACE_SIZE, {"qtables": quantisation(1, 1.6, 0.5)})
        for sky in (sunset, night, indoors)
    },
}


def main() -> None:
    for name in sys.argv[1:] or SKIES:
        sky, size, encoding = SKIES[name]
        rays = face_directions(size)
        (SKYBOXES / name).mkdir(parents=True, exist_ok=True)
        for face, colours in zip(FACES, sky(rays), strict=True):
            picture = Image.fromarray(np.round(255 * np.clip(colours, 0, 1)).astype(np.uint8))
            picture.save(SKYBOXES / name / f"{face}.jpg", subsampling="4:4:4", optimize=True, **encoding)


if __name__ == "__main__":
    main()
