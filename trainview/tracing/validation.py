"""Reasons not to believe the best route. A refusal that points at the trouble is better than a wrong track."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from trainview.arrays import Array, norm, true_spans
from trainview.tracing.descriptors import rectilinear_share
from trainview.tracing.explanation import bare_stretches
from trainview.tracing.line import Refusal
from trainview.tracing.links import log_width_ratio
from trainview.tracing.matching import find_routes
from trainview.tracing.sampling import right_normals, sample_nearest
from trainview.tracing.scoring import Candidate, Criterion
from trainview.track import polyline

MIN_LOOP_QUALITY = 0.5  # one flaw of its `HALF_` size brings a route down to this
MIN_OPEN_QUALITY = 0.65  # chance makes an open line far more often than a loop
MIN_ANGULAR_WIDTHS = 30  # in length, for an open line of right angles or a single arc
MAX_LETTER_RECTILINEAR = 0.7  # a fat line's corners take up much of its length
GUIDED_QUALITY_FACTOR = 0.6  # a line that the user has pointed at needs less evidence
MIN_UNBROKEN_WIDTHS = 300  # and so does a long drawn loop with no gap, though a chart's markers swell it
MIN_UNBROKEN_PURITY = 0.95  # it may cross itself, but turns at no junction
MIN_BOXED_SHARE = 0.95  # of a frame runs along its own bounding box
MIN_FRAME_STUBS = 8  # ticks, walls and corners. A square course has only its four corners and a start line
MAX_BARE_SHARE = 0.12  # of its length, in one stretch

# An open route along a band that goes on.
MIN_BAND_SIDES = 0.025  # a thinner line may merge with a map's streets and still be whole
MIN_BAND_SHARE = 0.4  # of the band's area

# A photograph is full of lines that are no track.
MIN_PHOTO_LAYER_SHARE = 0.25  # a line that explains less of its layer must be a flawless loop
FLAWLESS_QUALITY = 0.85
MIN_LONE_LAYER_SHARE = 0.7  # a flawless loop with little else like it may be half as large
MIN_PHOTO_EXTENT_SIDES = 0.45  # whoever photographs a track fills the picture with it
MIN_PHOTO_TURNING_RAD = 2  # a straighter open line is a horizon or a table's edge

# An end that runs into its own line. Each limit is the sum of its two parts.
MIN_RETURN_WIDTHS = 6  # along the line: nearer points are simply the end's own stretch
MIN_RETURN_PX = 12
MAX_CONTACT_WIDTHS = 3  # the skeleton's ends are trimmed back by less than this
JUNCTION_MARGIN_PX = 4

# Side routes: lines that the route leaves unused.
MAX_SIDE_WIDTH_RATIO = 1.4  # within this, a side route is drawn as the track is
MIN_SIDE_LENGTH_RATIO = 0.12  # of the route's length: a shorter one is a gate, a decoy or a slip of the pen
MAX_JUNCTION_WIDTHS = 2.5  # a side route that comes this near joins the route
MAX_PIT_LANE_WIDTHS = 6  # a side route that stays this near is not another way round
MAX_BREAK_SIDES = 0.12  # line ends this near to each other may be one line, interrupted

# Stretches of road beside the route.
MIN_ROAD_WIDTH_RATIO = 3  # a narrower space is not a road with this line as its edge
ROAD_RADIUS_WIDTHS = 0.8  # of the road's width: its edges lie within this of its middle
MAX_BESIDE_ROAD_SHARE = 0.8  # a line with road along more of it is only that road's edge

# Rivals: other lines that might be the one meant.
MIN_RIVAL_SCORE_RATIO = 0.55  # scores are too rough to decide between closer lines
MIN_RIVAL_WIDTH_RATIO = 0.55  # construction lines and contours are drawn finer
MIN_RIVAL_CONTRAST_RATIO = 0.5  # and a map's streets fainter than the route on it
RIVAL_CLEARANCE_WIDTHS = 0.75  # of the two widths' sum: nearer points are on the same line
MIN_RIVAL_APART_SHARE = 0.6  # with less of it apart, it is a variant of the same route
MIN_GRAPH_PROGRESS = 0.97  # of its travel across the picture goes one way

HINT_ADVICE = "Mark the line with --through X,Y, name its colour with --line-colour, or --crop to it."
FLAWS = {
    Criterion.EVEN_WIDTH: "keeps changing its width",
    Criterion.SMOOTHNESS: "is a scribble",
    Criterion.CONTINUITY: "is too broken up",
    Criterion.COMPLETENESS: "misses part of the road",
    Criterion.ELONGATION: "is a blot",
    Criterion.VISIBILITY: "hardly stands out",
}


def find_problems(best: Candidate, found: list[Candidate], waypoint_count: int) -> Iterator[Refusal]:
    """What is wrong with `best`, the most basic first. One waypoint picks a line, and two pick a way along it."""
    yield from _check_quality(best, is_guided=waypoint_count > 0)
    if waypoint_count < 2:
        yield from _check_bare_ground(best)
        yield from _check_ends(best)
        yield from _check_road_goes_on(best)
        for side_route in _side_routes(best):
            yield from _check_side_route(best, side_route)
    if waypoint_count == 0:
        yield from _check_road_edge(best, found)
        yield from _check_rivals(best, found)


def _check_quality(best: Candidate, is_guided: bool) -> Iterator[Refusal]:
    """The route must look like a track."""
    min_quality = MIN_LOOP_QUALITY if best.closed else MIN_OPEN_QUALITY
    is_unbroken = (
        best.closed and best.palette.is_drawing and best.purity > MIN_UNBROKEN_PURITY and not best.gap
    )
    if is_guided or (is_unbroken and best.length > MIN_UNBROKEN_WIDTHS * best.width):
        min_quality *= GUIDED_QUALITY_FACTOR
    if best.quality < min_quality:
        flaw = FLAWS[min(best.criteria, key=lambda criterion: best.criteria[criterion])]
    elif not is_guided and _is_letter(best):
        flaw = "is only like a letter"
    elif not is_guided and _is_frame(best):
        flaw = "is only a frame"
    elif not is_guided and _is_photo_clutter(best):
        flaw = "is only one small part of a photograph"
    else:
        return
    cause = "nothing in it looks like a track: the likeliest line, at {}, " + flaw
    yield Refusal(cause, HINT_ADVICE, best.midpoint)


def _is_letter(line: Candidate) -> bool:
    is_stubby = not line.closed and line.length < MIN_ANGULAR_WIDTHS * line.width
    return is_stubby and (line.is_guide or rectilinear_share(line.points) > MAX_LETTER_RECTILINEAR)


def _is_frame(line: Candidate) -> bool:
    """Whether it is a box, or some sides of one, on which other lines end: a chart's axes, or a plan's outer wall."""
    to_box = np.minimum(line.points - line.points.min(axis=0), line.points.max(axis=0) - line.points)
    is_boxed = np.mean(to_box.min(axis=1) < line.width / 2 + JUNCTION_MARGIN_PX) > MIN_BOXED_SHARE
    if not (is_boxed and line.is_guide and line.palette.is_drawing):
        return False
    points = polyline.resample(line.points, line.closed, 1)
    beside = (line.width / 2 + line.layer.cell_px + 1.5) * right_normals(points, line.closed)
    right, left = (sample_nearest(line.foreground.mask, points + side * beside) for side in (1, -1))
    return len(true_spans(right | left)) >= MIN_FRAME_STUBS


def _is_photo_clutter(line: Candidate) -> bool:
    if line.palette.is_drawing:
        return False
    is_flawless_loop = line.closed and line.quality >= FLAWLESS_QUALITY
    is_minor = line.layer_share < MIN_PHOTO_LAYER_SHARE and not is_flawless_loop
    min_extent = MIN_PHOTO_EXTENT_SIDES * line.foreground.longer_side
    is_alone = is_flawless_loop and line.layer_share > MIN_LONE_LAYER_SHARE and not line.is_guide
    is_small = np.ptp(line.points, axis=0).max() < (min_extent / 2 if is_alone else min_extent)
    is_straight = not line.closed and line.total_turning < MIN_PHOTO_TURNING_RAD
    return bool(is_minor or is_small or is_straight)


def _check_bare_ground(best: Candidate) -> Iterator[Refusal]:
    """The route must not run far where the picture shows no such line."""
    stretch = max(bare_stretches(best), key=len, default=None)
    if stretch is not None and polyline.distances(stretch)[-1] > MAX_BARE_SHARE * best.length:
        middle = stretch[[len(stretch) // 2]]
        yield Refusal("the line cannot be followed near {}", f"Draw it in. Or: {HINT_ADVICE}", middle)


def _check_road_goes_on(best: Candidate) -> Iterator[Refusal]:
    """An open route along a wide band must explain much of that band, which may go on in runs too close to part."""
    foreground = best.foreground
    if best.closed or foreground.is_between_edges or best.width < MIN_BAND_SIDES * foreground.longer_side:
        return
    labels, _ = ndimage.label(foreground.mask)
    own = np.setdiff1d(sample_nearest(labels, best.points), [0])
    if best.length * best.width < MIN_BAND_SHARE * np.isin(labels, own).sum():
        yield Refusal("the road cannot be followed beyond {}", HINT_ADVICE, best.points[[0, -1]])


def _check_ends(best: Candidate) -> Iterator[Refusal]:
    """An open route must not end on its own middle, as the figure 6 does."""
    if best.closed:
        return
    places = [points[0] for points in (best.points, best.points[::-1]) if _starts_on_itself(points, best)]
    if places:
        remedy = "Erase the stub, or join it up smoothly."
        yield Refusal("the line runs into itself at {}", remedy, np.array(places))


def _starts_on_itself(points: Array, line: Candidate) -> bool:
    """Whether foreground joins the first of `points` (N, 2) to a much later one."""
    is_later = polyline.distances(points) > MIN_RETURN_WIDTHS * line.width + MIN_RETURN_PX
    distances = np.where(is_later, norm(points - points[0]), np.inf)
    if distances.min() >= MAX_CONTACT_WIDTHS * line.width + JUNCTION_MARGIN_PX:
        return False
    bridge = np.linspace(points[0], points[distances.argmin()], 12)
    return bool(sample_nearest(line.foreground.mask, bridge).all())


def _side_routes(best: Candidate) -> Iterator[Candidate]:
    """Long, convincing lines of the route's own width and colour that it leaves unused."""
    layer = best.layer
    unused = [
        branch
        for branch in layer.branches
        if abs(log_width_ratio(branch.width, best.route.width)) < np.log(MAX_SIDE_WIDTH_RATIO)
        and np.median(best.distances(layer.to_pixels(branch.points))) > best.width
    ]
    min_length = MIN_SIDE_LENGTH_RATIO * best.route.length
    if sum(branch.length for branch in unused) < min_length:
        return
    for route in find_routes(unused, layer, waypoints=np.empty((0, 2))):
        line = Candidate(route, layer, best.palette)
        if route.length >= min_length and line.quality >= MIN_LOOP_QUALITY and best.has_colour_of(line):
            yield line


def _check_side_route(best: Candidate, side: Candidate) -> Iterator[Refusal]:
    """A side route must not be another way to go, nor the route's continuation after a break."""
    distances = best.distances(side.points)
    junctions = _junctions(best, side, distances)
    if best.closed:
        rejoins = len(junctions) == (1 if side.closed else 2)
        if not rejoins or distances.max() <= MAX_PIT_LANE_WIDTHS * best.width:
            return
    if len(junctions):
        nearest = norm(best.points - junctions[:, None]).argmin(axis=1)
        remedy = "Mark the way with --through X,Y on each arm to take, or erase the others."
        yield Refusal("the line branches at {}, so there is no single route", remedy, best.points[nearest])
    if not side.closed:
        ends = best.points[[0, -1]]
        gaps = norm(side.points[[0, -1], None] - ends).min(axis=0)
        is_break = gaps < MAX_BREAK_SIDES * best.foreground.longer_side
        if is_break.any():
            cause = "the line breaks off at {}, too far from where it may go on"
            yield Refusal(cause, f"Draw it in. Or: {HINT_ADVICE}", ends[is_break])


def _junctions(best: Candidate, side: Candidate, distances: Array) -> Array:
    """The points (K, 2) where `side` joins `best`: its ends, or a loop's nearest point.

    `distances` (N,) are from each point of `side` to `best`.
    """
    max_distance = MAX_JUNCTION_WIDTHS * best.width
    if not side.closed:
        return side.points[[0, -1]][distances[[0, -1]] < max_distance + JUNCTION_MARGIN_PX]
    if not side.is_guide and distances.min() < max_distance:
        return side.points[[distances.argmin()]]
    return np.empty((0, 2))


def _check_road_edge(best: Candidate, found: list[Candidate]) -> Iterator[Refusal]:
    """The route must not be one edge of a road that was found only in stretches."""
    beside_road = np.zeros(len(best.points), bool)
    for road in found:
        if (
            road.foreground.edge_mask is best.foreground.mask
            and road.quality > MIN_OPEN_QUALITY
            and road.width > MIN_ROAD_WIDTH_RATIO * best.width
        ):
            beside_road |= road.distances(best.points) < ROAD_RADIUS_WIDTHS * road.width + best.width
    if beside_road.mean() > MAX_BESIDE_ROAD_SHARE:
        cause = "it shows a road whose two edges cannot be followed near {}"
        yield Refusal(cause, "Mend them there.", best.points[[beside_road.argmin()]])


def _check_rivals(best: Candidate, found: list[Candidate]) -> Iterator[Refusal]:
    """No separate line may be nearly as likely. The graph of a function, however long, is no likelier than a loop."""
    steps_across = np.diff(best.points[:, 0])
    is_graph = abs(steps_across.sum()) > MIN_GRAPH_PROGRESS * np.abs(steps_across).sum()
    for other in found:
        is_lap = other.closed and other.quality > FLAWLESS_QUALITY and not other.is_guide
        is_comparable = (
            other.score >= MIN_RIVAL_SCORE_RATIO * best.score
            and other.quality * other.purity >= MIN_LOOP_QUALITY * best.purity
            and (
                other.width >= MIN_RIVAL_WIDTH_RATIO * best.width
                or other.quality > FLAWLESS_QUALITY > best.quality
            )
            and other.contrast >= MIN_RIVAL_CONTRAST_RATIO * best.contrast
        )
        if not (is_comparable or (is_graph and is_lap)):
            continue
        is_apart = best.distances(other.points) > RIVAL_CLEARANCE_WIDTHS * (best.width + other.width)
        if is_apart.mean() > MIN_RIVAL_APART_SHARE:
            apart = other.points[is_apart]
            places = np.vstack([best.midpoint, apart[len(apart) // 2]])
            cause = "it has more than one line that could be the track, such as at {}"
            yield Refusal(cause, HINT_ADVICE, places)
