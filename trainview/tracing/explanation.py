"""How well a route explains the picture. It is drawn back at its own width, and compared with what is there."""

import numpy as np

from trainview.arrays import Array, norm, true_spans
from trainview.tracing.palette import Palette, distance_to_blends
from trainview.tracing.sampling import profile_points, right_normals, sample_nearest
from trainview.tracing.scoring import Candidate

FAINT_SHARE = 0.3  # of the route's usual contrast: with less, it runs over nothing of its own kind
MIN_BARE_WIDTHS = 4  # a shorter stretch is a crossing, a label or the gap between two dashes
MIN_GAIN_SHARE = 0.03  # of the length, that another way must run over less bare ground
MIN_SHARED = 0.6  # of each: two routes that share this much are two ways of one line
WIDTH_RANGE = (0.6, 1.7)
MIN_QUALITY_RATIO = 0.7
MAX_PATCHED_PURITY = 0.75  # a loop that is purer than this is not given up for an open line

SECTION_WIDTHS = 2.5  # to each side
SECTION_SAMPLES = 81
MAX_SECTIONS = 300
MIN_SHADE_DISTANCE = 28  # from the ground, in RGB
MIN_BESIDE_WIDTHS = 0.5
MIN_BAND_PX = 6  # beside a thinner line, a second shade is only its blur or its shadow


def bare_stretches(line: Candidate) -> list[Array]:
    """The points (K, 2) of each long stretch at which the picture shows no line as wide and as plain as the rest."""
    edge_mask = line.foreground.edge_mask
    if edge_mask is not None:
        contrasts = line.runs_between(edge_mask).astype(float)
    else:
        reach = 0.6 * line.width + line.layer.cell_px + 1.5
        sides = line.profiles(line.palette.pixels, np.array([reach, -reach])).astype(float)
        inside = line.profiles(line.palette.pixels, max(line.width - 4, 0) * np.array([-0.45, 0, 0.45]))
        contrasts = np.median(distance_to_blends(inside, sides[:, :1], sides[:, 1:]), axis=1)
    points = line.points[np.linspace(0, len(line.points) - 1, len(contrasts)).astype(int)]
    spans = true_spans(contrasts < FAINT_SHARE * np.percentile(contrasts, 70))
    is_long = np.diff(spans)[:, 0] * line.length / len(points) > MIN_BARE_WIDTHS * max(line.width, 3)
    return [points[first:stop] for first, stop in spans[is_long]]


def best_explained(best: Candidate, found: list[Candidate]) -> Candidate:
    """Of the ways that one line may go, the one over least bare ground: the road, and not its narrow pit lane."""
    bare = _bare_length(best)
    if not bare:
        return best
    ways = [other for other in found if other is not best and _is_other_way(other, best)]
    other = min(ways, key=_bare_length, default=best)
    return other if bare - _bare_length(other) > MIN_GAIN_SHARE * best.length else best


def whole_band(points: Array, closed: bool, width: float, palette: Palette) -> tuple[float, float] | None:
    """If the line is one shade of a wider band all the way: how far right that band's middle is, and its width."""
    stride = len(points) // MAX_SECTIONS + 1
    offsets = width * np.linspace(-SECTION_WIDTHS, SECTION_WIDTHS, SECTION_SAMPLES)
    sections = profile_points(points[::stride], right_normals(points, closed)[::stride], offsets)
    usual = np.median(sample_nearest(palette.pixels, sections), axis=0)
    is_band = np.minimum(norm(usual - usual[0]), norm(usual - usual[-1])) > MIN_SHADE_DISTANCE
    for first, stop in true_spans(is_band):
        left, right = offsets[[first, stop - 1]]
        is_lopsided = abs(left + right) > MIN_BESIDE_WIDTHS * width
        if left < 0 < right and is_lopsided and width > MIN_BAND_PX and right - left > width:
            return (left + right) / 2, right - left
    return None


def _bare_length(line: Candidate) -> float:
    return sum(norm(np.diff(stretch, axis=0)).sum() for stretch in bare_stretches(line))


def _is_other_way(other: Candidate, line: Candidate) -> bool:
    return bool(
        WIDTH_RANGE[0] < other.width / line.width < WIDTH_RANGE[1]
        and other.quality > MIN_QUALITY_RATIO * line.quality
        and (other.closed >= line.closed or line.purity < MAX_PATCHED_PURITY)
        and np.mean(other.distances(line.points) < line.width) > MIN_SHARED
        and (not line.closed or other.closed or other.quality > line.quality)
    )
