"""Measuring the noise in logged points, and taking it out. Clean points are left exactly as they are."""

import numpy as np
from scipy import fft
from scipy.interpolate import Akima1DInterpolator

from trainview.arrays import Array, dot, norm, unit
from trainview.track import polyline

FEWEST = 40  # points: fewer were typed in, and their zigzags are meant
MAX_NOISE = 0.015  # of the extent: likewise
LEAST_NOISE = 0.002  # of a step: less bends the line by too little to see
SWAMPED = 0.2  # of a step
SPARSE = 100_000  # points
MAX_SAMPLES = 2**20


def estimate_noise(points: Array) -> float:
    """The noise's standard deviation across the line, from how far points miss the cubic through their neighbours."""
    points = points[np.r_[True, np.diff(points, axis=0).any(axis=1)]]
    if len(points) < FEWEST:
        return 0.0
    window: Array = np.arange(2, len(points) - 2, max(len(points) // 20_000, 1))[:, None] + [-2, -1, 1, 2]
    along = polyline.distances(points)
    step = float(np.median(np.diff(along)))
    at, near = (along[window] - along[window[:, 1:2] + 1]) / step, points[window] - points[window[:, 1:2] + 1]
    apart = np.where(np.eye(4), 1, at[:, None] - at[:, :, None] + 1e-12)
    weights = np.where(np.eye(4), 1, at[:, None] / apart).prod(axis=2)
    misses = np.einsum("nk,nkd->nd", weights, near) / np.sqrt(1 + dot(weights, weights))[:, None]
    onward = unit(near[:, 3] - near[:, 0])
    noise = float(np.median(norm(misses - dot(misses, onward)[:, None] * onward))) / 0.6745
    if noise > SWAMPED * step:  # distances are then noise too, and the rows must be taken as evenly spaced
        noise = max(noise, _scatter(points))
    return noise if LEAST_NOISE * step < noise < MAX_NOISE * norm(np.ptp(points, axis=0)) else 0.0


def _scatter(values: Array) -> float:
    return float(np.median(np.abs(np.diff(values, 4, axis=0)))) / 0.6745 / np.sqrt(70)


def denoised_path(at: Array, points: Array, noise: float, caution: float = 1) -> Array:
    """Points with `noise` in plan. Their heights, if they have them, have a noise of their own."""
    plan = _denoised(at, points[:, :2], noise, caution)
    if points.shape[1] == 2:
        return plan
    rough = _scatter(points[:, 2]) if noise else 0
    return np.c_[plan, _denoised(at, points[:, 2:], rough, 2 * caution)]


def _denoised(at: Array, values: Array, noise: float, caution: float) -> Array:
    """Values (N, D) at rising times or distances, smoothed as far as is likeliest to bring them nearest the truth.

    The filter is Whittaker's, applied to a sine transform, where the expected error of each reach is one sum (Stein).
    `caution` multiplies the best reach, for when a calm line matters more than a near one.
    """
    if not noise or len(at) < 8:
        return values
    steps = np.diff(at)
    count = int(min(np.ptp(at) / np.median(steps), 4 * len(at), MAX_SAMPLES))
    is_even = np.ptp(steps) < 0.05 * steps.mean() and len(at) < SPARSE
    even = at if is_even else np.linspace(at[0], at[-1], fft.next_fast_len(count, real=True) + 1)
    samples = _resampled(even, at, values)
    trend = np.linspace(samples[0], samples[-1], len(even))
    spectrum = fft.dst((samples - trend)[1:-1], 1, axis=0, norm="ortho")
    roughness = (2 * np.sin(np.pi / 2 * np.arange(1, len(even) - 1) / (len(even) - 1))) ** 6
    power, variance = dot(spectrum, spectrum), values.shape[1] * noise**2 * max(len(even) / len(at), 1)

    reaches = np.geomspace(0.3, len(even) / 40 + 0.5, 24)
    shares = (1 / (1 + reach**6 * roughness) for reach in reaches)
    lost, passed = np.array([((1 - kept) ** 2 @ power, kept.sum()) for kept in shares]).T
    best = caution * reaches[(lost + 2 * variance * passed).argmin()]
    # Take out no more than noise.
    reach = min(best, np.interp(1.1 * values.shape[1] * noise**2 * min(len(even), len(at)), lost, reaches))
    trend[1:-1] += fft.idst(spectrum / (1 + reach**6 * roughness[:, None]), 1, axis=0, norm="ortho")
    return _resampled(at, even, trend)


def _resampled(at: Array, known: Array, values: Array) -> Array:
    """Straight lines between sparse points would cut the corners."""
    if len(known) < SPARSE:
        return Akima1DInterpolator(known, values, method="makima")(at, extrapolate=True)
    return polyline.interpolate(at, known, values)
