"""Which body gets which model, and how rigs allow for its size."""

import pickle

import numpy as np
import pytest
import trimesh
from gltfs import glb, swinging_slab

import trainview as tv
from trainview.play.walking import Walk


def box(path, height, width=0.3):
    trimesh.creation.box((1, width, height)).export(path)
    return path


@pytest.fixture
def slab(tmp_path):
    (tmp_path / "slab.glb").write_bytes(glb(*swinging_slab()))
    return tmp_path / "slab.glb"


def heights(models):
    return [model and round(float(model.vertices[:, 2].max()), 3) for model in models]


def test_a_train_has_one_model_for_its_head_and_another_for_its_cars(eight):
    box(eight.with_name("head.stl"), 0.5)
    box(eight.with_name("car.stl"), 0.2)
    path = eight.with_name("scene.toml")
    line = f'[[line]]\ntrack = "{eight.name}"\ntrains = [3, 2]\nhead_model = "head.stl"\n'
    path.write_text(line)
    assert heights(tv.load_scene(path).own_models) == [0.5, None, None, 0.5, None]
    path.write_text(line + 'model = "car.stl"\n')
    scene = tv.load_scene(path)
    assert heights(scene.own_models) == [0.5, 0.2, 0.2, 0.5, 0.2]
    assert eight.with_name("head.stl") in scene.sources


def test_a_run_has_its_own_model_whose_clip_plays(tmp_path, slab):
    times = np.linspace(0, 20, 200)
    log = tmp_path / "run.csv"
    rows = np.c_[times, 20 * np.cos(times * np.pi / 10), 20 * np.sin(times * np.pi / 10)]
    np.savetxt(log, rows, delimiter=",", header="t,x,y", comments="")
    runs = [{"log": log, "model": str(slab)}, {"log": log}]
    scene = tv.load_scene(run=runs, model=box(tmp_path / "car.stl", 0.2), scenery="none")
    own, shared = pickle.loads(pickle.dumps(scene)).own_models
    assert (own.seconds, heights([shared])) == (2, [0.2])

    def picture(clip, t):
        scene = tv.load_scene(run=[runs[0] | {"clip": clip}], scenery="none")
        with tv.Renderer(scene, size=(160, 90), view="chase", overlay=False) as renderer:
            return renderer.frame(t).astype(int)

    assert np.count_nonzero(np.abs(picture(None, 2.7) - picture("rest", 2.7)).max(axis=2) > 40) > 20


def test_the_walker_has_its_own_model_at_its_own_height(eight, slab):
    walk = Walk(tv.load_scene(eight, walker={"model": str(slab)}, scenery="none"))
    model = walk.scene.instance_groups[-1].model
    levels = model.frames.mean(axis=0)[:, 2]
    assert model.seconds == 2
    assert (levels.min(), levels.max()) == pytest.approx((0, 1))


@pytest.mark.parametrize("height", [0.7, 2])
def test_rigs_stay_outside_a_tall_model_and_keep_it_in_view(eight, height):
    scene = tv.load_scene(eight, model=box(eight.with_name("tall.stl"), height), trains=[6], scenery="none")
    length = scene.lines[0].car_length
    for t in np.linspace(0, 20, 9):
        poses = scene.poses(t)
        feet = poses.positions - poses.axes[..., 2] * length / 8
        for rig in ("chase", "lead", "side", "orbit", "drone", "trackside"):
            camera = scene.camera(rig, t)
            ahead, aside, above = np.einsum("nij,ni->jn", poses.axes, camera.position - feet) / length
            assert not ((abs(ahead) < 0.6) & (abs(aside) < 0.2) & (above < height + 0.2)).any(), rig
            forward = (camera.target - camera.position) / np.linalg.norm(camera.target - camera.position)
            up = np.cross(np.cross(forward, camera.up), forward)
            sights = [feet[0], feet[0] + poses.axes[0, :, 2] * height * length] - camera.position
            angles = np.degrees(np.arctan2(sights @ up / np.linalg.norm(up), sights @ forward))
            assert np.abs(angles).max() < camera.fov / 2, rig
