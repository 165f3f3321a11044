"""Photos of lines on paper, boards, floors and wood."""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter
from scipy.spatial.transform import Rotation

from .canvas import Canvas, Size, Trial, mottled, near_colour, pick, random_size, shaded, value_noise
from .charts import in_axes
from .courses import LINES, Course, blob, circuit, contest, inset, looped, open_line, random_course, wave

PALE_WOODS = [(205, 168, 115), (186, 140, 88), (220, 192, 150)]
WOODS = [*PALE_WOODS, (140, 92, 48), (96, 60, 36)]
MARKER_INKS = [(25, 25, 30), (25, 25, 30), (30, 50, 150), (180, 35, 40), (25, 100, 60)]


def wood(rng: Generator, size: Size, colour: tuple[int, int, int]) -> Image.Image:
    """Planks with growth rings and fibres, which run across or down the picture."""
    runs_down = rng.random() < 0.4
    size = size[::-1] if runs_down else size
    rows = np.arange(size[1], dtype=np.float32)[:, None]
    rings = np.sin(rows / rng.uniform(2, 6) + 4 * value_noise(rng, size, (420, 70)))
    fibres = value_noise(rng, size, (60, 2))
    gain = 1 - rng.uniform(0.06, 0.22) * rings**4 + rng.uniform(0.025, 0.07) * fibres
    if rng.random() < 0.6:
        plank = int(rng.uniform(90, 240))
        for top in range(rng.integers(plank), size[1], plank):
            gain[top : top + plank] *= rng.uniform(0.9, 1.08)
            gain[top : top + 2] *= 0.7
    return shaded(near_colour(rng, colour), gain.T if runs_down else gain)


def tiles(rng: Generator, size: Size) -> Image.Image:
    colour = pick(rng, [(190, 186, 176), (160, 165, 170), (210, 200, 180)])
    canvas = Canvas(size, mottled(rng, size, colour, 0.025))
    side = rng.uniform(90, 220)
    grout = near_colour(rng, np.multiply(colour, 0.75))
    for at in np.arange(rng.uniform(0, side), max(size), side):
        canvas.line([(at, 0), (at, size[1])], 2, grout)
        canvas.line([(0, at), (size[0], at)], 2, grout)
    return canvas.finished()


def projected(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    homogeneous = points @ homography[:, :2].T + homography[:, 2]
    return homogeneous[:, :2] / homogeneous[:, 2:]


def laid_on(rng: Generator, ground: Image.Image, sheet: Image.Image, course: Course) -> Trial:
    """A sheet on the ground, seen whole and at a slant by a pinhole camera aimed at its middle."""
    turn = Rotation.from_euler("zxy", rng.uniform((-20, -42, -15), (20, -5, 15)), degrees=True).as_matrix()
    position = (0, 0, sheet.width * rng.uniform(1.2, 1.8)) - turn[:, :2] @ sheet.size / 2
    view = np.column_stack([turn[:, :2], position])
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * sheet.size
    centre = np.divide(ground.size, 2)
    focal = rng.uniform(0.8, 0.97) * (centre / np.abs(projected(view, corners))).min()
    homography = np.array([(focal, 0, centre[0]), (0, focal, centre[1]), (0, 0, 1)]) @ view

    inverse = np.linalg.inv(homography)
    coefficients = (inverse / inverse[2, 2]).ravel()[:8].tolist()
    seen = sheet.convert("RGBA").transform(
        ground.size, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR
    )
    photo = ground.copy()
    photo.paste((30, 22, 15), (2, 3), seen.getchannel("A").point(lambda alpha: alpha // 3))
    photo.paste(seen, mask=seen)
    points = projected(homography, course.points + 0.5) - 0.5  # Pillow counts from the pixel's corner
    scale = Course(points, course.closed, 0).length / course.length
    return photo, Course(points, course.closed, course.width * scale)


def photographed(rng: Generator, scene: Image.Image) -> Image.Image:
    """The scene under uneven light, perhaps with a soft shadow, through a cheap lens and sensor."""
    y, x = (axis.astype(np.float32) / scene.width for axis in np.ogrid[: scene.height, : scene.width])
    x, y = x - x.mean(), y - y.mean()
    light = 1 + rng.uniform(-0.25, 0.25) * x + rng.uniform(-0.25, 0.25) * y
    light *= 1 - rng.uniform(0.1, 0.6) * (x**2 + y**2)
    if rng.random() < 0.65:  # of a hand or a phone, from the near edge
        reach = np.hypot((x - rng.uniform(-0.4, 0.4)) * rng.uniform(1, 2.5), y - y.max())
        shadow = ((rng.uniform(0.25, 0.45) - reach) / rng.uniform(0.02, 0.12)).clip(0, 1)
        light *= 1 - rng.uniform(0.15, 0.4) * shadow
    light += rng.uniform(0.005, 0.025) * rng.standard_normal(light.shape, np.float32)
    return shaded(scene.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 0.9))), light)


def sheet_on_desk(rng: Generator, size: Size | None = None) -> Trial:
    size = size or random_size(rng)
    paper = (int(size[0] * 0.85), int(size[0] * 0.6))
    canvas = Canvas(paper, near_colour(rng, (232, 230, 224)))
    course = random_course(rng, inset(paper, rng.uniform(0.1, 0.2)), rng.uniform(4.5, 11), LINES, 4)
    pressure = 1 + 0.2 * wave(rng, len(course.points), range(3, 20))
    canvas.stroke(course.offset(), course.width * pressure, pick(rng, MARKER_INKS))
    if rng.random() < 0.4:
        canvas.text((paper[0] * 0.15, paper[1] * 0.045), "Course 2", paper[1] / 26, "#444455")
    photo, course = laid_on(rng, wood(rng, size, pick(rng, WOODS)), canvas.finished(), course)
    return photographed(rng, photo), course


def framed_photo(rng: Generator) -> Trial:
    """A photo of a sheet inside a chart's axes, or in a screenshot of a picture viewer."""
    width = int(rng.uniform(600, 1000))
    photo, course = sheet_on_desk(rng, (width, width * 3 // 4))
    if rng.random() < 0.5:
        return in_axes(rng, photo, course)
    size = (photo.width + 260, photo.height + 150)
    window, bar, ink = pick(rng, [("#202020", "#383838", "#dddddd"), ("#f6f6f6", "#d8d8dc", "#222222")])
    canvas = Canvas(size, window)
    for box in [(0, 0, size[0], 36), (0, 0, 150, size[1]), (0, size[1] - 28, size[0], size[1])]:
        canvas.rectangle(box, bar)
    for index, colour in enumerate(["#ff5f57", "#febc2e", "#28c840"]):
        canvas.disc((20 + 22 * index, 18), 7, colour)
    for row in range(9):
        canvas.text((18, 70 + 28 * row), f"IMG_{2040 + row}.jpg", 14, ink, "lm")
    screenshot = canvas.finished()
    corner = (205, 78)
    screenshot.paste(photo, corner)
    return screenshot, Course(course.points + corner, course.closed, course.width)


def tape(rng: Generator) -> Trial:
    """Tape on a tiled floor, or on a contest board with markers beside the line."""
    size = random_size(rng)
    shapes = (contest, contest, looped, looped, circuit, open_line)
    course = random_course(rng, inset(size, 0.12), size[0] * rng.uniform(0.008, 0.018), shapes, 4)
    floor = tiles(rng, size)
    if rng.random() < 0.4:
        canvas = Canvas(size, floor)
        canvas.stroke(course.offset(), course.width, pick(rng, MARKER_INKS))
        return photographed(rng, canvas.finished()), course
    board, colour = pick(rng, [("#1e1e20", "#e8e8e4"), ("#ecece8", "#1c1c1e")])
    canvas = Canvas(size, board)
    for index in rng.choice(len(course.points), rng.integers(0, 14)):
        marker = course.rung(index, 2, 4)
        if course.distance(marker).min() > 1.8 * course.width:
            canvas.line(marker, course.width, colour)
    canvas.stroke(course.offset(), course.width, colour)
    photo, course = laid_on(rng, floor, canvas.finished(), course)
    return photographed(rng, photo), course


def wood_grain(rng: Generator) -> Trial:
    size = random_size(rng)
    ground, ink = pick(rng, PALE_WOODS), pick(rng, MARKER_INKS[:3])
    if rng.random() < 0.25:
        ground, ink = pick(rng, WOODS[3:]), (235, 235, 228)
    canvas = Canvas(size, wood(rng, size, ground))
    course = random_course(rng, inset(size, rng.uniform(0.1, 0.22)), rng.uniform(3.5, 13), LINES, 4)
    canvas.stroke(course.offset(), course.width, ink)
    return photographed(rng, canvas.finished()), course


def pencil_sketch(rng: Generator) -> Trial:
    """Two shaky edges in strokes of uneven pressure, perhaps on ruled paper."""
    size = random_size(rng)
    canvas = Canvas(size, near_colour(rng, (222, 220, 214)))
    if rng.random() < 0.3:
        for y in np.arange(20, size[1], size[1] / 24):
            canvas.line([(0, y), (size[0], y)], 1, "#b8c4d8")
    width = size[0] * rng.uniform(0.02, 0.04)
    course = random_course(rng, inset(size, 0.13), width, (blob, circuit, circuit, circuit), 2.2)
    lead = rng.uniform(70, 130)
    for side in (-0.5, 0.5):
        edge = course.offset(side + 0.1 * wave(rng, len(course.points), range(6, 40)))
        for start in range(0, len(edge) - 1, 30):
            stroke = edge[start : start + rng.integers(30, 37)] + rng.normal(0, 0.6, 2)
            canvas.line(stroke, rng.uniform(1.5, 2.6), near_colour(rng, (lead, lead, lead), 25))
    return photographed(rng, canvas.finished()), course
