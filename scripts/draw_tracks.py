"""Draw the courses of courses.py into tracks/, refusing any that breaks a Robotrace rule.

A course's circles are joined by their common tangents into pieces of constant curvature. The rules, the
markers, the picture and the exact centre line all come from those pieces. Points on the board are complex
numbers in centimetres, with y up.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np
from courses import COURSES, Bend
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from scipy.spatial import KDTree

TRACKS = Path(__file__).resolve().parent.parent / "tracks"

# The contest's dimensions, in centimetres.
LINE_WIDTH = 1.9
MAX_LENGTH = 6000.0
MIN_RADIUS = 10.0
MIN_SPACING = 20.0  # between crossings, and between runs from centre to centre
MIN_STRAIGHT = 10.0  # on each side of a crossing, and outside the start and the goal
MAX_SKEW = math.radians(5)  # of a crossing, from a right angle
GOAL_TO_START = 100.0
MARKER_LENGTH = 4.0  # across the line; a marker is cut from the same tape, so it is one line wide
MARKER_OFFSET = 7.0  # from the middle of the line to the middle of the marker

CROSSING_REACH = 25.0  # the arms of a crossing, even skewed or bending, are MIN_SPACING apart by here
MARKER_GAP = LINE_WIDTH / 2  # three black pixels keep a marker apart from its neighbours
START_TO_BEND = 15.0  # a start late on its straight leaves room for the goal
MARGIN = 20.0  # clears the outermost markers
PIXELS_PER_CM = 6 / LINE_WIDTH
POINT_SPACING = 4.0  # of the centre lines that the bundled stages load, which is quicker than tracing
EPSILON = 1e-4  # circles that touch leave a tangent of rounding error, shorter than this


@dataclass(frozen=True)
class Piece:
    """A straight or an arc. `heading` is a unit vector, and positive curvature turns left."""

    start: complex
    heading: complex
    length: float
    curvature: float = 0.0


@dataclass(frozen=True)
class Course:
    """A closed line. Distances run from the start of its first piece, the straight with the gates."""

    pieces: tuple[Piece, ...]

    @classmethod
    def from_bends(cls, bends: list[Bend]) -> "Course":
        straights = [tangent(bends[i - 1], bend) for i, bend in enumerate(bends)]
        pieces = []
        for before, after, (_, _, radius) in zip(
            straights, straights[1:] + straights[:1], bends, strict=True
        ):
            sweep = cmath.phase(after.heading / before.heading) * math.copysign(1, radius) % math.tau
            entry = before.start + before.length * before.heading
            pieces += [before, Piece(entry, before.heading, sweep * abs(radius), 1 / radius)]
        return cls(tuple(piece for piece in pieces if piece.length > EPSILON))

    @property
    def joints(self) -> NDArray:
        """The distance at which each piece begins."""
        return np.cumsum([0.0] + [piece.length for piece in self.pieces[:-1]])

    @property
    def length(self) -> float:
        return sum(piece.length for piece in self.pieces)

    @property
    def start(self) -> float:
        """The distance of the start marker."""
        return self.pieces[0].length - START_TO_BEND

    def at(self, distances: ArrayLike) -> tuple[NDArray, NDArray]:
        """The points and unit headings at these distances."""
        distances = np.mod(distances, self.length)
        index = np.searchsorted(self.joints, distances, side="right") - 1
        start, heading, curvature = np.array([(p.start, p.heading, p.curvature) for p in self.pieces])[
            index
        ].T
        along = distances - self.joints[index]
        turn = along * curvature.real
        chord = along * np.sinc(turn / math.tau) * np.exp(0.5j * turn)
        return start + heading * chord, heading * np.exp(1j * turn)

    def sample(self, step: float) -> tuple[NDArray, NDArray]:
        """Evenly spaced distances and their points, for one lap from the start marker."""
        distances = self.start + np.linspace(0, self.length, math.ceil(self.length / step), endpoint=False)
        return distances, self.at(distances)[0]

    def apart(self, a: ArrayLike, b: ArrayLike) -> NDArray:
        """How far apart two distances are, the short way round."""
        return np.abs((np.subtract(a, b) + self.length / 2) % self.length - self.length / 2)

    def markers(self) -> tuple[NDArray, NDArray]:
        """Each marker's middle and heading: the corners on the left, then goal and start on the right."""
        points, headings = self.at([*self.joints, self.start - GOAL_TO_START, self.start])
        sides = np.array([1j] * len(self.pieces) + [-1j, -1j])
        return points + MARKER_OFFSET * sides * headings, headings

    def crossings(self) -> NDArray:
        """The distances of both passes, shape (n, 2), wherever two straights cross as the rules allow."""
        straights = [(at, p) for at, p in zip(self.joints, self.pieces, strict=True) if not p.curvature]
        found = []
        for (a_begins, a), (b_begins, b) in combinations(straights, 2):
            sine = cross(a.heading, b.heading)
            if abs(sine) < math.cos(MAX_SKEW):
                continue
            on_a, on_b = (
                cross(b.start - a.start, b.heading) / sine,
                cross(b.start - a.start, a.heading) / sine,
            )
            if min(on_a, a.length - on_a, on_b, b.length - on_b) >= MIN_STRAIGHT:
                found.append((a_begins + on_a, b_begins + on_b))
        return np.reshape(found, (-1, 2))


def cross(a: complex, b: complex) -> float:
    return (a.conjugate() * b).imag


def xy(points: NDArray) -> NDArray:
    return np.stack([points.real, points.imag], axis=-1)


def tangent(leaving: Bend, joining: Bend) -> Piece:
    """The one straight that leaves a circle and joins the next, each in its own sense of turning."""
    centre = complex(*leaving[:2])
    between, sidestep = complex(*joining[:2]) - centre, joining[2] - leaving[2]
    squared = abs(between) ** 2 - sidestep**2
    if squared < -(EPSILON**2):
        raise ValueError(f"no straight leads from the bend {leaving} to the bend {joining}")
    length = math.sqrt(squared) if squared > EPSILON**2 else 0.0
    heading = between / complex(length, sidestep)
    return Piece(centre - 1j * leaving[2] * heading, heading, length)


def crowded_runs(course: Course) -> NDArray:
    """The points where the line comes too near itself, other than at a lawful crossing."""
    distances, points = course.sample(step=0.5)
    pairs = KDTree(xy(points)).query_pairs(MIN_SPACING - EPSILON, output_type="ndarray")
    # Within half a turn of the tightest arc, two points belong to the same run.
    pairs = pairs[course.apart(*distances[pairs].T) > math.pi * MIN_RADIUS]
    for passes in course.crossings():
        near = course.apart(distances[pairs][..., None], passes) <= CROSSING_REACH
        pairs = pairs[~near.any(axis=1).all(axis=1)]
    return points[pairs[:, 0]]


def crowded_markers(course: Course) -> NDArray:
    """The middles of the markers that come too near the line or another marker."""
    middles, headings = course.markers()
    patch = np.add.outer(np.linspace(-0.5, 0.5, 9) * LINE_WIDTH, np.linspace(-0.5j, 0.5j, 17) * MARKER_LENGTH)
    patches = xy(middles[:, None] + headings[:, None] * patch.ravel())
    to_line, _ = KDTree(xy(course.sample(step=0.2)[1])).query(patches)
    crowded = to_line.min(axis=1) < LINE_WIDTH / 2 + MARKER_GAP
    owners = KDTree(patches.reshape(-1, 2)).query_pairs(MARKER_GAP, output_type="ndarray") // patch.size
    crowded[owners[owners[:, 0] != owners[:, 1]]] = True
    return middles[crowded]


def broken_rules(course: Course) -> Iterator[str]:
    """Name each rule that the course breaks, with one place where it does."""
    if course.length > MAX_LENGTH:
        yield f"the line is too long, at {course.length / 100:.1f} m"
    if course.pieces[0].curvature or course.start - GOAL_TO_START < MIN_STRAIGHT:
        yield "the first straight is too short for the goal and the start"
    crossings, _ = course.at(course.crossings()[:, 0])
    offences = {
        "an arc is too tight": [p.start for p in course.pieces if abs(p.curvature) > 1 / MIN_RADIUS],
        "crossings are too close": [a for a, b in combinations(crossings, 2) if abs(a - b) < MIN_SPACING],
        "runs are too close, or cross askew or near a bend": crowded_runs(course),
        "a marker touches something": crowded_markers(course),
    }
    for rule, places in offences.items():
        if len(places):
            yield f"{rule} at ({places[0].real:.0f}, {places[0].imag:.0f})"


def to_pixels(course: Course, points: NDArray) -> NDArray:
    """Board points as column + row * 1j in the course's picture."""
    _, line = course.sample(step=0.5)
    top_left = complex(line.real.min() - MARGIN, line.imag.max() + MARGIN)
    return np.conj(points - top_left) * PIXELS_PER_CM


def centre_line(name: str, step: float = 0.5) -> tuple[NDArray, float]:
    """The exact centre line of tracks/<name>.png, and its length in metres.

    The points have shape (n, 2) and are (column, row), with the first pixel's centre at (0, 0). They run in
    the driving direction from the start marker, evenly and at most `step` pixels apart; the first is not
    repeated at the end.
    """
    course = Course.from_bends(COURSES[name])
    return xy(to_pixels(course, course.sample(step / PIXELS_PER_CM)[1])), course.length / 100


def coverage(distance: NDArray, width: float) -> NDArray:
    """How much of a pixel a strip `width` centimetres wide covers, `distance` pixels from its middle."""
    return np.clip(width * PIXELS_PER_CM / 2 + 0.5 - np.abs(distance), 0, 1)


def draw(course: Course) -> Image.Image:
    """The line and its markers, white on black."""
    line = xy(to_pixels(course, course.sample(step=0.05)[1]))
    columns, rows = np.ceil(line.max(axis=0) + MARGIN * PIXELS_PER_CM).astype(int)
    pixels = np.arange(columns) + 1j * np.arange(rows)[:, None]
    reach = MARKER_LENGTH * PIXELS_PER_CM
    white = coverage(KDTree(line).query(xy(pixels), distance_upper_bound=reach)[0], LINE_WIDTH)
    middles, headings = course.markers()
    for middle, heading in zip(to_pixels(course, middles), headings, strict=True):
        window = tuple(slice(int(at - reach), int(at + reach)) for at in (middle.imag, middle.real))
        local = np.conj(pixels[window] - middle) / heading
        white[window] += coverage(local.real, LINE_WIDTH) * coverage(local.imag, MARKER_LENGTH)
    return Image.fromarray(np.round(255 * white).astype(np.uint8))


def write_runs(course: Course) -> None:
    """Two simulated logs of a course. The second brakes harder, but has less grip in left-hand bends."""
    distances, points = course.sample(step=0.5)
    bends = np.angle(course.at(distances + 2)[1] / course.at(distances - 2)[1]) / 0.04
    at, points = np.arange(len(points) + 1) * course.length / len(points) / 100, 10 * np.r_[points, points[0]]
    for name, left_grip, push in (("fast", 11, 7), ("slow", 7, 8.5)):
        squared = np.minimum(np.where(bends > 0, left_grip, 11) / (np.abs(bends) + 1e-9), 3.5**2)
        apart = np.abs((at[:, None] - at[:-1] + at[-1] / 2) % at[-1] - at[-1] / 2)
        speeds = np.sqrt((squared + 2 * push * apart).min(axis=1))
        times = np.r_[0, np.cumsum(np.diff(at) / speeds[:-1])]
        ticks = np.r_[np.arange(0, times[-1] - 0.005, 0.01), times[-1]].round(3)
        rows = np.c_[1000 * ticks, xy(np.interp(ticks, times, points))]
        header = "# A simulated run\nt_ms,x_mm,y_mm"
        np.savetxt(
            TRACKS / f"sprint-{name}.csv", rows, ["%.0f", "%.1f", "%.1f"], ",", header=header, comments=""
        )


def write_ocean() -> None:
    """The ocean stage's line, in metres: highest over the island at the origin, and deepest across from it."""
    a = np.linspace(0, 2 * np.pi, 73)
    x, y = 235 * np.sin(a) + 22 * np.sin(2 * a), 168 * (np.cos(a) - 1) + 16 * np.sin(2 * a) * np.sin(a)
    points = np.c_[x, y, 27 * np.cos(a) - 10].round(2) + 0
    np.savetxt(TRACKS / "ocean.csv", points, "%.2f", ",", header="x,y,z", comments="")


def main() -> None:
    courses = {name: Course.from_bends(bends) for name, bends in COURSES.items()}
    if faults := [f"{name}: {rule}" for name, course in courses.items() for rule in broken_rules(course)]:
        raise SystemExit("\n".join(faults))
    TRACKS.mkdir(exist_ok=True)
    write_ocean()
    write_runs(courses["sprint"])
    for name, course in courses.items():
        picture = draw(course)
        picture.save(TRACKS / f"{name}.png", optimize=True)
        line = xy(course.sample(step=POINT_SPACING)[1]) / 100
        line -= (line.min(axis=0) + line.max(axis=0)) / 2
        np.savetxt(TRACKS / f"{name}.csv", [*line, line[0]], "%.5f", ",", header="x,y", comments="")
        print(
            f"{name:<10} {course.length / 100:5.2f} m {len(course.crossings()):3} crossings"
            f"  {picture.width} x {picture.height}"
        )


if __name__ == "__main__":
    main()
