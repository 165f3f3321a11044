"""A saved lap as a run, and a run as a saved lap."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from trainview import formatting
from trainview.analysis.runs import Road, Run
from trainview.arrays import Array, norm
from trainview.formats import lap_file
from trainview.formats.lap_file import HEADING_STEP_RAD, POSITION_STEP_CARS, TICK_S, LapHeader
from trainview.options.validation import validated
from trainview.track.spline import Track

MAX_ERROR_CARS = 0.006  # by which any part of the car may be off in a saved lap
FIRST_STRIDE = 32  # samples between those that are always kept
SAME_SIZE = 0.02  # the relative difference within which two cars or roads are the same
SAME_PLACE_CARS = 0.5


@dataclass(frozen=True, eq=False)
class SavedLap:
    """A lap's line of text. Only the header is decoded until the run is wanted."""

    header: LapHeader
    text: str

    @classmethod
    def from_run(cls, run: Run, track: Track, name: str, preset: str, driver: str) -> Self:
        assert run.road and run.headings is not None
        car_length = run.road.car_length
        origin = run.points[0]
        landmarks = (_landmarks(track) - origin[:2]) / car_length
        facts = {
            "track": name[:200],
            "preset": preset,
            "driver": driver,
            "time": round(run.duration, 6),
            "origin": origin.tolist(),
            "landmarks": landmarks.round(1).tolist(),
        }
        header = validated(LapHeader, facts | asdict(run.road))
        headings = run.headings - 2 * np.pi * round(run.headings[0] / (2 * np.pi))
        positions = (run.points - origin) / (POSITION_STEP_CARS * car_length)
        samples = np.c_[run.times / TICK_S, positions, headings / HEADING_STEP_RAD].round()
        kept = _simplified(replace(run, headings=headings), samples, header)
        return cls(header, lap_file.encode(header, samples[kept]))

    @classmethod
    def from_text(cls, text: str) -> Self:
        line = lap_file.unwrapped(text)
        return cls(lap_file.decode_header(line), line)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.from_text(lap_file.read_line(path))

    def run(self) -> Run:
        return self._decoded

    def is_on(self, track: Track, car_length: float) -> bool:
        """Whether it was driven on this road, with a car of this length."""
        header = self.header
        sizes = [car_length, track.width or 0]
        if not np.allclose([header.car_length, header.width], sizes, rtol=SAME_SIZE, atol=0):
            return False
        landmarks = np.array(header.landmarks) * header.car_length + header.origin[:2]
        return bool(norm(landmarks - _landmarks(track)).max() < SAME_PLACE_CARS * car_length)

    @cached_property
    def _decoded(self) -> Run:
        return _run(lap_file.decode_samples(self.text, self.header), self.header)


def _run(samples: Array, header: LapHeader) -> Run:
    ticks = samples[:, 0]
    return Run(
        times=ticks * (header.time / ticks[-1]),
        points=samples[:, 1:4] * POSITION_STEP_CARS * header.car_length + header.origin,
        headings=samples[:, 4] * HEADING_STEP_RAD,
        name=f"{header.driver or header.preset} {formatting.lap_time(header.time)}",
        note=f"a lap of {header.track}, on {header.preset}",
        road=Road(header.car_length, header.width),
    )


def _simplified(run: Run, samples: Array, header: LapHeader) -> Array:
    """The indices of the samples to keep. As in Douglas–Peucker, each span's worst sample is added until all fit."""
    indices = np.arange(len(samples))
    kept = np.union1d(indices[::FIRST_STRIDE], indices[-1:])
    while True:
        errors = _errors(_run(samples[kept], header), run, header.car_length)
        span = np.searchsorted(kept, indices, "right") - 1
        is_worst = errors == np.maximum.reduceat(errors, kept)[span]
        added = np.setdiff1d(indices[is_worst & (errors > MAX_ERROR_CARS)], kept)
        if not len(added):
            return kept
        kept = np.union1d(kept, added)


def _errors(stored: Run, run: Run, car_length: float) -> Array:
    """How far the stored car's middle or nose is from the true one's at each of the run's times, in car lengths."""
    assert stored.headings is not None and run.headings is not None
    shift = norm(stored.position(run.times) - run.points) / car_length
    turn = np.abs(np.interp(run.times, stored.times, stored.headings) - run.headings)
    return np.maximum(shift, turn / 2)


def _landmarks(track: Track) -> Array:
    return track.position(np.arange(lap_file.LANDMARKS) * track.length / lap_file.LANDMARKS)[:, :2]
