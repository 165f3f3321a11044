"""Reading the inputs of one load: each file once, and all about one geographic origin."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from trainview.arrays import Array
from trainview.bundled import locate
from trainview.errors import InputError, error_context
from trainview.formats import lap_file
from trainview.formats.logs.geography import read_geojson, read_gpx
from trainview.formats.logs.record import Log
from trainview.formats.logs.repairs import tidied
from trainview.formats.logs.table_logs import read_table
from trainview.loading.picture_tracks import track_from_picture, track_from_ros_map
from trainview.loading.point_tracks import track_from_log
from trainview.loading.runs import log_from_run
from trainview.loading.saved_laps import SavedLap
from trainview.loading.track_source import TrackSource
from trainview.motion.runs import Run
from trainview.options.bounds import MAX_LINES
from trainview.options.tracks import LineSpec, LogOptions, RunSpec, TrackOptions
from trainview.track.geodesy import Origin
from trainview.track.spline import Track

Input = str | Path | Array | Track | Run
"""What a caller may give as a track or a run."""
Content = Path | Array | Track | Run
Part = TypeVar("Part", Log, TrackSource)

PICTURES = ".png .jpg .jpeg .bmp .gif .tif .tiff .webp .pgm .ppm .pbm .avif .jfif .svg .pdf"
TRACK_READERS: dict[str, Callable[[Path, TrackOptions], TrackSource]] = {
    **dict.fromkeys(PICTURES.split(), track_from_picture),
    **dict.fromkeys([".yaml", ".yml"], track_from_ros_map),
}
"""The formats that hold only a track, by suffix."""
TABLES = (".csv", ".tsv", ".txt", ".dat", ".log")
LOG_READERS: dict[str, Callable[[Path], list[Log]]] = {
    ".gpx": read_gpx,
    **dict.fromkeys([".geojson", ".json"], read_geojson),
}


class Sources:
    """Reads inputs by name. A name is a file's path, or what `register` called an object from Python."""

    def __init__(self) -> None:
        self._objects: dict[str, Content] = {}
        self._saved_laps: dict[str, Run] = {}
        self._logs: dict[tuple[str, str | None, int | None], list[Log]] = {}
        self._origin: Origin | None = None

    def register(self, item: object) -> str:
        """The name under which specs and messages refer to an input."""
        if isinstance(item, str | Path):
            return str(locate(item))
        if not isinstance(item, Track | Run | np.ndarray | list | tuple):
            raise InputError(f"{item!r:.60} is not a path, an array, a Track or a Run. Give one of those.")
        kind = type(item).__name__.lower().removeprefix("nd")
        name = getattr(item, "name", "") or f"{kind} {len(self._objects) + 1}"
        while name in self._objects:
            name += " "
        try:
            self._objects[name] = np.asarray(item) if isinstance(item, list | tuple) else item
        except ValueError:
            raise InputError(f"{name}: its rows differ in length. Give (N, 2) or (N, 3) numbers.") from None
        return name

    def is_file(self, name: str) -> bool:
        return name not in self._objects

    def content(self, name: str) -> Content:
        """The object, a saved lap's run, or else the path."""
        if not self.is_file(name):
            return self._objects[name]
        path = Path(name)
        if path.suffix.lower() != lap_file.SUFFIX:
            return path
        if name not in self._saved_laps:
            with error_context(name):
                self._saved_laps[name] = SavedLap.read(path).run()
        return self._saved_laps[name]

    def table(self, name: str) -> Path | Array | None:
        """The input, if it is a table."""
        content = self.content(name)
        if isinstance(content, Path):
            return content if content.suffix.lower() in TABLES else None
        return None if isinstance(content, Track | Run) else content

    def tracks(self, spec: LineSpec) -> list[TrackSource]:
        """Each line of an input, with the start and direction that `spec` asks for."""
        content = self.content(spec.track)
        with error_context(spec.track):
            if isinstance(content, Track):
                sources = [TrackSource(track=content, note="as given", has_heights=True)]
            elif isinstance(content, Run):
                sources = [track_from_log(log_from_run(content), spec)]
            elif isinstance(content, Path) and content.suffix.lower() in TRACK_READERS:
                _require_content(content)
                sources = [TRACK_READERS[content.suffix.lower()](content, spec)]
            else:
                sources = [track_from_log(log, spec) for log in self.logs(spec.track, spec)]
            return [source.oriented(spec) for source in sources]

    def recording(self, spec: RunSpec) -> Log | Run:
        """What a run is made from: its log, or a run that is ready."""
        content = self.content(spec.log)
        with error_context(spec.log):
            if isinstance(content, Track):
                raise InputError("a Track has no times. Give a log or a Run.")
            return content if isinstance(content, Run) else only(self.logs(spec.log, spec))

    def logs(self, name: str, options: LogOptions) -> list[Log]:
        """Each line of a log, or the one that `options.part` chooses."""
        key = name, options.columns, options.part
        if key not in self._logs:
            content = self.content(name)
            assert not isinstance(content, Track | Run)
            with error_context(name):
                self._logs[key] = _read_logs(content, replace(options, origin=options.origin or self._origin))
            self._origin = self._origin or self._logs[key][0].origin
        return self._logs[key]


def only(parts: Sequence[Part]) -> Part:
    """The one line of a file, where one is needed."""
    if len(parts) > 1:
        names = ", ".join(f"{number} ({part.name or 'no name'})" for number, part in enumerate(parts[:9], 1))
        raise InputError(
            f"it holds {len(parts)} lines: {names}. Which is wanted? Choose with --part, or part=."
        )
    return parts[0]


def _read_logs(source: Path | Array, options: LogOptions) -> list[Log]:
    if isinstance(source, Path):
        _require_content(source)
        if source.suffix.lower() not in (kinds := (*TABLES, *LOG_READERS)):
            raise InputError(
                f"its kind is not known here. A log or a track is one of {' '.join(kinds)}; "
                f"a track may also be {' '.join(TRACK_READERS)}."
            )
    if isinstance(source, Path) and source.suffix.lower() in LOG_READERS:
        logs = LOG_READERS[source.suffix.lower()](source)
    else:
        logs = [read_table(source, options.columns)]
    if not logs:
        raise InputError("it holds no line of two points or more. Export it with its track.")
    if (options.part or 1) > len(logs) or (len(logs) > MAX_LINES and not options.part):
        raise InputError(f"its lines are numbered 1 to {len(logs):,}. Choose one with --part.")
    origin = options.origin or tidied(logs[0], None).origin if len(logs) > 1 else options.origin
    return [tidied(log, origin) for log in (logs[options.part - 1 : options.part] if options.part else logs)]


def _require_content(path: Path) -> None:
    if path.is_dir():
        raise InputError("it is a folder. Give a picture or a table of points.")
    if not path.stat().st_size:
        raise InputError("it is empty. Give a picture or a table of points.")
