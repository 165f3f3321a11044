"""Loading for the commands, which say what they understood."""

from collections.abc import Sequence
from pathlib import Path

from trainview.cli.console import say
from trainview.cli.trace_errors import marking_trace_errors
from trainview.formats.scene_file import is_scene_file
from trainview.loading.api import read_scene
from trainview.loading.resolve import SceneRequest
from trainview.options.overrides import Overrides
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import TrackOptions
from trainview.scene.scene import Scene


@marking_trace_errors()
def load(inputs: Sequence[Path], runs: Sequence[Path], scene: SceneOptions, line: TrackOptions) -> Scene:
    request = SceneRequest(
        inputs=inputs, runs=runs, scene=Overrides.from_options(scene), line=Overrides.from_options(line)
    )
    loaded = read_scene(request)
    if loaded.replays or not is_scene_file(loaded.sources[0]):
        say("\n".join(loaded.notes))
    return loaded
