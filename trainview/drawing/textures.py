"""Pictures as textures. In a shader, a picture's top row is at v = 0."""

from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkRenderingCore import vtkTexture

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
