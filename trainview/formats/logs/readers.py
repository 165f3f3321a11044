"""The table of log formats. A binary one is known by its suffix, and a text one by its content, whatever its suffix."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from trainview.errors import InputError, require_max_size
from trainview.formats.logs.bag_folders import COMPRESSED_SUFFIX, bag_in
from trainview.formats.logs.dialects import record_from_table
from trainview.formats.logs.limits import MAX_MARKUP_BYTES, MAX_TEXT_BYTES, MB, TOO_LARGE
from trainview.formats.logs.placeholders import without_placeholders
from trainview.formats.logs.record import Record
from trainview.formats.logs.tables import read_table
from trainview.formats.logs.text import decode

HEAD_BYTES = 100_000  # by which a file is known
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".log", ".tum")
PACKED_SUFFIXES = {
    **dict.fromkeys([".gz", ".zip", ".7z"], "it is compressed. Unpack it, and give the log that is inside."),
    COMPRESSED_SUFFIX: "it is compressed, and no bag's metadata.yaml is beside it. Unpack it with `zstd -d`.",
    ".npz": "it is an archive of arrays. Save the one with the points by numpy.save, as a .npy file.",
}


def ascii_only(data: bytes) -> str:
    """The ASCII letters among any other bytes, such as a serial line's noise and a receiver's binary messages."""
    return data.decode("ascii", "ignore").replace("\0", "")


@dataclass(frozen=True)
class Format:
    """One kind of log."""

    suffixes: str
    reader: str
    """Its module in this package and its function, which is imported only when it is needed."""
    max_bytes: int
    signature: str = ""
    """For a text format, a pattern that its first lines match. Its reader takes the text."""
    to_text: Callable[[bytes], str] = decode
    magic: bytes = b""
    """For a binary format, a pattern that its first bytes match. Its reader takes the path."""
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
    Format(".geojson .json", "geojson.read_geojson", MAX_MARKUP_BYTES, r'\A[\s[]*\{\s*"'),
    Format(".vbo", "vbo.read_vbo", 200 * MB, r"(?i:[\r\n]\[column names\])"),
    Format(".nmea .nma", "nmea.read_nmea", 30 * MB, r"\$[A-OQ-Z][A-Z](RMC|GGA|GLL),", to_text=ascii_only),
    Format(".kmz", "kml.read_kmz", MAX_MARKUP_BYTES, magic=b"PK"),
    Format(".fit", "fit.read_fit", 10 * MB, magic=rb".{8}\.FIT"),
    Format(".xlsx .xlsm .xlsb .xls .ods", "workbooks.read_workbook", 50 * MB, magic=rb"PK|\xd0\xcf"),
    Format(".npy", "arrays.read_npy", MAX_TEXT_BYTES, magic=rb"\x93NUMPY"),
    Format(
        ".bag .mcap .db3", "bags.read_bag", 50_000 * MB, magic=rb"#ROSBAG|\x89MCAP|SQLite", has_topics=True
    ),
)
BY_SUFFIX = {suffix: kind for kind in FORMATS for suffix in kind.suffixes.split()}


def read_records(path: Path, topic: str | None = None) -> list[Record]:
    """Each line of a log. A folder is a ROS 2 bag."""
    records = BY_SUFFIX[".mcap"].read(bag_in(path), topic) if path.is_dir() else _read_file(path, topic)
    return list(map(without_placeholders, records))


def _read_file(path: Path, topic: str | None) -> list[Record]:
    suffix = path.suffix.lower()
    if suffix in PACKED_SUFFIXES:
        raise InputError(PACKED_SUFFIXES[suffix])
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    kind = BY_SUFFIX.get(suffix)
    if not (kind and kind.magic and re.match(kind.magic, head, re.DOTALL)):
        letters = ascii_only(head)
        text_kinds = (other for other in FORMATS if other.signature)
        kind = next((other for other in text_kinds if re.search(other.signature, letters, re.DOTALL)), kind)
        if kind is None:
            return _read_table_file(path)
        if kind.magic and path.stat().st_size <= kind.max_bytes:
            with suppress(InputError):  # some loggers give a text table a workbook's suffix
                return _read_table_file(path)
    require_max_size(path, kind.max_bytes, TOO_LARGE)
    if kind.magic:
        return kind.read(path, topic) if kind.has_topics else kind.read(path)
    return kind.read(kind.to_text(path.read_bytes()))


def _read_table_file(path: Path) -> list[Record]:
    require_max_size(path, MAX_TEXT_BYTES, TOO_LARGE)
    try:
        return [record_from_table(read_table(decode(path.read_bytes())))]
    except InputError:
        if path.suffix.lower() in TABLE_SUFFIXES:
            raise
        raise InputError(
            f"its kind is not known. A log is a table of numbers, or one of {' '.join(BY_SUFFIX)}. "
            "A track may also be a picture, an SVG or PDF file, or a ROS map."
        ) from None
