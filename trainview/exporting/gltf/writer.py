"""Checking a glTF export, and putting its parts together."""

from dataclasses import replace
from math import ceil, floor
from pathlib import Path

import numpy as np

from trainview.arrays import Array, norm
from trainview.errors import InputError, error_context
from trainview.exporting.durations import default_seconds
from trainview.exporting.gltf.bodies import Vehicles, group_node
from trainview.exporting.gltf.cameras import Cameras, camera_names
from trainview.exporting.gltf.document import Document
from trainview.exporting.gltf.glows import trail_keys
from trainview.exporting.gltf.lights import light_nodes
from trainview.exporting.gltf.mesh_library import MeshLibrary
from trainview.exporting.gltf.primitives import Primitive
from trainview.exporting.gltf.scenery import scenery
from trainview.exporting.gltf.timeline import Timeline
from trainview.exporting.progress import Progress
from trainview.options.views import ExportOptions
from trainview.outputs import atomic_write, require_not_input
from trainview.scene.meshes import SceneMeshes
from trainview.scene.scene import Scene
from trainview.scene.view_state import ViewState

GLB_SUFFIX = ".glb"
FOR_PICTURES_ONLY = ("audio", "plots", "quality", "jobs", "scheduler")

MAX_DURATION_S = 1200  # the cameras' paths are planned for all of it, however few the keys
MAX_KEYS = 40_000  # 10 minutes at 60 a second
MAX_POSES = 2_000_000  # of all bodies at all keys, which take about 60 MB of the file
MAX_TRAILS = 500  # each has 40 joints
MAX_CENTRE_CARS = 5000  # from the origin. Further off, float32 is too coarse to keep tape above its board


def write_glb(scene: Scene, path: Path, options: ExportOptions, progress: Progress | None = None) -> None:
    """`progress` is told the work done and its total, in frames. Every refusal comes before the work."""
    subject = scene.follow if options.follow is None else options.follow
    scene.subject(subject)
    with error_context(path):
        _require_options_suit(scene, options)
        times = _key_times(scene, options)
        _require_trails_fit(scene, float(times[-1]))
    require_not_input(scene.sources, path)
    with atomic_write(path) as draft:
        if options.loop:
            scene = scene.looped(float(times[-1]))
        draft.write_bytes(_assembled(scene, options, subject, times, progress or (lambda done, total: None)))


def origin_of(scene: Scene) -> Array:
    """The place in the scene that is the file's origin. It is the scene's own, unless the course is far from that."""
    meshes = SceneMeshes(scene)
    is_far = norm(meshes.centre) > MAX_CENTRE_CARS * meshes.car_length
    return meshes.centre.round() + 0 if is_far else np.zeros(3)  # adding 0 turns −0 into 0


def _assembled(scene: Scene, options: ExportOptions, subject: int, times: Array, progress: Progress) -> bytes:
    document = Document()
    library = MeshLibrary(document)
    timeline = Timeline(document, options.start, times, origin_of(scene))
    meshes = SceneMeshes(scene)
    rigs = sorted(camera_names(scene), key=lambda rig: rig != (options.view or scene.view))

    def finished(steps: int) -> None:
        """The scenery, the bodies and each camera are one step."""
        progress(len(times) * steps // (len(rigs) + 2), len(times))

    still = []
    for name, primitives in scenery(meshes, subject):
        mesh = library.mesh(name, [_from_origin(each, timeline.origin) for each in primitives])
        if mesh is not None:
            still.append(document.add("nodes", name=name, mesh=mesh))
    finished(1)

    vehicles = Vehicles(scene, timeline, library, subject)
    roots = [
        document.group("scenery", still),
        document.group("vehicles", vehicles.nodes()),
        *vehicles.trail_nodes(),
        *(group_node(scene, group, timeline, library) for group in scene.instance_groups),
        document.group("lights", light_nodes(document, scene.light)),
    ]
    finished(2)

    width, height = options.size
    sky_diagonal = float(norm(np.ptp(meshes.sky_cube.vertices, axis=0)))
    cameras = Cameras(scene, timeline, subject, width / height, scene_size=sky_diagonal)
    camera_nodes = []
    for done, rig in enumerate(rigs, 3):
        camera_nodes.append(cameras.node(rig))
        finished(done)
    roots.append(document.group("cameras", camera_nodes))
    return document.glb(scene.title, roots, {"start": options.start, "origin": timeline.origin.tolist()})


def _from_origin(primitive: Primitive, origin: Array) -> Primitive:
    geometry, finish = primitive
    return Primitive(replace(geometry, vertices=geometry.vertices - origin), finish)


def _require_options_suit(scene: Scene, options: ExportOptions) -> None:
    for name in FOR_PICTURES_ONLY:
        if getattr(options, name) not in (None, False):
            raise InputError(f"--{name} is for videos and pictures, and glTF holds a scene. Leave it out.")
    if options.view not in (None, *camera_names(scene)):
        raise InputError(
            f"it holds every camera, and no layout. Leave out --view, "
            f"or name the camera that comes first: {', '.join(camera_names(scene))}."
        )


def _key_times(scene: Scene, options: ExportOptions) -> Array:
    """Seconds from the start, at `fps`. The last key is at the end of the duration, or the first after it."""
    duration = options.duration or default_seconds(scene, options)
    bodies = len(scene.fleet.lengths) + sum(len(group.sizes) for group in scene.instance_groups)
    max_keys = min(MAX_KEYS, MAX_POSES // bodies)
    steps = max(ceil(round(duration * options.fps, 6)), 1)
    longest = min(floor(100 * max_keys / options.fps) / 100, MAX_DURATION_S)
    if steps > max_keys or duration > MAX_DURATION_S:
        other_remedy = ", or a lower --fps" if duration <= MAX_DURATION_S else ""
        raise InputError(
            f"{duration:g} s of {bodies} bodies at {options.fps:g} fps is too much for one file. "
            f"Give --duration {longest:g} or less{other_remedy}."
        )
    return np.arange(steps + 1) / options.fps


def _require_trails_fit(scene: Scene, duration: float) -> None:
    count = len(scene.fleet.vehicles)
    is_too_much = count > MAX_TRAILS or count * trail_keys(scene, duration).max() > MAX_POSES
    if is_too_much and ViewState().shows_trails(scene):
        raise InputError(f"the trails of {count} vehicles are too much for one file. Add --no-trails.")
