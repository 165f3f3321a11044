"""Run each foreground through to scored routes, the cheap and likely ones first."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain

import numpy as np

from trainview.arrays import Array
from trainview.tracing.descriptors import abreast_share, outline_share
from trainview.tracing.joined_marks import cone_foregrounds, dash_foregrounds
from trainview.tracing.layers import split_by_width
from trainview.tracing.matching import WAYPOINT_TOLERANCE_SIDES, find_routes
from trainview.tracing.palette import Palette
from trainview.tracing.road_edges import outlined_ring, road_foregrounds
from trainview.tracing.scoring import Candidate
from trainview.tracing.segmentation import Foreground, Segmenter
from trainview.tracing.selection import enclosing_candidate
from trainview.track import polyline

MIN_LENGTH_SIDES = 0.3  # a shorter line is not what the picture is of
MAX_ROUTES_PER_LAYER = 4  # of loops, and as many open routes: scoring is slow, so only the longest get it
EXCELLENT_QUALITY = 0.8  # further foregrounds are unlikely to beat a loop this good
MIN_CONCLUSIVE_SHARE = 0.7  # of its layer: what a loop then leaves is too little to be another track
MIN_DASHED_SHARE = 0.6  # of its layer, or any row of letters would be a dashed line
MIN_EDGE_QUALITY = 0.6  # a route this good may be a road's edge, and closes the gaps that it bridged
MIN_OUTLINE_SHARE = 0.8  # of a loop round an open road; its two ends face nothing
MIN_OTHER_EDGE_RATIO = 0.4  # of the length: a road's inner edge can be much shorter than its outer one
MIN_MASK_DIFFERENCE = 0.03  # of a mask's area: masks that differ less give the same routes


def find_candidates(palette: Palette, waypoints: Array, colour: Array | None) -> list[Candidate]:
    """Every route worth scoring, best first. It stops early if the first foreground leaves no doubt.

    The user's hints are `waypoints` (K, 2) in working pixels, which each route must pass, and an RGB `colour`.
    """
    segmenter = Segmenter(palette)
    finder = _Finder(palette, waypoints)
    if colour is None:
        foregrounds = _distinct(segmenter.foregrounds())
    else:
        foregrounds = iter([segmenter.by_colour(palette.snap(colour))])

    first = next(foregrounds)
    found = finder.lines(first)
    if not len(waypoints) and _is_conclusive(found):
        return _best_first(found)

    with ThreadPoolExecutor(2) as pool:  # thinning, labelling and matching all release the GIL
        roads = pool.submit(finder.roads, first, found.copy())
        found += chain.from_iterable(pool.map(finder.lines, foregrounds))
        found += roads.result()

    if colour is None and not any(map(_is_excellent_loop, found)):
        if palette.is_drawing:
            found += chain.from_iterable(map(finder.lines, segmenter.local_contrasts()))
        for joined in chain(cone_foregrounds(first, palette), dash_foregrounds(first)):
            found += [line for line in finder.lines(joined) if line.layer_share > MIN_DASHED_SHARE]
        dashed = finder.lines(first, allow_dashes=True)
        found += [line for line in dashed if line.layer_share > MIN_DASHED_SHARE]

    if found:
        best = _best_first(found)[0]
        is_unexplained_edge = _may_be_road_edge(best, found) and enclosing_candidate(best, found) is best
        if is_unexplained_edge and best.foreground is not first:
            found += finder.roads(best.foreground, found)
    return _best_first(found)


@dataclass(frozen=True, eq=False)
class _Finder:
    """Turns foregrounds of one picture into candidates that pass the waypoints."""

    palette: Palette
    waypoints: Array

    def lines(self, foreground: Foreground, allow_dashes: bool = False) -> list[Candidate]:
        """The longest loops and the longest open routes of each of the foreground's layers."""
        found = []
        for layer in split_by_width(foreground, allow_dashes):
            routes = find_routes(layer.branches, layer, self.waypoints)
            min_length = MIN_LENGTH_SIDES * layer.longer_side
            lines = [Candidate(route, layer, self.palette) for route in routes if route.length > min_length]
            lines = [line for line in lines if self._passes_waypoints(line)]
            lines.sort(key=lambda line: line.length, reverse=True)
            found += [line for line in lines if line.closed][:MAX_ROUTES_PER_LAYER]
            found += [line for line in lines if not line.closed][:MAX_ROUTES_PER_LAYER]
        return found

    def roads(self, ink: Foreground, found: list[Candidate]) -> list[Candidate]:
        """The routes of the roads whose edges are `ink`. Good lines already `found` in it close its gaps."""
        if ink.is_between_edges:
            return []
        edges = [line for line in found if line.foreground is ink and line.quality > MIN_EDGE_QUALITY]
        edge_points = [polyline.with_closing_point(edge.points, edge.closed) for edge in edges]
        roads = [line for road in road_foregrounds(ink, edge_points) for line in self.lines(road)]
        if ring := outlined_ring(ink, edge_points):
            layer, route = ring
            roads += filter(self._passes_waypoints, [Candidate(route, layer, self.palette)])
        return roads

    def _passes_waypoints(self, line: Candidate) -> bool:
        if not len(self.waypoints):
            return True
        tolerance = WAYPOINT_TOLERANCE_SIDES * line.foreground.longer_side + line.width / 2
        return bool(line.distances(self.waypoints).max() < tolerance)


def _best_first(found: list[Candidate]) -> list[Candidate]:
    return sorted(found, key=lambda candidate: candidate.score, reverse=True)


def _distinct(foregrounds: Iterable[Foreground]) -> Iterator[Foreground]:
    """Skip each foreground whose mask is nearly the same as an earlier one."""
    seen: list[Array] = []
    for foreground in foregrounds:
        sample = foreground.mask[::3, ::3]
        min_difference = MIN_MASK_DIFFERENCE * np.count_nonzero(sample)
        if all(np.count_nonzero(sample ^ earlier) > min_difference for earlier in seen):
            seen.append(sample)
            yield foreground


def _is_excellent_loop(line: Candidate) -> bool:
    return line.closed and line.quality > EXCELLENT_QUALITY and not line.is_guide


def _is_conclusive(found: list[Candidate]) -> bool:
    """Whether the best route is an excellent, pure loop that explains most of its layer."""
    if not found:
        return False
    best = _best_first(found)[0]
    return (
        _is_excellent_loop(best)
        and best.quality * best.purity > EXCELLENT_QUALITY
        and best.layer_share > MIN_CONCLUSIVE_SHARE
        and not _may_be_road_edge(best, found)
    )


def _may_be_road_edge(line: Candidate, found: list[Candidate]) -> bool:
    """Whether a road's other edge could be the line's own way back, or another long line in its foreground."""
    shares = (share(line.points, line.length) for share in (outline_share, abreast_share))
    if line.closed and max(shares) > MIN_OUTLINE_SHARE:
        return True
    return any(
        other.foreground is line.foreground
        and other.length > MIN_OTHER_EDGE_RATIO * line.length
        and not other.is_guide
        and np.median(line.distances(other.points)) > line.width
        for other in found
    )
