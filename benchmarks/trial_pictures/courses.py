"""Random courses: the true centre lines of the trial pictures.

Points are (N, 2) arrays of x and y in pixels. The first pixel's centre is (0, 0).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

STEP_PX = 3.0  # between a course's points: short enough that its bends look smooth
MAX_ATTEMPTS = 500  # at a course that fits; a few are usual

Box = tuple[float, float, float, float]  # left, top, right, bottom


def path_length(points: np.ndarray, closed: bool) -> float:
    return float(arc_lengths(joined(points, closed))[-1])


def joined(points: np.ndarray, closed: bool) -> np.ndarray:
    """The points, and the first again if they form a loop."""
    return np.concatenate([points, points[:1]]) if closed else points


def arc_lengths(points: np.ndarray) -> np.ndarray:
    return np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def resampled(points: np.ndarray, closed: bool, step: float = STEP_PX) -> np.ndarray:
    """Evenly spaced points along a polyline, about `step` apart."""
    points = joined(points, closed)
    along = arc_lengths(points)
    wanted = np.linspace(0, along[-1], max(round(along[-1] / step), 4), endpoint=not closed)
    return np.column_stack([np.interp(wanted, along, axis) for axis in points.T])


def direction(angle: float | np.ndarray) -> np.ndarray:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def rotated(points: np.ndarray, angle: float) -> np.ndarray:
    return points @ direction(np.array([angle, angle + np.pi / 2]))


def wave(rng: Generator, count: int, harmonics: Sequence[int] = range(2, 7)) -> np.ndarray:
    """A smooth random periodic signal, (count,), whose greatest magnitude is 1."""
    phase = np.linspace(0, 2 * np.pi, count, endpoint=False)
    signal = np.sum([rng.normal() / k * np.sin(k * phase + rng.uniform(0, 2 * np.pi)) for k in harmonics], 0)
    return signal / np.abs(signal).max()


@dataclass(frozen=True)
class Course:
    """A centre line, and the usual width of the line or road along it."""

    points: np.ndarray
    closed: bool
    width: float

    @property
    def length(self) -> float:
        return path_length(self.points, self.closed)

    @property
    def tangents(self) -> np.ndarray:
        if self.closed:
            chords = np.roll(self.points, -1, axis=0) - np.roll(self.points, 1, axis=0)
        else:
            chords = np.gradient(self.points, axis=0)
        return chords / np.linalg.norm(chords, axis=1, keepdims=True)

    @property
    def normals(self) -> np.ndarray:
        return rotated(self.tangents, np.pi / 2)

    def offset(self, widths: float | np.ndarray = 0.0) -> np.ndarray:
        """The polyline that lies so many widths to the side. A loop ends at its first point."""
        return joined(self.points + self.normals * self.width * np.reshape(widths, (-1, 1)), self.closed)

    def rung(self, index: int, start: float = -0.5, end: float = 0.5) -> np.ndarray:
        """The ends of a line across the course at one of its points, from and to so many widths."""
        return self.points[index] + np.outer([start, end], self.normals[index]) * self.width

    def every(self, spacing: float) -> np.ndarray:
        """The indices of points that are about `spacing` apart."""
        count = max(round(self.length / spacing), 1)
        return np.linspace(0, len(self.points), count, endpoint=False).astype(int)

    def distance(self, points: np.ndarray) -> np.ndarray:
        return KDTree(self.points).query(points)[0]


def filleted(corners: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """A closed polygon with a circular arc at each corner. A share of 1 takes half of the shorter side."""
    t = np.linspace(0, 1, 32)[:, None]
    arcs = []
    for before, corner, after, share in zip(np.roll(corners, 1, 0), corners, np.roll(corners, -1, 0), shares):
        sides = np.array([before - corner, after - corner])
        lengths = np.linalg.norm(sides, axis=1, keepdims=True)
        back, ahead = sides / lengths
        reach = share * lengths.min() / 2
        weight = np.linalg.norm(ahead - back) / 2  # makes the rational Bézier curve a circle
        first, middle, last = (1 - t) ** 2, 2 * weight * t * (1 - t), t**2
        arcs.append(corner + reach * (first * back + last * ahead) / (first + middle + last))
    return np.concatenate(arcs)


def polyomino(rng: Generator, columns: int, rows: int) -> np.ndarray:
    """The corners of a random shape made of unit squares, with no holes."""
    heights = rng.integers(1, rows + 1, columns)
    depths = -rng.integers(0, 2, columns)
    top = [(x + side, y) for x, y in enumerate(heights) for side in (0, 1)]
    bottom = [(x + side, y) for x, y in enumerate(depths) for side in (0, 1)]
    outline = np.array(top + bottom[::-1], float)
    outline = outline[(outline != np.roll(outline, 1, 0)).any(axis=1)]
    is_corner = (np.roll(outline, 1, 0) != np.roll(outline, -1, 0)).all(axis=1)
    return outline[is_corner][:, :: rng.choice([1, -1])]


def blob(rng: Generator) -> np.ndarray:
    radii = 1 + rng.uniform(0.2, 0.55) * wave(rng, 400)
    return direction(np.linspace(0, 2 * np.pi, 400, endpoint=False)) * radii[:, None]


def circuit(rng: Generator) -> np.ndarray:
    """Straights at any angle, with sweeping bends and hairpins."""
    corners = polyomino(rng, rng.integers(3, 7), 3)
    corners += rng.uniform(-0.27, 0.27, corners.shape)
    return rotated(filleted(corners, rng.uniform(0.65, 1, len(corners))), rng.uniform(-0.6, 0.6))


def contest(rng: Generator) -> np.ndarray:
    """Arcs and straights, square to the page."""
    corners = polyomino(rng, rng.integers(4, 8), 3)
    return filleted(corners, rng.choice([0.6, 1, 1], len(corners)))


def looped(rng: Generator) -> np.ndarray:
    """A contest course that takes one or two corners by a 270° loop, and so crosses itself."""
    corners = list(polyomino(rng, rng.integers(3, 6), 3))
    for index in sorted(rng.choice(len(corners), rng.integers(1, 3), replace=False), reverse=True):
        corner = corners[index]
        past = np.sign(corner - corners[index - 1]) * 0.9
        aside = np.sign(corner - corners[(index + 1) % len(corners)]) * 0.9
        corners[index : index + 1] = [corner + past, corner + past + aside, corner + aside]
    return filleted(np.array(corners), np.ones(len(corners)))


def figure_eight(rng: Generator) -> np.ndarray:
    phase = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    points = np.column_stack([1.5 * np.cos(phase), np.sin(2 * phase)])
    return points + 0.15 * np.column_stack([wave(rng, 400, (1, 2, 3)), wave(rng, 400, (1, 2, 3))])


def star(rng: Generator) -> np.ndarray:
    """A polygon whose tips are sharp."""
    count = 2 * rng.integers(3, 6)
    angles = (np.arange(count) + rng.uniform(-0.3, 0.3, count)) * 2 * np.pi / count
    is_tip = np.arange(count) % 2 == 0
    radii = np.where(is_tip, 1, 0.45) * rng.uniform(0.75, 1.2, count)
    corners = rotated(direction(angles) * radii[:, None], rng.uniform(0, 2 * np.pi))
    return filleted(corners, np.where(is_tip, 0.001, rng.uniform(0, 1, count)))


def open_line(rng: Generator) -> np.ndarray:
    """Most of a loop."""
    loop = resampled((blob, circuit, contest)[rng.integers(3)](rng), closed=True, step=0.02)
    loop = np.roll(loop, rng.integers(len(loop)), axis=0)
    return loop[: int(len(loop) * rng.uniform(0.55, 0.75))]


Shape = Callable[[Generator], np.ndarray]
ROADS = (blob, circuit, circuit, contest)
LINES = (blob, blob, circuit, circuit, contest, looped, figure_eight, open_line)


def is_legible(course: Course, shape: Shape, clearance: float) -> bool:
    """Whether separate stretches keep `clearance` apart, unless they cross, and no bend folds an edge."""
    tangents = course.tangents
    turns = np.linalg.norm(np.diff(tangents, axis=0), axis=1)
    if shape is not star and STEP_PX / turns.max() < 0.7 * course.width:
        return False
    first, second = KDTree(course.points).query_pairs(clearance, output_type="ndarray").T
    apart = second - first
    if course.closed:
        apart = np.minimum(apart, len(tangents) - apart)
    same_stretch = 4 if shape is star else 2  # in clearances: round a 30° tip, or round a hairpin
    too_near = apart * STEP_PX > same_stretch * clearance
    if shape in (looped, figure_eight):
        too_near &= np.abs((tangents[first] * tangents[second]).sum(axis=1)) > 0.6
    return not too_near.any()


def inset(size: tuple[int, int], share: float) -> Box:
    """The box that leaves a share of the shorter side free all round."""
    margin = share * min(size)
    return margin, margin, size[0] - margin, size[1] - margin


def random_course(
    rng: Generator, box: Box, width: float, shapes: Sequence[Shape] = ROADS, clearance_widths: float = 2.0
) -> Course:
    """A legible course of one of the shapes, whose centre line fills the box."""
    low, high = np.reshape(box, (2, 2))
    for attempt in range(MAX_ATTEMPTS):
        if attempt % 10 == 0:  # keep to a shape for a while, or the easiest would nearly always win
            shape = shapes[rng.integers(len(shapes))]
        points = shape(rng) * rng.choice([-1, 1], 2)
        points = low + (points - points.min(axis=0)) / np.ptp(points, axis=0) * (high - low)
        closed = shape is not open_line
        course = Course(resampled(points, closed), closed, width)
        if is_legible(course, shape, max(clearance_widths * width, 14)):
            return course
    raise ValueError(f"No course {width:.0f} pixels wide fits in {box}.")
