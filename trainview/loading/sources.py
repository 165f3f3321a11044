"""Reading the inputs of one load: each file once, and all about one geographic origin."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from trainview.analysis.runs import Run
from trainview.arrays import Array
from trainview.bundled import locate
from trainview.errors import InputError, error_context
from trainview.formats import lap_file
from trainview.formats.logs.arrays import Frame, record_from_array, record_from_frame
from trainview.formats.logs.bag_folders import whole_bag
from trainview.formats.logs.readers import read_records
from trainview.formats.logs.record import Record
from trainview.loading.logs.log import Log
from trainview.loading.logs.pipeline import log_from_record
from trainview.loading.picture_tracks import track_from_picture, track_from_ros_map
from trainview.loading.point_tracks import track_from_log
from trainview.loading.runs import log_from_run
from trainview.loading.saved_laps import SavedLap
from trainview.loading.track_source import TrackSource
from trainview.options.bounds import MAX_LINES
from trainview.options.tracks import LineSpec, LogOptions, RunSpec, TrackOptions
from trainview.track.geodesy import Origin
from trainview.track.spline import Track

Input = str | Path | Array | Frame | Track | Run
"""What a caller may give as a track or a run."""
Content = Path | Array | Frame | Track | Run
Part = TypeVar("Part", Log, TrackSource)

PICTURES = ".png .jpg .jpeg .bmp .gif .tif .tiff .webp .pgm .ppm .pbm .avif .heic .heif .jfif .svg .pdf"
TRACK_READERS: dict[str, Callable[[Path, TrackOptions], TrackSource]] = {
    **dict.fromkeys(PICTURES.split(), track_from_picture),
    **dict.fromkeys([".yaml", ".yml"], track_from_ros_map),
}
"""The formats that hold only a track, by suffix."""


class Sources:
    """Reads inputs by name. A name is a file's path, or what `register` called an object from Python."""

    def __init__(self) -> None:
        self._objects: dict[str, Content] = {}
        self._saved_laps: dict[str, Run] = {}
        self._records: dict[tuple[str, str | None], list[Record]] = {}
        self._logs: dict[tuple[str, str | None, str | None, int | None], list[Log]] = {}
        self._origin: Origin | None = None

    def register(self, item: object) -> str:
        """The name under which specs and messages refer to an input."""
        if isinstance(item, str | Path):
            return str(locate(item))
        if not isinstance(item, Track | Run | np.ndarray | list | tuple | Frame):
            raise InputError(
                f"{item!r:.60} is not a path, an array, a data frame, a Track or a Run. Give one of those."
            )
        kind = type(item).__name__.lower().removeprefix("nd")
        name = item.name if isinstance(item, Run) and item.name else f"{kind} {len(self._objects) + 1}"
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
        """The object, a saved lap's run, or else the path. A part of a ROS 2 bag stands for its folder."""
        if not self.is_file(name):
            return self._objects[name]
        path = Path(name)
        if path.suffix.lower() != lap_file.SUFFIX:
            with error_context(name):
                return whole_bag(path)
        if name not in self._saved_laps:
            with error_context(name):
                self._saved_laps[name] = SavedLap.read(path).run()
        return self._saved_laps[name]

    def is_log(self, name: str) -> bool:
        """Whether the input has rows and columns, and so is no picture, map, track or run."""
        content = self.content(name)
        if isinstance(content, Path):
            return content.suffix.lower() not in TRACK_READERS
        return not isinstance(content, Track | Run)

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
            if isinstance(content, Run):
                return content
            log = only(self.logs(spec.log, spec))
            if log.run_fault:
                raise InputError(log.run_fault)
            return log

    def records(self, name: str, topic: str | None) -> list[Record]:
        """Each line of a log, as its reader gives it."""
        if (name, topic) not in self._records:
            with error_context(name):
                self._records[name, topic] = _read_records(self.content(name), topic)
        return self._records[name, topic]

    def logs(self, name: str, options: LogOptions) -> list[Log]:
        """Each line of a log, or the one that `options.part` chooses. The first to be read sets the origin."""
        key = name, options.topic, options.columns, options.part
        if key in self._logs:
            return self._logs[key]
        records = self.records(name, options.topic)
        logs = []
        with error_context(name):
            if (options.part or 1) > len(records) or (len(records) > MAX_LINES and not options.part):
                raise InputError(f"its lines are numbered 1 to {len(records):,}. Choose one with --part.")
            if (options.part or 1) > 1 and not (options.origin or self._origin):
                with suppress(InputError):  # every part has the origin of the first, if that can be read
                    self._origin = log_from_record(records[0], options.columns, None).origin
            for record in records[options.part - 1 : options.part] if options.part else records:
                logs.append(log_from_record(record, options.columns, options.origin or self._origin))
                self._origin = self._origin or logs[-1].origin
        self._logs[key] = logs
        return logs


def only(parts: Sequence[Part]) -> Part:
    """The one line of a file, where one is needed."""
    if len(parts) > 1:
        names = ", ".join(f"{number} ({part.name or 'no name'})" for number, part in enumerate(parts[:9], 1))
        raise InputError(
            f"it holds {len(parts)} lines: {names}. Which is wanted? Choose with --part, or part=."
        )
    return parts[0]


def _read_records(content: Content, topic: str | None) -> list[Record]:
    if isinstance(content, np.ndarray):
        return [replace(record_from_array(content), is_from_python=True)]
    if isinstance(content, Frame):
        return [replace(record_from_frame(content), is_from_python=True)]
    assert isinstance(content, Path)
    if content.suffix.lower() in TRACK_READERS:
        raise InputError("a picture or a map has no times, so it is not a run. Give it as the track.")
    if not content.is_dir():
        _require_content(content)
    records = read_records(content, topic)
    if not records:
        raise InputError("it holds no line of two points or more. Export it with its track.")
    return records


def _require_content(path: Path) -> None:
    if path.is_dir():
        raise InputError("it is a folder. Give a picture or a log.")
    if not path.stat().st_size:
        raise InputError("it is empty. Give a picture or a log.")
