"""Naming a record's columns as channels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from trainview.formats.logs.record import Column
from trainview.loading.logs.clock import CLOCK_ROLES
from trainview.loading.logs.roles import Field, role_and_rank, standard_channels, written_unit
from trainview.loading.logs.settling import Units

NOT_NUMBERS = ("date", "N/S", "E/W")


def channel_columns(
    columns: Sequence[Column], option: str | None, fields: Mapping[str, Field], units: Units
) -> list[tuple[str, Column]]:
    """Each numeric column but the clock, under a standard name or else its own, which is numbered if it repeats."""
    standard_names = standard_channels(columns, option)
    roles = {field.number: role for role, field in fields.items()}
    taken = set(standard_names.values())
    channels = []
    for number, column in enumerate(columns, 1):
        role = roles.get(number, "")
        if role in CLOCK_ROLES or column.unit in NOT_NUMBERS or not np.isfinite(column.values).any():
            continue
        name = standard_names.get(number) or _free_name(column.name or role or f"column {number}", taken)
        taken.add(name)
        settled = units.get(role) if role and fields[role].factor == 1 else None
        unit = settled.symbol if settled else written_unit(column)
        channels.append((name, replace(column, unit=unit, role=role or role_and_rank(column)[0])))
    return channels


def _free_name(name: str, taken: set[str]) -> str:
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(name for name in names if name not in taken)
