"""What the `spots` command does."""

import os
from collections.abc import Sequence
from pathlib import Path

from trainview.cli.console import say
from trainview.cli.loading import load
from trainview.errors import InputError
from trainview.exporting.spots import write_spots
from trainview.formats.scene_file import is_scene_file
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import TrackOptions


def save_spots(inputs: Sequence[Path], output: Path | None, options: TrackOptions) -> None:
    scene = load(inputs, (), SceneOptions(), options)
    if is_scene_file(scene.sources[0]):
        is_own = bool(inputs) and os.path.lexists(inputs[0])
        if output or options != TrackOptions() or not is_own:
            raise InputError("spots are added to a scene file of your own, in place. Give that file alone.")
        output = inputs[0]
    elif output is None or not is_scene_file(output):
        raise InputError("the spots need a scene file to go in. Name a new one with -o scene.toml.")
    elif os.path.lexists(output):
        raise InputError(f"{output}: it exists already. Give it as the input, or choose another name.")
    write_spots(scene, output, options)
    say(f"Wrote {output}")
