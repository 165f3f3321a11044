"""Occupancy grids, as SLAM and simulators save them."""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw
from scipy import ndimage
from skimage.measure import find_contours

from .canvas import Canvas, Trial, pick, value_noise
from .courses import Course, direction, filleted, inset, random_course, resampled, rotated, wave

OCCUPIED, UNKNOWN, FREE = 0, 205, 254  # the grey levels of ROS's map saver


def mask_of(canvas: Canvas) -> np.ndarray:
    return np.asarray(canvas.finished().convert("L")) > 127


def scanned(rng: Generator, free: np.ndarray, course: Course) -> Image.Image:
    """The free space as a laser sees it: ragged walls with gaps, stray rays, and specks."""
    size = free.shape[::-1]
    depth = ndimage.distance_transform_edt(~free)
    thickness = rng.uniform(1.6, 2.6) + 0.5 * value_noise(rng, size, (3, 3))
    grid = np.select([free, depth < thickness], [FREE, OCCUPIED], UNKNOWN).astype(np.uint8)
    grid[free & (rng.random(free.shape) < rng.uniform(0, 0.0015))] = OCCUPIED
    grid[(depth > 3) & (depth < 25) & (rng.random(free.shape) < rng.uniform(0, 0.003))] = OCCUPIED

    rays = Image.new("1", size)
    for _ in range(rng.integers(0, 4)):
        origin = pick(rng, course.points)
        outward = origin - course.points.mean(axis=0)
        for angle in np.arctan2(outward[1], outward[0]) + rng.normal(0, 0.13, rng.integers(4, 14)):
            end = origin + direction(angle) * (course.width / 2 + rng.uniform(15, 55))
            ImageDraw.Draw(rays).line([*origin, *end], 1)
    regions = ndimage.label(~free)[0]
    grid[np.asarray(rays) & (regions == regions[0, 0])] = FREE
    return Image.fromarray(grid)


def in_unknown_area(rng: Generator, grid: Image.Image, course: Course) -> Trial:
    """The grid somewhere in a larger unknown area, and perhaps enlarged as in a screenshot."""
    zoom = pick(rng, [1, 1, 2])
    side = max(int(rng.uniform(600, 1300) / zoom), *grid.size)
    corner = (rng.uniform(0.2, 0.8, 2) * np.subtract(side, grid.size)).astype(int)
    area = Image.new("L", (side, side), UNKNOWN)
    area.paste(grid, tuple(corner.tolist()))
    points = (course.points + corner + 0.5) * zoom - 0.5
    image = area.resize((side * zoom, side * zoom), Image.Resampling.NEAREST)
    return image, Course(points, course.closed, course.width * zoom)


def slam_room(rng: Generator) -> Trial:
    """A room with one thin inner wall. The route keeps midway between that wall and the room's."""
    side = int(rng.uniform(300, 460))
    size = (side, side)
    turn = rng.uniform(0, np.pi)
    half_height = rng.uniform(0.17, 0.25)
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.34, half_height)
    outline = filleted(corners + rng.uniform(-0.025, 0.025, (4, 2)), rng.uniform(0.05, 1, 4))
    outline = resampled(outline, closed=True, step=0.01)
    outline *= 1 + rng.uniform(0, 0.07) * wave(rng, len(outline), range(3, 12))[:, None]
    reach = 0.34 - half_height * rng.uniform(0.7, 0.95)
    spine = np.column_stack([[-reach, rng.uniform(-0.04, 0.04), reach], rng.uniform(-0.04, 0.04, 3)])

    floor, divider = Canvas(size, "black"), Canvas(size, "black")
    outline = (rotated(outline, turn) + 0.5) * side
    floor.polygon(outline + rng.normal(0, 0.6, outline.shape), "white")
    spine = resampled((rotated(spine, turn) + 0.5) * side, closed=False)
    divider.stroke(spine + rng.normal(0, 0.4, spine.shape), rng.uniform(2.5, 6), "white")
    room, wall = mask_of(floor), mask_of(divider)

    to_outer = ndimage.distance_transform_edt(room)
    to_inner = ndimage.distance_transform_edt(~wall)
    midway = max(find_contours(to_outer - to_inner, 0), key=len)
    width = 2 * float(np.median(ndimage.map_coordinates(to_inner, midway.T, order=1)))
    points = ndimage.gaussian_filter1d(resampled(midway[:, ::-1], closed=True), 2, axis=0, mode="wrap")
    course = Course(points, True, width)
    return in_unknown_area(rng, scanned(rng, room & ~wall, course), course)


def slam_corridor(rng: Generator) -> Trial:
    """A corridor whose width varies, scanned by a robot or drawn for a simulator."""
    is_scanned = rng.random() < 0.65
    side = int(rng.uniform(400, 600) if is_scanned else rng.uniform(700, 1300))
    size = (side, int(side * rng.uniform(0.7, 1)))
    course = random_course(rng, inset(size, 0.15), side * rng.uniform(0.03, 0.06), clearance_widths=1.6)
    widths = course.width * (1 + rng.uniform(0.15, 0.35) * wave(rng, len(course.points), range(2, 10)))
    canvas = Canvas(size, "black" if is_scanned else pick(rng, ["white", "black", "#cdcdcd"]))
    if is_scanned:
        canvas.stroke(course.offset(), widths + rng.normal(0, 0.9, len(widths)), "white")
        return in_unknown_area(rng, scanned(rng, mask_of(canvas), course), course)
    canvas.stroke(course.offset(), widths + rng.uniform(4, 9), "black")
    canvas.stroke(course.offset(), widths, "white")
    return canvas.finished().convert("L"), course
