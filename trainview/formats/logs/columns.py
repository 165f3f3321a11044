"""What each column of a table means: from its name, or from the `columns` option."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from math import pi

from trainview.errors import InputError, require_known

DEGREE = pi / 180


def _spelt(*units: tuple[str, float]) -> dict[str, float]:
    return {name: size for names, size in units for name in names.split()}


# Units are spelt with letters and digits alone, so `ms` is a millisecond for a time and m/s for a speed.
LENGTH = _spelt(
    ("m meter meters metre metres", 1), ("mm", 1e-3), ("cm", 0.01), ("dm", 0.1), ("km", 1e3),
    ("in inch inches", 0.0254), ("ft feet", 0.3048), ("mi miles", 1609.344),
)  # fmt: skip
TIME = _spelt(
    ("s sec secs seconds", 1), ("ms msec millis", 1e-3), ("us μs usec", 1e-6), ("ns", 1e-9), ("min", 60)
)
SPEED = _spelt(
    ("ms mps", 1), ("mms mmps", 1e-3), ("cms", 0.01), ("kmh kph kmph", 1 / 3.6), ("mph", 0.44704),
    ("kn knots", 0.51444),
)  # fmt: skip
ANGLE = _spelt(("rad radians", 1), ("deg degrees", DEGREE))
TURNING = _spelt(("rads radps", 1), ("degs degps dps", DEGREE))
BEND = _spelt(("radm radpm 1m m1", 1), ("radmm 1mm", 1e3), ("degm", DEGREE))
DEGREES = _spelt(("deg degrees", 1), ("e7", 1e-7), ("rad", 1 / DEGREE))

# Each role's units, and the names that columns give it, best first.
ROLES: dict[str, tuple[dict[str, float], str]] = {
    "x": (LENGTH, "x xpos xposition px east easting"),
    "y": (LENGTH, "y ypos yposition py north northing"),
    "z": (LENGTH, "z zpos zposition pz ele elevation alt altitude height 高度 標高"),
    "lat": (DEGREES, "latitude lat 緯度"),
    "lon": (DEGREES, "longitude lon lng long 経度"),
    "t": (
        TIME,
        "t time elapsedtime elapsed sessiontime timestamp stamp seconds sec zeit 時間 時刻 utctime datetime",
    ),
    "speed": (SPEED, "speed v vel velocity vx 速度"),
    "sideways": (SPEED, "vy"),
    "heading": (ANGLE, "heading yaw psi theta yawangle"),
    "distance": (LENGTH, "distance dist s lapdistance lapdist 距離"),
    "gyro": (TURNING, "yawrate omega gyroz gyro gz 角速度"),
    "length": (LENGTH, "length len ds 長さ"),
    "curvature": (BEND, "curvature kappa 曲率"),
    "width": (LENGTH, "width trackwidth"),
    "left": (LENGTH, "wtrleft widthleft leftwidth"),
    "right": (LENGTH, "wtrright widthright rightwidth"),
    "up_x": ({}, "upx"),
    "up_y": ({}, "upy"),
    "up_z": ({}, "upz"),
}
PREFIX = re.compile(r"^(field|position|pose|pos|gps|odom|world|map)*")
ENTRY = re.compile(
    r"(?P<minus>-?)(?P<role>\w+)(\s*=\s*(?P<column>.+?))?(\s*(?P<by>[*/])\s*(?P<factor>-?\d*\.?\d+(e-?\d+)?))?"
    r"(\s*:\s*(?P<unit>[^:]+))?"
)


@dataclass(frozen=True)
class Column:
    index: int
    scale: float = 1
    """To metres, seconds and radians; or to degrees of latitude and longitude."""
    has_unit: bool = False


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower().replace("°", "deg"))


@cache
def _names() -> dict[str, tuple[str, int, float | None]]:
    return {
        name + unit: (role, rank, size)
        for role, (units, names) in ROLES.items()
        for rank, name in enumerate(names.split())
        for unit, size in (*units.items(), ("", None))
    } | {"millis": ("t", 9, 1e-3), "ms": ("t", 9, 1e-3), "micros": ("t", 9, 1e-6)}


def recognise(name: str) -> tuple[str, int, float | None] | None:
    """A column's role, how far down that role's names it comes, and its unit's size if it states one."""
    return _names().get(PREFIX.sub("", _key(name)))


def with_unit(name: str, unit: str) -> str:
    """A name with the unit from the row below it, unless it says so itself."""
    found = recognise(name)
    return (
        name if not unit or (found and found[2] and _key(name).endswith(_key(unit))) else f"{name} ({unit})"
    )


def is_unit(cell: str) -> bool:
    return not _key(cell) or any(_key(cell) in units for units, _ in ROLES.values())


def columns_of(names: Sequence[str], given: str | None) -> dict[str, Column]:
    """Columns by role: those that their names give away, overruled by the `columns` option."""
    if given and "=" not in given:
        return _given(names, given)
    best: dict[str, tuple[int, Column]] = {}
    for index, name in enumerate(names):
        if found := recognise(name):
            role, rank, size = found
            rank -= 10 * (role in ("lat", "lon") and "gps" in _key(name))  # Lat and Long may also be forces
            if role not in best or rank < best[role][0]:
                best[role] = rank, Column(index, size or 1, size is not None)
            elif rank == best[role][0] and role in ("x", "y") and not given:
                raise InputError(
                    f"two of its columns could be {role}. Choose with --columns {role}={index + 1}."
                )
    known = _in_dialect({role: column for role, (_, column) in best.items()}, set(map(_key, names)))
    chosen = _given(names, given) if given else {}
    taken = {column.index for column in chosen.values()}
    return {role: column for role, column in known.items() if column.index not in taken} | chosen


def suits(names: Sequence[str], given: str) -> bool:
    """Whether the option is meant for this table, among several."""
    try:
        count = len(_given(names, given))
    except InputError:
        return False
    return "=" in given or (not any(map(recognise, names)) and (count > 2 or len(names) > 2 or any(names)))


def _in_dialect(columns: dict[str, Column], keys: set[str]) -> dict[str, Column]:
    if {"posx", "frontx", "upx"} <= keys:  # NoLimits 2 has y up
        for y, z in (("y", "z"), ("up_y", "up_z")):
            if y in columns and z in columns:
                columns[y], columns[z] = replace(columns[z], scale=-1), columns[y]
    elif len(keys & {"source", "status", "sessiontime", "ngear", "drs"}) >= 2:  # FastF1's units are fixed
        for role, scale in {"x": 0.1, "y": 0.1, "z": 0.1, "speed": 1 / 3.6}.items():
            if role in columns and not columns[role].has_unit:
                columns[role] = Column(columns[role].index, scale, True)
    return columns


def _given(names: Sequence[str], given: str) -> dict[str, Column]:
    columns = {}
    for place, text in enumerate(given.split(",")):
        if text.strip() in ("", "_"):
            continue
        entry = ENTRY.fullmatch(text.strip())
        if not entry or not 1e-20 < abs(factor := float(entry["factor"] or 1)) < 1e20:
            raise InputError(
                f"columns cannot hold {text!r:.40}. Write entries like x, -y, t=tick:ms or x=2*0.001."
            )
        require_known("kind of column", role := entry["role"].lower(), ROLES)
        index = _index(names, entry["column"] or str(place + 1))
        own, units = recognise(names[index]), ROLES[role][0]
        size = own[2] if own and ROLES[own[0]][0] is units and not entry["factor"] else None
        if entry["unit"]:
            require_known(f"unit for {role}", _key(entry["unit"]), units)
            size = units[_key(entry["unit"])]
        scale = (size or 1) * (1 / factor if entry["by"] == "/" else factor) * (-1 if entry["minus"] else 1)
        columns[role] = Column(index, scale, bool(size or entry["factor"] or role != "heading"))
    return columns


def _index(names: Sequence[str], column: str) -> int:
    if column.isdecimal():
        if not 1 <= int(column[:9]) <= len(names):
            raise InputError(f"columns names column {column[:9]}, and it has {len(names)}. Name fewer.")
        return int(column[:9]) - 1
    keys = list(map(_key, names))
    require_known("column", _key(column) or column, filter(None, keys))
    return keys.index(_key(column))
