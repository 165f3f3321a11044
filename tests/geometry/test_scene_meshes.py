"""Everything that a scene shows is a mesh in metres, which an export could write."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from figures import circle
from scipy.spatial import KDTree

import trainview as tv
from trainview.geometry import shadows
from trainview.scene.meshes import SceneMeshes, car_models

SHADERS = Path(tv.__file__).parent / "drawing" / "shaders"
SCENES = {  # the input, its options, and meshes that it must have
    "day": (
        "robotrace",
        {"show_picture": True},
        {"ground", "deck", "rails", "pillars", "picture 1", "deck shadow"},
    ),
    "galaxy": ("galaxy", {}, {"sky", "light lines"}),
    "road": (
        "sprint",
        {"run": ["sprint-fast.csv", "sprint-slow.csv"], "look": "day"},
        {"deck", "gates", "stripe"},
    ),
    "contest": ("sprint", {"run": ["sprint-fast.csv"]}, {"furniture", "white line", "markers", "stripe"}),
    "ocean": ("ocean", {}, {"ground", "islands", "walls", "water"}),
}


@pytest.fixture(scope="module", params=SCENES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def scene(name):
    source, options, _ = SCENES[name]
    return tv.load_scene(source, **options)


@pytest.fixture(scope="module")
def static(scene):
    return dict(SceneMeshes(scene).named())


def assert_complete(mesh):
    count = len(mesh.vertices)
    assert mesh.vertices.shape == mesh.normals.shape == (count, 3)
    assert mesh.uvs.shape == (count, 2)
    assert mesh.colours.shape == (count, 4)
    for values in (mesh.vertices, mesh.uvs, mesh.colours, *mesh.attributes.values()):
        assert len(values) == count
        assert np.isfinite(values).all()
    np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-5)
    assert mesh.faces.shape[1] == 3
    assert 0 <= mesh.faces.min() < mesh.faces.max() < count
    assert (SHADERS / f"{mesh.material.name}.glsl").is_file()


def assert_faces_agree_with_normals(mesh):
    """Otherwise backface culling would remove the side that is lit."""
    a, b, c = mesh.vertices[mesh.faces.T]
    agreement = (np.cross(b - a, c - a) * mesh.normals[mesh.faces].mean(axis=1)).sum(axis=1)
    assert (agreement[mesh.areas > 0] > 0).all()


def test_every_mesh_has_unit_normals_uvs_faces_and_a_material(name, scene, static):
    assert SCENES[name][2] <= static.keys()
    models = [group.model for group in scene.instance_groups]
    patches = [shadows.contact_shadow(is_racer=True), shadows.blob_shadow()]
    for mesh in (*static.values(), *car_models(scene), *models, *patches):
        assert_complete(mesh)


def test_static_faces_wind_anticlockwise_round_their_normals(static):
    for mesh in static.values():
        assert_faces_agree_with_normals(mesh)


def test_a_road_and_its_barriers_lie_along_the_track_in_its_own_coordinates():
    centre = np.array([6e5, 5e6])
    scene = tv.load_scene(circle(40) + centre, car_length=4)
    line = replace(scene.lines[0], track=replace(scene.lines[0].track, width=8), trains=(), has_barriers=True)
    meshes = SceneMeshes(replace(scene, lines=(line,)))
    middle = KDTree(line.track.position(line.track.stations(0.05))[:, :2])
    np.testing.assert_allclose(middle.query(meshes.deck.vertices[:, :2])[0], 4, atol=0.01)
    assert meshes.rails is None
    assert len(meshes.barriers) == 2
    for barrier in meshes.barriers:
        assert_complete(barrier)
        assert_faces_agree_with_normals(barrier)
        np.testing.assert_allclose(middle.query(barrier.vertices[:, :2])[0], 3.83, atol=0.17)


def test_meshes_are_built_without_vtk():
    program = f"""
import sys
import trainview as tv
from trainview.scene.meshes import SceneMeshes, car_models

for source, options, _ in {list(SCENES.values())!r}:
    scene = tv.load_scene(source, **options)
    for mesh in [*dict(SceneMeshes(scene).named()).values(), *car_models(scene)]:
        assert len(mesh.normals) == len(mesh.uvs)
print(sorted(name for name in sys.modules if name.startswith(("vtk", "pyvista"))))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert result.stdout.strip() == "[]"
