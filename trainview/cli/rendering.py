"""What the `render` command does."""

from pathlib import Path

from trainview.bundled import path_of
from trainview.cli.console import progress_bar, say
from trainview.options.validation import checked
from trainview.options.views import ExportOptions
from trainview.scene.scene import Scene


def render_clip(scene: Scene, output: Path, options: ExportOptions) -> None:
    from trainview.exporting.clips import write_clip  # the window seldom needs FFmpeg

    with progress_bar() as progress:
        write_clip(scene, path_of(output), checked(options), progress)
    say(f"Wrote {output}")
