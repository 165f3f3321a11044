"""The traces of a comparison as a CSV file, with a row for each distance."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from trainview.analysis.comparison import Comparison
from trainview.analysis.results import traces
from trainview.formats.logs.units import Unit
from trainview.outputs import atomic_write

# A spreadsheet would run a cell that begins with one of these. A Japanese one also runs their wide forms.
FORMULA_STARTS = tuple("=+-@\t\r\n＝＋－＠")  # noqa: RUF001


def write_traces(
    comparison: Comparison, path: Path, speed_unit: Unit, channels: Sequence[str] | None
) -> None:
    """With no `channels` named, all are written. A value that is not known is an empty cell."""
    found = traces(comparison, channels)
    columns = [(f"{name} (m)", found[name]) for name in ("distance", "x", "y")]
    for entry in comparison.entries:
        lap = found["laps"][entry.name]
        own = [("time", "s", lap["time"]), ("gap", "s", lap["gap"])]
        own.append(("speed", speed_unit.symbol, lap["speed"] / speed_unit.size))
        own += [
            (f"logged {name}", entry.run.channels[name].unit, values)
            for name, values in lap["channels"].items()
        ]
        columns += [
            (f"{entry.name}: {name}{f' ({unit})' if unit else ''}", values) for name, unit, values in own
        ]
    headings = [f"'{heading}" if heading.startswith(FORMULA_STARTS) else heading for heading, _ in columns]
    rows = np.stack([values for _, values in columns], axis=1).tolist()
    # With a byte order mark, Excel reads Japanese names rightly.
    with atomic_write(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(headings)
        writer.writerows(["" if value != value else f"{value:z.10g}" for value in row] for row in rows)
