"""The smoothest heights along a track that keep to given limits, by quadratic programming (QP).

Height is a uniform cubic B-spline of distance. Its grade is a weighted mean of the differences
between its coefficients, so bounding those bounds the grade everywhere.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import clarabel
import numpy as np
from scipy import sparse
from scipy.interpolate import BSpline

from trainview.arrays import Array
from trainview.track import polyline
from trainview.track.spline import Track

Pins = Sequence[tuple[float, float]]  # distances along the track, each with the value that is fixed there
Constraint = tuple[sparse.csr_array, Array]  # a matrix A and a vector b, for A x = b or A x ≤ b

DEGREE = 3
SPAN_CARS = 1.25  # between coefficients: shorter ramps than this would jolt
MIN_SPANS = 8
MAX_SPANS = 4000  # bounds the solver's time
RAMP_CARS = 7.0  # the distance over which the profile eases back to the terrain
GRADE_STEP_SPANS = 0.01  # the finite difference that measures a pinned grade
OVERSHOOT_CARS = (
    0.25  # coefficients overshoot the curve that they shape, so a pinned low point needs this room
)


@dataclass(frozen=True)
class ProfileBasis:
    """The uniform cubic B-splines along a track. They are periodic if it is closed."""

    length: float
    spans: int
    closed: bool

    @classmethod
    def from_track(cls, plan: Track, car_length: float) -> Self:
        spans = np.clip(plan.length / (SPAN_CARS * car_length), MIN_SPANS, MAX_SPANS)
        return cls(plan.length, int(spans), plan.closed)

    @property
    def span(self) -> float:
        """The distance between knots, in metres."""
        return self.length / self.spans

    @property
    def count(self) -> int:
        """The number of coefficients."""
        return self.spans if self.closed else self.spans + DEGREE

    @property
    def centres(self) -> Array:
        """The distance at which each coefficient has most effect (the Greville abscissae)."""
        return (np.arange(self.count) - 1) * self.span

    def height_matrix(self, s: Array) -> sparse.csr_array:
        """The (N, count) matrix that turns coefficients into heights at distances `s` (N,)."""
        if not len(s):
            return sparse.csr_array((0, self.count))
        u = s / self.span
        u = u % self.spans if self.closed else np.clip(u, 0, self.spans)
        knots = np.arange(-DEGREE, self.spans + DEGREE + 1, dtype=float)
        design = BSpline.design_matrix(u, knots, DEGREE)
        columns = design.indices % self.count  # on a loop, the last coefficients are the first ones again
        return sparse.csr_array((design.data, columns, design.indptr), (len(s), self.count))

    def grade_matrix(self, s: Array) -> sparse.csr_array:
        """The (N, count) matrix that turns coefficients into grades at distances `s` (N,)."""
        step = GRADE_STEP_SPANS * self.span
        before = np.clip(s - step / 2, 0, self.length - step)
        return (self.height_matrix(before + step) - self.height_matrix(before)) / step


@dataclass(frozen=True, eq=False, kw_only=True)
class ProfileLimits:
    """What a profile must satisfy. Heights are in metres."""

    clearances: sparse.csr_array
    """The matrix that turns coefficients into the heights of bridges above what they cross."""
    min_clearance: float
    max_grade: float
    height_pins: Pins
    grade_pins: Pins


def solve_profile(
    basis: ProfileBasis, terrain: Array, limits: ProfileLimits, car_length: float
) -> Array | None:
    """The coefficients (count,) in metres, or None if no profile keeps the limits.

    They minimise the squared distance from `terrain` (count,) plus the squared second differences.
    The solver works in car lengths, so that its tolerances suit a track of any size.
    """
    second_differences = polyline.differences(basis.count, 2, basis.closed)
    stiffness = (RAMP_CARS * car_length / basis.span) ** 4
    hessian = sparse.eye_array(basis.count) + stiffness * (second_differences.T @ second_differences)
    gradient = -terrain / car_length
    equalities = _stacked(_equalities(basis, limits, car_length))
    inequalities = _stacked(_inequalities(basis, limits, car_length))
    solution = _solve_qp(hessian, gradient, equalities, inequalities)
    return None if solution is None else solution * car_length


def _equalities(basis: ProfileBasis, limits: ProfileLimits, car_length: float) -> list[Constraint]:
    """The pins, for coefficients in car lengths."""
    height_distances, heights = np.reshape(limits.height_pins, (-1, 2)).T
    grade_distances, grades = np.reshape(limits.grade_pins, (-1, 2)).T
    return [
        (basis.height_matrix(height_distances), heights / car_length),
        (basis.grade_matrix(grade_distances) * car_length, grades),
    ]


def _inequalities(basis: ProfileBasis, limits: ProfileLimits, car_length: float) -> list[Constraint]:
    """The grade uphill and downhill, the clearances and the ground, for coefficients in car lengths."""
    climbs = polyline.differences(basis.count, 1, basis.closed)
    max_climb = limits.max_grade * basis.span / car_length
    lowest_pin = min((height for _, height in limits.height_pins), default=np.inf)
    floor = lowest_pin / car_length - OVERSHOOT_CARS if lowest_pin <= 0 else 0
    upper_bounds = [
        (climbs, max_climb),
        (-climbs, max_climb),
        (-limits.clearances, -limits.min_clearance / car_length),
        (-sparse.eye_array(basis.count, format="csr"), -floor),
    ]
    return [(matrix, np.full(matrix.shape[0], bound)) for matrix, bound in upper_bounds]


def _stacked(constraints: Sequence[Constraint]) -> Constraint:
    matrices = [matrix for matrix, _ in constraints]
    bounds = [bound for _, bound in constraints]
    return sparse.vstack(matrices, format="csr"), np.concatenate(bounds)


def _solve_qp(
    hessian: sparse.csr_array, gradient: Array, equalities: Constraint, inequalities: Constraint
) -> Array | None:
    """The x that minimises ½ xᵀ hessian x + gradientᵀ x under the constraints, by Clarabel's interior-point method."""
    matrix, bounds = _stacked([equalities, inequalities])
    cones = [clarabel.ZeroConeT(len(equalities[1])), clarabel.NonnegativeConeT(len(inequalities[1]))]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    upper_triangle = sparse.triu(hessian, format="csc")
    solution = clarabel.DefaultSolver(
        upper_triangle, gradient, matrix.tocsc(), bounds, cones, settings
    ).solve()
    return np.array(solution.x) if solution.status == clarabel.SolverStatus.Solved else None
