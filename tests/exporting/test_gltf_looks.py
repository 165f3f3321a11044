"""An exported scene, ray traced in its own lights, has the colours that are drawn.

This keeps the patterns in `exporting/gltf/patterns.py` in step with the shaders.
"""

from dataclasses import replace

import numpy as np
import pytest
import pyvista as pv
from figures import figure_eight, write_csv
from glb_files import Glb, plainly_skied, y_up
from scipy import ndimage
from vtkmodules.vtkCommonCore import reference
from vtkmodules.vtkFiltersFlowPaths import vtkModifiedBSPTree

import trainview as tv
from trainview.arrays import UP, axes_from
from trainview.cameras.camera import Adjustment, Camera, FreeCamera

WIDTH, HEIGHT = 320, 180
STRIDE = 4  # pixels from one ray to the next
MAX_EDGE = 0.08  # a pixel whose neighbours differ by more is on an edge, where filtering decides its colour
MIN_RAYS = 20  # on a material that is compared
MAX_MEDIAN_ERROR = 0.1  # glTF's lights are not quite ours on upright faces
WRONG = 0.2  # a ray that is this far off shows another part of the pattern
MAX_WRONG_SHARE = 0.05
FOV_DEG = 40
# A camera's position and its target, in car lengths ahead of the first car, to its left and above it.
WIDE = (-1, -5, 2), (0, 0, 0)
COACH = (-2, -0.65, 0.4), (-1.25, 0, 0)
SLEEPERS = (1.5, -0.3, 0.7), (1.5, 0, -0.1)
ROAD_EDGE = (1.5, 0, 0.8), (1.5, 1, -0.1)
TRAIN = "trains = [{ cars = 2, start = 9 }]"
FLOOR = (0, 3, 2), (0, 11, 0)
ROBOT = (-0.8, -1, 0.8), (0, 0, 0)
WALL = "[[wall]]\npoints = [[10, 0], [13, 0]]\nheight = 1"
ISLAND = "[sea]\nislands = [{ at = [11, 0], radius = 4, height = 1 }]"
# More keys for the scene and for its line, the views, and the materials that are compared.
CASES = {
    "landscape": (
        "",
        TRAIN,
        [WIDE, COACH, SLEEPERS],
        {"railway", "railcar", "land", "earthworks", "feature"},
    ),
    "road": (
        'scenery = "none"',
        f"{TRAIN}\nroad = true\n{WALL}",
        [SLEEPERS, ROAD_EDGE, "gates", "walls", "pillars"],
        {"road", "barrier", "ground", "beam", "wall", "pillar"},
    ),
    "contest": ('look = "contest"', "", [FLOOR, SLEEPERS, ROBOT], {"tape", "furniture", "wood", "model"}),
    "sea": ("", f"{TRAIN}\n{ISLAND}", ["island"], {"island"}),
}


def from_srgb(values):
    return np.where(values < 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def to_srgb(values):
    return np.where(values < 0.0031308, 12.92 * values, 1.055 * values ** (1 / 2.4) - 0.055).clip(0, 1)


class RayTracer:
    """Lambert's law, as in a simple viewer. A ray ends at what it first meets, even a patch of shade."""

    def __init__(self, glb):
        self.glb = glb
        self.placed = list(glb.placed())
        self.parts = [
            (primitive, matrix)
            for node, matrix in self.placed
            if "mesh" in node
            for primitive in glb.json["meshes"][node["mesh"]]["primitives"]
        ]
        corners = [
            self.corners(each, "POSITION") @ matrix[:3, :3].T + matrix[:3, 3] for each, matrix in self.parts
        ]
        self.firsts = np.cumsum([0, *map(len, corners)])
        self.triangles = np.vstack(corners)
        points = self.triangles.reshape(-1, 3)
        self.locator = vtkModifiedBSPTree()
        self.locator.SetDataSet(pv.PolyData.from_regular_faces(points, np.arange(len(points)).reshape(-1, 3)))
        self.locator.BuildLocator()

    def corners(self, primitive, attribute):
        faces = self.glb.values(primitive["indices"]).reshape(-1, 3)
        return self.glb.values(primitive["attributes"][attribute])[faces]

    def colours(self, camera, columns, rows):
        """For each material that these pixels show: its name, the indices of the pixels, and their sRGB."""
        focal = HEIGHT / 2 / np.tan(np.radians(camera.fov) / 2)
        local = np.c_[np.full(len(rows), focal), WIDTH / 2 - columns - 0.5, HEIGHT / 2 - rows - 0.5]
        rays = local @ axes_from(camera.target - camera.position, camera.up).T
        faces, weights = self.hits(y_up(camera.position), y_up(rays))
        owners = np.searchsorted(self.firsts, faces, "right") - 1
        for owner in np.unique(owners[owners >= 0]):
            rays = np.flatnonzero(owners == owner)
            material = self.glb.json["materials"][self.parts[owner][0]["material"]]
            yield material["name"], rays, to_srgb(self.shaded(owner, material, faces[rays], weights[rays]))

    def hits(self, eye, rays):
        """Each ray's first triangle or −1, and its barycentric weights there."""
        faces, weights = [], []
        for ray in rays:
            place, face = [0.0] * 3, reference(-1)
            unused = reference(0.0), [0.0] * 3
            is_hit = self.locator.IntersectWithLine(eye, eye + ray, 0, *unused, place, reference(0), face)
            faces.append(int(face) if is_hit else -1)
            weights.append([1 - place[0] - place[1], *place[:2]])
        return np.array(faces), np.array(weights)

    def shaded(self, owner, material, faces, weights):
        primitive, matrix = self.parts[owner]
        attributes, surface = primitive["attributes"], material["pbrMetallicRoughness"]

        def varying(attribute):
            return np.einsum(
                "nc,nck->nk", weights, self.corners(primitive, attribute)[faces - self.firsts[owner]]
            )

        def texels(texture):
            if texture is None:
                return 1
            image = self.glb.image(texture).convert("RGB")
            sampler = self.glb.json["samplers"][self.glb.json["textures"][texture["index"]]["sampler"]]
            uvs = varying("TEXCOORD_0")
            uvs = np.where([sampler["wrapS"] == 10497, sampler["wrapT"] == 10497], uvs % 1, uvs)
            columns, rows = (uvs * image.size).astype(int).clip(0, np.subtract(image.size, 1)).T
            return from_srgb(np.asarray(image)[rows, columns] / 255)

        albedo = (
            np.ones((len(faces), 3))
            * surface["baseColorFactor"][:3]
            * texels(surface.get("baseColorTexture"))
        )
        if "COLOR_0" in attributes:
            albedo *= varying("COLOR_0")[:, :3]
        if "KHR_materials_unlit" in material["extensions"]:
            return albedo
        a, b, c = self.triangles[faces].transpose(1, 0, 2)
        normals = varying("NORMAL") @ matrix[:3, :3].T if "NORMAL" in attributes else np.cross(b - a, c - a)
        emission = np.multiply(material.get("emissiveFactor", 0), texels(material.get("emissiveTexture")))
        return albedo * self.light(normals / np.linalg.norm(normals, axis=1, keepdims=True)) + emission

    def light(self, normals):
        total = 0
        for node, matrix in self.placed:
            if index := node.get("extensions", {}).get("KHR_lights_punctual"):
                light = self.glb.json["extensions"]["KHR_lights_punctual"]["lights"][index["light"]]
                total += np.outer(np.maximum(normals @ matrix[:3, 2], 0), light["color"]) * light["intensity"]
        return total / np.pi


def close_up(scene, view):
    if view == "island":
        peak = np.array([11, 0, scene.sea.level + 1])
        return Camera(peak + (-0.3, 0, 2), peak, UP, FOV_DEG)
    if isinstance(view, str):
        boxes = getattr(scene.scenery, view)
        highest = boxes.centres[:, 2].argmax()
        thinnest = boxes.half_extents[highest, :2].argmin()
        target = boxes.centres[highest]
        return Camera(target - boxes.axes[highest, :, thinnest], target, UP, FOV_DEG)
    car = scene.subject(0).lead_pose(0)
    return Camera(*(car.positions + np.array(view) @ car.axes.T), UP, FOV_DEG)


@pytest.mark.parametrize("case", CASES)
def test_the_file_has_the_colours_that_are_drawn(case, tmp_path):
    top, line, views, materials = CASES[case]
    write_csv(tmp_path / "eight.csv", figure_eight(20))
    (tmp_path / "a.toml").write_text(f'{top}\n[[line]]\ntrack = "eight.csv"\ncar_length = 1\n{line}\n')
    scene = plainly_skied(tv.load_scene(tmp_path / "a.toml"))
    scene = replace(scene, light=replace(scene.light, visibility=1e6))  # glTF has no haze
    tv.export(scene, tmp_path / "a.glb", duration=0.01)
    tracer = RayTracer(Glb(tmp_path / "a.glb"))

    pixels = {}  # by material: the colour that is drawn, and then the file's
    with tv.Renderer(scene, size=(WIDTH, HEIGHT), view="drone", overlay=False) as renderer:
        for view in views:
            free = Adjustment(free=FreeCamera(close_up(scene, view), fixed=True))
            renderer.view_state = replace(renderer.view_state, adjustments={"drone": free})
            camera = renderer.view_state.camera(scene, 0, 0, WIDTH / HEIGHT)
            drawn = renderer.frame(0) / 255
            edges = ndimage.morphological_gradient(drawn, (3, 3, 1)).max(axis=2)
            rows, columns = STRIDE * np.array(np.nonzero(edges[::STRIDE, ::STRIDE] < MAX_EDGE))
            for name, rays, colours in tracer.colours(camera, columns, rows):
                pixels.setdefault(name, []).extend(zip(drawn[rows[rays], columns[rays]], colours))

    for name in materials:
        drawn, traced = np.swapaxes(pixels[name], 0, 1)
        errors = np.abs(traced - drawn).max(axis=1)
        assert len(errors) >= MIN_RAYS, name
        assert np.median(errors) < MAX_MEDIAN_ERROR, name
        # Light and dark parts count apart, or a road's marks would be lost among its asphalt.
        is_light = drawn.mean(axis=1) > 0.5
        for part in (errors[is_light], errors[~is_light]):
            assert (part > WRONG).sum() <= MAX_WRONG_SHARE * max(len(part), MIN_RAYS), name
