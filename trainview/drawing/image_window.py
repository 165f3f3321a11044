"""A window that shows one flat image."""

import numpy as np
from PIL import Image
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkImageMapper

from trainview.drawing.canvas import OVERLAY, Canvas


class ImageWindow(Canvas):
    """A canvas with no panes, whose overlay is an image, pixel for pixel."""

    def __init__(self, size: tuple[int, int], title: str) -> None:
        super().__init__(size, is_supersampled=False, on_screen=True)
        if self.desktop:
            self.desktop.set_title(title)
        self._mapper = vtkImageMapper()
        self._mapper.SetColorWindow(255)  # these two leave the colours as they are
        self._mapper.SetColorLevel(127.5)
        self._actor = vtkActor2D()
        self._actor.SetMapper(self._mapper)
        self.panes[OVERLAY].AddViewProp(self._actor)

    def show(self, image: Image.Image) -> None:
        """Draw an RGB image of the window's size."""
        data = vtkImageData()
        data.SetDimensions(*image.size, 1)
        data.GetPointData().SetScalars(numpy_to_vtk(np.asarray(image)[::-1].reshape(-1, 3), deep=True))
        self._mapper.SetInputData(data)
        self.render_backdrop()
        self.render()
