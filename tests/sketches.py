"""Small messy pictures of every kind that the tracer handles, all of one known course.

The functions that return arrays give a coverage (H, W) from 0 to 1, for `painted`. Sizes are in pixels.
"""

from functools import cache

import numpy as np
from figures import angles, painted, stroke
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from scipy.spatial import KDTree

from trainview.tracing.sampling import right_normals
from trainview.track import polyline

SIZE = (760, 520)
BLACK = (0, 0, 0)
WHITE = (255, 255, 255)
COURSE_STEP_PX = 0.25
_LOOP = np.exp(1j * angles()) * (1 + 0.27 * np.cos(3 * angles() + 1) + 0.1 * np.sin(2 * angles()))
COURSE = polyline.resample(np.c_[380 + 255 * _LOOP.real, 265 + 160 * _LOOP.imag], True, COURSE_STEP_PX)
X, Y = np.indices(SIZE).transpose(0, 2, 1)


@cache
def _course_coordinates():
    """Each pixel's distance from the course, and its distance along it."""
    across, nearest = KDTree(COURSE).query(np.dstack([X, Y]), distance_upper_bound=40)
    return across, nearest * COURSE_STEP_PX


def _antialiased(distance, width):
    return np.clip(width / 2 + 0.5 - np.abs(distance), 0, 1)


def line(width, offset=0):
    """The course; or with an `offset`, two lines at that distance on either side of it."""
    across, _ = _course_coordinates()
    return _antialiased(across - offset, width)


def dashes(period, share=0.5):
    """Bands across the course, to multiply a `line` by."""
    _, along = _course_coordinates()
    return along % period < share * period


def grid(spacing, width):
    return 1.0 * ((X % spacing < width) | (Y % spacing < width))


def ring(x, y, radius, width):
    return _antialiased(np.hypot(X - x, Y - y) - radius, width)


def box(left, top, right, bottom, width):
    return stroke([[left, top], [right, top], [right, bottom], [left, bottom]], True, SIZE, width)


def noise(scale, seed=0):
    """Smooth noise with a standard deviation of 1."""
    values = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=X.shape), scale)
    return values / values.std()


def with_text(picture, text="Course no. 2", place=(30, 14)):
    ImageDraw.Draw(picture).text(place, text, "black", ImageFont.load_default(24))
    return picture


def photographed(picture):
    """With uneven light, a shadow, a dark table at the bottom, grain and glare."""
    falloff = 0.95 - X / 2500
    shadow = 1 - 0.55 * np.clip((150 - np.hypot(X - 560, Y - 380)) / 30, 0, 1)
    table = np.where(Y > 500 - X / 60, 0.2, 1)
    light = falloff * shadow * table + 0.012 * noise(0.7)
    glare = 150 * np.exp(-((np.hypot(X - 220, Y - 120) / 30) ** 2))
    pixels = np.asarray(picture) * light[..., None] + glare[..., None]
    return Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))


def plan():
    """A contest plan, with a grid, a gate across the line and compass circles."""
    circles = ring(560, 230, 80, 1.2) + ring(250, 330, 150, 1.2)
    gate = box(330, 60, 360, 180, 2)
    picture = painted(
        (grid(180, 6), (0, 170, 220)), (line(6), BLACK), (gate, BLACK), (circles, (250, 50, 90))
    )
    return with_text(picture)


def chart():
    frame = box(40, 50, 730, 495, 2)
    return with_text(painted((grid(90, 1), (170, 170, 170)), (frame, BLACK), (line(2), (255, 127, 14))))


def photo():
    return photographed(with_text(painted((line(4), (40, 45, 90)), ground=(235, 230, 215))))


def road():
    """Asphalt on grass, with kerbs, a dashed centre line and a chequered start."""
    _, along = _course_coordinates()
    start = line(30) * (np.abs(along - 300) < 12)
    chequers = (X // 6 + Y // 6) % 2
    return painted(
        (line(38), WHITE),
        (line(38) * dashes(24), (200, 30, 30)),
        (line(30), (80, 80, 85)),
        (line(2) * dashes(30), WHITE),
        (start, BLACK),
        (start * chequers, WHITE),
        ground=(70, 140, 60),
    )


def edges():
    return painted((line(2, 15), WHITE), (line(2) * dashes(24), (240, 220, 40)), ground=(20, 50, 20))


def lanes():
    """Four lanes, with joints across them."""
    walls = [(line(1.6, offset), BLACK) for offset in (0, 8, 16)]
    joints = line(32) * dashes(70, 0.025)
    return painted(*walls, (joints, BLACK))


def robot_map():
    """An occupancy grid whose walls have gaps."""
    walls = line(3, 15) * (noise(5) > -1.2)
    return painted((line(30), (254, 254, 254)), (walls, BLACK), ground=(205, 205, 205))


def poster():
    """A published circuit map, with a frame, corner discs, a pit lane and coloured sectors."""
    outward = -right_normals(COURSE, True)
    discs = sum(ring(*place, 0, 22) for place in (COURSE + 19 * outward)[300::1100])
    pit_offsets = outward[900:1700] * 24 * np.sin(angles(800) / 2)[:, None]
    pit_lane = stroke(COURSE[900:1700] + pit_offsets, False, SIZE, 5)
    picture = painted(
        (box(12, 12, 748, 508, 5), (220, 20, 20)),
        (np.clip(line(17) + discs + pit_lane, 0, 1), (20, 20, 30)),
        (line(5), (220, 20, 20)),
        (line(5) * dashes(1100), (0, 170, 230)),
        ground=(243, 242, 238),
    )
    return with_text(picture, "Grand Prix", (30, 24))


def gaps():
    return painted((line(7) * dashes(410, 0.95), BLACK))


def dashed():
    return painted((line(4) * dashes(18, 0.6), BLACK))


# Each kind, and its width if it is a road.
KINDS = {
    plan: None,
    chart: None,
    photo: None,
    gaps: None,
    dashed: None,
    road: 30,
    edges: 30,
    lanes: 32,
    robot_map: 30,
    poster: 17,
}


def fork():
    """Three equal arms, which make no single route."""
    tips = 220 * np.exp(2j * np.pi * np.arange(3) / 3 + 0.3j)
    arms = [stroke([[380, 260], [380 + tip.real, 260 + tip.imag]], False, SIZE, 9) for tip in tips]
    return painted((np.max(arms, axis=0), BLACK))
