import numpy as np
import pytest

import trainview as tv
from trainview.cameras.director import MEAN_SHOT_S
from trainview.cameras.rigs import RIGS
from trainview.cli.main import main
from trainview.geometry.primitives import CUBE
from trainview.scenery.boxes import Boxes
from trainview.track import car

OUTSIDE_RIGS = [*(rig for rig in RIGS if rig != "cab"), "director"]
FPS = 15


def filmed(scene, rig, aspect=16 / 9):
    """The time and the camera of each frame of one lap."""
    times = np.arange(0, scene.trains[0].schedule.period, 1 / FPS)
    return times, [scene.camera(rig, t, aspect=aspect) for t in times]


@pytest.mark.parametrize("rig", OUTSIDE_RIGS)
def test_the_lead_car_is_always_in_frame_and_seldom_hidden(course, rig):
    times, cameras = filmed(course, rig)
    lead = course.trains[0].lead_pose(times).positions
    car_length = course.lines[0].car_length
    for aspect in (16 / 9, 9 / 16):
        projected = np.array(
            [camera.project(at, aspect) for camera, at in zip(filmed(course, rig, aspect)[1], lead)]
        )
        assert np.abs(projected[:, :2]).max() < 0.95
        assert projected[:, 2].min() > 0.5 * car_length

    eyes = np.array([camera.position for camera in cameras])
    occluders = course.scenery.occluders
    assert eyes[:, 2].min() > course.scenery.ground
    assert not occluders.intersects(eyes, eyes, 0.04 * car_length).any()
    hidden = occluders.intersects(eyes, lead)
    if rig in ("trackside", "director"):
        assert hidden.mean() < 0.02
    assert np.convolve(hidden, np.ones(FPS), "valid").max() < FPS, "hidden for a whole second"


@pytest.mark.parametrize("rig", ["trackside", "director"])
def test_the_engine_is_seldom_hidden_by_its_own_coaches(robotrace, rig):
    times, cameras = filmed(robotrace, rig)
    train = robotrace.trains[0]
    half_car = train.car_length * np.array([1, car.WIDTH, car.HEIGHT]) / 2
    hidden = []
    for t, camera in zip(times[::3], cameras[::3]):
        poses = robotrace.poses(t)
        coaches = Boxes.from_broadcast(poses.positions[1 : train.cars], poses.axes[1 : train.cars], half_car)
        hidden.append(coaches.intersects(camera.position, poses.positions[0]))
    assert np.mean(hidden) < 0.04


def test_trackside_zooms_to_hold_the_trains_size(robotrace):
    times, cameras = filmed(robotrace, "trackside")
    lead = robotrace.trains[0].lead_pose(times).positions
    cube = CUBE * robotrace.lines[0].car_length / 2
    heights = [np.ptp(camera.project(at + cube, 1)[:, 1]) for camera, at in zip(cameras, lead)]
    assert np.percentile(heights, 80) < 1.6 * min(heights)


def shake(directions):
    """The mean angular acceleration, in plan, of directions (N, 3)."""
    headings = np.unwrap(np.arctan2(directions[:, 1], directions[:, 0]))
    return np.abs(np.diff(headings, 2)).mean()


def test_a_wiggly_line_does_not_shake_the_drone():
    scene = tv.load_scene("slalom.csv")
    times, cameras = filmed(scene, "drone")
    sights = np.array([camera.target - camera.position for camera in cameras])
    car_forward = scene.trains[0].lead_pose(times).axes[..., 0]
    assert shake(sights) < shake(car_forward) / 8


def cuts(scene, seconds=240):
    """The rig of each of the director's shots, and the duration of each but the last."""
    step = 0.05
    rigs = [scene.cameras.rig_at("director", t) for t in np.arange(0, seconds, step)]
    starts = [index for index in range(len(rigs)) if not index or rigs[index] != rigs[index - 1]]
    return [rigs[index] for index in starts], np.diff(starts) * step


def test_the_director_cuts_every_two_to_eight_seconds_repeatably(robotrace):
    rigs, lengths = cuts(robotrace)
    assert lengths.min() >= 2
    assert lengths.max() <= 7  # two shots of one rig would run together into a longer one
    assert len(rigs) > 50
    assert len(set(rigs)) >= 5
    first_minute, _ = cuts(robotrace, 60)
    assert cuts(tv.load_scene("robotrace"), 60)[0] == first_minute
    assert cuts(tv.load_scene("robotrace", seed=1), 60)[0] != first_minute


def test_with_two_rigs_a_shot_that_must_repeat_one_takes_the_first(eight):
    """Any other choice could depend on hashing, which differs between the processes that draw one video."""
    rigs = {name: {"suits": []} for name in RIGS}
    rigs["drone"] = rigs["side"] = {"suits": ["straight"]}
    scene = tv.load_scene(eight, rig=rigs, look="galaxy")
    shots = [scene.cameras.rig_at("director", (shot + 0.5) * MEAN_SHOT_S) for shot in range(41)]
    between_both = [shots[shot] for shot in range(3, 40, 2) if shots[shot - 1] != shots[shot + 1]]
    assert set(between_both) == {"drone"}


def test_the_director_picks_for_what_is_coming(eight):
    rigs = {name: {"suits": ["straight"]} for name in RIGS}
    rigs["top"] = {"suits": ["bridge"]}
    rigs["cab"] = {"suits": []}
    scene = tv.load_scene(eight, rig=rigs, look="galaxy", trains=[2], car_length=1)
    times = np.arange(0, 600, 0.2)
    from_bridge = np.abs(scene.trains[0].lead_pose(times).positions[:, 0])
    top = np.array([scene.cameras.rig_at("director", t) == "top" for t in times])
    assert top[from_bridge < 3].mean() > 2 * top[from_bridge > 55].mean()


def test_a_scene_has_its_own_rigs_layouts_and_shots(scene_file):
    path = scene_file(
        """
        [rig.chase]
        fov = 20
        [rig.heli]
        like = "top"
        above = 10
        [[layout.duo]]
        rig = "heli"
        area = [0, 0, 0.5, 1]
        [[layout.duo]]
        rig = "director"
        area = [0.5, 0, 1, 1]
        [[shot]]
        at = 0
        rig = "heli"
        [[shot]]
        at = 5
        rig = "chase"
        follow = 1
        glide = 2
        """
    )
    scene = tv.load_scene(path)
    assert (scene.view, scene.camera("chase", 0).fov) == ("director", 20)
    assert [pane.rig for pane in scene.cameras.panes("duo", "drone", 1)] == ["heli", "director"]
    for t, rig, subject in ((4.9, "heli", 0), (5, "heli", 0), (7, "chase", 1)):
        expected = scene.camera(rig, t, subject).position
        np.testing.assert_allclose(scene.camera("director", t).position, expected)
    steps = np.diff([scene.camera("director", t).position for t in np.arange(4, 8, 0.02)], axis=0)
    assert np.linalg.norm(steps, axis=1).max() < 0.03 * np.linalg.norm(steps, axis=1).sum()


def test_spots_can_be_written_out_and_moved(eight, monkeypatch):
    monkeypatch.chdir(eight.parent)
    main(["spots", "eight.csv", "-o", "scene.toml", "--reverse"])
    path = eight.with_name("scene.toml")
    chosen = tv.load_scene(eight, reverse=True)
    written = tv.load_scene(path)
    for t in (1, 12, 30):
        expected = chosen.camera("trackside", t).position
        np.testing.assert_allclose(written.camera("trackside", t).position, expected, atol=1e-3)
    line = '[[line]]\ntrack = "eight.csv"\n'
    path.write_text(f"# mine\n{line}spots = [{{begin = 9, position = [1, 2, 30]}}]\n{line}")
    main(["spots", "scene.toml"])
    scene = tv.load_scene(path)
    assert path.read_text().startswith("# mine")
    assert scene.camera("trackside", 0).position.tolist() == [1, 2, 30]
    assert len(scene.lines[1].spots) > 1


def test_the_side_rig_shows_the_whole_train_in_portrait(eight):
    scene = tv.load_scene(eight, trains=[6], scenery="none")
    for t in np.linspace(0, scene.trains[0].period, 40):
        cars = scene.camera("side", t, aspect=9 / 16).project(scene.poses(t).positions, 9 / 16)
        assert np.abs(cars[:, :2]).max() < 1
