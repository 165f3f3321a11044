"""A multi-camera viewer for vehicles on 3D spline tracks.

    file -> Track, Run -> Scene -(t)-> poses, cameras -> Renderer -> window, video

Names are imported when first used, so that tracing and geometry never load VTK.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from trainview.analysis.runs import Run
    from trainview.drawing.renderer import Renderer
    from trainview.errors import InputError
    from trainview.exporting.clips import export
    from trainview.loading.api import load_run, load_scene, load_track
    from trainview.loading.comparing import compare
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
    "compare",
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
    "Run": "analysis.runs",
    "Scene": "scene.scene",
    "Trace": "tracing.trace",
    "Track": "track.spline",
    "World": "play.world",
    "compare": "loading.comparing",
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
