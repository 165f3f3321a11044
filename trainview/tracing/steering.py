"""Following the points that a user has put on the line.

The points may be on a band of colour, beside a thin stroke, or in the empty space between edges. Each of those
readings gives a mask and a minimal path through it, and the path that keeps best to the middle of its mask wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import skimage as ski
from PIL import Image, ImageFilter
from scipy.spatial import KDTree

from trainview.arrays import Array, norm, true_spans
from trainview.tracing.choice import choose_line
from trainview.tracing.line import Line, Refusal
from trainview.tracing.markers import find_start
from trainview.tracing.minimal_path import MAX_NODES, Ridge, StepGraph, distances_to
from trainview.tracing.morphology import as_grey, closing, closing_by_disc, remove_small_components
from trainview.tracing.palette import SAME_COLOUR_DISTANCE
from trainview.tracing.refinement import refine_centre_line
from trainview.tracing.road_widths import road_widths
from trainview.tracing.sampling import sample_nearest
from trainview.tracing.segmentation import Foreground
from trainview.tracing.tips import with_sharp_tips
from trainview.track import polyline

# Reading the picture.
MAX_PIXELS = 1_000_000  # a larger picture is reduced, so that the route keeps up with the clicks
SLACK_SIDES = 0.007  # how far a click may miss a thin line
GROUND_SIDES = 0.012  # the ground's colour is a median over five cells of this size
DARK_LEVEL = 120  # added to a brightness that divides, so that noise in black is no contrast
MIN_CONTRAST = 0.045  # of the brightness: a pencil line has more, and the grain of paper less
MARKING_SIDES = 0.06  # a smaller mark on a road is a dash or a label, not an edge
MAX_SPECK_PIXELS = 12  # in area: a smaller hole in a mask is noise, and a cone is larger
MIN_ROOM_SIDES = 0.05  # a wider line, like empty ground, has no steady edges to be centred between

# What a route must be.
MIN_FIT = 0.5  # the share of a route that must be in the middle of a line: dashes have this much
MIN_OPEN_WIDTHS = 8  # a shorter open route is only the middle of a blot
MAX_GAP_WIDTHS = 3  # a longer stretch off the line is refused, if it is also longer than the next limit
MAX_GAP_SIDES = 0.05
CLOSING_FIT_RATIO = 0.8  # a way back to the start that fits this well, beside the rest, is part of the line

# Choosing among routes.
OPEN_FACTOR = 0.85  # a reading that finds only a part of the line gives an open route
SWERVE_FACTOR = 0.8  # of a route's score, for each right angle that it turns at a junction or over a gap
MIN_PURITY = 0.75  # a line may change colour, so that alone never rules it out
MIN_SCORE = 0.55  # a route with less has only found its way through clutter
CONCLUSIVE_SCORE = 0.93  # no other reading is tried after this
MIN_SHARED = 0.9  # a minimal path with this much along the automatic line confirms that line

REMEDY = "Put more points on the line near there, or move those that are off it."


def find_line(image: Image.Image, waypoints: Array, colour: Array | None) -> Line:
    """The line in an RGB image at the working size, through `waypoints` (K, 2); or a `Refusal`."""
    if len(waypoints) < 2:
        return choose_line(image, waypoints, colour)
    try:
        proposal = choose_line(image, waypoints, colour)
    except Refusal:
        return follow_points(image, waypoints)

    # A loop with the points on it is believed. An open line may be only a part, and one beside them only an edge.
    misses = _distances(waypoints, proposal) - proposal.width / 2
    is_near = misses.max() < 2 * SLACK_SIDES * max(image.size)
    if is_near and proposal.closed and np.median(misses) < 1 and not proposal.may_cut_edges:
        return proposal
    try:
        followed = follow_points(image, waypoints)
    except Refusal:
        if is_near:
            return proposal
        raise
    if proposal.may_cut_edges and followed.closed:
        return followed
    is_shared = _distances(followed.points, proposal) < (followed.width + proposal.width) / 2
    is_same = is_shared.mean() > MIN_SHARED and proposal.closed >= followed.closed
    is_on_it = np.median(misses) < 1 and not followed.closed
    return proposal if is_near and (is_same or is_on_it) else followed


def follow_points(image: Image.Image, waypoints: Array) -> Line:
    """The minimal path through two or more `waypoints` (K, 2), over pixels that look like them; or a `Refusal`."""
    zoom = max((image.width * image.height / MAX_PIXELS) ** 0.5, 1)
    size = round(image.width / zoom), round(image.height / zoom)
    zooms = np.divide(image.size, size)
    slack = SLACK_SIDES * max(size)
    points = (waypoints + 0.5) / zooms - 0.5
    paths = []
    image = image.resize(size, Image.Resampling.BOX)
    for mask, prior in _readings(image, points, slack):
        if path := _minimal_path(mask, points, slack):
            path = replace(path, weight=path.weight * prior * _purity(path, np.asarray(image), points))
            paths.append(path)
            if path.score > CONCLUSIVE_SCORE and np.ptp(path.longest_gap) < path.ridge.spacing:
                break
    if not paths:
        raise Refusal("no line joins the points {}", "Move them onto the line.", waypoints)
    best = max(paths, key=lambda path: path.score)
    if best.score < MIN_SCORE:
        place = (best.points[None, int(best.longest_gap.mean())] + 0.5) * zooms - 0.5
        raise Refusal("the line through the given points is lost at {}", REMEDY, place)
    line = _centred(best)
    return replace(
        line,
        points=(line.points + 0.5) * zooms - 0.5,
        width=line.width * zoom,
        widths=None if line.widths is None else line.widths * zoom,
        pixels_per_metre=line.pixels_per_metre and line.pixels_per_metre * zoom,
    )


def _readings(image: Image.Image, waypoints: Array, slack: float) -> Iterator[tuple[Array, float]]:
    """Masks (H, W) of what the points may be on, each with a weight that is less if it blurs detail."""
    pixels = np.asarray(image, np.float32)
    cells = image.reduce(max(round(GROUND_SIDES * max(image.size)), 1)).filter(ImageFilter.MedianFilter(5))
    ground = np.asarray(cells.resize(image.size, Image.Resampling.BILINEAR), np.float32)
    contrast = norm(pixels - ground) / (norm(np.maximum(pixels, ground)) + DARK_LEVEL)  # the same in shade

    def distance_to(colours: Array) -> Array:
        distinct = [
            c for i, c in enumerate(colours) if (norm(colours[:i] - c) > SAME_COLOUR_DISTANCE / 2).all()
        ]
        return np.min([norm(pixels - colour) for colour in distinct], axis=0)

    unlikeness = distance_to(sample_nearest(pixels, waypoints))
    is_alike = unlikeness < 2 * SAME_COLOUR_DISTANCE
    yield is_alike, 1

    # The pixel that stands out most near each point is on the stroke, if there is one.
    offsets = np.argwhere(np.ones((2 * int(slack) + 1,) * 2)) - int(slack)
    around = waypoints[:, None] + offsets
    boldest = (sample_nearest(contrast, around) * (1 - norm(offsets) / (4 * slack))).argmax(axis=1)
    on_stroke = around[np.arange(len(around)), boldest]
    boldness = np.median(sample_nearest(contrast, on_stroke))
    if boldness > MIN_CONTRAST:
        colours = sample_nearest(pixels, on_stroke)
        tolerance = np.median(norm(colours - sample_nearest(ground, on_stroke))) / 2
        yield distance_to(np.median(colours, axis=0)[None]) < tolerance, 1
        yield contrast > 0.4 * boldness, 1  # a stroke that changes colour, or is unevenly lit

    yield unlikeness < 6 * SAME_COLOUR_DISTANCE, 1  # between bold edges or cones, over a faint grid
    yield unlikeness < SAME_COLOUR_DISTANCE, 1  # a road that is nearly the colour of its verge
    edges = remove_small_components(contrast > MIN_CONTRAST, MARKING_SIDES * max(image.size))
    yield ~edges, 1  # between faint edges, in uneven light
    yield closing(is_alike, round(slack / 2)), 0.95  # a road with markings
    is_ink = norm(pixels - np.median(ground[::8, ::8], axis=(0, 1))) > 2 * SAME_COLOUR_DISTANCE
    yield closing_by_disc(is_ink, slack), 0.95  # lanes, stripes or dashes, as one band


@dataclass(frozen=True, eq=False)
class _Path:
    """A route through one reading of the picture."""

    points: Array
    """(N, 2), a pixel apart."""
    closed: bool
    ridge: Ridge
    swerves: float
    weight: float = 1
    """How well it agrees with the user's points, from 0 to 1."""

    @cached_property
    def is_on_line(self) -> Array:
        is_central = distances_to(self.ridge.nodes, self.points) < self.ridge.spacing
        crowding = KDTree(self.points).query_ball_point(self.points, self.ridge.spacing, return_length=True)
        is_retraced = crowding > 3.5 * self.ridge.spacing  # a single pass leaves 2 spacings of points so near
        return is_central & ~is_retraced & (self.ridge.flaws(self.points) < 0.5)

    @property
    def longest_gap(self) -> Array:
        """The first and the last index of the longest stretch that is off the line."""
        spans = np.vstack([true_spans(~self.is_on_line), [0, 1]])
        return spans[np.diff(spans).argmax()] - [0, 1]

    @property
    def is_sound(self) -> bool:
        limit = max(MAX_GAP_WIDTHS * 2 * self.ridge.radius, MAX_GAP_SIDES * max(self.ridge.clearance.shape))
        is_line = self.closed or len(self.points) > MIN_OPEN_WIDTHS * 2 * self.ridge.radius
        return bool(is_line and np.ptp(self.longest_gap) < limit and self.is_on_line.mean() > MIN_FIT)

    @property
    def score(self) -> float:
        fit = self.is_on_line.mean() * self.weight * (1 if self.closed else OPEN_FACTOR)
        fit *= SWERVE_FACTOR**self.swerves
        return float(fit if self.is_sound else fit - 1)


def _minimal_path(mask: Array, waypoints: Array, slack: float) -> _Path | None:
    """The route through the points in one mask: a loop if the line leads on to its start, or else end to end."""
    ridge = Ridge(ski.morphology.remove_small_holes(mask, max_size=MAX_SPECK_PIXELS), waypoints, slack)
    nodes = ridge.nodes
    if not 4 < len(nodes) < MAX_NODES:
        return None
    reach = ridge.radius + slack
    is_stray = distances_to(nodes, waypoints) > reach  # such as in a gap between dashes
    if is_stray.mean() > 0.5:
        return None
    nodes = np.vstack([nodes, waypoints[is_stray]])
    graph = StepGraph(nodes, ridge)
    route = graph.through(waypoints)
    if len(route) < 2:
        return None

    def as_path(steps: Array, closed: bool) -> _Path:
        points = ridge.climbed(graph.points(steps)[: -1 if closed else None], closed)
        return _Path(polyline.resample(points, closed, 1), closed, ridge, graph.swerves(steps))

    path = as_path(route, False)
    if len(loop := graph.closed(route)):
        way_back = as_path(loop[len(route) - 1 :], False)
        is_retraced = distances_to(path.points, way_back.points) < ridge.spacing
        joints = 4 * ridge.spacing / len(way_back.points)  # its two ends always lie on the route
        fit = np.mean(way_back.is_on_line & ~is_retraced) + joints
        if as_path(loop, True).is_sound and fit > CLOSING_FIT_RATIO * path.is_on_line.mean():
            path = as_path(loop, True)
    if not path.closed:
        path = as_path(graph.extended(graph.extended(route[::-1] ^ 1)[::-1] ^ 1), False)
    misses = distances_to(path.points, waypoints) / reach
    if misses.max() > 2:
        return None
    return replace(path, weight=1 - float(np.where(is_stray, 1, misses).mean()) / 2)


def _purity(path: _Path, pixels: Array, waypoints: Array) -> float:
    """1 for a path that keeps the colours that it has at the user's points, and less as it strays from them."""
    at_waypoints = path.points[norm(path.points - waypoints[:, None]).argmin(axis=1)]
    unlikeness = distances_to(sample_nearest(pixels, at_waypoints), sample_nearest(pixels, path.points))
    return max(1 - float(np.mean(path.is_on_line & (unlikeness > 3 * SAME_COLOUR_DISTANCE))), MIN_PURITY)


def _centred(path: _Path) -> Line:
    mask = path.ridge.clearance > 0
    coverage = as_grey(mask)
    points, closed = polyline.resample(path.points, path.closed, path.ridge.spacing / 4), path.closed
    width = max(2 * float(np.median(sample_nearest(path.ridge.clearance, points))) - 1, 1)
    if not path.ridge.is_empty_ground and width < MIN_ROOM_SIDES * max(mask.shape):
        points, width = refine_centre_line(points, closed, width, coverage)
        points = with_sharp_tips(points, closed, width, coverage)
        if closed and (start := find_start(points, width, coverage)):
            return Line(start.points, True, width, pixels_per_metre=start.pixels_per_metre)
    widths = road_widths(points, closed, width, Foreground(coverage, mask, mask))
    return Line(points, closed, float(np.median(widths)), widths, path.ridge.is_empty_ground)


def _distances(points: Array, line: Line) -> Array:
    return distances_to(polyline.resample(line.points, line.closed, 1), points)
