"""What an exported GLB holds, where its things are, and what is refused."""

import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import pyvista as pv
import trimesh
from figures import figure_eight, write_csv
from glb_files import Glb, plainly_skied, z_up
from gltfs import glb, swinging_slab
from PIL import Image
from scipy.spatial.transform import Rotation
from vtkmodules.vtkIOImport import vtkGLTFImporter
from vtkmodules.vtkRenderingCore import vtkRenderWindow

import trainview as tv
from trainview.arrays import unit
from trainview.cli.main import main
from trainview.exporting.gltf.document import Document
from trainview.exporting.gltf.jumps import held_before_leaps

START, DURATION, FPS = 2, 12, 20
RIGS = ["drone", "cab", "chase", "lead", "top", "side", "orbit", "trackside", "overview", "mine", "director"]
SCENE = """
scenery = "none"
[[line]]
track = "eight.csv"
car_length = 1
speed = 12
trains = [4, 4]
[rig.mine]
like = "drone"
above = 9
"""


def exported(scene, folder, **options):
    tv.export(plainly_skied(scene), folder / "scene.glb", **options)
    return Glb(folder / "scene.glb")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("gltf")


@pytest.fixture(scope="module")
def scene(folder):
    write_csv(folder / "eight.csv", figure_eight(20))
    (folder / "scene.toml").write_text(SCENE)
    return tv.load_scene(folder / "scene.toml")


@pytest.fixture(scope="module")
def file(scene, folder):
    return exported(scene, folder, start=START, duration=DURATION, fps=FPS)


def test_vtk_finds_cars_and_cameras_where_the_scene_has_them(scene, folder, file):
    window, importer = vtkRenderWindow(), vtkGLTFImporter()
    importer.SetFileName(str(folder / "scene.glb"))
    importer.SetRenderWindow(window)
    with pv.vtk_verbosity("off"):  # it names the extensions that it does not know
        assert importer.Update()
    importer.EnableAnimation(0)
    assert [importer.GetCameraName(index) for index in range(importer.GetNumberOfCameras())] == RIGS

    for t in (0, 3.35, 7.7, DURATION):
        importer.UpdateAtTimeValue(t)
        matrices = np.array(
            [pv.array_from_vtkmatrix(actor.GetMatrix()) for actor in importer.GetImportedActors()]
        )
        poses = scene.poses(START + t)
        for position, axes in zip(poses.positions, poses.axes):
            matrix = matrices[np.linalg.norm(z_up(matrices[:, :3, 3]) - position, axis=1).argmin()]
            assert z_up(matrix[:3, 3]) == pytest.approx(position, abs=1e-3)
            assert z_up(matrix[:3, :2].T) == pytest.approx(axes[:, [0, 2]].T, abs=1e-3)  # forward, and up
        for index, rig in enumerate(RIGS):
            found, camera = importer.GetCamera(index), scene.camera(rig, START + t)
            sight = unit(camera.target - camera.position)
            assert z_up(found.GetPosition()) == pytest.approx(camera.position, abs=1e-3)
            assert z_up(found.GetDirectionOfProjection()) == pytest.approx(sight, abs=1e-3)
            assert z_up(found.GetViewUp()) == pytest.approx(
                unit(camera.up - sight * (sight @ camera.up)), abs=1e-3
            )
            if rig not in ("trackside", "director"):
                assert found.GetViewAngle() == pytest.approx(camera.fov)


def test_trimesh_finds_the_track_in_metres_with_y_up(scene, folder, file):
    meshes = trimesh.load(folder / "scene.glb").dump()
    vertices = z_up(np.vstack([mesh.vertices for mesh in meshes if "rails" in mesh.metadata["name"]]))
    points = scene.lines[0].track.points
    assert vertices.min(axis=0) == pytest.approx(points.min(axis=0), abs=0.15)
    assert vertices.max(axis=0) == pytest.approx(points.max(axis=0), abs=0.15)


def test_nodes_have_names_of_their_own_and_like_cars_share_a_mesh(file):
    assert len(set(file.names)) == len(file.names)
    assert {"deck", "rails", "ground", "sky", "sun", "train 1", *RIGS} <= set(file.names)
    assert file.node("train 0 car 1")["mesh"] == file.node("train 0 car 2")["mesh"]
    assert file.node("train 0 car 1")["mesh"] != file.node("train 1 car 1")["mesh"]  # another colour


def test_quaternions_keep_their_side_and_times_rise(file):
    turns = [values for key, (_, values) in file.channels.items() if key[1] == "rotation"]
    assert all((values[1:] * values[:-1]).sum(axis=1).min() >= 0 for values in turns)
    assert file.channels["orbit", "rotation"][1][:, 3].min() < 0  # so a whole turn was among them
    assert all(np.diff(times).min() > 0 for times, _ in file.channels.values())


@pytest.mark.parametrize("rig", ["trackside", "director"])
def test_a_cut_is_not_a_glide_and_the_lens_zooms(scene, file, rig):
    times = np.arange(0.0003, DURATION, 1 / 170)  # between the keys
    cameras = [scene.camera(rig, START + t) for t in times]
    positions = np.array([camera.position for camera in cameras])
    assert max(np.linalg.norm(b - a) for a, b in pairwise(positions)) > 3, "it has a cut"
    assert z_up(file.at((rig, "translation"), times).T) == pytest.approx(positions, abs=0.2)
    fovs = file.at(f"/cameras/{file.node(rig)['camera']}/perspective/yfov", times)[0]
    assert np.degrees(fovs) == pytest.approx([camera.fov for camera in cameras], rel=0.05)


def test_a_cut_on_a_key_late_in_a_long_file_stays_a_cut(scene, tmp_path):
    shots = "".join(f'[[shot]]\nat = {at}\nrig = "overview"\nturn = {at}\n' for at in (0, 1000))
    write_csv(tmp_path / "eight.csv", figure_eight(20))
    (tmp_path / "a.toml").write_text(SCENE.replace("speed = 12", "speed = 0.01") + shots)
    scene = tv.load_scene(tmp_path / "a.toml")
    file = exported(
        replace(scene, rigs={"overview": scene.rigs["overview"]}), tmp_path, duration=1010, fps=0.1
    )
    assert np.diff(file.channels["director", "translation"][0]).min() > 0
    for t in (999.999, 1000):
        assert z_up(file.at(("director", "translation"), t)) == pytest.approx(
            scene.camera("director", t).position
        )


def test_a_body_that_leaps_waits_for_the_next_key():
    times = np.arange(6) / 10
    positions = np.outer([0, 1, 2, 50, 51, 52], (1, 0, 0))
    key_times, rows = held_before_leaps(times, positions, length=1)
    found = np.interp([0.15, 0.25, 0.2999, 0.3, 0.35], key_times, positions[rows, 0])
    assert found == pytest.approx([1.5, 2, 2, 50, 50.5])
    assert len(held_before_leaps(times, np.outer(50 * np.arange(6), (1, 0, 0)), length=1)[0]) == len(times)


def test_a_far_off_course_is_moved_to_the_origin_and_that_is_said(tmp_path, capsys):
    offset = np.array([500_000, 4_000_000])
    course = write_csv(tmp_path / "far.csv", figure_eight(3) + offset)
    main(["render", str(course), "-o", str(tmp_path / "far.GLB"), "--duration=1", "--look=contest"])
    assert "origin is at 500000, 4000000, 0 m" in "".join(capsys.readouterr())
    file = Glb(tmp_path / "far.GLB")
    origin = file.json["scenes"][0]["extras"]["origin"]
    position = tv.load_scene(course, look="contest").poses(1).positions[0]
    assert z_up(file.at(("train 0 car 0", "translation"), 1)) + origin == pytest.approx(position, abs=1e-5)
    assert np.abs(file.values(file.primitives("white line")[0]["attributes"]["POSITION"])).max() < 4


def test_runs_have_their_names_their_line_and_a_ghost(tmp_path):
    scene = tv.load_scene("sprint", run=["sprint-fast.csv", "sprint-slow.csv"])
    file = exported(scene, tmp_path, follow=1, fps=5, view="chase")
    names = [f"run {index} {replay.run.name}" for index, replay in enumerate(scene.replays)]
    modes = [file.json["materials"][file.primitives(name)[0]["material"]]["alphaMode"] for name in names]
    assert modes == ["BLEND", "OPAQUE"]
    assert np.ptp(file.values(file.primitives("stripe")[0]["attributes"]["COLOR_0"]), axis=0)[1] > 0.5
    assert scene.duration <= file.channels[names[1], "translation"][0][-1] < scene.duration + 0.2
    assert file.json["cameras"][0]["name"] == "chase"
    assert z_up(file.at(("chase", "translation"), 3)) == pytest.approx(
        scene.camera("chase", 3, 1).position, abs=1e-5
    )


def test_among_stars_windows_glow_and_a_trail_follows_each_train(folder, scene, tmp_path):
    scene = tv.load_scene(folder / "eight.csv", look="galaxy")
    file = exported(scene, tmp_path, duration=2)
    material = file.json["materials"][file.primitives("train 0 car 1")[0]["material"]]
    assert np.asarray(file.image(material["emissiveTexture"])).max() == 255
    train = scene.trains[0]
    for age in (0, 30):
        then = 2 - age * train.car_length / train.cruise_speed
        tail = scene.fleet.tails(np.full((len(scene.trains), 1), then))[0, 0]
        joint = z_up(file.at((f"train 0 trail {age}", "translation"), 2))
        assert np.linalg.norm(joint - tail) < 0.1 * age * train.car_length + 1e-4


def test_at_night_houses_glow_and_the_followed_train_has_a_headlight(folder, scene, tmp_path):
    file = exported(
        tv.load_scene(folder / "eight.csv", look="night", car_length=1), tmp_path, duration=0.1, follow=1
    )
    materials = [file.json["materials"][primitive["material"]] for primitive in file.primitives("features")]
    glows = [max(material.get("emissiveFactor", [0])) for material in materials]
    assert (min(glows), max(glows)) == pytest.approx((0, 1))
    assert file.names.index("headlight") in file.node("train 1 car 0")["children"]


def test_fish_swim_where_the_scene_has_them(ocean, tmp_path):
    file = exported(ocean, tmp_path, start=5, duration=0.5, fps=4)
    last_gull = "gulls 23"
    assert z_up(file.at((last_gull, "translation"), 0.5)) == pytest.approx(
        ocean.poses(5.5).positions[-1], abs=1e-3
    )
    turn = Rotation.from_quat(file.at((last_gull, "rotation"), 0.5))
    assert z_up(turn.apply([1, 0, 0])) == pytest.approx(ocean.poses(5.5).axes[-1, :, 0], abs=1e-4)
    weights = file.channels[last_gull, "weights"][1]
    assert weights.sum(axis=1) == pytest.approx(1, abs=0.01)
    assert np.ptp(weights, axis=0).max() > 0.4
    assert file.primitives("gulls 0")[0]["attributes"] == file.primitives(last_gull)[0]["attributes"]
    assert {"water", "islands", "walls", "kelp 0"} <= set(file.names)


def test_a_model_keeps_its_texture(folder, scene, tmp_path):
    box = trimesh.creation.box((1, 0.3, 0.3))
    pixels = np.random.default_rng(0).integers(0, 256, (4, 4, 3), np.uint8)
    material = trimesh.visual.material.PBRMaterial(baseColorTexture=Image.fromarray(pixels))
    box.visual = trimesh.visual.TextureVisuals(uv=box.vertices[:, :2] + 0.5, material=material)
    box.export(tmp_path / "box.glb")
    scene = tv.load_scene(folder / "scene.toml", model=tmp_path / "box.glb")
    file = exported(scene, tmp_path, duration=0.5)

    (coach,) = file.primitives("train 0 car 1")
    texture = file.json["materials"][coach["material"]]["pbrMetallicRoughness"]["baseColorTexture"]
    assert (np.asarray(file.image(texture))[..., :3] == pixels).all()
    vertices = file.values(coach["attributes"]["POSITION"])
    assert np.ptp(vertices[:, 0]) == pytest.approx(1)
    assert vertices[:, 1].min() == pytest.approx(-0.125)  # on the rails


def test_a_run_plays_its_model_s_clip_as_it_moves(tmp_path):
    (tmp_path / "slab.glb").write_bytes(glb(*swinging_slab()))
    scene = tv.load_scene("sprint", run=[{"log": "sprint-fast.csv", "model": str(tmp_path / "slab.glb")}])
    file = exported(scene, tmp_path, duration=1, fps=2)
    (run,), (model,) = scene.replays, scene.own_models
    name = f"run 0 {run.run.name}"
    (part,) = file.primitives(name)
    offsets = np.array([file.values(target["POSITION"]) for target in part["targets"]])
    found = file.values(part["attributes"]["POSITION"]) + np.tensordot(
        file.at((name, "weights"), 1), offsets, 1
    )
    posed = model.parts[0].at(np.array([run.distance(1) / run.cruise_speed / model.seconds]))[0]
    assert np.abs(posed - model.parts[0].vertices).max() > 0.05
    assert z_up(found) / run.car_length == pytest.approx(posed - (0, 0, 0.125), abs=0.005)


def test_a_loop_ends_where_it_starts(scene, tmp_path):
    file = exported(scene, tmp_path, loop=True, duration=4, fps=2)
    for name in ("train 1 car 2", "orbit"):
        positions = file.channels[name, "translation"][1]
        assert positions[-1] == pytest.approx(positions[0], abs=1e-3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"audio": "song.mp3"}, "--audio is for videos"),
        ({"plots": True}, "--plots is for videos"),
        ({"quality": "live"}, "--quality is for videos"),
        ({"jobs": 2}, "--jobs is for videos"),
        ({"view": "quad1"}, "no layout"),
        ({"follow": 2}, "no train or run 2"),
        ({"duration": 86_400}, "--duration 1200 or less."),
        ({"duration": 600, "fps": 240}, "--duration 166.66 or less"),
    ],
)
def test_what_gltf_cannot_hold_is_refused(scene, tmp_path, options, words):
    with pytest.raises(tv.InputError, match=words):
        tv.export(scene, tmp_path / "a.glb", **options)
    assert not list(tmp_path.iterdir())


def test_a_crowd_is_refused_with_a_remedy(tmp_path):
    course = write_csv(tmp_path / "long.csv", figure_eight(5000))
    scene = tv.load_scene(course, car_length=1, trains=[20] * 1000, look="galaxy", elevation="flat")
    with pytest.raises(tv.InputError, match=r"20000 bodies .* --duration 3.33 or less, or a lower --fps"):
        tv.export(scene, tmp_path / "a.glb")
    with pytest.raises(tv.InputError, match="--no-trails"):
        tv.export(scene, tmp_path / "a.glb", duration=1)


def test_a_failure_leaves_the_old_file(scene, tmp_path, monkeypatch):
    (tmp_path / "scene.glb").write_text("precious")
    monkeypatch.setattr(Document, "glb", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        exported(scene, tmp_path, duration=0.1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_a_model_is_not_overwritten_by_its_scene(folder, scene, tmp_path):
    (tmp_path / "scene.glb").write_bytes(glb(*swinging_slab()))
    with pytest.raises(tv.InputError, match="also an input"):
        exported(tv.load_scene(folder / "scene.toml", model=tmp_path / "scene.glb"), tmp_path)


def test_a_lap_of_a_contest_course_is_under_15_mb_and_needs_no_vtk(tmp_path):
    code = (
        "import sys, trainview as tv; scene = tv.load_scene('robotrace');"
        "tv.export(scene, sys.argv[1], duration=scene.subject(0).period); assert 'vtkmodules' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, str(tmp_path / "lap.glb")], check=True)
    assert (tmp_path / "lap.glb").stat().st_size < 15e6
