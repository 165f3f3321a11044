"""The shadows of scenery, of cars, and of bodies that leave the ground."""

import numpy as np

from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.quads import CulledQuads
from trainview.drawing.ribbons import Ribbon
from trainview.drawing.space import Space
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import transformed
from trainview.geometry.shadows import blob_shadow, contact_shadow
from trainview.geometry.sweeps import SweptMesh
from trainview.scene.instances import InstanceGroup

MAX_DECK_ERROR_PX = 2.0  # a soft edge hides more error than a sharp one
# Pixels to a car length, below which a shadow is not worth its triangles.
MIN_PILLAR_SCALE = 12
MIN_CONTACT_SCALE = 25
MAX_ON_LAND_HEIGHT = 0.01  # body lengths; a blob that is higher above the land lies on a deck or a wall
BLOB_LIFT = 0.04  # body lengths, so that a flat patch clears uneven land


class DeckShadow:
    def __init__(self, canvas: Canvas, mesh: SweptMesh, space: Space) -> None:
        grid = space(mesh.grid)
        self._batch = _shadow_batch(canvas, mesh, on_ground=True)
        self._batch.load(grid, **mesh.attributes)
        self._ribbon = Ribbon(self._batch, grid, MAX_DECK_ERROR_PX)

    def update(self, frame: FrameContext) -> None:
        if frame.view_state.shows_lines(frame.scene):
            self._ribbon.draw(frame.frusta)
        else:
            self._batch.hide()


class PillarShadows:
    def __init__(self, canvas: Canvas, mesh: Mesh, space: Space) -> None:
        vertices = space(mesh.vertices)
        self._batch = _shadow_batch(canvas, mesh, on_ground=True)
        self._batch.load(vertices, **mesh.attributes)
        self._quads = CulledQuads(self._batch, vertices)

    def update(self, frame: FrameContext) -> None:
        if frame.view_state.shows_lines(frame.scene):
            self._quads.draw(frame.frusta, MIN_PILLAR_SCALE)
        else:
            self._batch.hide()


class ContactShadows:
    """The shade on the deck under each opaque car that is near."""

    def __init__(self, canvas: Canvas) -> None:
        self._mesh = contact_shadow(is_racer=False)
        self._vertices_by_kind = np.array([self._mesh.vertices, contact_shadow(is_racer=True).vertices])
        self._batch = _shadow_batch(canvas, self._mesh, on_ground=False)

    def update(self, frame: FrameContext) -> None:
        if not frame.view_state.shows_lines(frame.scene):
            self._batch.hide()
            return
        visible = (frame.car_pixels > MIN_CONTACT_SCALE) & (frame.car_opacities == 1)
        cars = visible.any(axis=0)
        kinds = frame.scene.fleet.is_racer[cars].astype(int)
        vertices = transformed(
            self._vertices_by_kind[kinds], frame.cars.positions[cars], frame.cars.axes[cars]
        )
        self._batch.load(vertices, falloff=np.tile(self._mesh.attributes["falloff"], (len(kinds), 1)))
        self._batch.draw_instances(visible[:, cars], self._mesh.faces, len(self._mesh.vertices))


class BlobShadows:
    """Round shadows under bodies that leave the ground, by which their height is judged."""

    def __init__(self, canvas: Canvas, group: InstanceGroup) -> None:
        self._group = group
        self._mesh = blob_shadow()
        self._batch = _shadow_batch(canvas, self._mesh, on_ground=False)

    def update(self, frame: FrameContext) -> None:
        centres = self._group.animator.shadows(frame.t)
        assert centres is not None
        sizes = self._group.sizes[:, None]
        vertices = centres[:, None] + sizes[:, None] * self._mesh.vertices
        floor = frame.scene.scenery.floor
        on_land = centres[:, 2:] < floor(centres)[:, None] + MAX_ON_LAND_HEIGHT * sizes
        vertices[..., 2] = np.where(on_land, floor(vertices), vertices[..., 2]) + BLOB_LIFT * sizes
        falloff = np.tile(self._mesh.attributes["falloff"], (len(centres), 1))
        self._batch.load(frame.space(vertices), falloff=falloff)
        visible = np.ones((len(frame.frusta), len(centres)), bool)
        self._batch.draw_instances(visible, self._mesh.faces, len(self._mesh.vertices))


def _shadow_batch(canvas: Canvas, mesh: Mesh, *, on_ground: bool) -> Batch:
    opacity = mesh.material.base_colour[3]
    return Batch(canvas, mesh.material, shadow=(opacity, on_ground, 0, 0))
