"""The contest look, and a picture on a desk."""

import numpy as np
import pytest
from courses import COURSES
from draw_tracks import Course
from numpy.testing import assert_allclose

import trainview as tv
from trainview.bundled import TRACKS
from trainview.geometry.indoors.course import curvature_changes
from trainview.scene.furnishing import bounding_box
from trainview.scene.looks import LOOKS, Setting
from trainview.scene.meshes import SceneMeshes
from trainview.scenery.boxes import Boxes

RUN = TRACKS / "sprint-fast.csv"


def frame(scene, view):
    with tv.Renderer(scene, size=(320, 180), overlay=False, view=view) as renderer:
        return renderer.frame(3).astype(int)


@pytest.fixture(scope="module")
def contest():
    return tv.load_scene("robotrace", look="contest")


def test_runs_on_a_traced_stroke_get_the_contest_look_unless_more_is_asked():
    assert tv.load_scene("sprint", run=RUN).setting is Setting.BOARD
    assert tv.load_scene("sprint", run=RUN, show_picture=True).setting is Setting.DESK
    for scene in (tv.load_scene("sprint"), tv.load_scene(RUN), tv.load_scene("sprint", run=RUN, look="day")):
        assert scene.look == LOOKS["day"]


def test_the_course_is_flat_and_true_with_one_robot(contest):
    (line,) = contest.lines
    drawn = tv.load_track("robotrace", elevation="flat")
    s = drawn.stations(0.05)
    assert_allclose(line.track.position(s), drawn.position(s), atol=1e-3)
    assert line.stroke_width == pytest.approx(0.019, rel=0.1)
    assert [train.cars for train in line.trains] == [1]


def test_corner_markers_are_where_the_curvature_changes(contest):
    (line,) = contest.lines
    course = Course.from_bends(COURSES["robotrace"])
    joints = (course.joints - course.start) % course.length / course.length * line.track.length
    is_near = np.abs(curvature_changes(line.track, line.stroke_width)[:, None] - joints) < 0.04
    assert is_near.any(axis=0).mean() > 0.9
    assert is_near.any(axis=1).mean() > 0.9


def test_the_drawn_markers_lie_on_the_true_ones(contest):
    true = Course.from_bends(COURSES["robotrace"])
    (start,), (heading,) = true.at([true.start])
    expected = (true.markers()[0] - start) / heading / 100
    track = contest.lines[0].track
    centres = SceneMeshes(contest).tapes[1].vertices.reshape(-1, 4, 3).mean(axis=1)
    x, y, _ = ((centres - track.position(0)) @ track.axes(0)).T
    assert_allclose((x + 1j * y)[-2:], expected[-2:], atol=0.04)  # the goal and the start
    assert np.median(np.abs((x + 1j * y)[:-2, None] - expected[:-2]).min(axis=1)) < 0.03


def test_from_above_it_is_a_white_line_on_black(contest):
    picture = frame(contest, "top")
    assert np.median(picture) < 45
    assert 0.005 < (picture.min(axis=2) > 200).mean() < 0.1


def test_a_picture_lies_on_wood():
    scene = tv.load_scene("sprint", show_picture=True, rig={"top": {"above": 400}})
    red, green, blue = np.median(frame(scene, "top"), axis=(0, 1))
    assert red > green + 25 > blue + 50


@pytest.mark.parametrize("options", [{"scenery": "none", "heights": [[2, 0.1]]}, {"sea": {}}, {"road": True}])
def test_one_renderer_steps_through_every_look(options):
    track = TRACKS / "sprint.csv"
    pictures = []
    with tv.Renderer(tv.load_scene(track, **options), size=(96, 54), overlay=False, view="orbit") as renderer:
        for look in LOOKS:
            renderer.show(tv.load_scene(track, look=look, **options))
            assert renderer.scene.look == LOOKS[look]
            pictures.append(renderer.frame(0).tobytes())
    assert len(set(pictures)) == len(LOOKS)


def test_a_low_camera_rises_over_the_onlookers():
    scene = tv.load_scene("sprint", look="contest", rig={"side": {"aside": -38, "above": 1}})
    times = np.linspace(0, scene.trains[0].period, 60)
    eyes = np.array([scene.camera("side", t).position for t in times])
    solids = Boxes.join(*map(bounding_box, scene.furnishing.solids))
    leads = scene.trains[0].lead_pose(times).positions
    unplanned = [scene.cameras.at("side", t, 0, 16 / 9, unplanned=True).position for t in times]
    assert solids.intersects(eyes, leads).mean() < solids.intersects(np.array(unplanned), leads).mean() / 2


def test_a_wobbly_drawing_gets_few_markers():
    angles = np.linspace(0, 2 * np.pi, 900, endpoint=False)
    radii = 60 + 0.5 * np.sin(37 * angles) + 0.3 * np.sin(53 * angles)
    track = tv.Track.from_points(np.c_[radii * np.cos(angles), radii * np.sin(angles)], True)
    assert len(curvature_changes(track, 1)) < track.length / 15
