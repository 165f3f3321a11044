"""What the `render` command does."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from trainview.bundled import path_of
from trainview.cli.console import progress_bar, say
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import LineOptions
from trainview.options.validation import checked
from trainview.options.views import ExportOptions

if TYPE_CHECKING:
    from trainview.scene.scene import Scene


def render(
    inputs: Sequence[Path],
    runs: Sequence[Path],
    scene: SceneOptions,
    line: LineOptions,
    output: Path,
    options: ExportOptions,
) -> None:
    def load_scene() -> "Scene":
        from trainview.cli.loading import load

        return load(inputs, runs, scene, line)

    render_clip(load_scene, output, options)


def render_clip(load: Callable[[], "Scene"], output: Path, options: ExportOptions) -> None:
    """The workers start first, and load their libraries while this process loads the scene."""
    from trainview.exporting.workers import early_workers  # the window seldom needs FFmpeg

    options = checked(options)
    with early_workers(options, path_of(output)) as workers:
        from trainview.cli.starting import load_beside_vtk
        from trainview.exporting.clips import write_clip
        from trainview.exporting.gltf.writer import GLB_SUFFIX, origin_of

        is_drawn_here = output.suffix.lower() != GLB_SUFFIX and not options.scheduler
        scene = load_beside_vtk(load) if is_drawn_here and not workers else load()
        with progress_bar() as progress:
            write_clip(scene, path_of(output), options, progress, workers)
    say(f"Wrote {output}")
    if output.suffix.lower() == GLB_SUFFIX and (origin := origin_of(scene)).any():
        x, y, z = origin
        say(f"The course is far from 0, 0, 0, so the file's origin is at {x:.0f}, {y:.0f}, {z:.0f} m.")
