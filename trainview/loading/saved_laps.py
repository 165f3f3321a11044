"""A saved lap as a run, and a run as a saved lap."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from trainview import formatting
from trainview.analysis.matching import along_track
from trainview.analysis.runs import Road, Run
from trainview.arrays import Array, norm
from trainview.formats import lap_file
from trainview.formats.lap_file import HEADING_STEP_RAD, POSITION_STEP_CARS, TICK_S, LapHeader
from trainview.loading.landmarks import SAME_PLACE_CARS, LandmarkFit, fit_landmarks, landmarks_of
from trainview.options.validation import validated
from trainview.track.spline import Track

MAX_ERROR_CARS = 0.006  # by which any part of the car may be off in a saved lap
FIRST_STRIDE = 32  # samples between those that are always kept
SAME_CAR = 0.02  # the relative difference within which two cars are the same; speeds scale with the car
MAX_WIDTH_RATIO = 1.5  # between two readings of one road, one of which may count its walls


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
        landmarks = (landmarks_of(track) - origin[:2]) / car_length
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

    def run_on(self, track: Track) -> Run:
        """The lap laid on a road that it `is_on`, from that road's start. Its time stays the same."""
        fit = self._fit(track)
        assert fit
        run = self._decoded
        points = fit.scale * run.points + [*fit.shift, 0]
        run = replace(run, points=points)
        return _from_start(run, track, fit.scale * self.header.car_length) if track.closed else run

    def is_on(self, track: Track, car_length: float) -> bool:
        """Whether it was driven on this road, with a car of this length."""
        own_length = self.car_length_on(track)
        return own_length is not None and abs(own_length - car_length) <= SAME_CAR * car_length

    def car_length_on(self, track: Track) -> float | None:
        """The length of its car at this road's scale, or None if it was driven on another road."""
        fit = self._fit(track)
        return None if fit is None else fit.scale * self.header.car_length

    def _fit(self, track: Track) -> LandmarkFit | None:
        header = self.header
        landmarks = np.array(header.landmarks) * header.car_length + header.origin[:2]
        fit = fit_landmarks(landmarks, track, header.car_length)
        if fit is None:
            return None
        # The header has one width, which may be that of any part of the road.
        narrowest, widest = track.narrow_width / MAX_WIDTH_RATIO, 2 * track.widest_edge * MAX_WIDTH_RATIO
        return fit if narrowest <= fit.scale * header.width <= widest else None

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


def _from_start(run: Run, track: Track, car_length: float) -> Run:
    """A lap of a loop, cut where it passes the track's start, with the part before that put last."""
    along = np.maximum.accumulate(along_track(track, run))
    to_start = -along[0] % track.length
    if min(to_start, track.length - to_start) < SAME_PLACE_CARS * car_length:
        return run
    cut = float(np.interp(along[0] + to_start, along, run.times))
    return run.excerpt([(cut, run.duration), (0, cut)])
