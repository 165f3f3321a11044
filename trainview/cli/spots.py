"""What the `spots` command does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from trainview.cli.console import say
from trainview.cli.tracing import showing_refusals
from trainview.errors import InputError
from trainview.exporting.spots import write_spots
from trainview.loading.api import load_scene
from trainview.loading.resolve import is_scene_file
from trainview.options.tracks import TrackOptions


@showing_refusals()
def save_spots(inputs: Sequence[Path], output: Path | None, options: dict[str, Any]) -> None:
    scene = load_scene(*inputs, **options)
    if is_scene_file(scene.sources[0]):
        if output or options or not (inputs and inputs[0].exists()):
            raise InputError("spots are added to a scene file of your own, in place. Give that file alone.")
        output = inputs[0]
    elif output is None or not is_scene_file(output):
        raise InputError("the spots need a scene file to go in. Name a new one with -o scene.toml.")
    elif output.exists():
        raise InputError(f"{output}: it exists already. Give it as the input, or choose another name.")
    write_spots(scene, output, TrackOptions(**options))
    say(f"Wrote {output}")
