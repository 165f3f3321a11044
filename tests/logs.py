"""Logs whose right answers are known."""

import csv

import numpy as np
from figures import wander
from scipy.spatial import KDTree

import trainview as tv
from trainview.track.corners import round_corners

COURSE = round_corners(
    tv.Track.from_points(wander(16) / 40, True), 0.15
)  # some 20 m, with crossings at all angles


def lap(course=COURSE, laps=1.0, start=0.0, rate=100, aside=0.0, slow=None):
    """Columns by name, for a robot at about 2 m/s. `slow` is a start, a stop and the seconds lost between them."""
    s = np.linspace(0, laps * course.length, 20_000)
    t = s / 2 + 0.1 * np.sin(6 * np.pi * s / course.length)
    if slow:
        t += slow[2] * np.clip((s - slow[0]) / (slow[1] - slow[0]), 0, 1)
    times = np.linspace(0, t[-1], round(t[-1] * rate) + 1)
    s = np.interp(times, t, s)
    axes = course.axes(start + s)
    x, y, _ = (course.position(start + s) + aside * axes[..., 1]).T
    heading = np.unwrap(np.arctan2(axes[:, 1, 0], axes[:, 0, 0]))
    return {"t": times, "x": x, "y": y, "heading": heading, "s": s, "speed": np.gradient(s, times)}


def write(path, log=None, names="t x y", **more):
    columns = {name: log[name] for name in names.split()} if log else {}
    columns |= more
    np.savetxt(
        path, np.stack(list(columns.values()), axis=1), "%.10g", ",", header=",".join(columns), comments=""
    )
    return path


def apart(track, truth):
    """How far from `truth`, seen from above, each of many points along `track` lies."""
    some, dense = (t.position(t.stations(t.length / n))[:, :2] for t, n in ((track, 2000), (truth, 100_000)))
    return KDTree(dense).query(some)[0]


def oval(rate, seconds):
    """Columns by name, for a kart that takes 50 s a lap. Near 35° north, a degree is 110,941 m by 91,288 m."""
    fine = np.linspace(0, seconds, 20_001)
    path = 150 * np.cos(fine * 2 * np.pi / 50) + 90j * np.sin(fine * 2 * np.pi / 50)
    velocity = np.gradient(path, fine)
    columns = {
        "x": path.real,
        "y": path.imag,
        "lat": 35 + path.imag / 110_941,
        "lon": 139 + path.real / 91_288,
        "s": np.r_[0, np.cumsum(np.abs(np.diff(path)))],
        "speed": np.abs(velocity),
        "heading": np.unwrap(np.angle(velocity)),
    }
    times = np.arange(round(rate * seconds) + 1) / rate
    return {"t": times} | {name: np.interp(times, fine, values) for name, values in columns.items()}


def saved(folder, **columns):
    """A CSV file of these columns, which may hold any text."""
    with (folder / "log.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [columns, *zip(*(np.asarray(cells).tolist() for cells in columns.values()))]
        )
    return folder / "log.csv"
