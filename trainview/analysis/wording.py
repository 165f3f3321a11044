"""A comparison's results as tables and sentences, the same wherever they are shown."""

from typing import Any

from trainview import formatting
from trainview.formats.logs.units import Unit

Results = dict[str, Any]
Table = list[list[str]]  # rows of cells, the headings first
MISSING = "-"
NO_DIFFERENCE = "no difference above the noise"


def lap_table(results: Results) -> Table:
    """A row for each lap of each run."""
    sectors = (f"sector {number}" for number in range(1, len(results["sectors"])))
    rows = [["run", "lap", "time", "gap", *sectors]]
    for lap in results["laps"]:
        gap = lap["reason"] or formatting.gap(lap["gap"] or 0)
        times = (MISSING if time is None else formatting.lap_time(time) for time in lap["sectors"])
        rows.append([lap["run"], str(lap["lap"]), formatting.lap_time(lap["time"]), gap, *times])
    return rows


def summaries(results: Results) -> list[str]:
    """A sentence for each run of several valid laps, and one for the ideal lap of all the runs."""
    sentences = [_summary(run) for run in results["runs"] if run["valid_laps"] > 1]
    if len(results["runs"]) > 1 and results["ideal"] is not None:
        sentences.append(f"The best sectors of all make {formatting.lap_time(results['ideal'])}.")
    return sentences


def _summary(run: Results) -> str:
    best, ideal, median = (formatting.lap_time(run[key]) for key in ("best", "ideal", "median"))
    return (
        f"{run['run']}: best {best}, ideal {ideal}; {run['valid_laps']} valid laps, "
        f"median {median}, standard deviation {run['consistency']:.3f} s."
    )


def stretch_sentence(stretch: Results, length: float) -> str:
    start, stop = (_distance(stretch[key], length) for key in ("start", "stop"))
    change = "loses" if stretch["seconds"] > 0 else "gains"
    return f"{change} {abs(stretch['seconds']):.3f} s from {start} m to {stop} m"


def corner_table(results: Results, other: Results | None, speed_unit: Unit) -> Table:
    """A row for each corner: the reference's figures; or another lap's, each with its difference from those."""
    references = results["corners"]
    corners = other["corners"] if other else references
    speed_decimals = (
        2 if max(corner["exit_speed"] or 0 for corner in references) / speed_unit.size < 10 else 1
    )
    place_decimals = distance_decimals(results["length"])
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
    return rows


def _corner_time(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    return formatting.gap(seconds) if seconds else "in noise"


def distance_decimals(length: float) -> int:
    return 2 if length < 100 else 0


def _distance(distance: float, length: float) -> str:
    return f"{distance:.{distance_decimals(length)}f}"
