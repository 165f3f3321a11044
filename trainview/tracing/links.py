"""Stage 5: the ways in which one piece's end could carry on into another's, and what each costs.

A crossing, a gate across the line and a gap in it are all the same problem here: a link is cheap if
it goes straight on, keeps the line's width, and has ink under it. Only the ratios of costs
matter. End `2 * k` is the head of piece k, and `2 * k + 1` its tail.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm, unit
from trainview.tracing.pieces import Piece
from trainview.tracing.scales import Layer

THINNEST = 3.0  # pixels: a thinner line is measured as if it were this wide, as its flaws are no smaller
REACH = 14  # line widths: enough to pass through a crossing of 10 degrees
HIDDEN = 0.1  # of the picture's side: the longest link, where there are traces of ink under it
BLANK = 9  # line widths: the longest gap with none
BLANK_SHARE = 0.025, 0.06  # though always within these shares of the picture's side
HEADING = 2.0  # line widths of a piece's end that give its heading
FREE_TURN = 0.35  # radians: a curve or noise explains this much
TURN_COST = 22  # for each radian squared beyond that, so that a right angle costs 35
GAP_COST = 2.5  # for each width with no ink under it
DASH_COST = 0.15  # instead of that, where the line may be dashed
WIDTH_COST = 25  # for the squared logarithm of the two widths' ratio
DEAREST = 250  # a hairpin whose legs merge costs less than this
CHOICES = 6  # the cheapest links kept for each end
SAMPLES = np.linspace(0, 1, 25)


@dataclass(frozen=True, eq=False)
class Links:
    ends: Array
    """(L, 2): the two ends that each link joins."""
    curves: Array
    """(L, samples, 2): its path from the first to the second."""
    gaps: Array
    """Its length with no ink under it, in pixels."""
    turns: Array
    """The part of its cost that is for turning, in which a hairpin counts as little more than a right angle."""
    costs: Array


def propose_links(pieces: list[Piece], layer: Layer) -> Links:
    tips = np.array([_tip(piece, way) for piece in pieces for way in (1, -1)])
    point, heading = tips[:, 0], tips[:, 1]
    width = np.repeat([piece.width for piece in pieces], 2)
    apart, other = KDTree(point).query(point, k=min(len(point), 24))
    a, b = np.nonzero(apart < np.maximum(REACH * width[:, None], HIDDEN * layer.side))
    b = other[a, b]
    a, b = np.unique(np.sort(np.c_[a, b][a != b], axis=1), axis=0).T

    chord = point[b] - point[a]
    span, mean_width = norm(chord), np.maximum((width[a] + width[b]) / 2, THINNEST)
    curves = _hermite(point[a], heading[a] * span[:, None], point[b], -heading[b] * span[:, None])
    corners = _corners(point[a], heading[a], point[b], heading[b])
    sharp = (dot(heading[a], heading[b]) > -0.2) & (layer.support(corners).min(axis=1) == 1)
    curves[sharp] = corners[sharp]
    gaps = span * (1 - layer.support(curves).mean(axis=1))

    # Over a very short link the chord's direction is noise, so the two headings are mixed into it.
    way = unit(chord + (heading[a] - heading[b]) * mean_width[:, None] / 4)
    turn = _angle(heading[a], way) + _angle(-heading[b], way)
    gap_cost = DASH_COST if layer.dashed else GAP_COST
    mismatch = np.log((width[a] + 1) / (width[b] + 1))
    turns = TURN_COST * np.maximum(turn - FREE_TURN, 0) ** 2 + turn**2
    costs = turns + WIDTH_COST * mismatch**2 + (gap_cost * gaps + 0.1 * span) / mean_width
    costs[gaps > np.clip(BLANK * mean_width, *np.multiply(BLANK_SHARE, layer.side))] = np.inf
    kept = _cheapest(np.r_[a, b], np.r_[costs, costs]).reshape(2, -1).any(axis=0) & (costs < DEAREST)
    return Links(np.c_[a, b][kept], curves[kept], gaps[kept], np.minimum(turns[kept], 40), costs[kept])


def _tip(piece: Piece, way: int) -> tuple[Array, Array]:
    """An end of the piece, and the unit heading out of it."""
    points = piece.points[::way]
    back = min(round(HEADING * piece.width + 3), len(points) - 1)
    return points[0], unit(points[0] - points[back])


def _angle(a: Array, b: Array) -> Array:
    return np.arccos(np.clip(dot(a, b), -1, 1))


def _hermite(start: Array, leaving: Array, stop: Array, arriving: Array) -> Array:
    u = SAMPLES
    basis = np.stack([(1 + 2 * u) * (1 - u) ** 2, u * (1 - u) ** 2, u**2 * (3 - 2 * u), u**2 * (u - 1)], 1)
    return basis @ np.stack([start, leaving, stop, arriving], axis=1)


def _corners(a: Array, out_of_a: Array, b: Array, out_of_b: Array) -> Array:
    """Paths that go straight on from both ends until they meet, as at a sharp corner; or else straight across."""
    slant = out_of_a[:, 0] * out_of_b[:, 1] - out_of_a[:, 1] * out_of_b[:, 0]
    run = ((b - a)[:, 0] * out_of_b[:, 1] - (b - a)[:, 1] * out_of_b[:, 0]) / np.where(slant, slant, np.inf)
    run[np.abs(run) > 8 * norm(b - a)] = 0  # under 7 degrees, the two ends are parallel
    apex = a + out_of_a * run[:, None]
    apex = np.where(((run > 0) & (dot(apex - b, out_of_b) > 0))[:, None], apex, (a + b) / 2)
    tent = np.maximum(1 - np.abs(2 * SAMPLES[:, None] - [0, 1, 2]), 0)
    return tent @ np.stack([a, apex, b], axis=1)


def _cheapest(ends: Array, costs: Array) -> Array:
    order = np.lexsort((costs, ends))
    rank = np.empty(len(order), int)
    rank[order] = np.arange(len(order)) - np.searchsorted(ends[order], ends[order])
    return rank < CHOICES
