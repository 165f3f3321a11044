"""What the `render` command does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from trainview.cli.console import progress_bar, say
from trainview.cli.tracing import showing_refusals
from trainview.loading.api import load_scene
from trainview.loading.resolve import is_scene_file
from trainview.scene.scene import Scene


@showing_refusals()
def load(inputs: Sequence[Path], options: dict[str, Any]) -> Scene:
    scene = load_scene(*inputs, **options)
    if scene.replays or not all(map(is_scene_file, scene.sources[:1])):
        say("\n".join(scene.notes))
    return scene


def write_clip(scene: Scene, output: Path, options: dict[str, Any]) -> None:
    from trainview.exporting.clips import export  # the window seldom needs FFmpeg

    with progress_bar() as progress:
        export(scene, output, progress=progress, **options)
    say(f"Wrote {output}")
