import numpy as np
import pytest
from figures import coaster, write_csv

import trainview as tv
from trainview.arrays import as_complex, dot, norm
from trainview.cameras.layouts import LAYOUTS, built_in_panes
from trainview.cameras.rigs import RIGS
from trainview.track import car

OUTSIDE_RIGS = [rig for rig in RIGS if rig != "cab"]


def lap(scene, step=0.37, subject=0):
    """Times through one lap and across its seam, `step` car lengths apart."""
    train = scene.trains[subject]
    return np.arange(-1, train.schedule.period + 1, step * train.car_length / train.schedule.speed)


def assert_outside_cars(scene, times, subject=0):
    half = np.array([1, car.WIDTH, car.HEIGHT]) / 2 + 0.04
    for t in times:
        poses = scene.poses(t)
        eyes = np.array([scene.camera(rig, t, subject).position for rig in OUTSIDE_RIGS])
        local = np.einsum("cij,eci->ecj", poses.axes, eyes[:, None] - poses.positions)
        assert (np.abs(local) > half * scene.fleet.lengths[:, None]).any(axis=2).all(), t


def test_no_camera_but_cab_is_inside_a_car(course):
    assert_outside_cars(course, lap(course, 1.3))


def test_no_camera_is_inside_a_car_among_stacked_lines_or_at_level_crossings():
    galaxy = tv.load_scene("galaxy")
    assert_outside_cars(galaxy, lap(galaxy, 1.3, galaxy.follow), galaxy.follow)
    crowded = tv.load_scene("comb.csv", elevation="flat", trains=[280, 280])
    assert_outside_cars(crowded, lap(crowded, 0.9))


@pytest.mark.parametrize("rig", RIGS)
def test_cameras_move_smoothly_all_round_the_lap_and_across_the_seam(course, rig):
    cameras = [course.camera(rig, t) for t in lap(course, 0.5)]
    size = course.lines[0].car_length
    eyes = np.array([camera.position for camera in cameras])
    targets = np.array([camera.target for camera in cameras])
    assert norm(np.diff(targets, 2, axis=0)).max() < 0.15 * size
    if rig != "trackside":
        assert norm(np.diff(eyes, 2, axis=0)).max() < 0.25 * size


@pytest.mark.parametrize("rig", ["cab", "chase", "lead"])
def test_close_rigs_frame_alike_at_any_speed(eight, rig):
    slow, fast = (tv.load_scene(eight, speed=speed).camera(rig, 100 / speed) for speed in (2, 90))
    np.testing.assert_allclose(
        [slow.position, slow.target, slow.up], [fast.position, fast.target, fast.up], atol=1e-6
    )


def test_a_camera_depends_only_on_its_time(eight):
    played = tv.load_scene(eight)
    jumped = tv.load_scene(eight)
    for rig in RIGS:
        for t in range(200):
            played.camera(rig, t)
        np.testing.assert_array_equal(played.camera(rig, 77.7).position, jumped.camera(rig, 77.7).position)


def test_top_keeps_north_up_and_does_not_mirror(robotrace):
    for t in (0, 9, 33):
        camera = robotrace.camera("top", t)
        east, north = camera.project(camera.target + np.eye(3)[:2], 1)[:, :2]
        np.testing.assert_allclose([east, north] / east[0], np.eye(2), atol=1e-6)


def test_orbit_circles_steadily(robotrace):
    cameras = [robotrace.camera("orbit", t) for t in range(60)]
    arms = as_complex(np.array([camera.position - camera.target for camera in cameras]))
    assert np.diff(np.unwrap(np.angle(arms))).mean() == pytest.approx(0.6, abs=0.01)


def test_trackside_stands_still_and_then_cuts(robotrace):
    eyes = np.array([robotrace.camera("trackside", t).position for t in np.arange(0, 60, 0.1)])
    moves = norm(np.diff(eyes, axis=0)) / robotrace.lines[0].car_length
    assert 5 < np.count_nonzero(moves) < 20
    assert moves.max() < 50


def test_the_cab_rolls_through_a_vertical_loop_without_flipping(tmp_path):
    scene = tv.load_scene(write_csv(tmp_path / "a.csv", coaster()))
    up = np.array([scene.camera("cab", t).up for t in lap(scene, 0.1)])
    assert dot(up[1:], up[:-1]).min() > 0.99
    assert up[:, 2].min() < -0.9


@pytest.mark.parametrize("aspect", [16 / 9, 1, 9 / 16])
@pytest.mark.parametrize("view", LAYOUTS)
def test_panes_tile_the_picture(view, aspect):
    panes = built_in_panes(view, "side", aspect)
    rectangles = np.round([np.multiply(pane.area, 300) for pane in panes]).astype(int)
    cover = np.zeros((300, 300))
    for left, top, right, bottom in rectangles:
        cover[top:bottom, left:right] += 1
    assert (cover == 1).all()
    assert sorted(pane.rig for pane in panes) == sorted(LAYOUTS[view].rigs)
