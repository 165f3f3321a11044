"""Bodies that are drawn with a model, in less detail the smaller they look."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from trainview.arrays import Array
from trainview.drawing.canvas import Canvas
from trainview.drawing.frame import FrameContext
from trainview.drawing.mesh_batch import MeshBatch, RenderPass
from trainview.geometry.mesh import Mesh
from trainview.geometry.parts import snapped
from trainview.motion.subjects import Poses
from trainview.scene.instances import InstanceGroup
from trainview.track import car

# For each level of detail, coarsest first: the length on screen from which it is used, and its grid's cells.
MIN_LENGTHS_PX = np.array([1.8, 12, 36, 90])
LEVEL_CELLS = (3, 10, 28, 120)
# A model from a file has its parts in the finest levels. They are left whole if they have at most this many faces.
WHOLE_PART_FACES = {28: 1500, 120: 20_000}
SUPERSAMPLED_DETAIL = 2.5  # supersampling shows detail at this many times smaller a size
MIN_AREA_KEPT = 0.5  # a level that loses more of the surface, as of a palm's fronds, is not used
BOUNDING_RADIUS = 1.5  # body lengths; this holds wings, and tall things that stand on their origin


@dataclass(frozen=True, eq=False)
class LevelsOfDetail:
    """A model, decimated for each of `LEVEL_CELLS`."""

    model: Mesh
    levels: tuple[tuple[Mesh, ...], ...]
    """Each level's meshes: one for all, or the parts of a model from a file."""

    @classmethod
    def from_mesh(cls, model: Mesh) -> Self:
        finest = model.decimated(LEVEL_CELLS[-1])
        min_area = MIN_AREA_KEPT * finest.areas.sum()
        fine_to_coarse = [finest]
        for cells in reversed(LEVEL_CELLS[:-1]):
            finer = fine_to_coarse[-1]
            coarser = finer.decimated(cells)
            fine_to_coarse.append(coarser if coarser.areas.sum() > min_area else finer)

        levels: list[tuple[Mesh, ...]] = []
        parts = model.parts
        for cells, mesh in zip(reversed(LEVEL_CELLS), fine_to_coarse):
            if not (parts and cells in WHOLE_PART_FACES):
                levels.append((mesh,))
                continue
            if sum(len(part.faces) for part in parts) > WHOLE_PART_FACES[cells]:
                simpler = snapped(parts, cells)
                parts = simpler if sum(part.areas.sum() for part in simpler) > min_area else parts
            levels.append(parts)
        return cls(model, tuple(reversed(levels)))


class LodMesh:
    """Many instances of one model in one pass, with batches for each level of detail."""

    def __init__(self, canvas: Canvas, model: LevelsOfDetail, render_pass: RenderPass) -> None:
        self._min_lengths_px = MIN_LENGTHS_PX / (SUPERSAMPLED_DETAIL if canvas.supersampled else 1)
        self._levels = [
            [
                MeshBatch(canvas, mesh, render_pass)
                for mesh in meshes
                if len(mesh.faces) and (render_pass != "glass" or mesh.material.alpha_mode == "blend")
            ]
            for meshes in model.levels
        ]

    def draw(self, poses: Poses, lengths_px: Array, tints: Array, phases: Array | float = 0) -> None:
        """Draw N instances, whose `poses` have their axes scaled by their lengths.

        `lengths_px` (panes, N) are 0 where culled. `tints` (N, 4) are RGBA. `phases` are of the animation.
        """
        levels = np.digitize(lengths_px, self._min_lengths_px)  # from 1; an instance at 0 is not drawn
        counts = np.bincount(levels.ravel(), minlength=len(self._levels) + 1)
        for level, batches in enumerate(self._levels, 1):
            if not counts[level]:
                for batch in batches:
                    batch.hide()
                continue
            visible = levels == level
            instances = np.flatnonzero(visible.any(axis=0))
            level_poses = Poses(poses.positions[instances], poses.axes[instances])
            level_phases = np.broadcast_to(phases, len(tints))[instances]
            for batch in batches:
                batch.draw(level_poses, tints[instances], level_phases, visible[:, instances])


class Instances:
    """The bodies of one instance group."""

    def __init__(self, canvas: Canvas, group: InstanceGroup, render_pass: RenderPass = "solid") -> None:
        self._group = group
        self._lod_mesh = LodMesh(canvas, LevelsOfDetail.from_mesh(group.model), render_pass)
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
    """Of the cars with the indices `cars`, the ghosts in the ghosts' pass, and the others in any other."""

    def __init__(self, canvas: Canvas, levels: LevelsOfDetail, cars: Array, render_pass: RenderPass) -> None:
        self._cars = cars
        self._cycle_seconds = levels.model.seconds
        self._ghosts = render_pass == "ghost"
        self._lod_mesh = LodMesh(canvas, levels, render_pass)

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
        self._lod_mesh.draw(Poses(feet, axes), lengths_px, tints, self._phases(frame))

    def _phases(self, frame: FrameContext) -> Array | float:
        """An animation has its own pace at a vehicle's usual top speed, and stops when the vehicle does."""
        if not self._cycle_seconds:
            return 0
        fleet = frame.scene.fleet
        vehicles = [fleet.vehicles[index] for index in fleet.vehicle_index[self._cars]]
        cruise_times = [vehicle.distance(frame.t) / vehicle.cruise_speed for vehicle in vehicles]
        return np.array(cruise_times) / self._cycle_seconds
