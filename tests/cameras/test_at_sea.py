import numpy as np
import pytest

import trainview as tv
from trainview.cameras.rigs import RIGS
from trainview.motion.flocks import Flock
from trainview.scene.meshes import SceneMeshes


def dive_time(ocean):
    times = np.arange(0, ocean.trains[0].period, 0.02)
    return times[(ocean.trains[0].lead_pose(times).positions[:, 2] < ocean.sea.level).argmax()]


@pytest.mark.parametrize("rig", RIGS)
def test_every_rig_stays_under_water_with_a_fish(ocean, rig):
    for name in ("school", "giant"):
        (index,) = (
            i for i, each in enumerate(ocean.subjects) if isinstance(each, Flock) and each.name == name
        )
        assert max(ocean.camera(rig, t, index).position[2] for t in range(0, 40, 2)) < ocean.sea.level


@pytest.mark.parametrize("rig", ["lead", "chase", "director"])
def test_a_camera_is_not_under_water_while_its_train_is_above(ocean, rig):
    times = np.arange(0, ocean.trains[0].period, 0.1)
    dry = times[ocean.trains[0].lead_pose(times).positions[:, 2] > ocean.sea.level]
    assert min(ocean.camera(rig, t).position[2] for t in dry) > ocean.sea.level


def test_the_lead_camera_follows_its_train_under_with_no_jump(ocean):
    heights = [ocean.camera("lead", t).position[2] for t in dive_time(ocean) + np.arange(-2, 2, 1 / 60)]
    assert heights[-1] < ocean.sea.level
    assert np.abs(np.diff(heights)).max() < 0.05 * ocean.trains[0].car_length


def test_a_diving_train_throws_up_white_spray(ocean):
    with tv.Renderer(ocean, size=(320, 180), view="side", overlay=False) as renderer:
        before, during = ((renderer.frame(dive_time(ocean) + t).min(axis=2) > 225).sum() for t in (-0.6, 0.8))
    assert during > before + 100


def test_an_island_gets_a_cutting_for_a_line_that_would_run_inside_it(eight):
    island = {"at": [30, 0], "radius": 25, "height": 14}
    scene = tv.load_scene(eight, sea={"islands": [island]})
    points = scene.lines[0].track.points
    assert (scene.sea.floor(points) < points[:, 2]).all()
    vertices = SceneMeshes(scene).islands.vertices
    nearest = np.linalg.norm(vertices[:, None, :2] - points[::5, :2], axis=2).argmin(axis=0)
    assert (vertices[nearest, 2] < points[::5, 2]).all()
    assert vertices[:, 2].max() > scene.sea.level + 5
