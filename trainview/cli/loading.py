"""Loading for the commands, which say what they understood and show where tracing failed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from trainview.cli.console import say
from trainview.errors import InputError
from trainview.exporting.overlays import write_refusal
from trainview.formats.scene_file import is_scene_file
from trainview.loading.api import read_scene
from trainview.loading.resolve import SceneRequest
from trainview.options.overrides import Overrides
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import TrackOptions
from trainview.outputs import unused_path
from trainview.scene.scene import Scene
from trainview.tracing.trace import TraceError


@contextmanager
def marking_trace_errors() -> Iterator[None]:
    """Where a refusal points into a picture, save a copy with the places marked, and name it in the message."""
    try:
        yield
    except TraceError as refusal:
        if len(refusal.places):
            path = unused_path(f"{refusal.path.stem}-refused.png")
            with suppress(InputError):  # in a folder that cannot be written to, the message still stands
                write_refusal(refusal, path)
                refusal.args = (f"{refusal} The place is marked in {path}.",)
        raise


@marking_trace_errors()
def load(inputs: Sequence[Path], runs: Sequence[Path], scene: SceneOptions, line: TrackOptions) -> Scene:
    request = SceneRequest(
        inputs=inputs, runs=runs, scene=Overrides.from_options(scene), line=Overrides.from_options(line)
    )
    loaded = read_scene(request)
    if loaded.replays or not is_scene_file(loaded.sources[0]):
        say("\n".join(loaded.notes))
    return loaded
