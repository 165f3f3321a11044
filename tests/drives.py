"""Drives on the globe, for the tests of GPX, TCX, KML and GeoJSON."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from pyproj import Geod

import trainview as tv

START = datetime(2027, 1, 31, 23, 59, 30, tzinfo=UTC)  # so that each drive passes midnight


@dataclass(frozen=True)
class Drive:
    """Half a circle at a steady speed, with a fix each second."""

    fixes: list
    """Each is a longitude, a latitude, a height and a time."""
    speed: float

    @classmethod
    def from_seed(cls, seed, place=None):
        random = np.random.default_rng(seed)
        count = int(random.integers(40, 70))
        radius = random.uniform(100, 300)
        centre = np.tile(place or random.uniform([-179, -70], [179, 70]), (count, 1))
        lons, lats, _ = Geod(ellps="WGS84").fwd(*centre.T, np.linspace(0, 180, count), np.full(count, radius))
        heights = np.linspace(*random.uniform(20, 30, 2), count)
        times = [f"{START + timedelta(seconds=n):%Y-%m-%dT%H:%M:%SZ}" for n in range(count)]
        fixes = list(zip(lons.tolist(), lats.tolist(), heights.tolist(), times))
        return cls(fixes, float(np.pi * radius / (count - 1)))

    @property
    def positions(self):
        return [list(fix[:3]) for fix in self.fixes]

    @property
    def times(self):
        return [fix[3] for fix in self.fixes]

    @property
    def length(self):
        return self.speed * (len(self.fixes) - 1)

    def assert_is(self, record):
        np.testing.assert_allclose(positions_of(record), self.positions, rtol=0, atol=1e-7)
        seconds = columns_of(record)["t"].values - START.timestamp()
        np.testing.assert_array_equal(seconds, np.arange(len(self.fixes)))

    def assert_replays(self, path):
        assert np.ptp(tv.load_run(path).times) == pytest.approx(len(self.fixes) - 1)
        assert tv.load_track(path).length == pytest.approx(self.length, rel=0.02)


def columns_of(record):
    return {column.role or column.name: column for column in record.columns}


def positions_of(record):
    columns = columns_of(record)
    return np.stack([columns[role].values for role in ("lon", "lat", "z") if role in columns], axis=1)


def saved(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def assert_damage_is_refused_or_harmless(path, content, count=60):
    """Bytes are changed, cut out or cut off at random. Some of the files must open, and some must not."""
    random = np.random.default_rng(0)
    refusals = 0
    for _ in range(count):
        at = int(random.integers(len(content)))
        rest = content[at + random.choice([1, 1, 1, 30, len(content)]) :]
        path.write_bytes(content[:at] + bytes([random.choice(list(b'0123456789e-., <"]\xff'))]) + rest)
        try:
            run = tv.load_run(path)
        except tv.InputError as refusal:
            assert path.name in str(refusal)
            refusals += 1
        else:
            assert np.isfinite(run.points).all() and (np.diff(run.times) > 0).all()
    assert 0 < refusals < count
