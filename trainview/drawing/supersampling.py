"""Smooth edges, paid for only by the things that have edges.

The backdrop (sky, ground and soft light) is drawn at one sample a pixel. All else goes to a transparent picture
that is twice as wide and high, which is then averaged and laid over the backdrop. Without a GPU this takes less
time than multisampling the whole frame, and it also smooths what shaders paint.
"""

from vtkmodules.vtkCommonCore import VTK_UNSIGNED_CHAR
from vtkmodules.vtkRenderingOpenGL2 import (
    vtkOpenGLFramebufferObject,
    vtkOpenGLRenderWindow,
    vtkOpenGLTexture,
    vtkTextureObject,
)

from trainview.drawing.textures import smooth_storage

FACTOR = 2  # samples along a pixel's side; one bilinear lookup averages exactly this many
GL_COLOR_BUFFER_BIT = 0x4000
GL_DEPTH_BUFFER_BIT = 0x0100


class SupersampledTarget:
    """The larger picture, as a framebuffer to draw into and as a texture to read."""

    def __init__(self, window: vtkOpenGLRenderWindow) -> None:
        self._window = window
        self._framebuffer = vtkOpenGLFramebufferObject()
        self._colours = smooth_storage(window)
        self._depths = vtkTextureObject()
        self._size = (0, 0)
        self.texture = vtkOpenGLTexture()
        self.texture.SetTextureObject(self._colours)

    def begin(self) -> None:
        """Clear it, and draw into it until `end`."""
        width, height = (FACTOR * side for side in self._window.GetSize())
        state = self._window.GetState()
        state.PushFramebufferBindings()
        if self._size != (width, height):
            self._allocate(width, height)
        self._framebuffer.Bind()
        self._framebuffer.ActivateDrawBuffer(0)
        state.vtkglScissor(0, 0, width, height)
        state.vtkglDepthMask(True)
        state.vtkglClearColor(0, 0, 0, 0)
        state.vtkglClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)

    def end(self) -> None:
        self._window.GetState().PopFramebufferBindings()

    def release(self) -> None:
        """Free its memory. `begin` takes it again."""
        self._size = (0, 0)
        for resource in (self._framebuffer, self._colours, self._depths):
            resource.ReleaseGraphicsResources(self._window)

    def _allocate(self, width: int, height: int) -> None:
        self.release()
        self._size = (width, height)
        for resource in (self._framebuffer, self._colours, self._depths):
            resource.SetContext(self._window)
        self._colours.Allocate2D(width, height, 4, VTK_UNSIGNED_CHAR)
        self._depths.AllocateDepth(width, height, vtkTextureObject.Float32)
        self._framebuffer.Bind()
        self._framebuffer.AddColorAttachment(0, self._colours)
        self._framebuffer.AddDepthAttachment(self._depths)
