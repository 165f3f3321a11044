"""The tables of formats, and reading tracks and logs by them."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.geography import read_geojson, read_gpx
from trainview.formats.logs.record import Log
from trainview.formats.logs.repairs import tidied
from trainview.formats.logs.table_logs import read_table
from trainview.loading.map_tracks import read_map
from trainview.loading.picture_tracks import read_picture
from trainview.loading.point_tracks import draft_of
from trainview.loading.track_source import TrackSource
from trainview.options.bounds import MAX_LINES
from trainview.options.tracks import LogOptions, TrackOptions

PICTURES = ".png .jpg .jpeg .bmp .gif .tif .tiff .webp .pgm .ppm .pbm .avif .jfif .svg .pdf"
TABLES = (".csv", ".tsv", ".txt", ".dat", ".log")
# Formats that hold only a track,
READERS: dict[str, Callable[[Path, TrackOptions], list[TrackSource]]] = {
    **dict.fromkeys(PICTURES.split(), read_picture),
    **dict.fromkeys([".yaml", ".yml"], read_map),
}
# and those, besides tables, that hold points and may hold a run.
LOG_READERS: dict[str, Callable[[Path], list[Log]]] = {
    ".gpx": read_gpx,
    **dict.fromkeys([".geojson", ".json"], read_geojson),
}

Source = Path | Array
Part = TypeVar("Part", Log, TrackSource)


def is_table(source: Source) -> bool:
    return not isinstance(source, Path) or source.suffix.lower() in TABLES


def read_drafts(source: Source, options: TrackOptions, logs: Callable[[], list[Log]]) -> list[TrackSource]:
    """Each line of a file. `logs` gives its logs, if it is of a kind that has them."""
    if isinstance(source, Path) and source.suffix.lower() in READERS:
        _require_content(source)
        drafts = READERS[source.suffix.lower()](source, options)
    else:
        drafts = [draft_of(log, options) for log in logs()]
    return [draft.oriented(options) for draft in drafts]


def read_logs(source: Source, options: LogOptions) -> list[Log]:
    """Each line of a file, all about one origin."""
    if isinstance(source, Path):
        _require_content(source)
        if source.suffix.lower() not in (kinds := (*TABLES, *LOG_READERS)):
            raise InputError(
                f"its kind is not known here. A log or a track is one of {' '.join(kinds)}; "
                f"a track may also be {' '.join(READERS)}."
            )
    if isinstance(source, Path) and not is_table(source):
        logs = LOG_READERS[source.suffix.lower()](source)
    else:
        logs = [read_table(source, options.columns)]
    if not logs:
        raise InputError("it holds no line of two points or more. Export it with its track.")
    if (options.part or 1) > len(logs) or (len(logs) > MAX_LINES and not options.part):
        raise InputError(f"its lines are numbered 1 to {len(logs):,}. Choose one with --part.")
    origin = options.origin or tidied(logs[0], None).origin if len(logs) > 1 else options.origin
    return [tidied(log, origin) for log in (logs[options.part - 1 : options.part] if options.part else logs)]


def only(parts: Sequence[Part]) -> Part:
    if len(parts) > 1:
        names = ", ".join(f"{number} ({part.name or 'no name'})" for number, part in enumerate(parts[:9], 1))
        raise InputError(
            f"it holds {len(parts)} lines: {names}. Which is wanted? Choose with --part, or part=."
        )
    return parts[0]


def _require_content(path: Path) -> None:
    if path.is_dir() or not path.stat().st_size:
        raise InputError(
            f"it is {'a folder' if path.is_dir() else 'empty'}. Give a picture or a table of points."
        )
