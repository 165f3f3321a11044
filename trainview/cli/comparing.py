"""What the `compare` command does."""

import json
from collections.abc import Sequence
from pathlib import Path

from trainview.analysis.results import results
from trainview.cli.comparison_text import comparison_lines
from trainview.cli.console import say
from trainview.cli.trace_errors import marking_trace_errors
from trainview.errors import InputError
from trainview.loading.comparing import LoadedComparison, read_comparison
from trainview.options.comparisons import CompareOptions
from trainview.options.overrides import Overrides
from trainview.options.tracks import TrackOptions
from trainview.outputs import require_not_input, unused_path

CHARTS = (".png", ".svg", ".pdf")
OUTPUTS = (*CHARTS, ".csv")


def compare(
    logs: Sequence[Path],
    track: Path | None,
    output: Path | None,
    as_json: bool,
    options: CompareOptions,
    line: TrackOptions,
) -> None:
    if output and output.suffix.lower() not in OUTPUTS:
        raise InputError(f"{output}: compare writes {' '.join(OUTPUTS)}. End its name with one of them.")
    with marking_trace_errors():
        loaded = read_comparison(logs, track, options, Overrides.from_options(line))
    say("\n".join(loaded.notes))
    found = results(loaded.comparison, loaded.speed_unit)
    if output:
        require_not_input(loaded.files, output)
    print(json.dumps(found, indent=2) if as_json else "\n".join(comparison_lines(found, loaded.speed_unit)))
    if not loaded.comparison.entries:
        if output:
            raise InputError(
                f"{output}: no lap is valid, so there is nothing to write. Give a log with a full lap."
            )
    elif output or not as_json:
        output = output or unused_path("comparison.png")
        _write(loaded, output)
        say(f"Wrote {output}")


def _write(loaded: LoadedComparison, path: Path) -> None:
    if path.suffix.lower() in CHARTS:
        from trainview.exporting.chart import write_chart

        write_chart(loaded.comparison, path, loaded.speed_unit, loaded.shown_channels)
    else:
        from trainview.exporting.trace_table import write_traces

        write_traces(loaded.comparison, path, loaded.speed_unit, loaded.channels)
