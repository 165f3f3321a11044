"""The nodes of bodies: the cars of trains and runs, and the members of flocks and other groups."""

from functools import cache
from itertools import compress

import numpy as np

from trainview.arrays import Array
from trainview.colours import Colour
from trainview.exporting.gltf.glows import halo_primitive, trail_nodes
from trainview.exporting.gltf.lights import headlight_node
from trainview.exporting.gltf.mesh_library import MeshLibrary
from trainview.exporting.gltf.models import Model, railcar_finish, railcar_primitive
from trainview.exporting.gltf.scenery import shadow_primitive
from trainview.exporting.gltf.timeline import Keys, Timeline
from trainview.geometry.mesh import Mesh
from trainview.geometry.railcar import railcar
from trainview.geometry.rolling_stock import coupled_railcar
from trainview.geometry.shadows import contact_shadow
from trainview.scene.instances import InstanceGroup, StaticPoses
from trainview.scene.meshes import car_models
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState
from trainview.track import car

MAX_UINT8 = 255


class Vehicles:
    """Numbers in names count from 0, as `--follow` does. Runs that are not followed are ghosts."""

    def __init__(self, scene: Scene, timeline: Timeline, library: MeshLibrary, subject: int) -> None:
        self._scene = scene
        self._timeline = timeline
        self._library = library
        self._subject = scene.subject(subject)
        self._is_among_stars = scene.scenery.ground is None
        self._model_of = {
            index: model for model, cars in car_models(scene).items() for index in cars.tolist()
        }
        # Cars that are alike share a mesh.
        self._model = cache(Model.from_mesh)
        self._railcar_finish = cache(railcar_finish)
        self._railcar = cache(self._add_railcar)
        self._halo = cache(self._add_halo)
        self._shadow = cache(self._add_shadow)

    def nodes(self) -> list[int]:
        """For each train, a node that holds its cars; and for each run, its car."""
        fleet = self._scene.fleet
        motions = self._timeline.sampled(fleet.poses, fleet.lengths)
        cars = [self._car(index, keys) for index, keys in enumerate(motions)]
        trains = np.split(cars, fleet.lead_cars[1:])[: len(fleet.trains)]
        group = self._timeline.document.group
        groups = [group(self._name(index), members.tolist()) for index, members in enumerate(trains)]
        return [*groups, *compress(cars, fleet.is_racer)]

    def trail_nodes(self) -> list[int]:
        """They must be among the scene's roots, because they have skins."""
        if not ViewState().shows_trails(self._scene):
            return []
        vehicles = range(len(self._scene.fleet.vehicles))
        names = {index: self._name(index) for index in vehicles if self._opacity(index) == 1}
        return trail_nodes(self._scene, self._timeline, self._library, names)

    def _name(self, vehicle_index: int) -> str:
        vehicle = self._scene.fleet.vehicles[vehicle_index]
        if isinstance(vehicle, Replay):
            return f"run {vehicle_index} {vehicle.run.name}"
        return f"train {vehicle_index}"

    def _opacity(self, vehicle_index: int) -> float:
        vehicle = self._scene.fleet.vehicles[vehicle_index]
        if isinstance(vehicle, Replay):
            return vehicle.opacity(self._timeline.start, vehicle is self._subject)
        return 1

    def _car(self, index: int, keys: Keys) -> int:
        fleet, timeline, document = self._scene.fleet, self._timeline, self._timeline.document
        vehicle_index, place = int(fleet.vehicle_index[index]), int(fleet.car_index[index])
        vehicle = fleet.vehicles[vehicle_index]
        is_racer = bool(fleet.is_racer[index])
        name = self._name(vehicle_index) + ("" if is_racer else f" car {place}")
        colour, length, opacity = vehicle.colour, vehicle.car_length, self._opacity(vehicle_index)

        model = self._model_of.get(index)
        if model is None:
            mesh = self._railcar(place == 0, bool(fleet.is_last[index]), length, colour)
        else:
            lift = -car.HEIGHT / 2  # a pose is at a car's centre, not at its feet
            centred = self._model(model, length, lift)
            mesh = self._library.mesh("car", centred.painted(colour, opacity))

        children = []
        if self._is_among_stars:
            children.append(document.add("nodes", name=f"{name} halo", mesh=self._halo(colour, length)))
        elif opacity == 1 and ViewState().shows_lines(self._scene):
            children.append(document.add("nodes", name=f"{name} shadow", mesh=self._shadow(is_racer, length)))
        # Viewers take only a few lights, so the other vehicles have none.
        if self._scene.light.has_headlights and vehicle is self._subject and place == 0:
            children.append(headlight_node(document, length))
        node = timeline.node(keys, name=name, mesh=mesh, children=children or None)
        if model is not None and model.seconds:
            cruise_times = vehicle.distance(timeline.start + timeline.times) / vehicle.cruise_speed
            _play_frames(timeline, node, model, cruise_times / model.seconds)
        return node

    def _add_railcar(self, is_first: bool, is_last: bool, length: float, colour: Colour) -> int | None:
        """Among stars there are no rails for wheels, and the windows are lit."""
        mesh = (railcar if self._is_among_stars else coupled_railcar)(is_first, is_last)
        finish = self._railcar_finish(colour, 1 if self._is_among_stars else self._scene.light.windows)
        name = "engine" if is_first else "last coach" if is_last else "coach"
        return self._library.mesh(name, [railcar_primitive(mesh, length, colour, finish)])

    def _add_halo(self, colour: Colour, length: float) -> int | None:
        return self._library.mesh("halo", [halo_primitive(colour, length)])

    def _add_shadow(self, is_racer: bool, length: float) -> int | None:
        return self._library.mesh("shadow", [shadow_primitive(contact_shadow(is_racer), length)])


def group_node(scene: Scene, group: InstanceGroup, timeline: Timeline, library: MeshLibrary) -> int:
    """A node that holds the group's members."""
    animator, count = group.animator, len(group.sizes)
    if isinstance(animator, StaticPoses):
        fixed = zip(animator.fixed.positions, animator.fixed.axes)
        motions = [Keys(np.zeros(1), position[None], axes[None]) for position, axes in fixed]
    else:
        motions = list(timeline.sampled(animator.poses, group.sizes))

    model = Model.from_mesh(group.model)
    colours = np.broadcast_to(group.colours, (count, 3)).tolist()
    members = []
    for index, (keys, size, colour) in enumerate(zip(motions, group.sizes.tolist(), colours)):
        mesh = library.mesh(group.name, model.painted(tuple(colour)))
        members.append(timeline.node(keys, name=f"{group.name} {index}", mesh=mesh, scale=[size] * 3))
    if group.model.frames is not None:
        times = (timeline.start + timeline.times).tolist()
        phases = np.array([np.broadcast_to(animator.phases(t, scene.wave_phase(t)), count) for t in times])
        for node, own_phases in zip(members, phases.T):
            _play_frames(timeline, node, group.model, own_phases)
    return timeline.document.group(group.name, members)


def _play_frames(timeline: Timeline, node: int, model: Mesh, phases: Array) -> None:
    """Blend the model's morph targets, at each key's phase (K,) in cycles."""
    count = len(model.posed)
    if count == 1:
        return
    frames_apart = (count * phases[:, None] - np.arange(count) + count / 2) % count - count / 2
    weights = (MAX_UINT8 * np.maximum(1 - np.abs(frames_apart), 0)).round().astype(np.uint8)
    values = timeline.document.accessor(weights.ravel(), normalized=True)
    timeline.document.animate({"node": node, "path": "weights"}, timeline.input(timeline.times), values)
