"""What the window and `render` commands do."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from trainview.bundled import STAGES, locate
from trainview.cli.console import progress_bar, say
from trainview.cli.tracing import showing_refusals
from trainview.drawing.renderer import Renderer
from trainview.formats.scenes import is_scene_file, load_scene
from trainview.outputs import unused
from trainview.scene.scene import Scene
from trainview.video.export import export
from trainview.window.stages import Stages
from trainview.window.viewer import Viewer

STAND_IN_SECONDS = 5  # of the clip that is made where there is no display


@showing_refusals()
def load(inputs: Sequence[Path], options: dict[str, Any]) -> Scene:
    scene = load_scene(*inputs, **options)
    if not all(map(is_scene_file, scene.sources[:1])):
        say("\n".join(scene.notes))
    return scene


def write_clip(scene: Scene, output: Path, options: dict[str, Any]) -> None:
    with progress_bar() as progress:
        export(scene, output, progress=progress, **options)
    say(f"Wrote {output}")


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
