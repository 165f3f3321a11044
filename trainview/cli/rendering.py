"""What the `render` command does."""

from pathlib import Path

from trainview.bundled import path_of
from trainview.cli.console import progress_bar, say
from trainview.options.validation import checked
from trainview.options.views import ExportOptions
from trainview.scene.scene import Scene


def render_clip(scene: Scene, output: Path, options: ExportOptions) -> None:
    from trainview.exporting.clips import write_clip  # the window seldom needs FFmpeg
    from trainview.exporting.gltf.writer import GLB_SUFFIX, origin_of

    with progress_bar() as progress:
        write_clip(scene, path_of(output), checked(options), progress)
    say(f"Wrote {output}")
    if output.suffix.lower() == GLB_SUFFIX and (origin := origin_of(scene)).any():
        x, y, z = origin
        say(f"The course is far from 0, 0, 0, so the file's origin is at {x:.0f}, {y:.0f}, {z:.0f} m.")
