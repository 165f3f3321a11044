"""Lines on the globe, as GPX, TCX, KML and GeoJSON hold them, and the records that they become."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.cells import MAX_VALUE, ColumnReader
from trainview.formats.logs.names import ROLES, meaning_of, split_heading
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.units import spelling_key

MAX_NAME_LENGTH = 60
MAX_PROPERTIES = 200  # more than loggers write. If each point had its own, they would fill the memory
SAME_POINT_DEG = 1.5e-6  # a little more than is lost by writing six decimals
MIN_COPIED_SHARE = 0.95  # of a line's points: a copy may have a few fixes that the original lacks
MIN_LOGGED_POINTS = 3  # two timed points are the pins at a start and an end
# With the standard channels, the roles that a property may have. One called `x` must not place the line.
PROPERTY_ROLES = ("date", "speed", "heading", "lap")


@dataclass(frozen=True, eq=False)
class GeoLine:
    """Points in order, with what was logged at each."""

    coordinates: Array
    """(N, 3) longitudes, latitudes and heights in metres. One that is missing is NaN."""
    properties: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """N cells for each name. One that is missing is empty."""
    name: str = ""
    breaks: Sequence[int] = ()
    remarks: Sequence[str] = ()

    @classmethod
    def from_segments(
        cls, segments: Sequence[Sequence[Mapping[str, str]]], position: tuple[str, str, str], name: str = ""
    ) -> "GeoLine":
        """Each point is its cells by name. `position` names the longitude, the latitude and the height."""
        points = list(chain.from_iterable(segments))
        coordinates = read_coordinates(*([point.get(key, "") for point in points] for key in position))
        properties = {
            key: [point.get(key, "") for point in points]
            for key in _property_names(points)
            if key not in position
        }
        return cls(coordinates, properties, name, _starts(map(len, segments)))

    def __len__(self) -> int:
        return len(self.coordinates)

    @property
    def time_name(self) -> str | None:
        """The property that holds its times, if one does."""
        ranks = {}
        for key, cells in self.properties.items():
            meaning = meaning_of(split_heading(key)[0])
            if meaning and meaning.role == "t" and any(cells):
                ranks[key] = meaning.rank
        return min(ranks, key=ranks.__getitem__, default=None)

    def to_record(self, logger: str, units: Mapping[str, str] | None = None) -> Record:
        """`units` are those that the format fixes, by the property's name in lower case."""
        longitudes, latitudes, heights = self.coordinates.T
        columns = [Column("lat", latitudes, "deg", "lat"), Column("lon", longitudes, "deg", "lon")]
        has_heights = bool(np.nan_to_num(heights).any())  # zeros stand for heights that are not known
        if has_heights:
            columns.append(Column("ele", heights, "m", "z"))
        time_name = self.time_name
        for key, cells in self.properties.items():
            name, unit = split_heading(key)
            column = _read_column(name, cells, unit or (units or {}).get(name.lower(), ""))
            if key == time_name:
                columns.append(_as_clock(column))
            elif _is_numeric(column, cells):
                columns.append(_as_property(column, has_heights))
        name = " ".join(self.name.split())[:MAX_NAME_LENGTH]
        return Record(columns, name, logger, breaks=self.breaks, remarks=self.remarks)


def read_coordinates(longitudes: Sequence[str], latitudes: Sequence[str], heights: Sequence[str]) -> Array:
    """(N, 3), from their cells. A height that cannot be read is a missing one."""
    if not longitudes:
        return np.empty((0, 3))
    columns = [
        _read_column("longitude", longitudes),
        _read_column("latitude", latitudes),
        _read_column("height", heights),
    ]
    for column in columns[:2]:
        if column.fault:
            raise InputError(column.fault)
    return np.stack([column.values for column in columns], axis=1)


def concatenate(lines: Sequence[GeoLine], *, pauses: bool = False) -> GeoLine:
    """One line, named after the first. With `pauses`, the recording stopped between each and the next."""
    properties = {
        key: [cell for line in lines for cell in line.properties.get(key) or [""] * len(line)]
        for key in _property_names(line.properties for line in lines)
    }
    coordinates = np.concatenate([line.coordinates for line in lines])
    breaks = _starts(map(len, lines)) if pauses else ()
    remarks = list(dict.fromkeys(remark for line in lines for remark in line.remarks))
    return GeoLine(coordinates, properties, lines[0].name, breaks, remarks)


def join_touching(pieces: Iterable[GeoLine]) -> list[GeoLine]:
    """Pieces that meet end to start are one line."""
    chains: list[list[GeoLine]] = []
    end = None
    for piece in filter(len, pieces):
        if end is not None and np.array_equal(end, piece.coordinates[0, :2]):
            properties = {key: cells[1:] for key, cells in piece.properties.items()}
            chains[-1].append(replace(piece, coordinates=piece.coordinates[1:], properties=properties))
        else:
            chains.append([piece])
        end = piece.coordinates[-1, :2]
    return [concatenate(pieces) for pieces in chains]


def join_in_any_order(pieces: Sequence[GeoLine]) -> list[GeoLine]:
    """As `join_touching`, for a map that lists a road's pieces in no order. Nothing is joined at a junction."""
    starts = [tuple(piece.coordinates[0, :2]) for piece in pieces]
    ends = [tuple(piece.coordinates[-1, :2]) for piece in pieces]
    degrees = Counter(starts + ends)
    by_start = {start: number for number, start in enumerate(starts) if degrees[start] == 2}
    following = {number: by_start[end] for number, end in enumerate(ends) if end in by_start}
    followers = set(following.values())
    heads = [number for number in range(len(pieces)) if number not in followers]
    unused = dict(enumerate(pieces))
    lines = {}
    for head in (*heads, *range(len(pieces))):  # what is left after the heads is in loops
        chained = []
        number: int | None = head
        while number is not None and number in unused:
            chained.append(unused.pop(number))
            number = following.get(number)
        if chained:
            (lines[head],) = join_touching(chained)
    return [lines[head] for head in sorted(lines)]


def distinct_lines(lines: Iterable[GeoLine], points: Sequence[GeoLine]) -> list[GeoLine]:
    """The lines that a map means, of those that it draws and the lone `points` that it has.

    Programs often write one path twice: as a plain line to draw, and again with its times. The timed one is taken.
    Points are a line if they are such a log, or if there is nothing else. Otherwise they are pins.
    """
    lines = [line for line in lines if len(line) > 1]
    timed_points = [point for point in points if point.time_name]
    if len(timed_points) >= MIN_LOGGED_POINTS:
        log = replace(concatenate(timed_points), name="")
        is_new = not _are_copies([log], [line for line in lines if line.time_name])[0]
        if is_new and (len(log) > sum(map(len, lines)) or any(_are_copies(lines, [log]))):
            lines.append(log)
    if not lines:
        remarks = ["it has no path, so its points were joined in the file's order"]
        return [replace(concatenate(points), name="", remarks=remarks)] if len(points) > 1 else []
    copies = _are_copies(lines, [line for line in lines if line.time_name])
    return [line for line, is_copy in zip(lines, copies) if line.time_name or not is_copy]


def _are_copies(lines: Sequence[GeoLine], originals: Sequence[GeoLine]) -> list[bool]:
    """For each line, whether its points are among those of the originals."""
    if not originals or lines == originals:
        return [bool(originals)] * len(lines)
    from scipy.spatial import KDTree

    tree = KDTree(np.unique(np.concatenate([_known_positions(line) for line in originals]), axis=0))
    copies = []
    for line in lines:
        positions = _known_positions(line)
        distances, _ = tree.query(positions, distance_upper_bound=SAME_POINT_DEG)
        copies.append(bool(np.isfinite(distances).sum() >= MIN_COPIED_SHARE * len(positions)))
    return copies


def _known_positions(line: GeoLine) -> Array:
    positions = line.coordinates[:, :2]
    return positions[np.isfinite(positions).all(axis=1)]


def _starts(lengths: Iterable[int]) -> list[int]:
    """The row at which each segment after the first begins."""
    return [int(row) for row in np.cumsum([length for length in lengths if length])[:-1]]


def _property_names(groups: Iterable[Iterable[str]]) -> list[str]:
    names = list(dict.fromkeys(chain.from_iterable(groups)))
    if len(names) > MAX_PROPERTIES:
        raise InputError(f"its points have more than {MAX_PROPERTIES} kinds of value. Export it with fewer.")
    return names


def _read_column(name: str, cells: Sequence[str], unit: str = "") -> Column:
    reader = ColumnReader(doubtful_marks="")
    reader.add_cells(cells)
    return reader.column(name, unit)


def _as_clock(column: Column) -> Column:
    """A date that cannot be read, among others that can, is an untimed point."""
    has_dates = column.unit == "date" and np.isfinite(column.values).any()
    return replace(column, role="t", fault="" if has_dates else column.fault)


def _is_numeric(column: Column, cells: Sequence[str]) -> bool:
    """Whether most of what is written in it is numbers."""
    return bool(2 * np.isfinite(column.values).sum() > sum(map(bool, cells)))


def _as_property(column: Column, has_heights: bool) -> Column:
    """With a role only if its name gives it one that can go with a position."""
    meaning = meaning_of(column.name)
    role = meaning.role if meaning else ""
    # A bare `z` is as likely an accelerometer's.
    is_height = role == "z" and not has_heights and spelling_key(column.name) != "z" and column.values.any()
    has_role = is_height or role in PROPERTY_ROLES or (role and ROLES[role].is_channel)
    values = np.where(np.abs(column.values) <= MAX_VALUE, column.values, np.nan)
    return replace(column, values=values, role=None if has_role else "", fault="")
