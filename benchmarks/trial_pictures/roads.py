"""Roads seen from above, as games and drawing programs show them."""

import numpy as np
from numpy.random import Generator
from scipy import ndimage

from .canvas import Canvas, Colour, Trial, free_spots, mottled, near_colour, pick, random_size
from .courses import ROADS, Course, figure_eight, filleted, inset, looped, random_course, resampled, rotated

GROUNDS = [(86, 150, 66), (110, 180, 80), (60, 115, 60), (214, 190, 135), (232, 236, 240)]
SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def blank_scene(rng: Generator, widths: tuple[float, float], margin: float = 0.13) -> tuple[Canvas, Course]:
    """Bare ground and a course, whose width is in a range of shares of the picture's."""
    size = random_size(rng)
    course = random_course(rng, inset(size, margin), size[0] * rng.uniform(*widths), ROADS, 1.8)
    return Canvas(size, mottled(rng, size, pick(rng, GROUNDS), pick(rng, [0, 0.02, 0.04]))), course


def asphalt(rng: Generator) -> tuple[int, ...]:
    return near_colour(rng, (68, 68, 72), 22)


def pave(canvas: Canvas, roads: list[Course], surface: Colour, edge: Colour) -> None:
    """Roads with a line along each edge. The lines stop where roads meet."""
    for road in roads:
        canvas.stroke(road.offset(), road.width, edge)
    for road in roads:
        canvas.stroke(road.offset(), road.width - max(0.1 * roads[0].width, 4), surface)


def straightest(course: Course, count: int) -> np.ndarray:
    """The indices of the `count` points in a row along which a loop turns least."""
    turns = np.linalg.norm(course.tangents - np.roll(course.tangents, 1, axis=0), axis=1)
    middle = ndimage.uniform_filter1d(turns, count, mode="wrap").argmin()
    return (middle - count // 2 + np.arange(count)) % len(turns)


def game_road(rng: Generator) -> Trial:
    """A road with kerbs and cars, among ponds, trees and buildings."""
    canvas, course = blank_scene(rng, (0.03, 0.06))
    width = course.width
    for spot in free_spots(rng, canvas.size, course, 2.3 * width, 3):
        pond = filleted(SQUARE + rng.uniform(-0.4, 0.4, (4, 2)), np.ones(4))
        canvas.polygon(spot + pond * width * 1.2, pick(rng, ["#4a90d0", "#d8c48a"]))
    for spot in free_spots(rng, canvas.size, course, 1.7 * width, 8):
        roof = rotated(SQUARE * rng.uniform(0.3, 0.7, 2) * width, rng.uniform(0, np.pi))
        canvas.polygon(spot + roof + 4, "#304030")
        canvas.polygon(spot + roof, pick(rng, ["#b05038", "#909498", "#e0d8c8"]))
    for spot in free_spots(rng, canvas.size, course, 1.1 * width, rng.integers(25, 110)):
        radius = width * rng.uniform(0.18, 0.4)
        canvas.disc(spot, radius, near_colour(rng, (30, 80, 36)))
        canvas.disc(spot - radius / 4, 0.6 * radius, near_colour(rng, (50, 115, 50)))
    pave(canvas, [course], asphalt(rng), "#eeeeee")
    if rng.random() < 0.6:
        for side in (-0.48, 0.48):
            canvas.dashes(course.offset(side), 0.1 * width, "#d02828", 0.7 * width, 0.5)
    if rng.random() < 0.6:
        canvas.dashes(course.offset(), 2, pick(rng, ["white", "gold"]), width, 0.5)
    canvas.dashes(course.rung(0), 0.15 * width, "white", width / 4, 0.5)
    for index in rng.choice(len(course.points) - 10, rng.integers(0, 4)):
        car = course.offset(rng.uniform(-0.2, 0.2))[[index, index + min(int(width / 6), 9)]]
        canvas.line(car, width / 4, pick(rng, ["red", "dodgerblue", "yellow"]))
    canvas.text((12, 10), "LAP 2/3   01:24.56", canvas.size[1] / 26, "white", "lt")
    return canvas.finished(), course


def pit_lane(rng: Generator) -> Trial:
    """A circuit with a narrower lane that leaves its straightest part and joins it again."""
    canvas, course = blank_scene(rng, (0.02, 0.04), margin=0.18)
    beside = straightest(course, int(len(course.points) * rng.uniform(0.1, 0.16)))
    ramp = (2 - np.abs(np.linspace(-2, 2, len(beside)))).clip(0, 1)
    swing = course.width * rng.uniform(1.2, 1.7) * ramp**2 * (3 - 2 * ramp)
    sides = [course.points[beside] + side * swing[:, None] * course.normals[beside] for side in (-1, 1)]
    roomier = max(sides, key=lambda points: course.distance(points).sum())
    lane = Course(roomier, False, course.width * rng.uniform(0.45, 0.7))
    surface, edge = asphalt(rng), "#eeeeee"
    if rng.random() < 0.55:
        canvas = Canvas(canvas.size, "white")
        surface, edge = pick(rng, ["white", "#303030", "#b0b0b0"]), "#303030"
    pave(canvas, [course, lane], surface, edge)
    canvas.line(course.rung(beside[len(beside) // 2]), 3, edge)
    return canvas.finished(), course


def close_roads(rng: Generator) -> Trial:
    """A road that folds back and forth, with only a thin strip between its passes."""
    size = random_size(rng)
    passes = 2 * rng.integers(2, 5)
    pitch = size[1] * rng.uniform(0.6, 0.72) / max(passes, 6)
    span = 0.7 * size[0] / pitch  # the corners below are in pitches
    corners = []
    for row in range(0, passes, 2):
        far = span * rng.uniform(0.65, 1)
        corners += [(far, row), (far, row + 1)]
        near = 1.1 + rng.uniform(0, 0.2 * span)
        corners += [(near, row + 1), (near, row + 2)] if row + 2 < passes else [(0, row + 1), (0, 0)]
    shares = np.ones(len(corners))
    shares[-2:] = 2 / (passes - 1)
    points = resampled(filleted(np.array(corners), shares) * pitch, closed=True)
    points[:, 1] += rng.uniform(0, 0.35) * pitch * np.sin(points[:, 0] / pitch / 1.7 + rng.uniform(0, 6))
    points = rotated(points * rng.choice([-1, 1], 2), rng.uniform(-0.1, 0.1))
    points += (np.array(size) - points.min(axis=0) - points.max(axis=0)) / 2
    course = Course(points, True, pitch * rng.uniform(0.68, 0.86))
    canvas = Canvas(size, near_colour(rng, pick(rng, GROUNDS)))
    surface = asphalt(rng)
    pave(canvas, [course], surface, pick(rng, [surface, "white", "black"]))
    if rng.random() < 0.5:
        canvas.dashes(course.offset(), 2, "white", course.width * 0.7, 0.5)
    return canvas.finished(), course


def lanes(rng: Generator) -> Trial:
    """A road of two to four lanes: slot-car pieces with joints, or a street with dashes and a zebra."""
    canvas, course = blank_scene(rng, (0.04, 0.07))
    dividers = np.linspace(-0.5, 0.5, rng.integers(3, 6))[1:-1]
    if rng.random() < 0.5:
        canvas = Canvas(canvas.size, pick(rng, ["white", "#f0ece0"]))
        surface, ink = pick(rng, [("#e0e0e0", "#303030"), ("white", "black"), ("#383838", "#b0b0b0")])
        pave(canvas, [course], surface, ink)
        for divider in dividers:
            canvas.line(course.offset(divider), 1.5, ink)
        for index in course.every(course.width * rng.uniform(1.2, 2.5)):
            canvas.line(course.rung(index), 1.5, ink)
        return canvas.finished(), course
    surface = asphalt(rng)
    pave(canvas, [course], surface, "white")
    for divider in dividers:
        canvas.dashes(course.offset(divider), 2, "white", course.width * 0.7, 0.55)
    zebra = course.rung(straightest(course, 30)[15], -0.44, 0.44)
    canvas.line(zebra, course.width * 0.9, surface)
    canvas.dashes(zebra, course.width * 0.6, "white", course.width / 6, 0.5)
    return canvas.finished(), course


def crossroads(rng: Generator) -> Trial:
    """A road that crosses itself, or that a short side street crosses."""
    size = random_size(rng)
    width = size[0] * rng.uniform(0.03, 0.05)
    crosses_itself = rng.random() < 0.65
    course = random_course(rng, inset(size, 0.15), width, (looped, figure_eight) if crosses_itself else ROADS)
    roads = [course]
    if not crosses_itself:
        streets = [course.rung(index, -1.7, 1.7) for index in course.every(width)]
        clearest = max(streets, key=lambda ends: course.distance(ends).min())
        roads.append(Course(resampled(clearest, closed=False), False, width))
    canvas = Canvas(size, near_colour(rng, pick(rng, GROUNDS)))
    pave(canvas, roads, asphalt(rng), "white")
    paint = pick(rng, ["white", "gold"])
    for road in roads:
        canvas.dashes(road.offset(), 2, paint, width * 0.8, 0.5)
    return canvas.finished(), course


def two_shades(rng: Generator) -> Trial:
    """A road whose surface changes for some stretches, or differs between its two lanes."""
    canvas, course = blank_scene(rng, (0.022, 0.055))
    dark, light = asphalt(rng), near_colour(rng, pick(rng, [(140, 140, 145), (150, 112, 75)]))
    canvas.stroke(course.offset(), course.width, dark)
    if rng.random() < 0.3:
        canvas.stroke(course.offset(0.25), course.width / 2, tuple(level + 35 for level in dark))
    else:
        canvas.dashes(course.offset(), course.width, light, course.length / rng.integers(1, 5), 0.45)
    return canvas.finished(), course
