"""The sky: a skybox at infinity, and stars as point sprites."""

import numpy as np
from vtkmodules.vtkRenderingCore import vtkTexture

from trainview.drawing.batch import NO_INDICES, Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.textures import texture
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.sky import Sky, turned
from trainview.geometry.stars import star_field

MIN_TEXELS_PER_PANE_PIXEL = 3  # a reduced face's side, against the pane's height; less would look blurred
STARS_PER_FOCAL_PX = 12  # in the whole sky; so a small pane shows only the brightest
BRIGHTEST_RANK = 12  # a star's brightness falls with its rank, as in nature; this limits the first
MIN_STAR_HEIGHT = 0.03  # the sine of its elevation; lower down, the haze over a ground hides a star
EXTINCTION = 0.4  # the power of that sine by which the air dims a star

STAR = Material.blended("star")


class SkyTextures:
    """A sky's atlas as a texture, at each reduction that a pane has asked for."""

    def __init__(self, sky: Sky) -> None:
        self.sky = sky
        self._textures: dict[int, vtkTexture] = {}

    def reduced(self, reduction: int) -> vtkTexture:
        if reduction not in self._textures:
            size = self.sky.size // reduction
            sky = Sky.from_faces(self.sky.faces(size), size) if reduction > 1 else self.sky
            self._textures[reduction] = texture(sky.atlas)
        return self._textures[reduction]


class Skybox:
    """Each pane samples one reduction of the sky, which does what mipmaps would at half the cost."""

    def __init__(self, canvas: Canvas, mesh: Mesh, textures: SkyTextures) -> None:
        self._textures = textures
        self._faces = mesh.faces
        self._reductions: dict[int, int | None] = {}  # for each pane; None under water, where no sky is seen
        self._batch = Batch(canvas, mesh.material)
        self._batch.load(
            mesh.attributes["direction"], uv=mesh.uvs, cell_centre=mesh.attributes["cell_centre"]
        )

    def update(self, frame: FrameContext) -> None:
        face_size = self._textures.sky.size
        for pane, height in enumerate(frame.frusta.sizes[:, 1].tolist()):
            reduction = None
            if not frame.frusta.submerged[pane]:
                reduction = max(face_size // (MIN_TEXELS_PER_PANE_PIXEL * height), 1)
            if reduction != self._reductions.get(pane):
                self._set_reduction(pane, reduction)

    def _set_reduction(self, pane: int, reduction: int | None) -> None:
        self._reductions[pane] = reduction
        if reduction is None:
            self._batch.draw(pane, NO_INDICES)
        else:
            self._batch.paint(pane, self._textures.reduced(reduction))
            self._batch.draw(pane, self._faces)


class Stars:
    """Stars in order of brightness. A pane draws more of them the longer its focal length is."""

    def __init__(self, canvas: Canvas, sky: Sky, turn: float, *, has_ground: bool) -> None:
        directions, colours = star_field(sky)
        directions = turned(directions, turn)
        if has_ground:
            is_up = directions[:, 2] > MIN_STAR_HEIGHT
            directions, colours = directions[is_up], colours[is_up] * directions[is_up, 2:] ** EXTINCTION
        self._directions = directions.astype(np.float32)
        min_focal_lengths = (BRIGHTEST_RANK + np.arange(len(directions))) / STARS_PER_FOCAL_PX
        self._batch = Batch(canvas, STAR, points=True, in_backdrop=True)
        self._batch.load(self._directions, star=np.column_stack([colours, min_focal_lengths]))

    def update(self, frame: FrameContext) -> None:
        counts = (frame.frusta.focal * STARS_PER_FOCAL_PX / max(frame.pixel, 1)).astype(int)
        visible = frame.frusta.contain_directions(self._directions[: counts.max()])
        for pane, count in enumerate(counts):
            self._batch.draw(pane, np.flatnonzero(visible[pane, :count]))
