"""Giving each role its unit: the stated one, the one that the data bears out, or the usual one."""

from collections.abc import Mapping

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.logs.names import ROLES
from trainview.formats.logs.units import LENGTH, TIME, Unit, spelling_key
from trainview.loading.logs import scales
from trainview.loading.logs.clock import Clock
from trainview.loading.logs.coordinates import plan_of
from trainview.loading.logs.roles import Field, Placing

Units = dict[str, Unit | None]
"""By role. It is None for what has no unit, and for a heading whose unit the path will decide."""
WITH_POSITIONS = ("z", "width", "left", "right")  # these are in the unit of x, unless they state their own


def settle_units(placing: Placing, values: Mapping[str, Array], clock: Clock | None, rows: Array) -> Units:
    """`values` are as written, at the rows that are kept. A speed that agrees with them in no unit is left out."""
    fields = placing.fields
    units: Units = {role: fields[role].unit or _usual_unit(role) for role in values}
    times = clock.times[rows] if clock else None
    unsettled = {role: fields[role] for role in placing.needed if role in ("x", "y", "distance")}
    distances = values.get("distance", np.zeros(len(rows)))
    points = plan_of(placing, values) if placing.has_positions else distances[:, None]
    if "x" in unsettled and fields["x"].unit != fields["y"].unit:
        x_unit, y_unit = _units_of_axes(fields["x"], fields["y"], points)
        units |= {"x": x_unit, "y": y_unit}
        points = points * [x_unit.size, y_unit.size]
        unsettled = {}
    if (
        clock
        and not (clock.unit or placing.has_positions)
        and np.median(np.diff(clock.times[rows])) > scales.MIN_TICK
    ):
        label = fields["t"].label
        raise InputError(f"its times state no unit. Choose --columns t={label}:ms or t={label}:s.")

    speeds = np.hypot(values["speed"], values.get("sideways", 0)) if "speed" in values else None
    motion = scales.measure(points, times, speeds)
    time_unit = None if clock and not clock.unit else TIME["s"]
    reading = scales.settle(motion, fields.get("t"), time_unit, unsettled, _whole_speed(fields))
    units |= dict.fromkeys(unsettled, reading.length)
    if "x" in units:
        units |= {role: units["x"] for role in WITH_POSITIONS if role in units and not fields[role].unit}
    if clock:
        units["t"] = clock.unit or reading.time
    if speeds is not None and motion.duration:
        speed_unit = scales.speed_unit(motion, reading, fields["speed"].unit)
        units = {role: unit for role, unit in units.items() if role not in ("speed", "sideways")}
        units |= dict.fromkeys(["speed", "sideways"], speed_unit) if speed_unit else {}
    return units


def _usual_unit(role: str) -> Unit | None:
    return None if role == "heading" else next(iter(ROLES[role].units.values()), None)


def _whole_speed(fields: Mapping[str, Field]) -> Field | None:
    """The speed, unless it is a `vx` alone, which may be along the map's x and then proves nothing."""
    speed = fields.get("speed")
    is_one_part = speed and "sideways" not in fields and "x" in spelling_key(speed.column.name)
    return None if is_one_part else speed


def _units_of_axes(x: Field, y: Field, points: Array) -> tuple[Unit, Unit]:
    """An axis that states no unit is in the other's or in metres: whichever makes their spans more alike."""
    stated = x.unit or y.unit
    assert stated
    x_span, y_span = np.ptp(points, axis=0) + 1e-30
    pairs = [(x.unit or guess, y.unit or guess) for guess in (stated, LENGTH["m"])]
    return min(pairs, key=lambda pair: abs(np.log(x_span * pair[0].size / (y_span * pair[1].size))))
