"""What the command does by default: open a window."""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from trainview.bundled import SKIES, STAGES, locate
from trainview.cli.console import say
from trainview.cli.rendering import load, write_clip
from trainview.formats.skies import read_sky
from trainview.loading.resolve import is_scene_file
from trainview.outputs import unused_path
from trainview.window.stages import Stages
from trainview.window.viewer import Viewer

STAND_IN_SECONDS = 5  # of the clip that is made where there is no display


def open_window(inputs: Sequence[Path], options: dict[str, Any], view: dict[str, Any], watch: bool) -> None:
    paths = [locate(path) for path in inputs or (() if options.get("run") else STAGES)]
    groups = [[path] for path in paths] if paths and all(map(is_scene_file, paths)) else [paths]
    stages = Stages([partial(load, group, options) for group in groups])
    sys.setswitchinterval(0.0005)  # or the thread waits 5 ms for the imports after each NumPy call
    with ThreadPoolExecutor(1) as pool:  # tracing and decoding the sky overlap with loading VTK
        ready = pool.submit(lambda: stages[0].sky or read_sky(SKIES / stages[0].look.sky))
        from trainview.drawing.renderer import Renderer

        ready.result()
    with Renderer(stages[0], on_screen=True, **view) as renderer:
        if renderer.canvas.on_screen:
            Viewer(renderer, stages, watch, say).run()
            return
    clip = unused_path(f"{stages[0].sources[0].stem}.mp4")
    say(
        f"There is no display for a window, so {STAND_IN_SECONDS} s go to {clip}. See `trainview render --help`."
    )
    write_clip(stages[0], clip, view | {"duration": STAND_IN_SECONDS})
