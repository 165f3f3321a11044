import numpy as np
import pytest
from figures import circle, coaster, wave, write_csv

import trainview as tv
from trainview.arrays import dot, norm
from trainview.motion.trains import car_poses
from trainview.track import car


def test_cars_pitch_with_the_slope_and_do_not_roll(course):
    (line,) = course.lines
    s = line.track.stations(line.car_length / 2)
    rotations = car_poses(line.track, s, line.car_length).rotations
    climb = rotations.apply([1, 0, 0])[:, 2]
    assert np.ptp(climb) > 0.04
    np.testing.assert_allclose(climb, line.track.tangent(s)[:, 2], atol=0.004)
    assert np.abs(rotations.apply([0, 1, 0])[:, 2]).max() < 0.003


def assert_coupled(track, size):
    s = track.stations(size / 5)
    front, back = car_poses(track, s, size), car_poses(track, s - car.PITCH * size, size)
    for side in (-car.WIDTH / 2, car.WIDTH / 2):
        gap = (
            (front.positions - back.positions) / size
            + front.axes @ [-0.5, side, 0]
            - back.axes @ [0.5, side, 0]
        )
        assert dot(gap, front.axes[..., 0] + back.axes[..., 0]).min() > 0
        assert norm(gap).max() < 0.2


def test_cars_stay_coupled_in_every_curve_and_through_the_seam(course):
    assert_coupled(course.lines[0].track, course.lines[0].car_length)


def test_cars_stay_coupled_round_sharp_corners(tmp_path):
    arrow = [[0, 0], [100, 0], [100, -30], [160, 20], [100, 70], [100, 40], [0, 40], [0, 0]]
    (line,) = tv.load_scene(write_csv(tmp_path / "arrow.csv", arrow), car_length=2).lines
    assert_coupled(line.track, 2)


def test_poses_are_continuous_across_the_seam(course):
    period = course.trains[0].schedule.period
    before, after = course.poses(period - 1e-6), course.poses(1e-6)
    assert norm(before.positions - after.positions).max() < 1e-4 * course.lines[0].car_length
    assert (before.rotations.inv() * after.rotations).magnitude().max() < 1e-4


def test_a_bare_picture_gets_three_trains_of_six(robotrace):
    assert [train.cars for train in robotrace.trains] == [6, 6, 6]
    assert len({train.colour for train in robotrace.trains}) == 3
    assert robotrace.poses(0).positions.shape == (18, 3)


def test_a_small_loop_gets_what_fits(tmp_path):
    assert len(tv.load_scene(write_csv(tmp_path / "a.csv", circle(3)), car_length=1).trains) == 1


def test_spacing_and_speed_are_in_metres_on_every_line(tmp_path):
    files = [write_csv(tmp_path / f"{radius}.csv", circle(radius)) for radius in (40, 400)]
    scene = tv.load_scene(*files, car_length=2, speed=10, trains=[3])
    now, soon = (scene.poses(t).positions.reshape(2, 3, 3) for t in (1, 1.1))
    np.testing.assert_allclose(norm(np.diff(now, axis=1)), 2.2, rtol=1e-3)
    np.testing.assert_allclose(norm(soon - now), 1, rtol=1e-3)


def test_a_shuttle_eases_to_a_stop_at_each_end_and_stays_on_the_line(tmp_path):
    (train,) = tv.load_scene(write_csv(tmp_path / "a.csv", wave())).trains
    t = np.linspace(0, 2 * train.schedule.period, 8001)
    s = train.schedule.distance(t)
    speed = np.gradient(s, t) / train.schedule.speed
    assert 0 <= s.min() - train.tail < 0.1 * train.car_length
    assert 0.5 <= (train.track.length - s.max()) / train.car_length < 0.6
    assert np.abs(speed[[0, 2000, 4000]]).max() < 1e-3
    assert speed.max() == pytest.approx(1)
    assert np.abs(np.diff(speed)).max() < 0.02


def test_cars_go_round_a_vertical_loop_without_flipping(tmp_path):
    scene = tv.load_scene(write_csv(tmp_path / "a.csv", coaster()))
    lead = scene.trains[0].lead_pose(np.linspace(0, scene.trains[0].schedule.period, 3000)).rotations
    assert (lead[1:] * lead[:-1].inv()).magnitude().max() < 0.05
    assert lead.apply([0, 0, 1])[:, 2].min() < -0.9
