"""What the `compare` command does."""

import json
from collections.abc import Sequence
from pathlib import Path

from trainview.analysis.results import results
from trainview.cli.comparison_outputs import OutputOptions, writer_for
from trainview.cli.comparison_text import comparison_lines
from trainview.cli.console import say
from trainview.cli.trace_errors import marking_trace_errors
from trainview.errors import InputError
from trainview.loading.comparing import read_comparison
from trainview.options.comparisons import CompareOptions
from trainview.options.overrides import Overrides
from trainview.options.tracks import TrackOptions
from trainview.outputs import require_not_input, unused_path

DEFAULT_OUTPUT = "comparison.png"


def compare(
    logs: Sequence[Path],
    track: Path | None,
    output: Path | None,
    as_json: bool,
    options: CompareOptions,
    line: TrackOptions,
    output_options: OutputOptions,
) -> None:
    write = writer_for(output or Path(DEFAULT_OUTPUT), output_options)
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
        output = output or unused_path(DEFAULT_OUTPUT)
        write(loaded, output, output_options)
        say(f"Wrote {output}")
