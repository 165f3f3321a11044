"""Measuring the noise in logged points, and taking it out. Clean points are left exactly as they are."""

import numpy as np
import scipy

from trainview.arrays import Array, dot, norm, rows_where, unit
from trainview.track import polyline

MEDIAN_ABS_NORMAL = 0.6745  # the median of |x| for a standard normal x
FOURTH_DIFFERENCE_GAIN = np.sqrt(70)  # on white noise: the norm of (1, −4, 6, −4, 1)

MIN_NOISY_POINTS = 40  # fewer were typed in, and their zigzags are meant
MAX_NOISE_EXTENTS = 0.015  # larger zigzags are meant too
MIN_NOISE_STEPS = 0.002  # less bends the line by too little to see
MAX_PAUSE_INTERVALS = 30  # times the usual interval between rows
SWAMPING_NOISE_STEPS = 0.2  # with more, the distances between points are mostly noise too
ESTIMATE_POINTS = 20_000  # about this many are enough for a median

MIN_SMOOTHED_POINTS = 8
MAX_AKIMA_POINTS = 100_000  # more are so dense that straight lines between them will do
MAX_GRID_SAMPLES = 2**20  # bounds the transform's time and memory
MAX_UPSAMPLING = 4  # a log with long pauses would otherwise need a huge grid
MAX_EVEN_JITTER = 0.05  # of the mean step: samples this regular need no resampling
PENALTY_POWER = 6  # twice the order of the differences that are penalised
BANDWIDTH_COUNT = 24  # how many bandwidths are tried
MIN_BANDWIDTH_SAMPLES = 0.3  # hardly any smoothing
MAX_BANDWIDTH_SHARE = 1 / 40  # of all samples: more would change the line's shape
MAX_REMOVED_NOISES = 1.1  # smoothing may remove the noise's energy, and a tenth more


def estimate_noise(points: Array) -> float:
    """The standard deviation of the noise across a line of points (N, D), or 0 if they are clean.

    It is the median absolute deviation (MAD) of the points from the cubics through their neighbours.
    """
    has_moved = np.r_[True, np.diff(points, axis=0).any(axis=1)]
    points = rows_where(points, has_moved)
    if len(points) < MIN_NOISY_POINTS:
        return 0.0
    distances = polyline.distances(points)
    step = float(np.median(np.diff(distances)))
    noise = float(np.median(_cross_track_residuals(points, distances, step))) / MEDIAN_ABS_NORMAL
    if noise > SWAMPING_NOISE_STEPS * step:
        noise = max(noise, _noise_of_even_samples(points))
    extent = norm(np.ptp(points, axis=0))
    return noise if MIN_NOISE_STEPS * step < noise < MAX_NOISE_EXTENTS * extent else 0.0


def _cross_track_residuals(points: Array, distances: Array, step: float) -> Array:
    """How far to the side points lie from the cubic through their four neighbours (leave-one-out residuals).

    The residuals are scaled to have the variance of one point's noise.
    """
    stride = max(len(points) // ESTIMATE_POINTS, 1)
    centres = np.arange(2, len(points) - 2, stride)[:, None]
    neighbours = centres + np.array([-2, -1, 1, 2])
    offsets = points[neighbours] - points[centres]  # (M, 4, D)
    weights = _lagrange_weights_at_zero((distances[neighbours] - distances[centres]) / step)
    noise_gain = np.sqrt(1 + dot(weights, weights))
    residuals = np.einsum("nk,nkd->nd", weights, offsets) / noise_gain[:, None]
    tangents = unit(offsets[:, 3] - offsets[:, 0])
    return norm(residuals - dot(residuals, tangents)[:, None] * tangents)


def _lagrange_weights_at_zero(nodes: Array) -> Array:
    """The weights (M, K) that give the value at 0 of the polynomial through values at `nodes` (M, K)."""
    is_diagonal = np.eye(nodes.shape[1], dtype=bool)
    separations = nodes[:, None] - nodes[:, :, None] + 1e-12  # never exactly zero
    factors = nodes[:, None] / np.where(is_diagonal, 1, separations)
    return np.where(is_diagonal, 1, factors).prod(axis=2)


def _noise_of_even_samples(values: Array) -> float:
    """The standard deviation of the noise in evenly spaced rows, from the MAD of their fourth differences."""
    deviation = float(np.median(np.abs(np.diff(values, 4, axis=0))))
    return deviation / MEDIAN_ABS_NORMAL / FOURTH_DIFFERENCE_GAIN


def without_pauses(times: Array) -> Array:
    """Times with each long pause shortened, so that an even grid over them still resolves the rest."""
    intervals = np.diff(times)
    return np.r_[0, np.cumsum(np.minimum(intervals, MAX_PAUSE_INTERVALS * np.median(intervals)))]


def denoised_path(at: Array, points: Array, noise: float, oversmoothing: float = 1) -> Array:
    """Points (N, 2 or 3) at rising times or distances `at` (N,), with their noise removed.

    `noise` is the standard deviation in plan. Heights have a noise of their own, which is measured here.
    `oversmoothing` multiplies the best bandwidth, for when a smooth line matters more than a near one.
    """
    plan = _denoised(at, points[:, :2], noise, oversmoothing)
    if points.shape[1] == 2:
        return plan
    height_noise = _noise_of_even_samples(points[:, 2]) if noise else 0
    return np.c_[plan, _denoised(at, points[:, 2:], height_noise, 2 * oversmoothing)]


def _denoised(at: Array, values: Array, noise: float, oversmoothing: float) -> Array:
    """Values (N, D) through a Whittaker smoother, with its bandwidth chosen by Stein's unbiased risk estimate (SURE).

    The discrete sine transform makes the smoother diagonal, so trying a bandwidth costs only one sum.
    """
    if not noise or len(at) < MIN_SMOOTHED_POINTS:
        return values
    grid = _even_grid(at)
    samples = _resampled(grid, at, values)
    # The sine transform needs zeros at both ends.
    trend = np.linspace(samples[0], samples[-1], len(grid))
    spectrum = scipy.fft.dst((samples - trend)[1:-1], 1, axis=0, norm="ortho")
    half_frequencies = np.pi / 2 * np.arange(1, len(grid) - 1) / (len(grid) - 1)
    penalties = (2 * np.sin(half_frequencies)) ** PENALTY_POWER

    bandwidths = np.geomspace(MIN_BANDWIDTH_SAMPLES, MAX_BANDWIDTH_SHARE * len(grid) + 0.5, BANDWIDTH_COUNT)
    removed_energy, degrees_of_freedom = _fit_statistics(spectrum, penalties, bandwidths)
    point_variance = values.shape[1] * noise**2
    # Upsampling crowds the noise into the lower frequencies.
    coefficient_variance = point_variance * max(len(grid) / len(at), 1)
    risks = removed_energy + 2 * coefficient_variance * degrees_of_freedom
    # The discrepancy principle: remove no more than the noise can account for.
    max_removed = MAX_REMOVED_NOISES * point_variance * min(len(grid), len(at))
    max_bandwidth = np.interp(max_removed, removed_energy, bandwidths)
    bandwidth = min(oversmoothing * bandwidths[risks.argmin()], max_bandwidth)

    filtered = spectrum * _whittaker_gains(bandwidth, penalties)[:, None]
    smoothed = trend.copy()
    smoothed[1:-1] += scipy.fft.idst(filtered, 1, axis=0, norm="ortho")
    return _resampled(at, grid, smoothed)


def _even_grid(at: Array) -> Array:
    """Evenly spaced times or distances that cover `at`, about its median step apart."""
    steps = np.diff(at)
    if np.ptp(steps) < MAX_EVEN_JITTER * steps.mean() and len(at) < MAX_AKIMA_POINTS:
        return at
    count = int(min(np.ptp(at) / np.median(steps), MAX_UPSAMPLING * len(at), MAX_GRID_SAMPLES))
    return np.linspace(at[0], at[-1], scipy.fft.next_fast_len(count, real=True) + 1)


def _whittaker_gains(bandwidth: float, penalties: Array) -> Array:
    """The share of each frequency that the smoother keeps. The bandwidth is in samples."""
    return 1 / (1 + bandwidth**PENALTY_POWER * penalties)


def _fit_statistics(spectrum: Array, penalties: Array, bandwidths: Array) -> tuple[Array, Array]:
    """For each bandwidth, the residual sum of squares and the effective degrees of freedom."""
    power = dot(spectrum, spectrum)
    removed_energy = np.empty(len(bandwidths))
    degrees_of_freedom = np.empty(len(bandwidths))
    for index, bandwidth in enumerate(bandwidths):
        gains = _whittaker_gains(bandwidth, penalties)
        removed_energy[index] = (1 - gains) ** 2 @ power
        degrees_of_freedom[index] = gains.sum()
    return removed_energy, degrees_of_freedom


def _resampled(at: Array, known: Array, values: Array) -> Array:
    """Modified Akima interpolation, because straight lines between sparse points would cut the corners."""
    if len(known) < MAX_AKIMA_POINTS:
        return scipy.interpolate.Akima1DInterpolator(known, values, method="makima")(at, extrapolate=True)
    return polyline.interpolate(at, known, values)
