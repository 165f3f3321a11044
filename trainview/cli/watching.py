"""What the command does by default: open a window."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from trainview.bundled import STAGES, locate
from trainview.cli.console import say
from trainview.cli.rendering import load, write_clip
from trainview.drawing.renderer import Renderer
from trainview.formats.scenes import is_scene_file
from trainview.outputs import unused
from trainview.window.stages import Stages
from trainview.window.viewer import Viewer

STAND_IN_SECONDS = 5  # of the clip that is made where there is no display


def open_window(inputs: Sequence[Path], options: dict[str, Any], view: dict[str, Any], watch: bool) -> None:
    paths = [locate(path) for path in inputs or STAGES]
    groups = [[path] for path in paths] if all(map(is_scene_file, paths)) else [paths]
    stages = Stages([partial(load, group, options) for group in groups])
    with Renderer(stages[0], on_screen=True, **view) as renderer:
        if renderer.canvas.on_screen:
            Viewer(renderer, stages, watch, say).run()
            return
    clip = unused(f"{paths[0].stem}.mp4")
    say(
        f"There is no display for a window, so {STAND_IN_SECONDS} s go to {clip}. See `trainview render --help`."
    )
    write_clip(stages[0], clip, view | {"duration": STAND_IN_SECONDS})
