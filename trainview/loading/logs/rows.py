"""Choosing the rows of a record that place something."""

from dataclasses import dataclass, field

import numpy as np

from trainview.arrays import Array, rows_where, side_by_side
from trainview.errors import InputError
from trainview.formats.logs.units import full_turn
from trainview.loading.logs import cleaning
from trainview.loading.logs.clock import Clock
from trainview.loading.logs.coordinates import plan_of
from trainview.loading.logs.roles import Field, Placing

MAX_INCOMPLETE = 0.3  # of the rows: where more lack a position, the log is sparse by design


@dataclass(eq=False)
class Rows:
    """The indices of the rows that are kept, and remarks on those that were dropped."""

    index: Array
    remarks: list[str] = field(default_factory=list)

    def drop(self, which: Array, what: str = "") -> None:
        """`which` has a flag for each row that is still kept. They are counted if `what` names them."""
        if which.any():
            self.index = self.index[~which]
            if what:
                self.remarks.append(f"dropped {what}: {np.count_nonzero(which):,}")


def good_rows(placing: Placing, clock: Clock | None) -> Rows:
    lacks = np.isnan([placing.fields[role].values for role in placing.needed])
    is_incomplete = lacks.sum(axis=0) > 0
    is_partial = is_incomplete & ~lacks.all(axis=0)
    roles = ", ".join(placing.needed)
    if "t" not in placing.fields and is_partial.any():
        raise InputError(f"point {is_partial.argmax() + 1} lacks one of {roles}. Mend or delete that row.")
    rows = Rows(np.arange(len(is_incomplete)))
    rows.drop(is_incomplete, "incomplete rows" if is_incomplete.mean() < MAX_INCOMPLETE else "")
    if clock:
        rows.drop(np.isnan(placing.fields["t"].values[rows.index]), "rows with no time")
        rows.drop(np.isnan(clock.times[rows.index]))  # the clock has counted these
        rows.drop(np.diff(clock.times[rows.index], prepend=-np.inf) <= 0)
    if placing.has_positions and len(rows.index):
        _drop_zeros(rows, placing, is_timed="t" in placing.fields)
    if placing.has_positions and clock and len(rows.index) > 1:
        points = plan_of(placing, {role: placing.fields[role].values[rows.index] for role in placing.needed})
        cleaning.require_one_vehicle(points)
        is_fresh = cleaning.fresh_fixes(points)
        rows.drop(~is_fresh)
        rows.drop(cleaning.strays(rows_where(points, is_fresh), clock.times[rows.index]), "stray fixes")
    if len(rows.index) < 2:
        raise InputError(f"it has fewer than two rows with {roles}. Give more.")
    return rows


def values_at(rows: Array, role: str, field: Field, clock: Clock | None) -> Array:
    """A field's values at these rows. One that was logged at other moments is interpolated."""
    values = field.values
    kept = values if len(rows) == len(values) else values[rows]
    if not np.isnan(kept).any():
        return kept
    axis = clock.times if clock else np.arange(len(values))
    known = np.isfinite(values + axis)
    if not known.any():
        return kept
    samples = values[known]
    if role == "heading":
        samples = np.unwrap(samples, period=full_turn(samples, field.unit.symbol if field.unit else ""))
    return np.interp(axis[rows], axis[known], samples)


def _drop_zeros(rows: Rows, placing: Placing, is_timed: bool) -> None:
    points = side_by_side(*(placing.fields[role].values[rows.index] for role in placing.needed))
    if not points.any():
        raise InputError(
            "all its positions are zero: it never moved, or none were logged. Export it with positions."
        )
    if placing.is_geographic:
        rows.drop(np.asarray(~points.any(axis=1)), "rows at 0,0")
    elif is_timed:
        rows.drop(cleaning.lost_at_zero(points), "rows at 0,0")
