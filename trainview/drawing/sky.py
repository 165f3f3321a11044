"""The sky: a skybox at infinity, and stars as point sprites."""

from collections.abc import Callable

import numpy as np
from vtkmodules.vtkRenderingCore import vtkTexture

from trainview.drawing.batch import NO_INDICES, Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.textures import uploaded_texture
from trainview.geometry.backgrounds import sky_atlas
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.sky import ATLAS_COLUMNS, Sky, turned
from trainview.geometry.stars import star_field

MIN_TEXELS_PER_PANE_PIXEL = 3  # a reduced face's side, against the pane's height; less would look blurred
MAX_UNFILTERED_TEXEL_PX = (
    1.25  # in a live frame, the nearest texel does as well as a blend of four that are this small
)
STARS_PER_FOCAL_PX = 12  # in the whole sky; so a small pane shows only the brightest
BRIGHTEST_RANK = 12  # a star's brightness falls with its rank, as in nature; this limits the first
MIN_STAR_HEIGHT = 0.03  # the sine of its elevation; lower down, the haze over a ground hides a star
EXTINCTION = 0.4  # the power of that sine by which the air dims a star

STAR = Material.blended("star")


class Skybox:
    """Each pane samples one reduction of the sky, which does what mipmaps would at half the cost.

    The sky's pixels take much memory, so they are not kept. `read_sky` gives them for each new reduction.
    """

    def __init__(self, canvas: Canvas, mesh: Mesh, read_sky: Callable[[], Sky], *, has_ground: bool) -> None:
        self._canvas = canvas
        self._read_sky = read_sky
        self._has_ground = has_ground
        assert mesh.material.texture is not None
        self._face_size = mesh.material.texture.width // ATLAS_COLUMNS
        self._textures: dict[int, vtkTexture] = {}
        self._faces = mesh.faces
        self._samplings: dict[int, tuple[int, bool] | None] = {}  # for each pane; None under water
        self._filtered = Batch(canvas, mesh.material)
        self._unfiltered = Batch(canvas, mesh.material, define="NEAREST")
        for batch in (self._filtered, self._unfiltered):
            batch.load(mesh.attributes["direction"], uv=mesh.uvs, cell_centre=mesh.attributes["cell_centre"])

    def update(self, frame: FrameContext) -> None:
        frusta = frame.frusta
        for pane, (height, focal) in enumerate(zip(frusta.sizes[:, 1].tolist(), frusta.focal.tolist())):
            reduction = max(self._face_size // (MIN_TEXELS_PER_PANE_PIXEL * height), 1)
            texel_px = 2 * focal * reduction / self._face_size
            is_filtered = texel_px > MAX_UNFILTERED_TEXEL_PX or self._canvas.supersampled is not None
            sampling = None if frusta.submerged[pane] else (reduction, is_filtered)
            if sampling != self._samplings.get(pane):
                self._set_sampling(pane, sampling)

    def _set_sampling(self, pane: int, sampling: tuple[int, bool] | None) -> None:
        self._samplings[pane] = sampling
        for batch in (self._filtered, self._unfiltered):
            batch.draw(pane, NO_INDICES)
        if sampling:
            reduction, is_filtered = sampling
            batch = self._filtered if is_filtered else self._unfiltered
            batch.paint(pane, self._texture(reduction))
            batch.draw(pane, self._faces)

    def _texture(self, reduction: int) -> vtkTexture:
        if reduction not in self._textures:
            sky = self._read_sky()
            if reduction > 1:
                size = sky.size // reduction
                sky = Sky.from_faces(sky.faces(size), size)
            atlas = sky_atlas(sky, has_ground=self._has_ground)
            self._canvas.make_current()
            self._textures[reduction] = uploaded_texture(self._canvas.window, atlas)
        return self._textures[reduction]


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
