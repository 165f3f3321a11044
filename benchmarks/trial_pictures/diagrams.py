"""Published maps and plain drawings."""

import numpy as np
from numpy.random import Generator

from .canvas import Canvas, Trial, free_spots, pick, random_size
from .courses import blob, circuit, contest, inset, open_line, random_course, rotated, star, wave

PAGES_AND_INKS = [
    ("white", "black"),
    ("white", "#c02020"),
    ("#f4efe2", "#203a80"),
    ("#101014", "white"),
    ("#1d5a38", "#f0f0e0"),
]
PLACES = ["Mill Road", "Station", "North Park", "Harbour", "Old Town", "School", "Hill Street"]


def street_map(rng: Generator) -> Trial:
    """A route in a strong colour over streets, buildings, parks and a river."""
    size = random_size(rng)
    land, block, park, water, street, main_road, ink = pick(
        rng,
        [
            ("#f2efe9", "#d9d0c9", "#c8e6b0", "#aad3df", "white", "#fcd6a4", "#444444"),
            ("#e8eaed", "#dadce0", "#b8e0c0", "#9cc0f9", "white", "#fde293", "#5f6368"),
            ("#242a33", "#2e3540", "#25402f", "#17263c", "#48505c", "#746855", "#b0b4ba"),
        ],
    )
    canvas = Canvas(size, land)
    count = rng.integers(16, 30)
    ticks = np.linspace(-0.75, 0.75, count) * size[0]
    spacing = ticks[1] - ticks[0]
    junctions = np.stack(np.meshgrid(*(ticks + rng.normal(0, spacing / 6, (2, count)))), axis=-1)
    junctions = rotated(junctions + rng.normal(0, spacing / 14, junctions.shape), rng.uniform(0, np.pi))
    junctions += np.divide(size, 2)
    for row, column in np.ndindex(count - 1, count - 1):
        corners = junctions[[row, row, row + 1, row + 1], [column, column + 1, column + 1, column]]
        lot = 0.7 * corners + 0.3 * corners.mean(axis=0)
        canvas.polygon(*((corners, park) if rng.random() < 0.12 else (lot, pick(rng, [block, block, land]))))
    river = np.column_stack([np.linspace(0, 1, 120), rng.uniform(0.2, 0.8) + 0.15 * wave(rng, 120, (1, 2))])
    canvas.stroke(river * size, rng.uniform(15, 50), water)
    for road in [*junctions, *junctions.swapaxes(0, 1)]:
        width, colour = (9, main_road) if rng.random() < 0.12 else (4, street)
        canvas.line(road, width + 2, block)
        canvas.line(road, width, colour)
    for spot in rng.random((16, 2)) * size:
        canvas.text(spot, pick(rng, PLACES), 13, ink)

    shapes = (circuit, circuit, contest, open_line)
    course = random_course(rng, inset(size, rng.uniform(0.1, 0.22)), rng.uniform(3.5, 8), shapes, 4)
    canvas.stroke(course.offset(), course.width + 3, street)
    canvas.stroke(course.offset(), course.width, pick(rng, ["#fc4c02", "#1a73e8", "#e01b24", "#a030d0"]))
    canvas.disc(course.points[0], 9, "white")
    canvas.disc(course.points[0], 7, "#20a040")
    return canvas.finished(), course


def published_map(rng: Generator) -> Trial:
    """A circuit with a coloured stripe for each sector, numbered discs, and names."""
    size = random_size(rng)
    page, road, ink = pick(rng, [("white", "#15151e", "black")] * 2 + [("#15151e", "#55555f", "white")])
    canvas = Canvas(size, page)
    course = random_course(rng, inset(size, 0.14), size[0] * rng.uniform(0.011, 0.022), (circuit,), 2.5)
    width = course.width
    canvas.stroke(course.offset(), width, road)
    offset, thickness = pick(rng, [(0, 0.3), (0, 0.45), (0.75, 0.25)])
    for sector, colour in zip(np.array_split(course.offset(offset), 3), ["#e10600", "#00a8e8", "#ffd100"]):
        canvas.stroke(sector, thickness * width, colour)
    radius = size[0] * rng.uniform(0.012, 0.017)
    reach = (radius + rng.uniform(-2, 7)) / width + 0.5
    disc, figure = pick(rng, [(road, "white"), ("#e8e8e8", "black")])
    corners = course.every(course.length / rng.integers(10, 20))
    for number, index in enumerate(corners[1:], start=1):
        centre = pick(rng, course.rung(index - rng.integers(8), -reach, reach))
        canvas.disc(centre, radius, road)
        canvas.disc(centre, radius - 1.5, disc)
        canvas.text(centre, str(number), 1.2 * radius, figure)
    canvas.dashes(course.rung(0, -1, 1), width / 2, ink, width / 2, 0.5)
    labels = ["SECTOR 1", "DRS ZONE", "Speed trap", "Hairpin"]
    for spot, label in zip(free_spots(rng, size, course, 5 * radius, len(labels)), labels):
        canvas.text(spot, label, 1.2 * radius, ink)
    canvas.text((20, 12), "GRAND PRIX CIRCUIT  4.3 km", size[1] / 28, ink, "lt")
    return canvas.finished(), course


def fat_dashes(rng: Generator) -> Trial:
    size = random_size(rng)
    page, ink = pick(rng, PAGES_AND_INKS)
    canvas = Canvas(size, page)
    width = size[0] * rng.uniform(0.011, 0.026)
    course = random_course(rng, inset(size, 0.12), width, (blob, circuit, contest), 4.5)
    canvas.dashes(course.offset(), width, ink, width * rng.uniform(2, 4), rng.uniform(0.55, 0.72))
    return canvas.finished(), course


def sharp_tips(rng: Generator) -> Trial:
    size = random_size(rng)
    page, ink = pick(rng, PAGES_AND_INKS)
    canvas = Canvas(size, page)
    course = random_course(rng, inset(size, 0.1), rng.uniform(3, 18), (star,))
    canvas.stroke(course.offset(), course.width, ink)
    return canvas.finished(), course
