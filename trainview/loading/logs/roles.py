"""Mapping a record's columns to roles: by what its format says, by their names, or by the `columns` option."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError, require_known, suggestion
from trainview.formats.logs import units
from trainview.formats.logs.names import ROLES, meaning_of, split_heading
from trainview.formats.logs.record import Column, Record
from trainview.formats.logs.units import Unit, spelling_key

# The sets of roles that say where a thing is, best first, and the roles that may go with each.
TIMING = "t date hour minute subsecond lap"
BESIDE_POSITIONS = f"z {TIMING} speed sideways heading qx qy qz qw width left right"
PLACINGS = {
    "x y": f"{BESIDE_POSITIONS} up_x up_y up_z",
    "lat lon": BESIDE_POSITIONS,
    "length curvature": "width",
    "t distance gyro": TIMING,
    "t speed gyro": TIMING,
    "distance curvature": "t speed width",
    "t distance": f"{TIMING} speed",
    "t speed": TIMING,
}
ENTRY = re.compile(
    r"(?P<minus>-?)(?P<role>\w+)(\s*=\s*(?P<column>.+?))?(\s*(?P<by>[*/])\s*(?P<factor>-?\d*\.?\d+(e-?\d+)?))?"
    r"(\s*:\s*(?P<unit>[^:]+))?"
)
DISPENSABLE = ("lap", "heading", "hour", "minute")  # a column of words in such a role is passed over
QUATERNION = ("qx", "qy", "qz", "qw")
FACTOR_RANGE = (1e-20, 1e20)
CLOCK_FORMAT = re.compile(r"[ymdhs]+[-/:. ][ymdhs][-/:. ymdhsf0]*", re.IGNORECASE)  # as in "Time (hh:mm:ss)"


@dataclass(frozen=True, eq=False)
class Field:
    """A column in a role."""

    column: Column
    number: int
    """Its place among the record's columns, from 1. It is 0 for one that was worked out from them."""
    unit: Unit | None
    """None where nothing states one."""
    factor: float = 1
    """From the `columns` option."""
    is_guessed: bool = False
    """Its unit comes from its values."""

    @property
    def values(self) -> Array:
        """With the factor applied, and not yet the unit."""
        return self.column.values if self.factor == 1 else self.column.values * self.factor

    @property
    def label(self) -> str:
        """How the `columns` option can refer to it."""
        return self.column.name if re.fullmatch(r"\w+", self.column.name) else str(self.number)


@dataclass(frozen=True)
class Placing:
    """The fields that a log is made from."""

    needed: Sequence[str]
    """The roles without which a row places nothing."""
    fields: Mapping[str, Field]

    @property
    def is_geographic(self) -> bool:
        return "lat" in self.needed

    @property
    def has_positions(self) -> bool:
        return self.is_geographic or "x" in self.needed


def map_roles(columns: Sequence[Column], option: str | None) -> Placing:
    chosen = parse_option(columns, option) if option else {}
    fields = _named_and_chosen(columns, chosen) if not option or "=" in option else chosen
    if not fields and len(columns) == 2 and not any(column.name for column in columns):
        fields = {
            role: Field(column, number, None) for number, (role, column) in enumerate(zip("xy", columns), 1)
        }
    if _is_accelerometer(fields, chosen):
        others = [replace(column, role="") if _is_axis(column) else column for column in columns]
        fields = _named_and_chosen(others, chosen)
    for needed, optional in PLACINGS.items():
        # A gyro's raw counts have no usual unit, so one that states none is not guessed at.
        if fields.keys() >= set(needed.split()) and ("gyro" not in needed or fields["gyro"].unit):
            used = {role: fields[role] for role in f"{needed} {optional}".split() if role in fields}
            for role, field in used.items():
                _require_sound(role, field)
            return Placing(needed.split(), used)
    raise InputError(_no_placing(columns))


def standard_channels(columns: Sequence[Column], option: str | None) -> dict[int, str]:
    """The standard names, such as `throttle`, of the columns that have one, by their numbers."""
    chosen = parse_option(columns, option) if option else {}
    fields = _by_name(columns, chosen, channels=True) | chosen
    return {field.number: role for role, field in fields.items() if ROLES[role].is_channel}


def suits(record: Record, option: str) -> bool:
    """Whether the option is meant for this record, among several. One that goes by order is not for named roles."""
    try:
        chosen = parse_option(record.columns, option)
    except InputError:
        return False
    if "=" in option:
        return True
    roles = {field.number: role_and_rank(field.column)[0] for field in chosen.values()}
    agrees = all(roles[field.number] in ("", role) for role, field in chosen.items())
    is_bare_pair = (
        len(record.columns) == 2 and len(chosen) == 2 and not any(column.name for column in record.columns)
    )
    return agrees and not is_bare_pair and (not any(roles.values()) or len(chosen) > 2)


def written_unit(column: Column) -> str:
    """In brackets, in a row of units, in the cells, or at the end of the name."""
    meaning = meaning_of(column.name)
    return column.unit or (meaning.unit if meaning else "")


def parse_option(columns: Sequence[Column], option: str) -> dict[str, Field]:
    """Entries such as `x`, `-y`, `t=tick:ms` and `x=2*0.001`. One with no `=` takes the column at its own place."""
    fields = {}
    for place, text in enumerate(option.split(","), 1):
        if text.strip() in ("", "_"):
            continue
        entry = ENTRY.fullmatch(text.strip())
        factor = float(entry["factor"] or 1) if entry else 0
        if not entry or not FACTOR_RANGE[0] < abs(factor) < FACTOR_RANGE[1]:
            raise InputError(
                f"columns cannot hold {text!r:.40}. Write entries like x, -y, t=tick:ms or x=2*0.001."
            )
        role = entry["role"].lower()
        require_known("kind of column", role, ROLES)
        number = _number_of(columns, entry["column"] or str(place))
        column, known = columns[number - 1], ROLES[role].units
        unit: Unit | None
        if entry["unit"] and known:
            require_known(f"unit for {role}", spelling_key(entry["unit"]), known)
            unit = known[spelling_key(entry["unit"])]
        elif entry["factor"] or (role == "gyro" and not written_unit(column)):
            unit = next(iter(known.values()), None)
        else:
            unit = _stated_unit(role, column)
        factor = (1 / factor if entry["by"] == "/" else factor) * (-1 if entry["minus"] else 1)
        is_settled = bool(entry["unit"] or entry["factor"])
        column = replace(column, may_be_thousands=False, unit="") if is_settled else column
        fields[role] = Field(column, number, unit, factor)
    return fields


def _number_of(columns: Sequence[Column], reference: str) -> int:
    if reference.isdecimal():
        number = int(reference[:9])
        if not 1 <= number <= len(columns):
            raise InputError(f"columns names column {number}, and it has {len(columns)}. Name fewer.")
        return number
    keys = [spelling_key(column.name) for column in columns]
    key = spelling_key(split_heading(reference)[0]) or reference
    if key not in keys:
        names = [column.name for column in columns if column.name]
        raise InputError(f"there is no column called {reference!r}. {suggestion(reference, names)}")
    return keys.index(key) + 1


def _stated_unit(role: str, column: Column) -> Unit | None:
    return ROLES[role].units.get(spelling_key(written_unit(column)))


def _by_name(
    columns: Sequence[Column], chosen: Mapping[str, Field], channels: bool = False
) -> dict[str, Field]:
    """For each role that is not `chosen`, the best column that has values. `channels` says which roles are wanted."""
    candidates: dict[str, list[tuple[tuple[float, ...], Field]]] = {}
    for number, column in enumerate(columns, 1):
        role, rank = role_and_rank(column)
        if role and role not in chosen and ROLES[role].is_channel == channels and _has_values(role, column):
            order = (-_usefulness(role, column), rank)
            candidates.setdefault(role, []).append((order, Field(column, number, _stated_unit(role, column))))
    fields = {}
    for role, ranked in candidates.items():
        ranked.sort(key=lambda candidate: candidate[0])
        if role in ("x", "y") and len(ranked) > 1 and ranked[0][0] == ranked[1][0]:
            first, second = (field.number for _, field in ranked[:2])
            raise InputError(
                f"two of its columns could be {role}. Choose with --columns {role}={first} or {role}={second}."
            )
        fields[role] = ranked[0][1]
    return fields


def role_and_rank(column: Column) -> tuple[str, float]:
    """The column's role, or none, and its rank among others that claim it: the lower the better."""
    if column.role is not None:
        return column.role, -2
    meaning = meaning_of(column.name)
    if meaning is None:
        return ("t", 100) if _is_clock(column) else ("", 0)
    role, unit = meaning.role, spelling_key(written_unit(column))
    if ROLES[role].is_channel or unit in ROLES[role].units or not unit:
        # Lat and Long may also be forces.
        is_gps = role in ("lat", "lon") and "gps" in spelling_key(column.name)
        return role, -1 if is_gps else meaning.rank
    if role in ("x", "y") and unit in units.GEOGRAPHIC:
        return {"x": "lon", "y": "lat"}[role], 100
    if role == "heading" and unit in units.ANGULAR_RATE:
        return "gyro", 100
    return ("", 0) if unit in units.OTHER_QUANTITIES else (role, meaning.rank)


def _is_clock(column: Column) -> bool:
    """Dates are, under any name. So are times that go back only at midnight, unlike a lap time or a pace."""
    if column.fault or column.unit != "clock":
        return column.unit == "date" and not column.fault
    steps = np.diff(column.values[np.isfinite(column.values)]) % units.DAY_S
    return bool(steps.any() and steps.max() < units.DAY_S / 2)


def _has_values(role: str, column: Column) -> bool:
    """A time that is there and cannot be read is not passed over."""
    if column.fault and role in DISPENSABLE:
        return False
    return bool(np.isfinite(column.values).any() or (role == "t" and column.fault))


def _usefulness(role: str, column: Column) -> float:
    """A clock is as good as the share of its steps that go forward, if it never starts again. The rest must vary."""
    steps = np.diff(column.values[np.isfinite(column.values)])
    if role != "t" or not len(steps):
        return float(steps.any())
    starts_again = np.count_nonzero(steps < 0) > 1 and np.ptp(np.cumsum(steps)) < 0.5 * steps[steps > 0].sum()
    return round(float(np.mean(steps > 0)), 1) - bool(starts_again)


def _named_and_chosen(columns: Sequence[Column], chosen: Mapping[str, Field]) -> dict[str, Field]:
    taken = {field.number for field in chosen.values()}
    named = {role: field for role, field in _by_name(columns, chosen).items() if field.number not in taken}
    return {**chosen, **named}


def _is_accelerometer(fields: Mapping[str, Field], chosen: Mapping[str, Field]) -> bool:
    """Beside latitude and longitude, an x with no unit is as likely an accelerometer's."""
    if not fields.keys() >= {"lat", "lon", "x"} or "x" in chosen:
        return False
    return "lat" in chosen or not fields["x"].unit


def _is_axis(column: Column) -> bool:
    return role_and_rank(column)[0] in ("x", "y") or spelling_key(column.name) == "z"


def _require_sound(role: str, field: Field) -> None:
    if field.column.fault and role != "date":  # before its first fix, a receiver writes 0/0/2000
        raise InputError(field.column.fault)
    unit, known = field.column.unit, ROLES[role].units
    if known and unit and field.unit is None and not CLOCK_FORMAT.fullmatch(unit):
        symbols = list(dict.fromkeys(unit.symbol for unit in known.values()))
        raise InputError(
            f"the unit {unit!r:.30} of {field.column.name or role} is not known. Give one of {', '.join(symbols[:8])}, "
            f"such as --columns {role}={field.label}:{symbols[0]}; or a factor, such as {role}={field.label}*0.5."
        )


def _no_placing(columns: Sequence[Column]) -> str:
    names = ", ".join(column.name for column in columns if column.name)
    if not names:
        return (
            f"its {len(columns)} columns have no names, and a third may be a height, a heading or a width. "
            "Name them in order, such as --columns x,y,z; or x,z,-y if y is up; or t,x,y; with _ to skip one."
        )
    fault = next(
        (
            column.fault
            for column in columns
            if column.fault and role_and_rank(column)[0] in ("x", "y", "lat", "lon")
        ),
        "",
    )
    return fault or (
        f"no x and y, or other way to place it, is among its columns ({names:.120}). Name and scale them, "
        "such as --columns 'x=A:mm,y=B:mm' or 't=A:ms,distance=B/1000,gyro=C*0.1:deg/s'."
    )
