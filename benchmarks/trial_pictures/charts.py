"""Charts, as plotting programs draw them."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from .canvas import Canvas, Colour, Size, Trial, pick, random_size
from .courses import LINES, Box, Course, random_course, resampled, wave

SERIES_COLOURS = ["#1f77b4", "#1f77b4", "#d62728", "#2ca02c", "#ff7f0e", "#9467bd", "#0072bd"]
THEMES = [  # page, axes, grid, ink
    ("white", "white", "#b0b0b0", "black"),
    ("white", "white", "#dddddd", "#262626"),
    ("white", "white", "white", "black"),
    ("white", "#eaeaf2", "white", "#444444"),
    ("#111111", "#111111", "#444444", "#eeeeee"),
]


def draw_axes(rng: Generator, canvas: Canvas, box: Box, grid: Colour, ink: Colour) -> None:
    """A frame with a grid, ticks and labels."""
    left, top, right, bottom = box
    font = canvas.size[0] / 65
    spacing = (right - left) / rng.uniform(5, 10)
    unit = pick(rng, [1, 5, 20, 200])
    for number, x in enumerate(np.arange(left + rng.uniform(0.2, 0.9) * spacing, right, spacing)):
        canvas.line([(x, top), (x, bottom)], 1, grid)
        canvas.line([(x, bottom), (x, bottom + 5)], 1, ink)
        canvas.text((x, bottom + 8), str((number - 2) * unit), font, ink, "mt")
    for number, y in enumerate(np.arange(bottom - rng.uniform(0.2, 0.9) * spacing, top, -spacing)):
        canvas.line([(left, y), (right, y)], 1, grid)
        canvas.line([(left - 5, y), (left, y)], 1, ink)
        canvas.text((left - 8, y), str((number - 1) * unit), font, ink, "rm")
    frame = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    canvas.line(frame, rng.uniform(1, 2.2), ink)
    canvas.text(((left + right) / 2, bottom + 2.6 * font), "x [m]", font, ink)
    canvas.text(
        ((left + right) / 2, top - font), pick(rng, ["Track", "Lap 3", "Trajectory"]), 1.2 * font, ink
    )


def blank_chart(rng: Generator, size: Size, legend: dict[str, Colour]) -> tuple[Canvas, Box, Colour]:
    """Empty axes, perhaps with a legend. Also returns the box that is free for data, and the ink's colour."""
    page, face, grid, ink = pick(rng, THEMES)
    canvas = Canvas(size, page)
    left, top, right, bottom = np.tile(size, 2) * (0.11, 0.1, 0.93, 0.87)
    canvas.rectangle((left, top, right, bottom), face)
    draw_axes(rng, canvas, (left, top, right, bottom), grid, ink)
    if rng.random() < 0.7:
        font = size[0] / 75
        x, y = right - 10 * font, top + font / 2
        card = np.array([x, y, right - font / 2, y + (1.4 * len(legend) + 0.6) * font])
        canvas.rectangle(card, "#cccccc")
        canvas.rectangle(card + (1, 1, -1, -1), face)
        for row, (label, colour) in enumerate(legend.items()):
            middle = y + (1 + 1.4 * row) * font
            canvas.line([(x + font / 2, middle), (x + 2.5 * font, middle)], 2, colour)
            canvas.text((x + 3 * font, middle), label, font, ink, "lm")
        right -= 9 * font
    margin = size[1] * rng.uniform(0.05, 0.09)
    return canvas, (left + margin, top + margin, right - margin, bottom - margin), ink


def chart_line(rng: Generator) -> Trial:
    colour = pick(rng, SERIES_COLOURS)
    canvas, box, ink = blank_chart(rng, random_size(rng), {"centre line": colour})
    course = random_course(rng, box, rng.uniform(1.8, 4.5), LINES)
    canvas.stroke(course.offset(), course.width, colour if rng.random() < 0.8 else ink)
    if rng.random() < 0.4:
        canvas.disc(course.points[0], 6, pick(rng, ["red", "green"]))
    return canvas.finished(), course


def chart_racing_line(rng: Generator) -> Trial:
    """Two edges, and a racing line that weaves between them. The route is the road's middle."""
    size = random_size(rng)
    edge = pick(rng, ["#707070", "#1f77b4", "#17a0a0"])
    racing = pick(rng, ["#d62728", "#ff7f0e", "#2ca02c", edge])
    canvas, box, ink = blank_chart(rng, size, {"boundary": edge, "race line": racing})
    course = random_course(rng, box, size[0] * rng.uniform(0.015, 0.04))
    edge = pick(rng, [edge, ink])
    thickness = rng.uniform(1.2, 2.5)
    for side in (-0.5, 0.5):
        canvas.line(course.offset(side), thickness, edge)
    if rng.random() < 0.3:
        canvas.dashes(course.offset(), 1, "grey", 10, 0.6)
    weave = 0.38 * np.tanh(2 * wave(rng, len(course.points), range(4, 10)))
    canvas.line(course.offset(weave), thickness * rng.uniform(1, 1.4), racing)
    return canvas.finished(), course


def cones(rng: Generator) -> Trial:
    """A row of cones along each edge, in two colours or one, on a chart or on asphalt."""
    size = random_size(rng)
    colours = pick(rng, [("#1f4fff", "#e6c200")] * 3 + [("#ff7f0e", "#ff7f0e"), ("#e02020", "#2070ff")])
    canvas, box, _ = blank_chart(rng, size, {"left": colours[0], "right": colours[1]})
    if rng.random() < 0.35:
        canvas = Canvas(size, pick(rng, ["#3a3a3c", "#707070", "white"]))
    course = random_course(rng, box, size[0] * rng.uniform(0.022, 0.04), clearance_widths=2.8)
    spacing = course.width * rng.uniform(0.55, 1.1)
    radius = max(course.width * rng.uniform(0.08, 0.13), 2)
    is_round = rng.random() < 0.7
    for side, colour in zip((-0.5, 0.5), colours):
        row = resampled(course.offset(side), closed=True, step=spacing)
        for cone in row + rng.normal(0, 0.02 * course.width, row.shape):
            if is_round:
                canvas.disc(cone, radius, colour)
            else:
                canvas.polygon(cone + radius * np.array([(0, -1.4), (1.2, 0.8), (-1.2, 0.8)]), colour)
    return canvas.finished(), course


def in_axes(rng: Generator, photo: Image.Image, course: Course) -> Trial:
    """A photo shown inside a chart's axes."""
    canvas = Canvas((int(photo.width * 1.25), int(photo.height * 1.3)), "white")
    left, top = int(photo.width * 0.14), int(photo.height * 0.13)
    draw_axes(rng, canvas, (left - 1, top - 1, left + photo.width, top + photo.height), "white", "black")
    page = canvas.finished()
    page.paste(photo, (left, top))
    return page, Course(course.points + (left, top), course.closed, course.width)
