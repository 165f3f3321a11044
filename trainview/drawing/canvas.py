"""The PyVista plotter: its panes, and getting pixels out of it."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyvista as pv
from vtkmodules.vtkCommonCore import vtkCommand, vtkLogger, vtkUnsignedCharArray
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkGenericOpenGLRenderWindow, vtkOpenGLRenderWindow

from trainview.arrays import Array
from trainview.cameras.layouts import Rectangle
from trainview.drawing.rasteriser import Rasteriser
from trainview.drawing.signals import deferred_signals
from trainview.drawing.supersampling import GL_COLOR_BUFFER_BIT, SupersampledTarget
from trainview.errors import InputError
from trainview.options.bounds import MAX_PANES

if TYPE_CHECKING:
    from trainview.drawing.desktop import DesktopWindow

GL_READ_FRAMEBUFFER = 0x8CA8
GL_DRAW_FRAMEBUFFER = 0x8CA9
GL_BACK_LEFT = 0x0402
GL_NEAREST = 0x2600
MIN_OPENGL_VERSION = 3.2  # what VTK needs
GUTTER_COLOUR = "#404040"
OVERLAY = MAX_PANES  # the overlay's index among the panes

Uniform = Sequence[float] | vtkMatrix4x4  # a vec4 or a mat4


class Canvas:
    """A window, on screen or off, with two VTK renderers for each pane: its backdrop, and all the rest."""

    def __init__(self, size: tuple[int, int], is_supersampled: bool, on_screen: bool) -> None:
        self.desktop = _open_window(size) if on_screen else None
        """The window that shows the frames, if there is one."""
        self.plotter = _plotter(size, in_window=self.desktop is not None)
        window = self.plotter.render_window
        assert isinstance(window, vtkOpenGLRenderWindow)
        self.window = window
        self.window.SetMultiSamples(0)
        self.window.SetSwapBuffers(False)  # all that VTK's swap does here is to copy the frame
        if self.desktop:  # it opens only with a version that is new enough
            self.window.OpenGLInit()
        else:
            self._require_opengl()
        self.supersampled = SupersampledTarget(window) if is_supersampled else None
        """Where all but the backdrop and the overlay is drawn, if edges are smooth."""
        self.constants = ""  # GLSL that every shader starts with
        self.medium = "air"
        """The shader file for fog and light, which batches that are made from now on include."""

        # One renderer clears the whole window, to the gutters' colour. The others draw over it.
        self._eraser, *panes = self.plotter.renderers
        self._eraser.set_background(GUTTER_COLOUR)
        self._eraser.SetBackgroundAlpha(1)
        self.panes: list[vtkRenderer] = list(panes)
        self.backdrops = [vtkRenderer() for _ in self.panes]
        self.uniforms: list[dict[str, Uniform]] = [{} for _ in self.panes]
        """What every shader is told about each pane."""
        self.viewports: list[tuple[int, int, int, int]] = []
        """The left, bottom, width and height of each pane that is shown, in pixels."""
        self._rasteriser = Rasteriser()
        self._configure_renderers()
        self.fit_to_window()

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.window.GetSize()
        return width, height

    @property
    def on_screen(self) -> bool:
        """False where a window was asked for but there is no display to put it on."""
        return self.desktop is not None

    def fit_to_window(self) -> None:
        """Take the window's size. While it has no area, the last size stays."""
        if self.desktop and min(size := self.desktop.size) > 0:
            self.window.SetSize(*size)

    def _require_opengl(self) -> None:
        """With none, or with one that is too old, VTK's first frame would crash the process."""
        self.window.Initialize()
        capabilities = self.window.ReportCapabilities() if self.window.GetInitialized() else ""
        version = re.search(r"OpenGL version string:\s*(\d+\.\d+)", capabilities)
        if not version or float(version[1]) < MIN_OPENGL_VERSION:
            self.plotter.close()
            raise InputError(
                f"no OpenGL {MIN_OPENGL_VERSION} was found, so nothing can be drawn. Update the graphics driver "
                "or, on Linux, install Mesa: `apt install libegl1 libgl1 libgl1-mesa-dri`, or "
                "`dnf install mesa-libEGL mesa-dri-drivers`."
            )

    def _configure_renderers(self) -> None:
        for renderer in self.backdrops:
            self.window.AddRenderer(renderer)
        if target := self.supersampled:
            self.panes[0].AddObserver(vtkCommand.StartEvent, lambda *_: target.begin())
            self.panes[OVERLAY].AddObserver(vtkCommand.StartEvent, lambda *_: target.end())
        start = self._rasteriser.start  # the first pane is the largest
        for renderer in (self.backdrops[0], self.panes[0]):
            renderer.AddObserver(vtkCommand.EndEvent, lambda *_: start())
        self.plotter.renderers.shadow_renderer.SetDraw(False)
        for renderer in (self._eraser, *self.backdrops, *self.panes):
            renderer.SetViewport(0, 0, 1, 1)
            renderer.SetErase(renderer is self._eraser)
            renderer.SetAutomaticLightCreation(False)
            renderer.GetCullers().RemoveAllItems()  # they would also reorder the actors

    def arrange(self, rectangles: Sequence[Rectangle]) -> None:
        """Show one pane in each rectangle of pixels."""
        width, height = self.size
        self.viewports = [
            (left, height - bottom, right - left, bottom - top) for left, top, right, bottom in rectangles
        ]
        for renderers in (self.backdrops, self.panes):
            for renderer, (left, top, right, bottom) in zip(renderers, rectangles):
                renderer.SetViewport(left / width, 1 - bottom / height, right / width, 1 - top / height)

    def clear(self) -> None:
        """Remove everything that was drawn, and free its memory."""
        self.make_current()
        for renderer in (*self.backdrops, *self.panes):
            actors = renderer.GetActors()
            actors.InitTraversal()
            for actor in iter(actors.GetNextActor, None):
                actor.GetMapper().RemoveAllObservers()
            renderer.RemoveAllViewProps()
        if self.supersampled:  # its texture has gone with the actor that showed it
            self.supersampled.release()

    def render_backdrop(self) -> None:
        """Start a frame. Without a GPU, other threads fill in the backdrop while Python works out the rest."""
        self.make_current()
        self._render(backdrop=True)
        self._rasteriser.start()

    def render(self) -> None:
        """Finish the frame that `render_backdrop` started."""
        self._render(backdrop=False)
        self._rasteriser.take_all_cores()
        if self.desktop:
            self._blit_to_screen()
            self.desktop.swap_buffers()

    def make_current(self) -> None:
        """Another canvas may have drawn since."""
        if self.desktop:
            self.desktop.make_current()
        else:
            self.window.MakeCurrent()

    def _blit_to_screen(self) -> None:
        """VTK's own blit is filtered, which without a GPU takes a third of the frame and changes nothing."""
        state = self.window.GetState()
        source = self.window.GetRenderFramebuffer()
        whole = (0, 0, *self.size)
        state.PushFramebufferBindings()
        source.Bind(GL_READ_FRAMEBUFFER)
        source.ActivateReadBuffer(0)
        state.vtkglBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0)
        state.vtkglDrawBuffer(GL_BACK_LEFT)
        state.vtkglViewport(*whole)
        state.vtkglScissor(*whole)
        state.vtkglBlitFramebuffer(*whole, *whole, GL_COLOR_BUFFER_BIT, GL_NEAREST)
        state.PopFramebufferBindings()

    def _render(self, backdrop: bool) -> None:
        self._eraser.SetDraw(backdrop)
        for index, (behind, pane) in enumerate(zip(self.backdrops, self.panes)):
            is_shown = index < len(self.viewports)
            behind.SetDraw(backdrop and is_shown)
            pane.SetDraw(not backdrop and (is_shown or index == OVERLAY))
        with deferred_signals():
            self.window.Render()

    def read(self) -> Array:
        """The last frame as (height, width, 4) uint8, bottom row first, which is how OpenGL is quickest."""
        self.make_current()
        width, height = self.size
        pixels = np.empty((height, width, 4), np.uint8)
        buffer = vtkUnsignedCharArray()
        buffer.SetNumberOfComponents(4)
        buffer.SetVoidArray(pixels, pixels.size, 1)
        self.window.GetRGBACharPixelData(0, 0, width - 1, height - 1, 0, buffer, 0)
        return pixels

    def close(self) -> None:
        self.clear()
        if self.supersampled:
            for renderer in self.panes:
                renderer.RemoveObservers(vtkCommand.StartEvent)
        self.plotter.close()
        if self.desktop:
            self.desktop.close()


def _open_window(size: tuple[int, int]) -> "DesktopWindow | None":
    from trainview.drawing.desktop import DesktopWindow  # an export does not load GLFW

    return DesktopWindow.open(size)


def _plotter(size: tuple[int, int], in_window: bool) -> pv.BasePlotter:
    """A plotter that draws with the current OpenGL context, which is the window's; or else with its own."""
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_ERROR)  # falling back from X to EGL is no news
    os.environ.setdefault("ALLOW_PLOTTING", "true")  # or PyVista opens a whole context, only to see if it can
    theme = pv.themes.Theme()
    theme.anti_aliasing = None
    settings: dict[str, Any] = {
        "shape": (1, MAX_PANES + 2),  # with the eraser and the overlay
        "border": False,
        "lighting": "none",
        "theme": theme,
    }
    if not in_window:
        return pv.Plotter(off_screen=True, notebook=False, window_size=list(size), **settings)
    return _WindowPlotter(size, **settings)


class _WindowPlotter(pv.BasePlotter):
    """Leaves the window, its events and the showing of each frame to others."""

    def __init__(self, size: tuple[int, int], **settings: Any) -> None:
        super().__init__(**settings)
        window = vtkGenericOpenGLRenderWindow()
        window.SetOwnContext(False)
        window.SetIsCurrent(True)
        window.SetMapped(True)
        window.SetFrameBlitModeToNoBlit()
        window.SetSize(*size)
        for renderer in self.renderers:
            window.AddRenderer(renderer)
        self.ren_win = window
