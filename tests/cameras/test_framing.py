import numpy as np
import pytest

import trainview as tv
from trainview.cameras.rigs import RIGS
from trainview.cli.main import main
from trainview.geometry.primitives import CUBE

WATCHING = [*(rig for rig in RIGS if rig != "cab"), "director"]


def filmed(scene, rig, aspect=16 / 9, fps=15):
    times = np.arange(0, scene.trains[0].schedule.period, 1 / fps)
    return times, [scene.camera(rig, t, aspect=aspect) for t in times]


@pytest.mark.parametrize("rig", WATCHING)
def test_the_lead_car_is_always_in_frame_and_seldom_hidden(course, rig):
    times, cameras = filmed(course, rig)
    lead, size = course.trains[0].lead_pose(times), course.lines[0].car_length
    for aspect in (16 / 9, 9 / 16):
        seen = np.array(
            [camera.fitted(aspect).project(at, aspect) for camera, at in zip(cameras, lead.positions)]
        )
        assert np.abs(seen[:, :2]).max() < 0.95
        assert seen[:, 2].min() > 0.5 * size
    eyes, scenery = np.array([camera.position for camera in cameras]), course.scenery
    assert eyes[:, 2].min() > scenery.ground
    assert not scenery.occluders.intersects(eyes, eyes, 0.04 * size).any()
    hidden = scenery.occluders.intersects(eyes, lead.positions)
    if rig in ("trackside", "director"):
        assert hidden.mean() < 0.02
    assert np.convolve(hidden, np.ones(15), "valid").max() < 15, "hidden for a whole second"


def test_trackside_zooms_to_hold_the_trains_size(robotrace):
    times, cameras = filmed(robotrace, "trackside")
    lead, size = robotrace.trains[0].lead_pose(times).positions, robotrace.lines[0].car_length
    heights = [np.ptp(c.project(at + CUBE * size / 2, 1)[:, 1]) for c, at in zip(cameras, lead)]
    assert np.percentile(heights, 80) < 1.6 * min(heights)


def test_a_wiggly_line_does_not_shake_the_drone():
    scene = tv.load_scene("slalom.csv")
    times, cameras = filmed(scene, "drone")
    swings = (
        [(c.target - c.position) @ [1, 1j, 0] for c in cameras],
        scene.trains[0].lead_pose(times).axes[..., 0] @ [1, 1j, 0],
    )
    camera, car = (np.abs(np.diff(np.unwrap(np.angle(heading)), 2)).mean() for heading in swings)
    assert camera < car / 8


def cuts(scene, seconds=240):
    rigs = [scene.cameras.rig_at("director", t) for t in np.arange(0, seconds, 0.05)]
    starts = [index for index in range(len(rigs)) if not index or rigs[index] != rigs[index - 1]]
    return [rigs[index] for index in starts], np.diff(starts) * 0.05


def test_the_director_cuts_every_two_to_eight_seconds_repeatably(robotrace):
    rigs, lengths = cuts(robotrace)
    assert lengths.min() >= 2
    assert lengths.max() <= 7  # two shots of one rig would run together into a longer one
    assert len(rigs) > 50
    assert len(set(rigs)) >= 5
    assert (
        cuts(tv.load_scene("robotrace"), 60)[0]
        == cuts(robotrace, 60)[0]
        != cuts(tv.load_scene("robotrace", seed=1), 60)[0]
    )


def test_the_director_picks_for_what_is_coming(eight):
    rigs = {name: {"suits": ["straight"]} for name in RIGS} | {
        "top": {"suits": ["bridge"]},
        "cab": {"suits": []},
    }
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
        np.testing.assert_allclose(
            scene.camera("director", t).position, scene.camera(rig, t, subject).position
        )
    steps = np.diff([scene.camera("director", t).position for t in np.arange(4, 8, 0.02)], axis=0)
    assert np.linalg.norm(steps, axis=1).max() < 0.03 * np.linalg.norm(steps, axis=1).sum()


def test_spots_can_be_written_out_and_moved(eight, monkeypatch):
    monkeypatch.chdir(eight.parent)
    main(["spots", "eight.csv", "-o", "scene.toml", "--reverse"])
    chosen, path = tv.load_scene(eight, reverse=True), eight.with_name("scene.toml")
    for t in (1, 12, 30):
        np.testing.assert_allclose(
            *(s.camera("trackside", t).position for s in (tv.load_scene(path), chosen)), atol=1e-3
        )
    line = '[[line]]\ntrack = "eight.csv"\n'
    path.write_text(f"# mine\n{line}spots = [{{begin = 9, position = [1, 2, 30]}}]\n{line}")
    main(["spots", "scene.toml"])
    scene = tv.load_scene(path)
    assert path.read_text().startswith("# mine")
    assert scene.camera("trackside", 0).position.tolist() == [1, 2, 30]
    assert len(scene.lines[1].spots) > 1
