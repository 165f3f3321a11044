"""The table of log formats. A binary one is known by its suffix, and a text one by its content."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from trainview.errors import InputError, require_max_size
from trainview.formats.logs.bag_folders import COMPRESSED_SUFFIX, bag_in
from trainview.formats.logs.dialects import record_from_table
from trainview.formats.logs.limits import MAX_MARKUP_BYTES, MAX_TEXT_BYTES, MB, TOO_LARGE
from trainview.formats.logs.record import Record
from trainview.formats.logs.tables import read_table
from trainview.formats.logs.text import decode

HEAD = 20_000  # characters, by which a text is known
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".log", ".tum")


@dataclass(frozen=True)
class Format:
    """One kind of log."""

    suffixes: str
    reader: str
    """Its module in this package and its function, which is imported only when it is needed."""
    max_bytes: int
    signature: str | None = None
    """For a text format, a pattern that its first lines match. Its reader takes the text; any other takes the path."""
    has_topics: bool = False
    """Its reader also takes the `topic` option."""

    @property
    def read(self) -> Callable[..., list[Record]]:
        module, function = self.reader.split(".")
        reader: Any = getattr(import_module(f"{__package__}.{module}"), function)
        return reader


FORMATS = (
    Format(".gpx", "gpx.read_gpx", MAX_MARKUP_BYTES, r"\A\s*(?=<).*?<(\w+:)?gpx\b"),
    Format(".tcx", "tcx.read_tcx", MAX_MARKUP_BYTES, r"\A\s*(?=<).*?<(\w+:)?TrainingCenterDatabase\b"),
    Format(".kml", "kml.read_kml", MAX_MARKUP_BYTES, r"\A\s*(?=<).*?<(\w+:)?kml\b"),
    Format(".geojson .json", "geojson.read_geojson", MAX_MARKUP_BYTES, r'\A\s*\{\s*"'),
    Format(".vbo", "vbo.read_vbo", 200 * MB, r"(?i:[\r\n]\[column names\])"),
    Format(".nmea .nma", "nmea.read_nmea", 30 * MB, r"\$[A-OQ-Z][A-Z](RMC|GGA|GLL),"),
    Format(".kmz", "kml.read_kmz", MAX_MARKUP_BYTES),
    Format(".fit", "fit.read_fit", 10 * MB),
    Format(".xlsx .xlsm .xlsb .xls .ods", "workbooks.read_workbook", 50 * MB),
    Format(".npy", "arrays.read_npy", MAX_TEXT_BYTES),
    Format(".bag .mcap .db3", "bags.read_bag", 50_000 * MB, has_topics=True),
)
BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()}


def read_records(path: Path, topic: str | None = None) -> list[Record]:
    """Each line of a log. A folder is a ROS 2 bag."""
    if path.is_dir():
        return BY_SUFFIX[".mcap"].read(bag_in(path), topic)
    if path.suffix.lower() == COMPRESSED_SUFFIX:
        raise InputError(
            "it is compressed, and no bag's metadata.yaml is beside it. Unpack it with `zstd -d`."
        )
    by_suffix = BY_SUFFIX.get(path.suffix.lower())
    if by_suffix and not by_suffix.signature:
        require_max_size(path, by_suffix.max_bytes, TOO_LARGE)
        return by_suffix.read(path, topic) if by_suffix.has_topics else by_suffix.read(path)

    require_max_size(path, by_suffix.max_bytes if by_suffix else MAX_TEXT_BYTES, TOO_LARGE)
    try:
        text = decode(path.read_bytes())
        kind = next(
            (
                kind
                for kind in FORMATS
                if kind.signature and re.search(kind.signature, text[:HEAD], re.DOTALL)
            ),
            None,
        )
        if kind is None and by_suffix is None:
            return [record_from_table(read_table(text))]
    except InputError:
        if by_suffix or path.suffix.lower() in TABLE_SUFFIXES:
            raise
        raise InputError(
            f"its kind is not known. A log is a table of numbers, or one of {' '.join(BY_SUFFIX)}. "
            "A track may also be a picture, an SVG or PDF file, or a ROS map."
        ) from None
    kind = kind or by_suffix
    assert kind
    require_max_size(path, kind.max_bytes, TOO_LARGE)
    return kind.read(text)
