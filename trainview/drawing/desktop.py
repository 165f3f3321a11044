"""A window on the desktop, with an OpenGL context. GLFW makes it behave alike on every system."""

import ctypes
import os
import sys
from typing import Any, Self

# On Wayland too, the window is an X11 one: it always gets a frame, and a hidden one never blocks drawing.
os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", "x11")

import glfw

glfw.ERROR_REPORTING = "log"  # a failure shows in what a call returns, and having no display is no news

WINDOW_HINTS = {
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 2,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.DEPTH_BITS: 0,  # VTK draws in buffers of its own, and only colours are copied to the window
    glfw.STENCIL_BITS: 0,
    glfw.SCALE_TO_MONITOR: True,
    glfw.AUTO_ICONIFY: False,  # full screen stays while the user works on another monitor
    glfw.VISIBLE: False,  # until it has its size
}


class DesktopWindow:
    """Use it from the main thread only."""

    def __init__(self, handle: Any) -> None:
        self.handle = handle
        self._title = ""
        self._windowed_area: tuple[int, int, int, int] | None = None  # while it fills the screen

    @classmethod
    def open(cls, size: tuple[int, int]) -> Self | None:
        """None if there is no display, or it has no OpenGL. The size grows with the desktop's scale, if it fits."""
        if not glfw.init():
            return None
        for hint, value in WINDOW_HINTS.items():
            glfw.window_hint(hint, value)
        handle = glfw.create_window(*size, "trainview", None, None)
        if not handle:
            return None
        if not _fits_on_screen(glfw.get_window_size(handle)):
            glfw.set_window_size(handle, *size)
        _turn_off_input_method(handle)
        glfw.show_window(handle)
        glfw.make_context_current(handle)
        glfw.swap_interval(1)
        return cls(handle)

    @property
    def size(self) -> tuple[int, int]:
        """In real pixels. Windows makes it 0×0 while it is minimised."""
        width, height = glfw.get_framebuffer_size(self.handle)
        return width, height

    @property
    def is_minimised(self) -> bool:
        return bool(glfw.get_window_attrib(self.handle, glfw.ICONIFIED))

    @property
    def is_full_screen(self) -> bool:
        return self._windowed_area is not None

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            glfw.set_window_title(self.handle, title.encode(errors="replace").decode())

    def toggle_full_screen(self) -> None:
        """Fill the monitor that the window is on, with no change of its mode; or go back."""
        if self._windowed_area:
            no_monitor: Any = None
            glfw.set_window_monitor(self.handle, no_monitor, *self._windowed_area, glfw.DONT_CARE)
            self._windowed_area = None
            return
        left, top = glfw.get_window_pos(self.handle)
        width, height = glfw.get_window_size(self.handle)
        if monitor := _monitor_at(left + width // 2, top + height // 2):
            self._windowed_area = (left, top, width, height)
            mode = glfw.get_video_mode(monitor)
            glfw.set_window_monitor(self.handle, monitor, 0, 0, *mode.size, mode.refresh_rate)

    def make_current(self) -> None:
        glfw.make_context_current(self.handle)

    def swap_buffers(self) -> None:
        glfw.swap_buffers(self.handle)

    def close(self) -> None:
        glfw.destroy_window(self.handle)
        glfw.poll_events()  # macOS removes the window only now


def _fits_on_screen(size: tuple[int, int]) -> bool:
    monitor = glfw.get_primary_monitor()
    if not monitor:
        return True
    _, _, width, height = glfw.get_monitor_workarea(monitor)
    return size[0] <= width and size[1] <= height


def _monitor_at(x: int, y: int) -> Any:
    for monitor in glfw.get_monitors():
        left, top, width, height = glfw.get_monitor_workarea(monitor)
        if left <= x < left + width and top <= y < top + height:
            return monitor
    return glfw.get_primary_monitor()


def _turn_off_input_method(handle: Any) -> None:
    """On Windows, an input method such as the Japanese one would take every letter. Nothing is typed here."""
    if sys.platform == "win32":
        ctypes.windll.imm32.ImmAssociateContext(ctypes.c_void_p(glfw.get_win32_window(handle)), None)
