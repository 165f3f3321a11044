"""Prefer a whole to its parts. The best-scoring line may be only a stretch of a loop, or one edge of a road.

Each ratio here is the whole's value over the part's.
"""

import numpy as np

from trainview.tracing.scoring import Candidate

MIN_CONTAINED_SHARE = 0.9  # of the part's points; the rest allows for corners and loose ends

# A loop that completes an open line. Its awkward join may lower its quality a good deal.
MIN_LOOP_WIDTH_RATIO = 0.5
MIN_LOOP_QUALITY_RATIO = 0.5
MAX_EXTRA_GAP_WIDTHS = 3  # with more bare background under it, the loop's join is invented
MIN_CONTINUED_QUALITY_RATIO = 0.95

# A loop of which another is a short cut.
MIN_SHORT_CUT_SHARE = 0.8  # of the short cut's points lie on the loop
MIN_DETOUR_RATIO = 1.05  # in length: a smaller difference may be only a thin line's jitter
MIN_HOP_WIDTHS = 0.25  # of bare background, between two runs that lie side by side
MIN_SAME_WIDTH_RATIO = 0.7  # a narrower loop may be the road's lanes, one after the other

# A road that contains a line.
MIN_ROAD_QUALITY_RATIO = 0.65  # a road's width varies more than a drawn line's
MIN_EDGE_WIDTH_RATIO = 0.3  # heavy edges may be wider than the space between them
MIN_STRIPE_WIDTH_RATIO = 1.5  # a road that is no wider is the same line, found twice
EDGE_RADIUS_WIDTHS = 0.75  # of the road's width: edges lie just outside it
STRIPE_RADIUS_WIDTHS = 0.55  # and stripes inside it
MIN_CLOSED_LENGTH_RATIO = 0.2  # one line may run round a closed road several times, as its lanes
MIN_OPEN_LENGTH_RATIO = 0.7  # an open road must be most of the line
OUTLINE_LENGTH_RATIO = 0.47  # an open road is a little under half as long as the line round it
OUTLINE_LENGTH_TOLERANCE = 0.05
MAX_THIN_ROAD_SHARE = 0.01  # of the course's diagonal
MIN_BRIGHT_CHROMA = 120
MAX_CENTRED_WIDTHS = 0.1
MIN_SURFACE_WIDTH_RATIO = 0.3
CLEARLY_BETTER = 0.05  # in quality

# The core of a stroke with a casing.
MIN_CORE_WIDTH_RATIO = 0.55  # a narrower line is a stripe on a road
MAX_CORE_LENGTH_ERROR = 0.03


def enclosing_candidate(part: Candidate, found: list[Candidate]) -> Candidate:
    """The loop or road of which `part` is only a stretch, an edge, a lane or a stripe; or else `part` itself."""
    others = [other for other in found if other is not part]
    for other in sorted(others, key=lambda other: (other.closed, other.quality), reverse=True):
        if any(encloses(other, part) for encloses in (_completes, _continues, _goes_round, _contains)):
            return enclosing_candidate(other, others)
    return part


def without_casing(line: Candidate, found: list[Candidate]) -> Candidate:
    """The core of a stroke whose casing merges with the streets that it crosses; or else `line`."""
    cores = [
        core
        for core in found
        if not (core.foreground.is_between_edges or line.foreground.is_between_edges)
        and MIN_CORE_WIDTH_RATIO * line.width < core.width < line.width
        and abs(core.length / line.length - 1) < MAX_CORE_LENGTH_ERROR
        and _is_surface_of(line, core)
    ]
    return cores[0] if cores else line


def highlighted_line(road: Candidate, found: list[Candidate]) -> Candidate:
    """A road that is too thin to look like one is only the ground for a line of bright colour on it; or else `road`."""
    is_thin = road.width < MAX_THIN_ROAD_SHARE * np.hypot(*np.ptp(road.points, axis=0))
    if not (is_thin and road.foreground.is_between_edges):
        return road
    on_road = [
        line
        for line in found
        if not line.foreground.is_between_edges
        and line.closed == road.closed
        and line.quality > MIN_ROAD_QUALITY_RATIO * road.quality
        and _lies_along(road, line, road.width)
    ]
    bright = [line for line in on_road if line.chroma > MIN_BRIGHT_CHROMA]
    has_plain_edges = any(line.chroma < MIN_BRIGHT_CHROMA / 3 for line in on_road)
    return bright[0] if bright and has_plain_edges else road


def _completes(loop: Candidate, line: Candidate) -> bool:
    """An open line whose ends are joined by foreground, however awkwardly, is a loop."""
    return (
        loop.closed
        and not line.closed
        and loop.width > MIN_LOOP_WIDTH_RATIO * line.width
        and loop.quality > MIN_LOOP_QUALITY_RATIO * line.quality
        and loop.gap < line.gap + MAX_EXTRA_GAP_WIDTHS * line.width
        and _lies_along(line, loop, line.width)
    )


def _continues(longer: Candidate, line: Candidate) -> bool:
    """An open line that goes on just as well in another foreground was cut short in this one."""
    return (
        not (longer.closed or line.closed)
        and longer.length > line.length + MAX_EXTRA_GAP_WIDTHS * line.width
        and longer.width > MIN_SURFACE_WIDTH_RATIO * line.width
        and longer.quality * longer.purity > MIN_CONTINUED_QUALITY_RATIO * line.quality * line.purity
        and longer.gap <= line.gap + line.width
        and _lies_along(line, longer, line.width / 2 + 1)
    )


def _goes_round(loop: Candidate, short_cut: Candidate) -> bool:
    """A loop that hops over bare ground is a short cut, if a longer and better one stays on the line."""
    return bool(
        loop.closed
        and short_cut.closed
        and loop.length > MIN_DETOUR_RATIO * short_cut.length
        and MIN_SAME_WIDTH_RATIO < loop.width / short_cut.width < 1 / MIN_SAME_WIDTH_RATIO
        and loop.quality > short_cut.quality
        and loop.gap < short_cut.gap - MIN_HOP_WIDTHS * short_cut.width
        and np.mean(loop.distances(short_cut.points) < short_cut.width / 2) > MIN_SHORT_CUT_SHARE
    )


def _contains(road: Candidate, line: Candidate) -> bool:
    """Whether `line` is an edge of `road`, or a lane or stripe on it."""
    is_edge = _may_be_edge_of(road, line)
    if is_edge:
        min_width_ratio = MIN_EDGE_WIDTH_RATIO
        radius = EDGE_RADIUS_WIDTHS * road.width + line.width
    else:
        min_width_ratio = MIN_STRIPE_WIDTH_RATIO
        radius = STRIPE_RADIUS_WIDTHS * road.width
    length_ratio = road.length / line.length
    is_outline = is_edge and abs(length_ratio - OUTLINE_LENGTH_RATIO) < OUTLINE_LENGTH_TOLERANCE
    if road.closed:
        is_long_enough = length_ratio > MIN_CLOSED_LENGTH_RATIO
    else:
        is_long_enough = not line.closed and length_ratio > MIN_OPEN_LENGTH_RATIO
    return (
        road.width > min_width_ratio * line.width
        and road.quality > MIN_ROAD_QUALITY_RATIO * line.quality
        and (is_outline or is_long_enough)
        and _lies_along(line, road, radius)
        and not _is_surface_of(road, line)
    )


def _is_surface_of(road: Candidate, band: Candidate) -> bool:
    """Whether `band` is the road itself, and `road` only adds its verges and follows it less well."""
    is_centred = np.median(road.distances(band.points)) < MAX_CENTRED_WIDTHS * road.width
    is_wide = band.width > MIN_SURFACE_WIDTH_RATIO * road.width
    return bool(
        is_centred and is_wide and band.closed >= road.closed and band.quality > road.quality + CLEARLY_BETTER
    )


def _may_be_edge_of(road: Candidate, line: Candidate) -> bool:
    if line.foreground.is_between_edges:
        return False
    if road.foreground.is_between_edges:
        return line.width < road.width or road.is_flanked(line.foreground.mask, line.width)
    return bool(road.runs_between(line.foreground.mask).mean() > MIN_CONTAINED_SHARE)


def _lies_along(part: Candidate, whole: Candidate, radius: float) -> bool:
    return bool(np.mean(whole.distances(part.points) < radius) > MIN_CONTAINED_SHARE)
