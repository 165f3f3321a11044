"""Pictures as textures. In a shader, a picture's top row is at v = 0."""

import numpy as np
from PIL import Image
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkRenderingCore import vtkTexture


def texture(picture: Image.Image, smooth: bool = True, mipmap: bool = False) -> vtkTexture:
    """Mipmaps double the cost of sampling without a GPU, so only a picture seen at a slant should have them."""
    data = vtkImageData()
    data.SetDimensions(*picture.size, 1)
    pixels = np.asarray(picture if picture.mode in ("RGBa", "RGBA") else picture.convert("RGBA"))
    data.GetPointData().SetScalars(numpy_to_vtk(pixels.reshape(-1, 4)))
    result = vtkTexture()
    result.SetInputData(data)
    result.SetInterpolate(smooth)
    result.SetMipmap(mipmap)
    result.SetMaximumAnisotropicFiltering(1)
    result.SetWrap(vtkTexture.ClampToEdge)
    return result
