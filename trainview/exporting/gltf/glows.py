"""Light with no solid body: stars, and the halo and the trail of a car among them.

Drawing turns these to face the camera and adds them to the picture. glTF can do neither, so they are soft,
see-through patches, and those that are seen from all sides are three crossed ones.
"""

from functools import cache

import numpy as np

from trainview.arrays import UP, Array, axes_from, norm
from trainview.colours import Colour
from trainview.exporting.gltf.conventions import y_up
from trainview.exporting.gltf.mesh_library import MeshLibrary
from trainview.exporting.gltf.patterns import Tile, mix
from trainview.exporting.gltf.primitives import Finish, Geometry, Primitive, Texture
from trainview.exporting.gltf.timeline import Timeline
from trainview.geometry.primitives import LEVEL_SQUARE, SQUARE, SQUARE_TRIANGLES, SQUARE_UVS, quad_faces
from trainview.geometry.sky import turned
from trainview.geometry.stars import star_field
from trainview.geometry.sweeps import stacked
from trainview.scene.meshes import SceneMeshes
from trainview.scene.scene import Scene

SPOT_TILE = Tile((-1, -1), (1, 1), (32, 32), repeats=(False, False))

STAR_COUNT = 6000  # about as many as are drawn at 720p
STAR_DISTANCE_SHARE = 0.98  # of the distance to the sky
STAR_RADII_RAD = (0.0025, 0.012)  # of the faintest and of the brightest. The faintest is 2 pixels at 720p
FAINTEST_STAR_OPACITY = 0.5
STAR_FADING = 0.42  # the power of its rank by which a star is fainter

HALO_HALF_EXTENTS = (0.8, 0.36, 0.36)  # car lengths
HALO_OPACITY = 0.18

TRAIL_CARS = 40  # its length at the vehicle's usual speed. It has a joint for each
TRAIL_HALF_WIDTHS = (0.13, 0.08)  # car lengths, at the vehicle and at the far end
TRAIL_OPACITY = 0.6
MAX_TRAIL_STEP_CARS = 4  # a longer step is a jump, as from the end of an open line to its start


@cache
def _spot() -> Texture:
    return SPOT_TILE.baked(lambda x, y: mix((1, 1, 1, 0), 1, np.maximum(1 - x * x - y * y, 0) ** 2))


def _glow(name: str, colour: Colour, opacity: float) -> Finish:
    return Finish(name, (0, 0, 0, opacity), _spot(), emission=colour, alpha_mode="BLEND", double_sided=True)


def star_primitive(meshes: SceneMeshes) -> Primitive:
    """Squares just inside the sky, which face its centre."""
    scene, cube = meshes.scene, meshes.sky_cube
    directions, colours = (each[:STAR_COUNT] for each in star_field(meshes.sky))
    directions = turned(directions, scene.sky_turn)
    brightness = (np.arange(1, STAR_COUNT + 1) / STAR_COUNT) ** -STAR_FADING
    radii = np.interp(brightness, (1, brightness[0]), STAR_RADII_RAD)
    rgba = np.column_stack([colours, FAINTEST_STAR_OPACITY * brightness])

    across = axes_from(directions, UP)[..., 1:].transpose(0, 2, 1)
    corners = directions[:, None] + radii[:, None, None] * SQUARE @ across
    corner_directions = cube.attributes["direction"]
    half_side = norm(cube.vertices[1] - cube.vertices[0]) / norm(corner_directions[1] - corner_directions[0])
    centre = cube.vertices[0] - half_side * corner_directions[0]
    geometry = Geometry(
        centre + STAR_DISTANCE_SHARE * half_side * corners.reshape(-1, 3),
        quad_faces(STAR_COUNT),
        uvs=np.tile(SQUARE_UVS, (STAR_COUNT, 1)),
        colours=rgba.repeat(len(SQUARE), axis=0),
    )
    is_seen = (directions[:, 2] > 0) | (scene.scenery.ground is None)
    finish = Finish("star", texture=_spot(), is_lit=False, alpha_mode="BLEND", double_sided=True)
    return Primitive(geometry.only(is_seen.repeat(2)), finish)


def halo_primitive(colour: Colour, length: float) -> Primitive:
    """Round a car of this length, in its frame."""
    squares = np.vstack([np.roll(LEVEL_SQUARE, turn, axis=1) for turn in range(3)])
    geometry = Geometry(length * squares * HALO_HALF_EXTENTS, quad_faces(3), uvs=np.tile(SQUARE_UVS, (3, 1)))
    return Primitive(geometry, _glow("halo", colour, HALO_OPACITY))


def trail_keys(scene: Scene, duration: float) -> Array:
    """How many keys each vehicle's trail has, (V,): one for each car length that it usually goes."""
    return np.ceil(duration / _trail_steps(scene)).astype(int) + 1


def trail_nodes(scene: Scene, timeline: Timeline, library: MeshLibrary, names: dict[int, str]) -> list[int]:
    """The skinned trails of vehicles, which are given by index, and their joints. A vehicle that jumps has none.

    Each joint goes where the one before it went one key earlier, so they all read the same positions.
    """
    document = timeline.document
    counts = trail_keys(scene, timeline.times[-1])
    steps = timeline.times[-1] / (counts - 1)
    all_paths = scene.fleet.tails(timeline.start + np.outer(steps, np.arange(-TRAIL_CARS, counts.max())))
    nodes = []
    for index, name in names.items():
        vehicle, count = scene.fleet.vehicles[index], int(counts[index])
        path = all_paths[index, : TRAIL_CARS + count] - timeline.origin
        if norm(np.diff(path, axis=0)).max() > MAX_TRAIL_STEP_CARS * vehicle.car_length:
            continue
        times = timeline.input(steps[index] * np.arange(count))
        joints = []
        for age, positions in enumerate(reversed(document.windows(y_up(path), count))):
            first = y_up(path[TRAIL_CARS - age]).tolist()
            joints.append(document.add("nodes", name=f"{name} trail {age}", translation=first))
            document.animate({"node": joints[-1], "path": "translation"}, times, positions)
        root = document.group(f"{name} trail joints", joints)
        primitive = Primitive(_trail(vehicle.car_length, path), _glow("trail", vehicle.colour, TRAIL_OPACITY))
        mesh = library.mesh(f"{name} trail", [primitive])
        identities = document.accessor(np.tile(np.eye(4), (len(joints) + 1, 1, 1)))
        skin = document.add("skins", joints=[*joints, root], skeleton=root, inverseBindMatrices=identities)
        nodes += [root, document.add("nodes", name=f"{name} trail", mesh=mesh, skin=skin)]
    return nodes


def _trail_steps(scene: Scene) -> Array:
    return np.array([vehicle.car_length / vehicle.cruise_speed for vehicle in scene.fleet.vehicles])


def _trail(car_length: float, path: Array) -> Geometry:
    """Three strips, which spread from each joint along x, y and z.

    Viewers cull a skin by where it first was. So two more vertices, in no visible face, stay with the joints' root
    at the corners of the `path` (N, 3).
    """
    ages = np.linspace(0, 1, TRAIL_CARS + 1)
    half_widths = car_length * np.interp(ages, (0, 1), TRAIL_HALF_WIDTHS)
    strips, joints, sides = np.indices((3, len(ages), 2)).reshape(3, -1)
    vertices = np.eye(3)[strips] * (half_widths[joints] * (2 * sides - 1))[:, None]
    firsts = np.flatnonzero((sides == 0) & (joints < TRAIL_CARS))
    faces = (firsts[:, None] + np.array([0, 1, 3, 2])[SQUARE_TRIANGLES]).reshape(-1, 3)
    opacities = np.r_[(1 - ages[joints]) ** 2, 0, 0]
    return Geometry(
        np.vstack([vertices, path.min(axis=0), path.max(axis=0)]),
        np.vstack([faces, len(vertices) + np.array([0, 1, 1])]),
        uvs=stacked(np.r_[sides, 0, 0], 0.5),
        colours=stacked(1, 1, 1, opacities),
        joints=np.r_[joints, len(ages), len(ages)],
    )
