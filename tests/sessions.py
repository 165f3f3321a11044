"""Simulated GPS sessions on random circuits, whose true laps are known."""

from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import gaussian_filter1d

import trainview as tv

STATIONS = 1500
METRES_PER_DEGREE = np.array([110_941, 91_288])  # north and east, near 35° north


@dataclass
class Circuit:
    """Values at even stations. Points are x + iy."""

    points: np.ndarray
    length: float
    speeds: np.ndarray
    curvatures: np.ndarray

    @property
    def step(self):
        return self.length / STATIONS

    def at(self, laps, values):
        """`laps` is progress, counted in laps."""
        return np.interp(laps, np.arange(STATIONS) / STATIONS, values, period=1)

    def left(self, laps):
        return 1j * np.exp(1j * np.angle(self.at(laps, np.roll(self.points, -1) - np.roll(self.points, 1))))


def circuit(random, eight=False):
    """A kart track or a car circuit, with speeds that grip and power allow."""
    turn = np.linspace(0, 2 * np.pi, 6001)
    waves = np.arange(2, 7)[:, None]
    sizes = random.uniform(0.1, 0.55, (5, 1)) / waves
    radii = 1 + (sizes * np.cos(waves * turn + random.uniform(0, 7, (5, 1)))).sum(axis=0)
    if eight:
        shape = (np.cos(turn) + 0.6j * np.sin(2 * turn)) * (1 + (radii - 1) / 3)
    else:
        shape = radii * (np.cos(turn) + 1j * random.uniform(0.6, 1) * np.sin(turn))
    along = np.r_[0, np.cumsum(np.abs(np.diff(shape)))]
    length = random.uniform(900, 2800)
    points = np.interp(np.arange(STATIONS) / STATIONS, along / along[-1], shape) * length / along[-1]
    points = gaussian_filter1d(points, 8, mode="wrap")[:: random.choice([1, -1])] * np.exp(
        7j * random.random()
    )
    steps = np.roll(points, -1) - points
    curvatures = np.angle(steps / np.roll(steps, 1)) / np.abs(steps)
    limits = np.minimum(np.sqrt(11 / (np.abs(curvatures) + 1e-9)), 20 + length / 100)
    distances = np.arange(3 * STATIONS) * length / STATIONS
    squares = np.tile(limits, 3) ** 2
    squares = np.minimum.accumulate(squares - 7 * distances) + 7 * distances
    squares = np.minimum.accumulate((squares + 16 * distances)[::-1])[::-1] - 16 * distances
    return Circuit(points, length, np.sqrt(squares[STATIONS : 2 * STATIONS]), curvatures)


@dataclass
class Drive:
    """The truth, at fine steps of progress. `spoilt` holds spans of progress that make a lap not valid."""

    circuit: Circuit
    laps: np.ndarray
    points: np.ndarray
    paces: np.ndarray
    """Seconds for a metre."""
    waits: np.ndarray
    """Seconds at a standstill before each step."""
    spoilt: list = field(default_factory=list)
    dropouts: list = field(default_factory=list)

    @classmethod
    def round(cls, circuit, start, count):
        laps = np.linspace(start, start + count, round(count * STATIONS) + 1)
        paces = 1 / circuit.at(laps, circuit.speeds)
        return cls(circuit, laps, circuit.at(laps, circuit.points), paces, np.zeros(len(laps)))

    @property
    def times(self):
        steps = np.abs(np.diff(self.points)) * (self.paces[1:] + self.paces[:-1]) / 2
        return np.r_[0, np.cumsum(steps + self.waits[:-1])]

    def bump(self, start, stop, edge=0.5):
        """From 0 up to 1 and down again. `edge` is the share of the span that each slope takes."""
        rise = np.clip(np.minimum(self.laps - start, stop - self.laps) / (edge * (stop - start)), 0, 1)
        return rise * rise * (3 - 2 * rise)

    def vary(self, random):
        """A driver's own pace and line, which change from corner to corner."""
        for _ in range(round(12 * np.ptp(self.laps))):
            start = random.uniform(self.laps[0], self.laps[-1])
            self.paces *= 1 + random.uniform(-0.03, 0.06) * self.bump(start, start + 0.15)
            self.points += (
                random.normal(0, 0.7) * self.bump(start, start + 0.08) * self.circuit.left(self.laps)
            )

    def pit(self, start, stop, aside, wait):
        lane = self.bump(start, stop, 0.15)
        self.points += aside * lane * self.circuit.left(self.laps)
        self.paces += (np.maximum(2 * self.paces, 1 / 12) - self.paces) * lane
        self.waits[np.clip(np.searchsorted(self.laps, (start + stop) / 2), 0, len(self.laps) - 2)] += wait
        self.spoilt.append((start + 0.1 * (stop - start), stop - 0.1 * (stop - start)))

    def cut(self, start, stop):
        first, last = np.searchsorted(self.laps, [start, stop])
        self.points[first:last] = np.linspace(self.points[first], self.points[last], last - first, False)
        self.spoilt.append((start + 0.1 * (stop - start), stop - 0.1 * (stop - start)))

    def lose(self, start, stop, seconds):
        shares = self.bump(start, stop)
        self.paces += seconds * shares / (shares[1:] @ np.abs(np.diff(self.points)))

    def logged(self, random, rate=10, offset=0j, drift=0.0, noise=0.0, with_speed=True):
        """Columns by name. The drift wanders up to that many metres from the offset, in a minute or a few."""
        true_times = self.times
        times = np.arange(int(true_times[-1] * rate) + 1) / rate
        leaves = true_times + self.waits + 1e-9
        knots, index = np.c_[true_times, leaves].ravel(), np.repeat(np.arange(len(leaves)), 2)
        points = np.interp(times, knots, self.points[index])
        speeds = np.abs(np.interp(times + 0.01, knots, self.points[index]) - points) / 0.01
        speeds[-1] = speeds[-2]
        periods = random.uniform(60, 400, (4, 1))
        wander = np.exp(2j * np.pi * (times / periods * [[1], [-1], [1], [-1]] + random.random((4, 1)))).sum(
            axis=0
        )
        points += (
            offset
            + drift * wander / np.abs(wander).max()
            + random.normal(0, noise, (len(times), 2)) @ [1, 1j]
        )
        laps = np.interp(times, knots, self.laps[index])
        is_kept = np.ones(len(times), bool)
        for start, stop in self.dropouts:
            is_kept &= (laps < start) | (laps > stop)
        lat, lon = ([35, 139] + np.c_[points.imag, points.real] / METRES_PER_DEGREE).T
        columns = {"t": times, "lat": lat, "lon": lon} | ({"speed": speeds} if with_speed else {})
        return {name: values[is_kept] for name, values in columns.items()}

    def true_laps(self, line):
        """The start, the time and the validity of each lap from a line, which is a share of the lap."""
        ends = np.arange(np.ceil(self.laps[0] - line - 0.01), self.laps[-1] - line + 0.01) + line
        times = np.interp(ends, self.laps, self.times)
        spoilt = self.spoilt + [(start, stop) for start, stop in self.dropouts if stop - start > 0.1]
        return [
            (begin, end - begin, not any(start < last and stop > first for start, stop in spoilt))
            for first, last, begin, end in zip(ends, ends[1:], times, times[1:])
        ]


def run_of(columns, name="run"):
    return tv.load_run(
        np.stack(list(columns.values()), axis=1), columns=",".join(columns), name=name, origin=(35, 139)
    )


def session(seed):
    """A drive with pit stops, dropouts and short cuts, from any start; and its log, at any rate."""
    random = np.random.default_rng(seed)
    course = circuit(random, eight=random.random() < 0.15)
    bends = np.abs(course.curvatures)
    lane = gaussian_filter1d(bends**2, 0.07 * STATIONS, mode="wrap").argmin() / STATIONS
    side = -np.sign(gaussian_filter1d(course.curvatures, 0.07 * STATIONS, mode="wrap")[int(lane * STATIONS)])
    count = random.uniform(3.3, 7)
    starts_in_pits = random.random() < 0.4
    drive = Drive.round(course, lane if starts_in_pits else random.random(), count)
    drive.vary(random)
    aside = side * random.uniform(14, 30)
    if starts_in_pits:
        drive.pit(lane - 0.1, lane + 0.1, aside, random.uniform(0, 30))
    mishap, place = random.integers(4), np.floor(drive.laps[0]) + random.integers(2, count)
    if mishap == 1:
        drive.pit(place + lane - 0.1, place + lane + 0.1, aside, random.choice([0, random.uniform(5, 90)]))
    elif mishap == 2:
        chords = np.abs(np.roll(course.points, -STATIONS // 8) - course.points)
        start = place - 1 + chords.argmin() / STATIONS
        if not (starts_in_pits and start < lane + 0.1):
            drive.cut(start, start + 1 / 8)
    elif mishap == 3:
        start = place - random.random()
        drive.dropouts.append((start, start + random.uniform(0.15, 0.6)))
    for start in random.uniform(drive.laps[0] + 0.1, drive.laps[-1] - 0.1, random.integers(3)):
        drive.dropouts.append((start, start + random.uniform(0.01, 0.04)))
    log = drive.logged(
        random,
        rate=random.choice([1, 2, 5, 10, 20, 25]),
        drift=random.uniform(0, 5),
        noise=random.uniform(0, 0.5),
        with_speed=random.random() < 0.7,
    )
    return drive, log
