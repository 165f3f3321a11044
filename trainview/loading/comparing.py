"""Loading logs to compare. No scene is built."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from trainview.analysis.comparison import Comparison, default_laps
from trainview.analysis.laps import Lap
from trainview.analysis.results import results, traces
from trainview.analysis.runs import Run
from trainview.arrays import Array
from trainview.errors import InputError, error_context, suggestion
from trainview.formats.logs.units import Unit
from trainview.formatting import metres
from trainview.loading.align import Alignment, align
from trainview.loading.lap_choices import chosen_lap
from trainview.loading.notes import run_notes, track_note
from trainview.loading.resolve import Resolved, SceneRequest, input_names, resolve
from trainview.loading.sources import Input, Sources
from trainview.motion.channels import STANDARD_CHANNELS
from trainview.motion.speed_units import parse_speed_unit
from trainview.options.comparisons import MAX_CHART_CHANNELS, MAX_SECTORS, CompareOptions
from trainview.options.lists import split_list
from trainview.options.overrides import Overrides
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import TrackOptions

DEFAULT_SECTORS = 3
MAX_COMPARED_LAPS = 200


@dataclass(frozen=True, eq=False)
class LoadedComparison:
    """A comparison, with what is needed to show it."""

    comparison: Comparison
    speed_unit: Unit
    channels: Sequence[str] | None
    """Those that the user chose."""
    notes: Sequence[str]
    """What was understood of each input."""
    resolved: Resolved
    alignment: Alignment
    """With `resolved`, all that a scene of the compared laps is built from."""

    @property
    def files(self) -> Sequence[Path]:
        return self.resolved.files

    @property
    def shown_channels(self) -> Sequence[str]:
        """The chosen ones; or else the driver's inputs that a compared lap has, and that vary."""
        if self.channels is not None:
            return self.channels
        entries = self.comparison.entries
        return [name for name in STANDARD_CHANNELS if any(_varies(entry.channel(name)) for entry in entries)]


def compare(*logs: Input, track: Input | None = None, **options: object) -> dict[str, Any]:
    """What `trainview compare --json` prints, and under "traces" each compared lap's values by distance.

    `options` are those of that command, such as `lap`, `sectors`, `start_at` and `columns`.
    """
    own = {name: _as_text(name, options.pop(name)) for name in vars(CompareOptions()) if name in options}
    loaded = read_comparison(
        logs,
        track,
        Overrides.from_keywords(CompareOptions, own).options,
        Overrides.from_keywords(TrackOptions, options),
    )
    return results(loaded.comparison, loaded.speed_unit) | {
        "traces": traces(loaded.comparison, loaded.channels)
    }


def read_comparison(
    logs: Sequence[Input], track: Input | None, options: CompareOptions, line: Overrides[TrackOptions]
) -> LoadedComparison:
    if not logs:
        raise InputError("there are no logs to compare. Give one or more.")
    request = SceneRequest(
        inputs=[] if track is None else [track],
        runs=logs,
        scene=Overrides.from_options(SceneOptions(lap=options.lap, units=options.units)),
        line=line,
    )
    sources = Sources()
    resolved = resolve(request, input_names(request, sources), sources)
    course = resolved.lines[0].source if resolved.lines else None
    alignment = align(resolved.course_spec, course, resolved.runs)
    timing = alignment.timing
    chosen = _chosen_laps(alignment) if options.lap is not None else default_laps(timing)
    sector_lines = _sector_lines(options.sectors, timing.line.lap_length)
    notes = [track_note(alignment.course_name, alignment.course)] if course else []
    return LoadedComparison(
        comparison=Comparison(alignment.runs, timing, chosen, sector_lines, is_on_own_course=course is None),
        speed_unit=parse_speed_unit(options.units or alignment.runs[0].speed_unit),
        channels=None if options.channels is None else _channels(options.channels, alignment.runs),
        notes=[*notes, *run_notes(alignment)],
        resolved=resolved,
        alignment=alignment,
    )


def _chosen_laps(alignment: Alignment) -> list[tuple[int, Lap]]:
    """`all` is each valid lap of a log, the best first."""
    chosen: dict[Lap, int] = {}
    for spec, index in alignment.requests:
        laps = alignment.timing.runs[index].laps
        with error_context(spec.log):
            chosen[chosen_lap(laps, "best" if spec.lap is None else spec.lap)] = index
        if spec.lap == "all":
            chosen |= {lap: index for lap in laps if lap.valid}
    if len(chosen) > MAX_COMPARED_LAPS:
        raise InputError(
            f"{len(chosen):,} laps were chosen, and {MAX_COMPARED_LAPS} can be compared. Choose fewer."
        )
    return [(index, lap) for lap, index in chosen.items()]


def _as_text(name: str, option: object) -> object:
    """A Python caller's list, as the command line has it. Sectors in a list are distances."""
    if not isinstance(option, list | tuple | np.ndarray):
        return option
    return ",".join(f"{entry}m" if name == "sectors" else str(entry) for entry in option)


def _sector_lines(option: str | int | None, length: float) -> Array:
    """From a count of equal sectors, or from the distances at which they part."""
    entries = split_list(DEFAULT_SECTORS if option is None else option)
    is_count = len(entries) == 1 and re.fullmatch(r"\d{1,9}", entries[0])
    if is_count and 1 <= int(entries[0]) <= MAX_SECTORS:
        return np.linspace(0, length, int(entries[0]) + 1)
    numbers = [re.fullmatch(r"(\d{1,9}(?:\.\d*)?|\.\d+) ?m?", entry) for entry in entries]
    distances = sorted({float(number[1]) for number in numbers if number})
    if (
        not all(numbers)
        or not 0 < len(distances) < MAX_SECTORS
        or not 0 < distances[0] <= distances[-1] < length
    ):
        raise InputError(
            f"sectors cannot be {','.join(entries)!r:.60}. Give a count up to {MAX_SECTORS}, or distances inside the "
            f"lap's {metres(length)}, such as {0.3 * length:.3g}m,{0.6 * length:.3g}m."
        )
    return np.array([0, *distances, length])


def _channels(option: str, runs: Sequence[Run]) -> list[str]:
    """The channels' own names. One run with a channel is enough."""
    names = []
    for entry in split_list(option):
        if found := [run.channels[entry].name for run in runs if entry in run.channels]:
            names.append(found[0])
        elif entry.lower() != "none":
            known = dict.fromkeys(name.lower() for run in runs for name in run.channels)
            raise InputError(
                f"there is no channel called {entry!r:.60}. {suggestion(entry, [*known, 'none'])}"
            )
    if len(set(names)) > MAX_CHART_CHANNELS:
        raise InputError(
            f"{len(set(names))} channels were chosen, and the limit is {MAX_CHART_CHANNELS}. Choose fewer."
        )
    return list(dict.fromkeys(names))


def _varies(values: Array | None) -> bool:
    return values is not None and len(np.unique(values[np.isfinite(values)])) > 1
