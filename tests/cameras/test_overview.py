from dataclasses import replace

import numpy as np
import pytest

import trainview as tv
from trainview.options.cameras import ShotSpec


@pytest.mark.parametrize("aspect", [0.3, 9 / 16, 1, 16 / 9, 4])
def test_the_overview_is_filled_by_the_whole_course(robotrace, aspect):
    camera = robotrace.camera("overview", 3, aspect=aspect)
    projected = camera.project(robotrace.lines[0].track.points, aspect)
    assert projected[:, 2].min() > 0
    assert 0.8 < np.abs(projected[:, :2]).max() < 0.9


@pytest.mark.parametrize("aspect", [9 / 16, 16 / 9])
def test_the_director_dives_from_the_overview_with_no_jump_and_keeps_the_train_in_frame(robotrace, aspect):
    times = np.arange(0, 6, 1 / 60)  # the second shot has begun, and not ended
    cameras = [robotrace.camera("director", t, aspect=aspect) for t in times]
    np.testing.assert_allclose(cameras[0].position, robotrace.camera("overview", 0, aspect=aspect).position)
    leads = robotrace.trains[0].lead_pose(times).positions
    projected = np.array([camera.project(lead, aspect) for camera, lead in zip(cameras, leads)])
    assert np.abs(projected[:, :2]).max() < 0.9
    assert projected[-1, 2] < 15 * robotrace.lines[0].car_length
    steps = np.linalg.norm(np.diff([camera.position for camera in cameras], axis=0), axis=1)
    assert (steps / projected[1:, 2]).max() < 0.08


def test_a_loop_or_a_scene_with_its_own_shots_has_no_opening(robotrace):
    assert robotrace.cameras.rig_at("director", 0) == "overview"
    for scene in (robotrace.looped(20), replace(robotrace, shots=(ShotSpec(at=9, rig="top"),))):
        assert scene.cameras.rig_at("director", 0) != "overview"


def test_the_overview_draws_the_line_in_white_and_marks_each_train(eight):
    scene = tv.load_scene(eight, trains=[2, 2], scenery="none")
    with tv.Renderer(scene, size=(640, 360), view="overview", overlay=False) as renderer:
        picture = renderer.frame(1)

    def colours_at(points):
        right, up, _ = scene.camera("overview", 1).project(points, 16 / 9).T
        return picture[(180 * (1 - up)).astype(int), (320 * (1 + right)).astype(int)] / 255

    assert (colours_at(scene.lines[0].track.points).min(axis=1) > 0.8).mean() > 0.8
    for train in scene.trains:
        np.testing.assert_allclose(colours_at(train.lead_pose(1).positions), train.colour, atol=0.02)


@pytest.mark.parametrize("rig", ["chase", "lead", "side", "top"])
@pytest.mark.parametrize("aspect", [9 / 16, 16 / 9])
def test_a_glide_from_the_overview_and_back_keeps_the_train_in_frame(robotrace, rig, aspect):
    shots = [ShotSpec(at=0, rig="overview"), ShotSpec(at=1, rig=rig, glide=3)]
    scene = replace(robotrace, shots=(*shots, ShotSpec(at=5, rig="overview", glide=3)))
    times = np.arange(0.5, 8.5, 1 / 15)
    leads = scene.trains[0].lead_pose(times).positions
    projected = np.array(
        [scene.camera("director", t, aspect=aspect).project(lead, aspect) for t, lead in zip(times, leads)]
    )
    assert np.abs(projected[:, :2]).max() < 0.9 and projected[:, 2].min() > 0
    for t in (1, 4, 5, 8):
        before, after = (scene.camera("director", t + step, aspect=aspect) for step in (-1e-4, 1e-4))
        points = leads[np.searchsorted(times, t)] + scene.lines[0].car_length * np.eye(3) / 4
        np.testing.assert_allclose(
            before.project(points, 1)[:, :2], after.project(points, 1)[:, :2], atol=0.01
        )
