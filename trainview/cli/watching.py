"""What the command does by default: open a window."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from trainview.bundled import STAGES, locate
from trainview.cli.console import say
from trainview.cli.loading import load
from trainview.cli.rendering import render_clip
from trainview.cli.starting import load_beside_vtk
from trainview.formats.scene_file import is_scene_file
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import LineOptions
from trainview.options.views import ExportOptions, ViewOptions
from trainview.outputs import unused_path
from trainview.scene.scene import Scene
from trainview.window.stages import Loader, Stages
from trainview.window.viewer import Viewer

STAND_IN_SECONDS = 5  # of the clip that is made where there is no display


def open_window(
    inputs: Sequence[Path],
    runs: Sequence[Path],
    scene: SceneOptions,
    line: LineOptions,
    view: ViewOptions,
    watch: bool,
) -> None:
    # The other options describe the first files, and would misread those that are dropped on the window.
    tastes = SceneOptions(
        look=scene.look,
        sky=scene.sky,
        sky_turn=scene.sky_turn,
        sun=scene.sun,
        ground=scene.ground,
        units=scene.units,
    )
    stages = Stages(
        _loaders(inputs, runs, scene, line), lambda dropped: _loaders(dropped, (), tastes, LineOptions())
    )
    load_beside_vtk(lambda: stages[0])
    from trainview.drawing.renderer import Renderer

    with Renderer(stages[0], view, on_screen=True, plots=view.plots is not False) as renderer:
        if renderer.canvas.on_screen:
            Viewer(renderer, stages, watch, say).run()
            return
    clip = unused_path(f"{stages[0].sources[0].stem}.mp4")
    say(
        f"There is no display for a window, so {STAND_IN_SECONDS} s go to {clip}. See `trainview render --help`."
    )
    render_clip(lambda: stages[0], clip, ExportOptions(**vars(view), duration=STAND_IN_SECONDS))


def _loaders(
    inputs: Sequence[Path], runs: Sequence[Path], scene: SceneOptions, line: LineOptions
) -> list[Loader]:
    def load_stage(paths: Sequence[Path], look: str | None = scene.look) -> Scene:
        return load(paths, runs, replace(scene, look=look), line)

    return [partial(load_stage, paths) for paths in _stage_inputs(inputs, bool(runs))]


def _stage_inputs(inputs: Sequence[Path], has_runs: bool) -> list[list[Path]]:
    """Each scene file is a stage. Other inputs make one stage together."""
    paths = [locate(path) for path in inputs] if inputs or has_runs else list(STAGES)
    if paths and all(map(is_scene_file, paths)):
        return [[path] for path in paths]
    return [paths]
