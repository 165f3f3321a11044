"""Reaching the first frame sooner, by loading the scene and VTK side by side."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module

from trainview.scene.meshes import build_ahead
from trainview.scene.scene import Scene

SWITCH_INTERVAL_S = 0.0002  # by default, loading would wait 5 ms for the imports after each NumPy call


def load_beside_vtk(load: Callable[[], Scene]) -> Scene:
    """The scene, with its meshes built. That is mostly compiled code, which leaves Python free for the imports."""
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(import_module, "trainview.drawing.renderer")
        scene = load()
        build_ahead(scene)
    return scene
