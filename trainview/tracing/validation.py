"""Reasons not to believe the best route. A refusal that points at the trouble beats a wrong track."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array, norm
from trainview.tracing.masks import look_up
from trainview.tracing.routes import find_routes
from trainview.tracing.scoring import Candidate
from trainview.track import polyline

CONVINCING = 0.5  # the least quality of a loop
CONVINCING_OPEN = 0.65  # and of an open line, which chance makes far more often
PROMINENT, FLAWLESS = 0.25, 0.85  # in a photograph, a line with less of the ink must be a loop this good
FRAMED = 0.45  # of a photograph's longer side: whoever photographs a track fills the picture with it
EDGE = 0.8  # a line with stretches of road along this share of it is only their edge
RIVAL = 0.55  # of the best rank: another line this good might be the one meant
ALIKE = 1.4  # ratio of widths within which a branch is drawn as the track is
BRANCH = 0.12  # of the route's length: a shorter branch is a gate, a decoy or a slip of the pen
PIT_LANE = 6  # widths: a branch that keeps this near to the route is not another way round
BREAK = 0.12  # of the picture's longer side: line ends this near each other may be one line, interrupted

STEER = "Mark the line with --through X,Y, name its colour with --line-colour, or --crop to it."


@dataclass(frozen=True, eq=False)
class Doubt:
    cause: str
    """With `{}` for the first spot."""
    remedy: str
    spots: Array


def doubts(best: Candidate, found: list[Candidate], marked: int) -> Iterator[Doubt]:
    """`marked` is the number of points that the user gave, which settle some questions."""
    least = CONVINCING if best.closed else CONVINCING_OPEN
    lost = best.share < PROMINENT and (best.quality < FLAWLESS or not best.closed)
    small = np.ptp(best.points, axis=0).max() < FRAMED * max(best.ink.mask.shape)
    chance = not best.palette.plain and (lost or small or (not best.closed and best.turning < 2))
    if best.quality < least * (0.6 if marked else 1) or (chance and not marked):
        flaw = FLAWS["chance" if best.quality >= least else min(best.merits, key=best.merits.__getitem__)]
        yield Doubt(
            f"nothing in it looks like a track: the likeliest line, at {{}}, {flaw}", STEER, best.middle
        )
    if not best.closed and len(spots := _ends_on_itself(best)) and marked < 2:
        yield Doubt("the line runs into itself at {}", "Erase the stub, or join it up smoothly.", spots)
    if marked < 2:
        yield from _branches(best)
    if not marked:
        roads = [c for c in found if c.ink.edges is best.ink.mask and c.quality > CONVINCING_OPEN]
        beside = [
            c.distances(best.points) < 0.8 * c.width + best.width for c in roads if c.width > 3 * best.width
        ]
        if beside and (edge := np.any(beside, axis=0)).mean() > EDGE:
            spot = best.points[[edge.argmin()]]
            yield Doubt(
                "it shows a road whose two edges cannot be followed near {}", "Mend them there.", spot
            )
        for other in found:
            if other.rank < RIVAL * best.rank or other.quality * other.purity < CONVINCING * best.purity:
                continue
            if other.width < 0.55 * best.width:  # construction lines and contours are drawn finer
                continue
            apart = best.distances(other.points) > 0.75 * (best.width + other.width)
            if apart.mean() > 0.6:
                spots = np.vstack([best.middle, other.points[apart][apart.sum() // 2]])
                yield Doubt("it has more than one line that could be the track, such as at {}", STEER, spots)


FLAWS = {
    "even": "keeps changing its width",
    "smooth": "is a scribble",
    "unforced": "is too broken up",
    "whole": "misses part of the road",
    "slender": "is a blot",
    "visible": "hardly stands out",
    "chance": "is only one small part of a photograph",
}


def _ends_on_itself(best: Candidate) -> Array:
    """The ends of an open route that are joined by ink to its own middle."""
    points, spots = best.points, []
    for line in (points, points[::-1]):
        apart = np.where(polyline.distances(line) > 6 * best.width + 12, norm(line - line[0]), np.inf)
        way = np.linspace(line[0], line[apart.argmin()], 12)
        if apart.min() < 3 * best.width + 4 and look_up(best.ink.mask, way).all():
            spots.append(line[0])
    return np.reshape(spots, (-1, 2))


def _branches(best: Candidate) -> Iterator[Doubt]:
    """Lines like the route's own that it leaves unused, where they could have been the way."""
    layer, route = best.layer, best.route
    spare = [
        piece
        for piece in layer.pieces
        if abs(np.log((piece.width + 1) / (route.width + 1))) < np.log(ALIKE)
        and np.median(best.distances(layer.to_pixels(piece.points))) > best.width
    ]
    if sum(piece.length for piece in spare) < BRANCH * route.length:
        return
    for other in find_routes(spare, layer, np.empty((0, 2))):
        branch = Candidate(other, layer, best.palette)
        if other.length < BRANCH * route.length or branch.quality < CONVINCING or not best.resembles(branch):
            continue
        ends, away = branch.points[[0, -1]], best.distances(branch.points)
        joins = best.distances(ends) < 2.5 * best.width + 4 if not branch.closed else np.zeros(2, bool)
        lobe = branch.closed and not branch.furniture and away.min() < 2.5 * best.width
        if best.closed and not ((joins.all() or lobe) and away.max() > PIT_LANE * best.width):
            continue
        if joins.any() or lobe:
            remedy = "Mark the way with --through X,Y on each arm to take, or erase the others."
            spots = ends[joins] if joins.any() else branch.points[[away.argmin()]]
            nearest = best.points[norm(best.points - spots[:, None]).argmin(axis=1)]
            yield Doubt("the line branches at {}, so there is no single route", remedy, nearest)
        gaps = norm(ends[:, None] - best.points[[0, -1]])
        if not branch.closed and gaps.min() < BREAK * max(best.ink.mask.shape):
            spots = best.points[[0, -1]][gaps.min(axis=0) < BREAK * max(best.ink.mask.shape)]
            yield Doubt(
                "the line breaks off at {}, too far from where it may go on",
                f"Draw it in. Or: {STEER}",
                spots,
            )
