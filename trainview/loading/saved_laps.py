"""A saved lap: one line of text, which is both its file and the way to share it.

    trainview-lap:1:<heading>:<samples>

Both parts are zlib streams in URL-safe Base64. The heading is JSON. The samples are five rows of little-endian 32-bit
integers (time, x, y, z and heading), each less the one before it, and stored a byte of significance at a time.
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from annotated_types import Interval, Len, MaxLen

from trainview import formatting
from trainview.arrays import Array, norm
from trainview.errors import InputError
from trainview.motion.runs import Road, Run
from trainview.options.bounds import Coordinate, Metres
from trainview.options.validation import validated
from trainview.track.spline import Track

SUFFIX, PREFIX, VERSION = ".lap", "trainview-lap", "1"
TICK = 1 / 24_000  # seconds
GRAIN = 1e-3  # car lengths
TURN = 2e-3  # radians
TOLERANCE = 0.006  # car lengths by which any part of the car may be off; samples are added until none is
LANDMARKS = 24
MAX_BYTES, MAX_SAMPLES = 8_000_000, 1_000_000
DAMAGED = "it is damaged or cut short. Copy the whole line again."


@dataclass(frozen=True, kw_only=True)
class LapHeader:
    track: Annotated[str, MaxLen(200)]
    """Its name, which is only for people to read."""
    preset: Annotated[str, MaxLen(40)]
    driver: Annotated[str, MaxLen(40)]
    time: Annotated[float, Interval(ge=0.01, le=1e5)]
    car_length: Metres
    width: Metres
    origin: tuple[Coordinate, Coordinate, Coordinate]
    landmarks: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Len(LANDMARKS, LANDMARKS)]
    """Evenly spaced places on the road, in car lengths from the origin. By these the track is known again."""

    def is_on(self, track: Track, car_length: float) -> bool:
        places = np.array(self.landmarks) * self.car_length + self.origin[:2]
        alike = np.allclose([self.car_length, self.width], [car_length, track.width or 0], rtol=0.02, atol=0)
        return bool(alike and norm(places - _landmarks(track)).max() < 0.5 * car_length)


@dataclass(frozen=True, eq=False)
class SavedLap:
    header: LapHeader
    text: str

    @classmethod
    def of(cls, run: Run, track: Track, name: str, preset: str, driver: str) -> Self:
        assert run.road and run.headings is not None
        size, origin = run.road.car_length, run.points[0]
        landmarks = ((_landmarks(track) - origin[:2]) / size).round(1).tolist()
        facts = {"track": name[:200], "preset": preset, "driver": driver, "time": round(run.duration, 6)}
        header = validated(
            LapHeader, facts | asdict(run.road) | {"origin": origin.tolist(), "landmarks": landmarks}
        )
        turns = run.headings - 2 * np.pi * round(run.headings[0] / (2 * np.pi))
        samples = np.c_[run.times / TICK, (run.points - origin) / (GRAIN * size), turns / TURN].round()
        steps = np.diff(samples[_telling(replace(run, headings=turns), samples, header)], axis=0, prepend=0)
        planes = np.ascontiguousarray(steps.T, "<i4").view(np.uint8).reshape(5, -1, 4).transpose(0, 2, 1)
        parts = json.dumps(asdict(header), separators=(",", ":")).encode(), planes.tobytes()
        return cls(
            header,
            ":".join([PREFIX, VERSION, *(urlsafe_b64encode(zlib.compress(p, 9)).decode() for p in parts)]),
        )

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Only the heading is read, until the run is wanted. Mail and chat may have wrapped or quoted the line."""
        text = "".join(text.split()).strip("`'\"\ufeff")
        prefix, version, *parts = [*text.split(":"), ""]
        if prefix != PREFIX:
            raise InputError(f"it is not a saved lap, which starts with {PREFIX}. Copy the whole line.")
        if version != VERSION and version.isdecimal():
            raise InputError(
                f"it is a lap of format {version[:9]}, from a newer trainview. Upgrade to open it."
            )
        try:
            header, _, _ = parts
            return cls(validated(LapHeader, json.loads(_unpacked(header, 10_000))), text)
        except (InputError, ValueError, RecursionError):
            raise InputError(DAMAGED) from None

    @classmethod
    def read(cls, path: Path) -> Self:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                f"it is larger than {MAX_BYTES // 10**6} MB, so it is not a saved lap. Check the file."
            )
        data = path.read_bytes()  # PowerShell redirects to UTF-16, which is this ASCII with zeros between
        return cls.from_text(data.decode("ascii", "ignore").replace("\0", ""))

    def run(self) -> Run:
        try:
            planes = np.frombuffer(
                _unpacked(self.text.rpartition(":")[2], 20 * MAX_SAMPLES), np.uint8
            ).reshape(5, 4, -1)
        except ValueError:
            raise InputError(DAMAGED) from None
        samples = (
            np.ascontiguousarray(planes.transpose(0, 2, 1)).view("<i4")[..., 0].T.cumsum(axis=0, dtype=float)
        )
        rising = len(samples) > 1 and samples[0, 0] == 0 and np.diff(samples[:, 0]).min() > 0
        if not (
            rising
            and abs(samples[-1, 0] * TICK - self.header.time) < TICK
            and np.ptp(samples[:, 1:3], axis=0).any()
        ):
            raise InputError(DAMAGED)
        return _run(samples, self.header)


def _run(samples: Array, header: LapHeader) -> Run:
    return Run(
        times=samples[:, 0] * (header.time / samples[-1, 0]),
        points=samples[:, 1:4] * GRAIN * header.car_length + header.origin,
        headings=samples[:, 4] * TURN,
        name=f"{header.driver or header.preset} {formatting.lap_time(header.time)}",
        note=f"a lap of {header.track}, on {header.preset}",
        road=Road(header.car_length, header.width),
    )


def _telling(run: Run, samples: Array, header: LapHeader) -> Array:
    """The samples from which the whole run can be told: a few, and then the worst missed between each two."""
    kept = np.unique(np.r_[np.arange(0, len(samples), 32), len(samples) - 1])
    while True:
        told = _run(samples[kept], header)
        assert told.headings is not None and run.headings is not None
        turned = np.abs(np.interp(run.times, told.times, told.headings) - run.headings)
        misses = np.maximum(norm(told.position(run.times) - run.points) / header.car_length, turned / 2)
        worst = np.maximum.reduceat(misses, kept)[np.searchsorted(kept, np.arange(len(samples)), "right") - 1]
        more = np.setdiff1d(np.flatnonzero((misses == worst) & (misses > TOLERANCE)), kept)
        if not len(more):
            return kept
        kept = np.union1d(kept, more)


def _landmarks(track: Track) -> Array:
    return track.position(np.arange(LANDMARKS) * track.length / LANDMARKS)[:, :2]


def _unpacked(part: str, most: int) -> bytes:
    stream = zlib.decompressobj()
    try:
        data = stream.decompress(urlsafe_b64decode(part.rstrip("=") + "=="), most)
    except zlib.error as error:
        raise ValueError from error
    if not stream.eof:
        raise ValueError
    return data
