"""Pictures as textures. In a shader, a picture's top row is at v = 0."""

from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import VTK_UNSIGNED_CHAR
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkRenderingCore import vtkTexture
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLRenderWindow, vtkOpenGLTexture, vtkTextureObject

from trainview.arrays import Array


def texture(pixels: Array, smooth: bool = True, mipmap: bool = False) -> vtkTexture:
    """From RGBA rows. Mipmaps double the cost of sampling without a GPU, so only what is seen at a slant has them."""
    data = vtkImageData()
    data.SetDimensions(pixels.shape[1], pixels.shape[0], 1)
    data.GetPointData().SetScalars(numpy_to_vtk(pixels.reshape(-1, 4)))
    result = vtkTexture()
    result.SetInputData(data)
    result.SetInterpolate(smooth)
    result.SetMipmap(mipmap)
    result.SetMaximumAnisotropicFiltering(1)
    result.SetWrap(vtkTexture.ClampToEdge)
    return result


def smooth_storage(window: vtkOpenGLRenderWindow) -> vtkTextureObject:
    """An OpenGL texture, still empty, that is sampled bilinearly."""
    storage = vtkTextureObject()
    storage.SetContext(window)
    storage.SetMinificationFilter(vtkTextureObject.Linear)
    storage.SetMagnificationFilter(vtkTextureObject.Linear)
    storage.SetWrapS(vtkTextureObject.ClampToEdge)
    storage.SetWrapT(vtkTextureObject.ClampToEdge)
    return storage


def uploaded_texture(window: vtkOpenGLRenderWindow, pixels: Array) -> vtkTexture:
    """From RGBA rows, for a large picture: unlike `texture`, it does not hold on to them."""
    storage = smooth_storage(window)
    storage.Create2DFromRaw(pixels.shape[1], pixels.shape[0], 4, VTK_UNSIGNED_CHAR, pixels)
    result = vtkOpenGLTexture()
    result.SetTextureObject(storage)
    return result
