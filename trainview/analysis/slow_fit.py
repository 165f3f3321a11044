"""Fitting errors that change slowly, such as a receiver's drift or a wheel's slip, to what they leave behind."""

import numpy as np
import scipy

from trainview.arrays import Array
from trainview.track import polyline

ITERATIONS = 8
MAD_TO_SIGMA = 1.48
OUTLIER_SIGMAS = 2.5  # a residual this large has a quarter of the weight
RIDGE = 1e-4  # of the penalty on steps: where nothing shows an error, there is none


def fit_slow_errors(
    at: Array,
    jacobian: Array,
    residuals: Array,
    knots: Array,
    *,
    step_range: tuple[Array, Array],
    min_sigma: float,
    samples_per_observation: float,
) -> Array:
    """The values (K, C) at even `knots` (K,) of C errors, such that `jacobian` (N, C) times them gives `residuals`.

    Each error is a random walk, linear between the knots. The size of its steps is learnt from the data
    (empirical Bayes), within `step_range`, which is two arrays (C,). Residuals that the others do not bear out
    lose their weight (iteratively reweighted least squares, with Geman–McClure weights). Neighbouring residuals
    are correlated, so `samples_per_observation` of them count as one.
    """
    count = jacobian.shape[1]
    design = _design_matrix(at, jacobian, knots)
    steps = polyline.differences(len(knots), 1, False)
    roughness = steps.T @ steps + RIDGE * scipy.sparse.eye_array(len(knots))
    step_sizes = step_range[1]
    misses = residuals
    for _ in range(ITERATIONS):
        sigma = max(MAD_TO_SIGMA * float(np.median(np.abs(misses))), min_sigma)
        weights = (1 + (misses / (OUTLIER_SIGMAS * sigma)) ** 2) ** -2 / (samples_per_observation * sigma**2)
        weighted = design.T * weights
        information = weighted @ design
        system = information + scipy.sparse.kron(roughness, scipy.sparse.diags_array(step_sizes**-2.0))
        solution = scipy.sparse.linalg.spsolve(system.tocsc(), weighted @ residuals)
        misses = residuals - design @ solution
        errors = solution.reshape(-1, count)
        step_sizes = np.clip(_step_sizes(errors, information, step_sizes), *step_range)
    return errors


def _step_sizes(errors: Array, information: "scipy.sparse.csr_array", assumed: Array) -> Array:
    """MacKay's evidence update: the fitted steps' squares, over the share of them that the data determine."""
    precisions = information.diagonal().reshape(errors.shape).mean(axis=0) * assumed**2
    determined = np.sqrt(precisions / (precisions + 4))  # for a long random walk that is observed evenly
    return np.sqrt(np.mean(np.diff(errors, axis=0) ** 2, axis=0) / np.maximum(determined, 1e-6))


def _design_matrix(at: Array, jacobian: Array, knots: Array) -> "scipy.sparse.csr_array":
    """(N, K × C): each residual depends on the errors at the knots on either side of it."""
    samples, count = jacobian.shape
    places = (at - knots[0]) / (knots[1] - knots[0])
    before = np.clip(places.astype(int), 0, len(knots) - 2)
    shares = (places - before)[:, None]
    values = np.hstack([(1 - shares) * jacobian, shares * jacobian])
    columns = count * before[:, None] + np.arange(2 * count)
    row_starts = 2 * count * np.arange(samples + 1)
    return scipy.sparse.csr_array(
        (values.ravel(), columns.ravel(), row_starts), shape=(samples, count * len(knots))
    )
