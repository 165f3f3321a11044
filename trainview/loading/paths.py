"""A log's positions as a trajectory, with their noise taken out."""

import numpy as np

from trainview.arrays import norm
from trainview.loading.logs.log import Log
from trainview.motion.trajectory import LoggedLaps, Trajectory
from trainview.track import polyline
from trainview.track.noise import denoised_path, estimate_noise, without_pauses

MIN_NOISE_STEPS = 0.02  # less noise than this share of a step is left alone
NOISE_LEFT = 0.6  # after smoothing, at most


def trajectory_from_log(log: Log) -> Trajectory:
    """Points that have no times are given some: a second for each metre, or for each point if they are noisy."""
    points = log.stacked("x y z")
    noise = estimate_noise(points[:, :2])
    if "t" in log:
        times = log["t"]
    else:
        points = points[np.r_[True, np.diff(polyline.distances(points)) > 0]]
        times = np.arange(len(points), dtype=float) if noise else polyline.distances(points)
    if noise and noise > MIN_NOISE_STEPS * np.median(norm(np.diff(points, axis=0))):
        bounds = np.searchsorted(times, log.gaps[:, 1])
        pieces = zip(np.split(without_pauses(times), bounds), np.split(points, bounds))
        points = np.vstack([denoised_path(*piece, noise) for piece in pieces])
    return Trajectory(
        times=times,
        points=points,
        gaps=log.gaps,
        origin=log.origin,
        noise=NOISE_LEFT * noise,
        logged_laps=logged_laps(log),
    )


def logged_laps(log: Log) -> LoggedLaps:
    return LoggedLaps(log.lap_marks, log.lap_numbers, log.start_line)
