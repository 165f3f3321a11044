"""A comparison's results as tables and sentences for a terminal."""

from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len

from trainview import formatting
from trainview.formats.logs.units import Unit

Results = dict[str, Any]
MAX_CORNER_TABLES = 2  # with more laps than this beside the reference, only their findings are given
MISSING = "-"


def comparison_lines(results: Results, speed_unit: Unit) -> Iterator[str]:
    yield from _lap_table(results)
    summaries = [_summary(run) for run in results["runs"] if run["valid_laps"] > 1]
    if len(results["runs"]) > 1 and results["ideal"] is not None:
        summaries.append(f"The best sectors of all make {formatting.lap_time(results['ideal'])}.")
    if summaries or results["remarks"]:
        yield from ["", *summaries, *results["remarks"]]
    differences = results["differences"]
    if results["corners"] and not differences:
        yield from ["", *_corner_table(results, None, speed_unit)]
    for index, other in enumerate(differences):
        has_table = results["corners"] and (len(differences) <= MAX_CORNER_TABLES or index == 0)
        lines = other["findings"]
        if has_table or not lines:
            lines = [*lines, *(_stretch(stretch, results["length"]) for stretch in other["stretches"])]
        yield f"\n{other['name']} against {results['reference']}:{'' if lines else ' no difference above the noise'}"
        yield from (f"  {line}" for line in lines)
        if has_table:
            yield from ["", *(f"  {row}" for row in _corner_table(results, other, speed_unit))]


def _lap_table(results: Results) -> Iterator[str]:
    sectors = (f"sector {number}" for number in range(1, len(results["sectors"])))
    rows = [["run", "lap", "time", "gap", *sectors]]
    for lap in results["laps"]:
        gap = lap["reason"] or formatting.gap(lap["gap"] or 0)
        times = (MISSING if time is None else formatting.lap_time(time) for time in lap["sectors"])
        rows.append([lap["run"], str(lap["lap"]), formatting.lap_time(lap["time"]), gap, *times])
    return _aligned(rows)


def _summary(run: Results) -> str:
    best, ideal, median = (formatting.lap_time(run[key]) for key in ("best", "ideal", "median"))
    return (
        f"{run['run']}: best {best}, ideal {ideal}; {run['valid_laps']} valid laps, "
        f"median {median}, standard deviation {run['consistency']:.3f} s."
    )


def _stretch(stretch: Results, length: float) -> str:
    start, stop = (_distance(stretch[key], length) for key in ("start", "stop"))
    change = "loses" if stretch["seconds"] > 0 else "gains"
    return f"{change} {abs(stretch['seconds']):.3f} s from {start} m to {stop} m"


def _corner_table(results: Results, other: Results | None, speed_unit: Unit) -> Iterator[str]:
    """A lap's own figures, each with its difference from the reference's."""
    references = results["corners"]
    corners = other["corners"] if other else references
    speed_decimals = (
        2 if max(corner["exit_speed"] or 0 for corner in references) / speed_unit.size < 10 else 1
    )
    place_decimals = _decimals(results["length"])
    columns = {
        "braking_point": ("brakes at (m)", 1, place_decimals),
        "lowest_speed": (f"lowest ({speed_unit.symbol})", speed_unit.size, speed_decimals),
        "throttle_point": ("throttle at (m)", 1, place_decimals),
        "exit_speed": (f"exit ({speed_unit.symbol})", speed_unit.size, speed_decimals),
    }
    columns = {
        key: column for key, column in columns.items() if any(corner[key] is not None for corner in corners)
    }
    rows = [["turn", "at (m)", *["time"] * bool(other), *(heading for heading, *_ in columns.values())]]
    for corner, reference in zip(corners, references):
        row = [
            f"{reference['number']} {reference['direction']}",
            _distance(reference["apex"], results["length"]),
        ]
        if other:
            row.append(_corner_time(corner["seconds"]))
        for key, (_, size, decimals) in columns.items():
            cell = MISSING if corner[key] is None else f"{corner[key] / size:.{decimals}f}"
            if other and None not in (corner[key], reference[key]):
                cell += f" ({(corner[key] - reference[key]) / size:+z.{decimals}f})"
            row.append(cell)
        rows.append(row)
    return _aligned(rows)


def _corner_time(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    return formatting.gap(seconds) if seconds else "in noise"


def _decimals(length: float) -> int:
    return 2 if length < 100 else 0


def _distance(distance: float, length: float) -> str:
    return f"{distance:.{_decimals(length)}f}"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first column to the left, and the rest to the right. Japanese letters are two cells wide."""
    widths = [max(map(cell_len, column)) for column in zip(*rows)]
    for row in rows:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths)]
        yield "   ".join([row[0] + pads[0], *(pad + cell for pad, cell in zip(pads[1:], row[1:]))])
