"""What the tracer finds in an image: a line, or a reason to refuse. Places are in that image's pixels."""

from dataclasses import dataclass

from trainview.arrays import Array


@dataclass(frozen=True, eq=False)
class Line:
    """A centre line."""

    points: Array
    """(N, 2) in order. A loop's first point is not repeated."""
    closed: bool
    width: float
    """Its median width."""
    widths: Array | None = None
    """(N,): the width at each point, if it is a road that is drawn by its edges, cones or walls, or as a band."""
    is_between_edges: bool = False
    """It is the space between marks, and so a road however narrow it is."""
    pixels_per_metre: float | None = None
    """Where start and goal markers say so. `points` then begin at the start."""
    may_cut_edges: bool = False
    """It joins pieces of the space between edges, so it may cut across an edge where the road widens."""


class Refusal(Exception):
    """Why no line is given. `cause` has `{}` where the `places` (K, 2) are named."""

    def __init__(self, cause: str, remedy: str, places: Array) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.places = places
