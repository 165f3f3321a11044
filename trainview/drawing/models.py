"""Bodies that are drawn with a model, in less detail the smaller they look."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.geometry.material import GHOST, Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import transformed
from trainview.motion.subjects import Poses
from trainview.scene.instances import InstanceGroup
from trainview.track import car

# For each level of detail, coarsest first: the length on screen from which it is used, and its grid's cells.
MIN_LENGTHS_PX = np.array([1.8, 12, 36, 90])
LEVEL_CELLS = (3, 10, 28, 120)
MULTISAMPLED_DETAIL = 2.5  # multisampling shows detail at this many times smaller a size
MIN_AREA_KEPT = 0.5  # a level that loses more of the surface, as of a palm's fronds, is not used
BOUNDING_RADIUS = 1.5  # body lengths; this holds wings, and tall things that stand on their origin


@dataclass(frozen=True, eq=False)
class LevelsOfDetail:
    """A model, decimated for each of `LEVEL_CELLS`."""

    meshes: tuple[Mesh, ...]

    @classmethod
    def from_mesh(cls, model: Mesh) -> Self:
        finest = model.decimated(LEVEL_CELLS[-1])
        min_area = MIN_AREA_KEPT * finest.areas.sum()
        fine_to_coarse = [finest]
        for cells in reversed(LEVEL_CELLS[:-1]):
            finer = fine_to_coarse[-1]
            coarser = finer.decimated(cells)
            fine_to_coarse.append(coarser if coarser.areas.sum() > min_area else finer)
        return cls(tuple(reversed(fine_to_coarse)))


class LodMesh:
    """Many instances of one model, with one batch for each level of detail."""

    def __init__(self, canvas: Canvas, levels: LevelsOfDetail, material: Material | None = None) -> None:
        """`material` replaces the model's own."""
        self._min_lengths_px = MIN_LENGTHS_PX / (MULTISAMPLED_DETAIL if canvas.is_multisampled else 1)
        self._levels = [(Batch(canvas, material or mesh.material), mesh) for mesh in levels.meshes]

    def draw(self, poses: Poses, lengths_px: Array, tints: Array, phases: Array | float = 0) -> None:
        """Draw N instances, whose `poses` have their axes scaled by their lengths.

        `lengths_px` (panes, N) are 0 where culled. `tints` (N, 4) are RGBA. `phases` are of the animation.
        """
        levels = np.digitize(lengths_px, self._min_lengths_px)  # from 1; an instance at 0 is not drawn
        counts = np.bincount(levels.ravel(), minlength=len(self._levels) + 1)
        for level, (batch, mesh) in enumerate(self._levels, 1):
            if not (counts[level] and len(mesh.faces)):
                batch.hide()
                continue
            visible = levels == level
            instances = np.flatnonzero(visible.any(axis=0))
            vertices = mesh.at(np.broadcast_to(phases, len(tints))[instances])
            batch.load(
                transformed(vertices, poses.positions[instances], poses.axes[instances]),
                colour=mesh.tinted_colours(tints[instances]),
            )
            batch.draw_instances(visible[:, instances], mesh.faces, len(mesh.vertices))


class Instances:
    """The bodies of one instance group."""

    def __init__(self, canvas: Canvas, group: InstanceGroup) -> None:
        self._group = group
        self._lod_mesh = LodMesh(canvas, LevelsOfDetail.from_mesh(group.model))
        self._tints = np.ones((len(group.sizes), 4))
        self._tints[:, :3] = group.colours

    def update(self, frame: FrameContext) -> None:
        animator = self._group.animator
        lengths = (self._group.sizes / frame.space.unit).astype(np.float32)
        poses = animator.poses(frame.t)
        positions = frame.space(poses.positions).astype(np.float32)
        axes = poses.axes.astype(np.float32) * lengths[:, None, None]
        scales = frame.frusta.scales(positions, BOUNDING_RADIUS * lengths)
        lengths_px = scales * lengths * animator.visible(frame.t)
        if animator is frame.subject:
            lengths_px[frame.onboard_panes, 0] = 0
        phases = animator.phases(frame.t, frame.scene.wave_phase(frame.t))
        self._lod_mesh.draw(Poses(positions, axes), lengths_px, self._tints, phases)


class ModelCars:
    """Of the cars with the indices `cars`, either those that are ghosts or those that are opaque."""

    def __init__(self, canvas: Canvas, levels: LevelsOfDetail, cars: Array, *, ghosts: bool) -> None:
        self._cars = cars
        self._ghosts = ghosts
        self._lod_mesh = LodMesh(canvas, levels, GHOST if ghosts else None)

    def update(self, frame: FrameContext) -> None:
        cars = self._cars
        opacities = frame.car_opacities[cars]
        is_ghost = opacities < 1
        lengths_px = frame.car_pixels[:, cars] * (is_ghost == self._ghosts)
        for pane in frame.onboard_panes:
            lengths_px[pane, cars == frame.followed_car] = 0
        axes = frame.cars.axes[cars]
        feet = frame.cars.positions[cars] - axes[..., 2] * (car.HEIGHT / 2)
        tints = np.column_stack([frame.scene.fleet.colours()[cars], opacities])
        self._lod_mesh.draw(Poses(feet, axes), lengths_px, tints)
