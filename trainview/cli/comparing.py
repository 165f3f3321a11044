"""What the `compare` command does."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.cells import cell_len, set_cell_size

from trainview import formatting
from trainview.analysis.comparison import SECTORS, Comparison
from trainview.cli.console import say
from trainview.cli.loading import load
from trainview.errors import InputError
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import TrackOptions
from trainview.outputs import require_not_input, unused_path

CHARTS = (".png", ".svg", ".pdf")


def compare(
    logs: Sequence[Path],
    track: Path | None,
    chart: Path | None,
    as_json: bool,
    units: str | None,
    options: TrackOptions,
) -> None:
    if not logs:
        raise InputError("there are no logs to compare. Give two or more, or one of several laps.")
    if chart and chart.suffix.lower() not in CHARTS:
        raise InputError(f"{chart}: a chart is one of {' '.join(CHARTS)}. End its name with one of them.")
    scene = load([track] if track else [], logs, SceneOptions(units=units), options)
    comparison = Comparison.of(scene.replays)
    if not (track or options.start_at) and any(len(replay.laps) > 1 for replay in scene.replays):
        say("The start line is where the path sets out. Move it with --start-at, or give --track.")
    chart = chart or (None if as_json else unused_path("comparison.png"))
    if chart:
        from trainview.exporting.chart import write_chart

        require_not_input(scene.sources, chart)
        write_chart(comparison, chart, scene.speed_unit)
    results = _results(comparison)
    print(json.dumps(results, indent=2) if as_json else "\n".join(_lines(results)))
    if chart:
        say(f"Wrote {chart}")


def _results(comparison: Comparison) -> dict[str, Any]:
    reference, *others = comparison.entries
    return {
        "reference": reference.name,
        "length": float(comparison.distances[-1]),
        "laps": [
            {
                "run": replay.run.name,
                "lap": number,
                "time": lap.duration,
                "gap": lap.duration - reference.lap.duration if lap.whole and reference.lap.whole else None,
                "sectors": comparison.sectors(lap),
            }
            for replay in comparison.replays
            for number, lap in enumerate(replay.laps, 1)
        ],
        "differences": [
            {"name": entry.name, "stretches": list(map(asdict, entry.stretches))} for entry in others
        ],
    }


def _lines(results: dict[str, Any]) -> Iterator[str]:
    width = max(3, *(cell_len(lap["run"]) for lap in results["laps"]))
    heads = ["time", "gap", *(f"sector {n + 1}" for n in range(SECTORS))]
    yield f"{'run':{width}}  lap" + "".join(f"{head:>11}" for head in heads)
    for lap in results["laps"]:
        cells = [
            formatting.lap_time(lap["time"]),
            "partial" if lap["gap"] is None else formatting.gap(lap["gap"]),
        ]
        cells += ["-" if sector is None else formatting.lap_time(sector) for sector in lap["sectors"]]
        yield f"{set_cell_size(lap['run'], width)}  {lap['lap']:3}" + "".join(
            f" {cell:>10}" for cell in cells
        )
    for other in results["differences"]:
        yield f"\n{other['name']} against {results['reference']}" + (
            ":" if other["stretches"] else ": no difference"
        )
        decimals = 2 if results["length"] < 100 else 0
        for stretch in other["stretches"]:
            change = f"{'loses' if stretch['seconds'] > 0 else 'gains'} {abs(stretch['seconds']):.3f} s"
            yield f"  {change} from {stretch['start']:.{decimals}f} m to {stretch['stop']:.{decimals}f} m"
