"""Stage 7: how much a route looks like a track.

`quality` says whether it is a line at all: even in width, smooth, unforced and standing out from both
its sides. `rank` says which of several lines is the track: long, closed, bold, and not a frame or a grid.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from trainview.arrays import Array, norm, unit
from trainview.tracing.ink import Ink, Palette, distance_to_blends
from trainview.tracing.masks import look_up
from trainview.tracing.routes import Route
from trainview.tracing.scales import Layer
from trainview.track import polyline

EVEN = 0.3  # as a logarithm: how far a road's width may stray from its median
WOBBLE = 0.6  # radians of turning for each width of travel at which a route is a scribble
GAPPY = 0.65  # share of its length with no ink under it: more than a dashed line has
LEFT_OUT = 0.07  # share of a road's ink beside the route: a bend has been cut off
FORCED = 0.3  # cost of turning at junctions for each width of travel at which a route is a maze's solution
STUBBY = 9  # widths: a shorter route is a shape, not a line
VISIBLE = 14  # RGB distance from its sides at which a line is plainly there
PATCHED = 160  # link cost for turning that takes two thirds off the rank: four or five right angles
SAME_HUE = 0.35  # radians between two colours, seen from the ground's
MOTLEY = 0.3  # a loop of many colours, such as sectors, must still outrank any one of them
OPEN = 0.45  # an open route ranks as a loop of this share of its length
FURNITURE = 0.15  # and a frame, a walk on a grid or a compass circle as this share


@dataclass(frozen=True, eq=False)
class Candidate:
    """A route in the working picture's pixels."""

    route: Route
    layer: Layer
    palette: Palette

    @property
    def ink(self) -> Ink:
        return self.layer.ink

    @property
    def closed(self) -> bool:
        return self.route.closed

    @cached_property
    def width(self) -> float:
        return self.route.width * self.layer.factor

    @cached_property
    def length(self) -> float:
        return self.route.length * self.layer.factor

    @cached_property
    def points(self) -> Array:
        """About a width apart, so that pixel steps do not count as turns."""
        points = polyline.resample(
            self.layer.to_pixels(self.route.points), self.closed, max(self.width, 4) / 2
        )
        return ndimage.gaussian_filter1d(points, 1, axis=0, mode="wrap" if self.closed else "nearest")

    @cached_property
    def merits(self) -> dict[str, float]:
        """Each from 0 to 1."""
        route, widths = self.route, self.length / max(self.width, 4)
        strays = np.abs(np.log((route.widths + 3) / (route.width + 3))) / EVEN
        return {
            "even": float(np.mean(1 / (1 + strays**4))),
            "smooth": _falling(max(self.turning - 2 * np.pi, 0) / widths / WOBBLE),
            "unforced": _falling(route.turns / (widths + 200) / FORCED)
            * _falling(route.gap / route.length / GAPPY),
            "whole": _falling(self._left_out / LEFT_OUT),
            "slender": _falling(STUBBY * self.width / self.length),
            "visible": float(np.mean(np.minimum(self._contrast / VISIBLE, 1))),
        }

    @cached_property
    def quality(self) -> float:
        return float(np.prod(list(self.merits.values())))

    @cached_property
    def purity(self) -> float:
        """From 0 to 1: low for a route patched together from several lines, by turns at junctions or by hue."""
        unforced = np.exp(-(self.route.turns + self.route.cost / 6 + len(self.route.pieces) / 3) / PATCHED)
        if self.ink.edges is not None or not self.palette.plain:
            return float(unforced)
        hues = unit(self._marks)
        return float(unforced * max(np.mean(hues @ hues.T > np.cos(SAME_HUE), axis=0).max() ** 3, MOTLEY))

    @cached_property
    def rank(self) -> float:
        bold = self.width**0.5 * np.median(self._contrast) ** 0.3
        shape = np.clip(self._winding / (2 * np.pi), 0.3, 4) ** 0.6 * (
            FURNITURE if self.furniture else 1 - self._circular
        )
        return float(
            self.quality**2 * self.purity * self.length * bold * shape * (1 if self.closed else OPEN)
        )

    @cached_property
    def furniture(self) -> bool:
        """Whether it is nearly all compass arcs, or runs almost wholly in two directions at right angles."""
        if self._circular > 0.75:
            return True
        reach = max(len(self.points) // 150, 1)
        fourfold = np.exp(4j * np.angle((self.points[reach:] - self.points[:-reach]) @ [1, 1j]))
        return bool(np.mean(np.abs(np.angle(fourfold / (fourfold.mean() or 1))) < 4 * np.radians(5)) > 0.86)

    @property
    def middle(self) -> Array:
        return self.points[[len(self.points) // 2]]

    def resembles(self, other: "Candidate") -> bool:
        """Whether the two are drawn in much the same colour."""
        ours, theirs = (np.median(line._marks, axis=0) for line in (self, other))
        return bool(norm(ours - theirs) < 0.35 * norm(ours) + VISIBLE)

    def flanked(self, edges: Array) -> Array:
        """At places along it, whether a mask makes an edge on each side and leaves a space inside."""
        half, slack = self.width / 2, self.layer.factor + 3
        reach = np.maximum(np.arange(0.5 * half - slack, 1.5 * half + slack), 1)
        left, right = (self._across(edges, way * reach).any(axis=1) for way in (1, -1))
        return left & right & ((~self._across(edges, half * np.linspace(-0.6, 0.6, 5))).sum(axis=1) >= 2)

    def distances(self, points: Array) -> Array:
        return self._tree.query(points)[0]

    @cached_property
    def turning(self) -> float:
        """Radians turned, left or right."""
        return float(polyline.turns(self.points, self.closed).sum())

    @cached_property
    def share(self) -> float:
        """How much of its layer's ink it accounts for."""
        return self.route.length * (self.route.width + 0.5) / np.count_nonzero(self.layer.mask)

    @cached_property
    def _winding(self) -> float:
        """Radians turned as the eye sees it, without the jitter that a thin line's pixels add."""
        points = polyline.resample(self.points, self.closed, max(self.width, self.length / 250))
        return float(polyline.turns(points, self.closed).sum())

    @cached_property
    def _left_out(self) -> float:
        """For a road between edges, the share of the ink near the route that is not under it."""
        if self.ink.edges is None or self.ink.hollow:
            return 0
        cells = np.argwhere(self.layer.mask[::2, ::2])[:, ::-1] * 2
        apart = self.distances(self.layer.to_pixels(cells[:: len(cells) // 2000 + 1])) / self.width
        return float(np.sum((apart > 0.9) & (apart < 3)) / (np.sum(apart < 3) + 1))

    @cached_property
    def _circular(self) -> float:
        """The share of it that lies on circles, in arcs of a third of a turn or more."""
        step = self.length / 240
        here = polyline.resample(self.points, self.closed, step) @ [1, 1j]
        a, b = np.roll(here, 12) - here, np.roll(here, -12) - here
        to_centre = (abs(a) ** 2 * b - abs(b) ** 2 * a) / (2j * (a.conj() * b).imag + 1e-9)
        centres, radii = here + to_centre, abs(to_centre)
        arcs = (abs(centres - centres[:, None]) < 0.06 * radii).sum(axis=0) * step
        return float(np.mean(arcs > 2.0 * radii))

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(polyline.resample(self.points, self.closed, max(self.width / 8, 1)))

    @cached_property
    def _marks(self) -> Array:
        """Its colours, less the ground's."""
        return (
            self._across(self.palette.pixels, self.width * np.array([-0.3, 0, 0.3])).mean(axis=1)
            - self.palette.ground
        )

    @cached_property
    def _contrast(self) -> Array:
        """How far the line's colour is from any blend of its sides'. A step between two regions has none."""
        half, pixels = self.width / 2, self.palette.pixels
        if self.ink.edges is not None:
            return 255.0 * self.flanked(self.ink.edges)  # between edges, it is they that show
        beside = np.array([1, -1]) * (1.2 * half + self.layer.factor + 1.5)
        left, right = self._across(pixels, beside).transpose(1, 0, 2)[:, :, None] * 1.0
        contrast = distance_to_blends(self._across(pixels, half * np.array([-0.5, 0, 0.5])), left, right)
        inked = self._across(self.ink.mask, np.zeros(1))[:, 0]
        return contrast.max(axis=1)[inked if inked.any() else slice(None)]

    def _across(self, values: Array, offsets: Array) -> Array:
        """A picture's values at offsets to the side of the route, (places, offsets, ...)."""
        some = slice(None, None, len(self.points) // 400 + 1)
        across = polyline.tangents(self.points, self.closed)[some] @ [[0, 1], [-1, 0]]
        return look_up(values, self.points[some, None] + across[:, None] * offsets[:, None])


def _falling(x: float) -> float:
    """1 for small x, a half at 1, and soon nothing."""
    return float(1 / (1 + x**3))
