"""A multi-camera viewer for vehicles on 3D spline tracks.

    file -> Track, Run -> Scene -(t)-> poses, cameras -> Renderer -> window, video

Names are imported when first used, so that tracing and geometry never load VTK.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from trainview.drawing.renderer import Renderer
    from trainview.errors import InputError
    from trainview.exporting.clips import export
    from trainview.loading.api import load_run, load_scene, load_track
    from trainview.motion.runs import Run
    from trainview.play.world import Body, World
    from trainview.scene.scene import Scene
    from trainview.tracing.trace import Trace, trace_image
    from trainview.track.spline import Track

__all__ = [
    "Body",
    "InputError",
    "Renderer",
    "Run",
    "Scene",
    "Trace",
    "Track",
    "World",
    "export",
    "load_run",
    "load_scene",
    "load_track",
    "trace_image",
]

_HOMES = {
    "Body": "play.world",
    "InputError": "errors",
    "Renderer": "drawing.renderer",
    "Run": "motion.runs",
    "Scene": "scene.scene",
    "Trace": "tracing.trace",
    "Track": "track.spline",
    "World": "play.world",
    "export": "exporting.clips",
    "load_run": "loading.api",
    "load_scene": "loading.api",
    "load_track": "loading.api",
    "trace_image": "tracing.trace",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trainview' has no attribute {name!r}")
    return getattr(import_module(f"trainview.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
