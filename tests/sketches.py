"""Small messy pictures of every kind that the tracer handles, all of one known course."""

from functools import cache

import numpy as np
from figures import angles, painted, stroke
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from scipy.spatial import KDTree

from trainview.track import polyline

SIZE = (760, 520)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
_LOOP = np.exp(1j * angles()) * (1 + 0.27 * np.cos(3 * angles() + 1) + 0.1 * np.sin(2 * angles()))
COURSE = polyline.resample(np.c_[380 + 255 * _LOOP.real, 265 + 160 * _LOOP.imag], True, 0.25)
X, Y = np.indices(SIZE).transpose(0, 2, 1)


@cache
def _field():
    away, nearest = KDTree(COURSE).query(np.dstack([X, Y]), distance_upper_bound=40)
    return away, nearest / 4


def line(width, aside=0):
    return np.clip(width / 2 + 0.5 - np.abs(_field()[0] - aside), 0, 1)


def dashes(period, share=0.5):
    return _field()[1] % period < share * period


def grid(spacing, width):
    return 1.0 * ((X % spacing < width) | (Y % spacing < width))


def ring(x, y, radius, width):
    return np.clip(width / 2 + 0.5 - np.abs(np.hypot(X - x, Y - y) - radius), 0, 1)


def noise(scale, seed=0):
    values = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=X.shape), scale)
    return values / values.std()


def written(picture, text="Course no. 2", place=(30, 14), colour="black", size=24):
    ImageDraw.Draw(picture).text(place, text, colour, ImageFont.load_default(size))
    return picture


def photographed(picture):
    shadow = 1 - 0.55 * np.clip((150 - np.hypot(X - 560, Y - 380)) / 30, 0, 1)
    light = (0.95 - X / 2500) * shadow * np.where(Y > 500 - X / 60, 0.2, 1) + 0.012 * noise(0.7)
    glare = 150 * np.exp(-((np.hypot(X - 220, Y - 120) / 30) ** 2))
    return Image.fromarray(
        np.clip(np.asarray(picture) * light[..., None] + glare[..., None], 0, 255).astype("u1")
    )


def plan():
    circles = ring(560, 230, 80, 1.2) + ring(250, 330, 150, 1.2)
    gate = stroke([[330, 60], [360, 60], [360, 180], [330, 180]], True, SIZE, 2)
    return written(
        painted((grid(180, 6), (0, 170, 220)), (line(6), BLACK), (gate, BLACK), (circles, (250, 50, 90)))
    )


def chart():
    frame = stroke([[40, 50], [730, 50], [730, 495], [40, 495]], True, SIZE, 2)
    return written(painted((grid(90, 1), (170, 170, 170)), (frame, BLACK), (line(2), (255, 127, 14))))


def photo():
    return photographed(written(painted((line(4), (40, 45, 90)), ground=(235, 230, 215))))


def road():
    band = line(30) * (np.abs(_field()[1] - 300) < 12)
    kerbs = (line(38), WHITE), (line(38) * dashes(24), (200, 30, 30))
    marks = (line(2) * dashes(30), WHITE), (band, BLACK), (band * ((X // 6 + Y // 6) % 2), WHITE)
    return painted(*kerbs, (line(30), (80, 80, 85)), *marks, ground=(70, 140, 60))


def edges():
    return painted((line(2, 15), WHITE), (line(2) * dashes(24), (240, 220, 40)), ground=(20, 50, 20))


def lanes():
    return painted(
        *((line(1.6, aside), BLACK) for aside in (0, 8, 16)), (line(32) * dashes(70, 0.025), BLACK)
    )


def robot_map():
    walls = line(3, 15) * (noise(5) > -1.2)
    return painted((line(30), (254, 254, 254)), (walls, BLACK), ground=(205, 205, 205))


def poster():
    frame = stroke([[12, 12], [748, 12], [748, 508], [12, 508]], True, SIZE, 5)
    outward = polyline.tangents(COURSE, True) @ [[0, -1], [1, 0]]
    discs = sum(ring(*place, 0, 22) for place in (COURSE + 19 * outward)[300::1100])
    pit = stroke(COURSE[900:1700] + outward[900:1700] * 24 * np.sin(angles(800) / 2)[:, None], False, SIZE, 5)
    stripes = (line(5), (220, 20, 20)), (line(5) * dashes(1100), (0, 170, 230))
    layers = (frame, (220, 20, 20)), (np.clip(line(17) + discs + pit, 0, 1), (20, 20, 30)), *stripes
    return written(painted(*layers, ground=(243, 242, 238)), "Grand Prix", (30, 24))


def gaps():
    return painted((line(7) * dashes(410, 0.95), BLACK))


def dashed():
    return painted((line(4) * dashes(18, 0.6), BLACK))


# Each kind, and its width if it is a road.
KINDS = {
    plan: None, chart: None, photo: None, gaps: None, dashed: None,
    road: 30, edges: 30, lanes: 32, robot_map: 30, poster: 17,
}  # fmt: skip


def fork():
    tips = 220 * np.exp(2j * np.pi * np.arange(3) / 3 + 0.3j)
    arms = [stroke([[380, 260], [380 + tip.real, 260 + tip.imag]], False, SIZE, 9) for tip in tips]
    return painted((np.max(arms, axis=0), BLACK))
