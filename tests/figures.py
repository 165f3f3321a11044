"""Curves and pictures whose right answers are known."""

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

from trainview.track import polyline


def angles(count=400):
    return np.linspace(0, 2 * np.pi, count, endpoint=False)


def circle(radius=10.0, count=200):
    return radius * np.c_[np.cos(angles(count)), np.sin(angles(count))]


def figure_eight(size=60.0):
    a = angles() + 1
    return size * np.c_[np.sin(a), np.sin(2 * a) / 2]


def wave(length=120.0):
    x = np.linspace(0, length, 200)
    return np.c_[x, length / 10 * np.sin(x / length * 9)]


def wander(seed):
    """A smooth loop that crosses itself at all angles."""
    random = np.random.default_rng(seed)
    turns = np.array([1, -2, 3, -4])
    weights = np.array([30, 40, 8, 22]) * np.exp(2j * np.pi * random.random(4))
    loop = np.exp(1j * np.outer(angles(900), turns)) @ weights
    return np.c_[loop.real, loop.imag]


def coaster():
    """A level run, a vertical loop that shifts sideways, and a level run."""
    a = np.linspace(0, 2 * np.pi, 120)
    loop = np.c_[10 * np.sin(a), (a - np.sin(a)) / 2, 10 * (1 - np.cos(a))]
    run = np.c_[np.arange(0.5, 40, 0.5), np.zeros((79, 2))]
    return np.vstack([run - [40, 0, 0], loop, run + loop[-1]])


def write_csv(path, points):
    np.savetxt(path, points, delimiter=",", header=",".join("xyz"[: np.shape(points)[1]]), comments="")
    return path


def stroke(points, closed, size, width):
    """How much of each pixel a line covers, from 0 to 1, as (rows, columns)."""
    dense = polyline.resample(np.asarray(points, float), closed, 0.2)
    grid = np.indices(size).T
    return np.clip(width / 2 + 0.5 - KDTree(dense).query(grid, distance_upper_bound=width + 1)[0], 0, 1)


def painted(*layers, ground=(255, 255, 255)):
    """A picture from pairs of a coverage and its colour, bottom first."""
    pixels = np.array(ground, float)
    for coverage, colour in layers:
        pixels = pixels + coverage[..., None] * (np.array(colour) - pixels)
    return Image.fromarray(pixels.round().astype(np.uint8))


def errors(traced, truth, closed):
    """Each traced point's distance from the true line."""
    return KDTree(polyline.resample(np.asarray(truth, float), closed, 0.05)).query(traced)[0]


def length(points, closed):
    return polyline.distances(np.asarray(points, float), closed)[-1]
