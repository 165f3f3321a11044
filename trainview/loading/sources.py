"""Reading the tracks and runs of a scene, which must agree on an origin and on where the course lies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from trainview.analysis.registration import close_loop, fit_dead_reckoned
from trainview.bundled import locate
from trainview.errors import InputError, error_context
from trainview.formats.logs.record import Log
from trainview.loading import saved_laps as laps
from trainview.loading.align import guide_of, lined_up, require_on
from trainview.loading.point_tracks import draft_of
from trainview.loading.readers import Source, is_table, only, read_drafts, read_logs
from trainview.loading.runs import is_run, needs_course, run_of
from trainview.loading.track_source import TrackSource
from trainview.motion.runs import Run
from trainview.options.tracks import LineSpec, LogOptions, RunSpec
from trainview.track.spline import Track


class Inputs:
    """Reads by name: a file's path, or the name that `admit` gave to an array, a `Track` or a `Run`."""

    def __init__(self) -> None:
        self._given: dict[str, Any] = {}
        self._logs: dict[object, list[Log]] = {}
        self._origin: tuple[float, float] | None = None

    def admit(self, item: object) -> str:
        if isinstance(item, str | Path):
            return str(locate(item))
        if not isinstance(item, Track | Run | np.ndarray | list | tuple):
            raise InputError(f"{item!r:.60} is not a path, an array, a Track or a Run. Give one of those.")
        name = (
            getattr(item, "name", "")
            or f"{type(item).__name__.lower().removeprefix('nd')} {len(self._given) + 1}"
        )
        name += " " * (name in self._given) * len(self._given)
        try:
            self._given[name] = np.asarray(item) if isinstance(item, list | tuple) else item
        except ValueError:
            raise InputError(f"{name}: its rows differ in length. Give (N, 2) or (N, 3) numbers.") from None
        return name

    @property
    def given(self) -> Mapping[str, Any]:
        return self._given

    def source(self, name: str) -> Source | Track | Run:
        if name not in self._given and Path(name).suffix.lower() == laps.SUFFIX:
            with error_context(name):
                return laps.SavedLap.read(Path(name)).run()
        return self._given.get(name, Path(name))

    def is_timed_table(self, spec: LineSpec) -> bool:
        source = self.source(spec.track)
        if isinstance(source, Run | Track) or not is_table(source):
            return isinstance(source, Run)
        return is_run(self.logs(spec.track, spec)[0])

    def logs(self, name: str, options: LogOptions) -> list[Log]:
        source: Any = self.source(name)
        key = name, options.columns, options.part
        if key not in self._logs:
            with error_context(name):
                self._logs[key] = read_logs(source, replace(options, origin=options.origin or self._origin))
            self._origin = self._origin or self._logs[key][0].origin
        return self._logs[key]

    def drafts(self, spec: LineSpec) -> list[TrackSource]:
        source: Any = self.source(spec.track)
        with error_context(spec.track):
            if isinstance(source, Track):
                return [TrackSource(track=source, note="as given", has_heights=True).oriented(spec)]
            if isinstance(source, Run):
                return [draft_of(_log_of(source), spec).oriented(spec)]
            return read_drafts(source, spec, lambda: self.logs(spec.track, spec))

    def run(self, spec: RunSpec, course: Track | None) -> Run:
        source: Any = self.source(spec.log)
        with error_context(spec.log):
            if isinstance(source, Track):
                raise InputError("a Track has no times. Give a log or a Run.")
            if isinstance(source, Run):
                return replace(source, name=spec.name or source.name or spec.log)
            return run_of(only(self.logs(spec.log, spec)), spec.name or Path(spec.log).stem, course)

    def race(
        self, line: LineSpec, course: TrackSource | None, specs: Sequence[RunSpec]
    ) -> tuple[str, TrackSource, list[Run]]:
        """The runs on their course, and its name. With no course, the run that best knows its way gives one."""
        placed = {
            index: self.run(spec, None)
            for index, spec in enumerate(specs)
            if isinstance(self.source(spec.log), Run | Track)
            or not needs_course(self.logs(spec.log, spec)[0])
        }
        guide = list(placed)[list(placed.values()).index(guide_of([*placed.values()]))] if placed else None
        name = line.track
        if course is None:
            guide = guide or 0
            name, run = specs[guide].log, placed.get(guide) or self.run(specs[guide], None)
            run = placed[guide] = close_loop(run) if run.dead_reckoned else run
            with error_context(name):
                course = replace(draft_of(_log_of(run), line), note=f"the path of {run.name}").oriented(line)
        elif guide is not None and (course.is_drawing or not placed[guide].dead_reckoned):
            with error_context(name):
                course = lined_up(course, placed[guide], line.start_at is not None)
        runs = []
        for index, spec in enumerate(specs):
            run = placed.get(index) or self.run(spec, course.track)
            with error_context(spec.log):
                runs.append(fit_dead_reckoned(run, course.track) if run.dead_reckoned else run)
                require_on(course.track, runs[-1])
        return name, course, _named_apart(runs, specs)


def _log_of(run: Run) -> Log:
    return Log({**dict(zip("xyz", run.points.T)), "t": run.times}, run.note, origin=run.origin)


def _named_apart(runs: list[Run], specs: Sequence[RunSpec]) -> list[Run]:
    """Loggers give every file the same name, in a folder of its own."""
    names = [run.name for run in runs]
    folders = [f"{Path(spec.log).parent.name}/{name}" for spec, name in zip(specs, names)]
    return [
        replace(run, name=folder if folders.count(folder) == 1 else f"{name} ({number})")
        if names.count(name) > 1
        else run
        for number, (run, name, folder) in enumerate(zip(runs, names, folders), 1)
    ]
