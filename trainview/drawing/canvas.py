"""The PyVista plotter: its panes, and getting pixels out of it."""

import re
import sys
from collections.abc import Sequence
from ctypes import CDLL
from ctypes.util import find_library
from functools import cache

import numpy as np
import pyvista as pv
from vtkmodules.vtkCommonCore import vtkLogger, vtkUnsignedCharArray
from vtkmodules.vtkRenderingCore import vtkRenderer

from trainview.arrays import Array
from trainview.cameras.layouts import Rectangle
from trainview.errors import InputError
from trainview.options.bounds import MAX_PANES

GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_BACK_LEFT = 0x8CA8, 0x8CA9, 0x0402
GL_COLOR_BUFFER_BIT, GL_NEAREST = 0x4000, 0x2600
GUTTER_COLOUR = "#404040"
OVERLAY = MAX_PANES  # the overlay's index among the panes


class Canvas:
    def __init__(self, size: tuple[int, int], samples: int, on_screen: bool) -> None:
        self.plotter = _plotter(size, on_screen)
        self.window = self.plotter.render_window
        self.window.SetMultiSamples(samples)
        self._require_opengl()
        # One renderer clears the whole window, to the gutters' colour; the others draw over it.
        self._eraser, *self.panes = self.plotter.renderers
        self._eraser.set_background(GUTTER_COLOUR)
        self._eraser.SetBackgroundAlpha(1)
        self.backdrops = [vtkRenderer() for _ in self.panes]
        """For each pane, what is drawn first."""
        self.medium = "air"
        """The shader file that says what lies between the eye and a point, for batches that are made next."""
        self.is_smooth = samples > 0
        self._shown = 0
        self._copies = on_screen and not samples and self.window.GetClassName() == "vtkXOpenGLRenderWindow"
        self._swaps = on_screen and not self._copies
        if self._copies:
            self.window.SetFrameBlitModeToNoBlit()
        for renderer in self.backdrops:
            self.window.AddRenderer(renderer)
        for renderer in (self.backdrops[0], *self.panes[:OVERLAY:2]):  # keep the rasteriser fed
            renderer.AddObserver("EndEvent", _start_rasterising)
        self.plotter.renderers.shadow_renderer.SetDraw(False)
        for renderer in (self._eraser, *self.backdrops, *self.panes):
            renderer.SetViewport(0, 0, 1, 1)
            renderer.SetErase(renderer is self._eraser)
            renderer.SetAutomaticLightCreation(False)
            renderer.GetCullers().RemoveAllItems()  # they would also reorder the actors
        self.uniforms: list[dict[str, object]] = [{} for _ in self.panes]
        """What every shader is told about each pane."""

    @property
    def size(self) -> tuple[int, int]:
        return tuple(self.window.GetSize())

    @property
    def on_screen(self) -> bool:
        """False where a window was asked for but there is no display to put it on."""
        headless = self.window.GetClassName() in ("vtkEGLRenderWindow", "vtkOSOpenGLRenderWindow")
        return not (headless or self.plotter.off_screen)

    def _require_opengl(self) -> None:
        """With none, or with one that is too old, VTK's first frame would crash the process."""
        self.window.Initialize()
        found = self.window.GetInitialized() and re.search(
            r"OpenGL version string:\s*(\d+\.\d+)", self.window.ReportCapabilities()
        )
        if not (found and float(found[1]) >= 3.2):
            self.plotter.close()
            raise InputError(
                "no OpenGL 3.2 was found, so nothing can be drawn. Update the graphics driver or, on Linux, "
                "install Mesa: `apt install libegl1 libgl1 libgl1-mesa-dri`, or "
                "`dnf install mesa-libEGL mesa-dri-drivers`."
            )

    def arrange(self, rectangles: Sequence[Rectangle]) -> None:
        width, height = self.size
        self._shown = len(rectangles)
        for renderers in (self.backdrops, self.panes):
            for renderer, (left, top, right, bottom) in zip(renderers, rectangles):
                renderer.SetViewport(left / width, 1 - bottom / height, right / width, 1 - top / height)

    def clear(self) -> None:
        """Remove everything that was drawn, and free its memory."""
        for renderer in (*self.backdrops, *self.panes):
            for actor in renderer.GetActors():
                actor.GetMapper().RemoveAllObservers()
            renderer.RemoveAllViewProps()

    def render_backdrops(self) -> None:
        """Start a frame. Without a GPU, other threads fill in the sky while Python works out the rest."""
        self._render(backdrops=True)
        _start_rasterising()

    def render(self) -> None:
        self._render(backdrops=False)
        if self._copies:
            self._copy_to_screen()

    def _copy_to_screen(self) -> None:
        """VTK's own copy is filtered, which without a GPU takes a third of the frame and changes nothing."""
        state, source, whole = self.window.GetState(), self.window.GetRenderFramebuffer(), (0, 0, *self.size)
        state.PushFramebufferBindings()
        source.Bind(GL_READ_FRAMEBUFFER)
        source.ActivateReadBuffer(0)
        state.vtkglBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0)
        state.vtkglDrawBuffer(GL_BACK_LEFT)
        state.vtkglViewport(*whole)
        state.vtkglScissor(*whole)
        state.vtkglBlitFramebuffer(*whole, *whole, GL_COLOR_BUFFER_BIT, GL_NEAREST)
        state.PopFramebufferBindings()
        self.window.SetSwapBuffers(True)
        self.window.Frame()

    def _render(self, backdrops: bool) -> None:
        self._eraser.SetDraw(backdrops)
        for index, (backdrop, pane) in enumerate(zip(self.backdrops, self.panes)):
            backdrop.SetDraw(backdrops and index < self._shown)
            pane.SetDraw(not backdrops and (index < self._shown or index == OVERLAY))
        self.window.SetSwapBuffers(self._swaps and not backdrops)
        self.window.Render()

    def read(self) -> Array:
        """The last frame as (height, width, 4) uint8, bottom row first, which is how OpenGL is quickest."""
        width, height = self.size
        pixels, buffer = np.empty((height, width, 4), np.uint8), vtkUnsignedCharArray()
        buffer.SetNumberOfComponents(4)
        buffer.SetVoidArray(pixels, pixels.size, 1)
        self.window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 0, buffer, 0)
        return pixels

    def close(self) -> None:
        self.clear()
        self.plotter.close()


def _start_rasterising(*_: object) -> None:
    """Mesa's software rasteriser waits for a flush before it starts, and VTK offers none."""
    if library := _opengl():
        library.glFlush()


@cache
def _opengl() -> CDLL | None:
    name = find_library("GL") if sys.platform == "linux" else None
    return CDLL(name) if name else None


def _plotter(size: tuple[int, int], on_screen: bool) -> pv.Plotter:
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_ERROR)  # falling back from X to EGL is no news
    theme = pv.themes.Theme()
    theme.anti_aliasing = None
    return pv.Plotter(
        off_screen=not on_screen,
        notebook=False,
        window_size=list(size),
        shape=(1, MAX_PANES + 2),
        border=False,
        lighting="none",
        title="trainview",
        theme=theme,
    )
