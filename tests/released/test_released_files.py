"""Files that release 0.1.0 wrote or documented open whole. The expected numbers are those that it gave.

Never edit or regenerate `files/`. If an attribute is renamed, change how a value is read here, not the value.

- `closed-road.csv`, `banked.csv` and `open-line.csv` were written by `trainview trace -o`.
- `scene.toml` uses every table and key of that release's manual. `trainview spots` wrote its spots, and the first
  one was then moved. The other files are its inputs.
- `../play/format-1.lap` was saved by `trainview drive`.
"""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import trainview as tv

FILES = Path(__file__).parent / "files"
LAP = Path(__file__).parents[1] / "play" / "format-1.lap"
EXACT_M = 0.002  # for coordinates that a file gives
FITTED_M = 0.3  # for lines that are traced or smoothed, which a better method may move a little


@pytest.mark.parametrize(
    ("name", "length", "closed", "width", "points"),
    [
        ("closed-road.csv", 206.9311, True, 6, [[40, 0, 0], [0, 25, 0], [-29.5036, -16.8814, 0]]),
        ("banked.csv", 188.7051, True, None, [[30, 0, 5], [0, 30, 7], [-24.2802, -17.621, 3.8248]]),
        (
            "open-line.csv",
            123.0449,
            False,
            None,
            [[120, 0, 3], [100.6541, 19.9893, 3], [82.9467, -10.4497, 3]],
        ),
    ],
)
def test_a_track_export_keeps_its_shape(name, length, closed, width, points):
    track = tv.load_track(FILES / name)
    assert (track.length, track.closed, track.width) == pytest.approx((length, closed, width), abs=EXACT_M)
    assert_allclose(track.position(np.array([0, 0.25, 0.6]) * length), points, atol=EXACT_M)


def test_a_track_export_keeps_its_banking():
    track = tv.load_track(FILES / "banked.csv")
    ups = [[-0.3438, -0.0624, 0.937], [0, -0.3431, 0.9393], [0.3075, 0.1606, 0.9379]]
    assert_allclose(track.up(np.array([0, 0.25, 0.6]) * track.length), ups, atol=0.001)


def test_only_its_footer_keeps_the_open_line_open(tmp_path):
    bare = tmp_path / "bare.csv"
    bare.write_text((FILES / "open-line.csv").read_text().replace("# open line", ""))
    assert tv.load_track(bare).closed


def test_a_saved_lap_keeps_its_time_and_its_path():
    run = tv.load_run(LAP)
    assert run.duration == pytest.approx(14.134277, abs=1e-6)
    assert run.length == pytest.approx(76.3513, abs=EXACT_M)
    points = [[12.0373, 0, 0], [-7.4064, 9.6306, 0], [-3.2261, -11.735, 0], [12.1793, 0, 0]]
    assert_allclose(run.position([0, 5, 10, run.duration]), points, atol=EXACT_M)
    assert_allclose(run.speed([5, 10]), [4.9705, 5.6463], atol=0.01)


def test_a_saved_lap_keeps_its_road_and_its_headings():
    scene = tv.load_scene(run=[LAP])
    (line,) = scene.lines
    assert (line.car_length, line.track.width, line.track.closed) == (2, 4.8, True)
    headings = [scene.poses(t).rotations[0].as_euler("ZYX")[0] for t in (0, 5, 10)]
    assert_allclose(headings, [1.69, -2.3932, -0.0832], atol=0.002)


@pytest.fixture(scope="module")
def scene():
    return tv.load_scene(FILES / "scene.toml")


def bodies(scene, name):
    (group,) = (group for group in scene.instance_groups if group.name == name)
    return group


def test_the_keys_of_the_scene(scene):
    assert scene.title == "Every key 全部"
    assert (scene.follow, scene.view, scene.seed, scene.colour_by) == (2, "duo", 7, "gap")
    assert scene.look == tv.load_scene(FILES / "banked.csv", look="galaxy").look
    assert_allclose(scene.sky.horizon, np.array([200, 40, 160]) / 255, atol=0.01)


@pytest.mark.parametrize(
    ("index", "length", "closed", "car_length", "middle"),
    [
        pytest.param(0, 206.93, True, 2, [0, 0], id="export"),
        pytest.param(1, 367.41, True, 3, [0, 100], id="columns"),
        pytest.param(2, 206.41, False, 2, [300.09, 0], id="part, origin, closed"),
        pytest.param(3, 230.02, True, 4, [-49.96, 0], id="line_colour, picture_width"),
        pytest.param(4, 201.87, True, 4, [50.19, 0], id="crop, line_width"),
        pytest.param(5, 250, True, 4, [142.12, 0], id="page, through, length"),
    ],
)
def test_each_line_is_read_with_its_options(scene, index, length, closed, car_length, middle):
    line = scene.lines[index]
    assert line.track.length == pytest.approx(length, rel=0.01)
    assert (line.track.closed, line.car_length) == (closed, car_length)
    points = line.track.position(np.linspace(0, line.track.length, 500))[:, :2]
    assert_allclose((points.min(axis=0) + points.max(axis=0)) / 2, middle, atol=FITTED_M)


def test_a_line_keeps_its_start_and_its_direction(scene):
    track = scene.lines[1].track
    assert_allclose(track.position(0)[:2], [59.93, 100], atol=FITTED_M)
    assert_allclose(track.tangent(0)[:2], [0, 1], atol=0.02)


def test_a_line_keeps_its_elevation(scene):
    track = scene.lines[1].track
    assert track.position(0)[2] == pytest.approx(20, abs=EXACT_M)
    assert track.tangent(0)[2] == pytest.approx(0.05, abs=0.002)
    first_pass, second_pass = track.position(np.array([0.25, 0.75]) * track.length)[:, 2]
    assert second_pass > first_pass + 3, "without `swap`, the first pass is on top"
    flat = scene.lines[3].track
    assert np.ptp(flat.position(np.linspace(0, flat.length, 50))[:, 2]) < EXACT_M


def test_lines_keep_their_road_picture_and_model(scene):
    assert scene.lines[0].track.width == 6
    assert [index for index, line in enumerate(scene.lines) if line.has_barriers] == [0]
    assert [index for index, line in enumerate(scene.lines) if line.sheet] == [3]
    vertices = scene.lines[1].model.vertices
    assert vertices[vertices[:, 2].argmax(), 0] == pytest.approx(0.5), (
        "the wedge's tall end is turned to the front"
    )


def test_trains_keep_their_cars_start_speed_and_colour(scene):
    assert [train.cars for train in scene.trains] == [2, 3, 1, 1, 1, 1, 1]
    assert_allclose(
        scene.poses(0).positions[:2], [[21.2658, 21.169, 0.25], [23.2939, 20.3176, 0.25]], atol=0.01
    )
    assert_allclose(scene.poses(2).positions[0], [3.7304, 24.8871, 0.25], atol=0.01)
    assert_allclose(scene.subjects[0].colour, np.array([255, 99, 71]) / 255)


def test_runs_keep_their_logs_name_and_colour(scene):
    assert [replay.run.duration for replay in scene.replays] == pytest.approx([20, 27], abs=5e-4)
    assert scene.replays[0].run.name == "quick"
    assert_allclose(scene.replays[0].colour, [0, 1, 0])
    cars = scene.poses(2).positions[10:12]  # after the trains' ten cars
    assert_allclose(cars, [[32.361, 14.695, 0.25], [35.7436, 11.221, 0.25]], atol=FITTED_M)


@pytest.mark.parametrize(
    ("rig", "position", "target", "fov"),
    [
        ("chase", [2.7319, 24.9416, 1.24], [-4.6597, 24.7842, 0.4], 35),
        ("heli", [-1.8707, 34.4705, 24.3], [-1.6637, 24.8531, 0.3], 42),
        ("crane", [-2.546, 37.0275, 61], [-7.2431, 24.5136, 1], 52),
    ],
)
def test_a_rig_gives_the_same_camera(scene, rig, position, target, fov):
    camera = scene.camera(rig, 3)
    assert_allclose([camera.position, camera.target], [position, target], atol=0.01)
    assert camera.fov == pytest.approx(fov)


def test_a_rig_keeps_every_key(scene):
    offsets = {"mount": "compass", "ahead": 6, "aside": 3, "above": 30, "aim": 1, "aim_above": 0.5}
    behaviour = {"lag": 2, "steady": 1.5, "spin": 0.25, "fov": 52, "suits": ("bridge", "meeting")}
    assert asdict(scene.rigs["crane"]).items() >= (offsets | behaviour).items()


def test_the_trackside_camera_stands_on_the_spots(scene):
    assert [len(line.spots) for line in scene.lines] == [3, 4, 3, 2, 2, 2]
    positions = [scene.camera("trackside", t).position for t in (3, 8, 15)]
    assert_allclose(positions, [[18, 31, 2.5], [-45.7, 0, 1.1], [37.772, -17.458, 1.1]], atol=EXACT_M)


def test_the_layout_keeps_its_panes(scene):
    panes = [(pane.rig, pane.area) for pane in scene.layouts["duo"]]
    assert panes == [("heli", (0, 0, 0.4, 1)), ("director", (0.4, 0, 1, 1))]


def test_the_director_takes_the_listed_shots(scene):
    def distance_from(rig, subject, t):
        return np.linalg.norm(scene.camera("director", t).position - scene.camera(rig, t, subject).position)

    assert distance_from("crane", 0, 1) == distance_from("crane", 0, 5.9) == 0
    assert distance_from("crane", 0, 6.75) > 1 and distance_from("heli", 1, 6.75) > 1, "it is gliding"
    assert distance_from("heli", 1, 7.5) == 0


def test_props_items_walls_and_the_walker_keep_their_places(scene):
    places = {
        "crate": [[37.896, 9.9557, 0]],
        "cone": [[1.719, 24.4767, 0]],
        "items": [[15, -43, 2], [-150, -120, 2.2824]],
    }
    for name, positions in places.items():
        assert_allclose(bodies(scene, name).animator.poses(0).positions, positions, atol=0.01)
    assert_allclose(scene.walls.centres, [[105, -60, -33.25]], atol=EXACT_M)
    assert_allclose(scene.walls.half_extents, [[5.3712, 0.375, 1.25]], atol=EXACT_M)
    assert (scene.walker.at, scene.walker.heading) == ((-148, -118), 105)


def test_the_sea_keeps_every_key(scene):
    assert (scene.sea.level, scene.sea.bed, scene.sea.visibility) == (-4, -34, 55)
    assert_allclose(scene.sea.islands, [[-150, -120, 20, 6]])


def test_a_flock_keeps_every_key(scene):
    flock = scene.subjects[-1]
    assert (flock.name, flock.count, flock.size, flock.wanders) == ("school", 5, 0.8, True)
    assert len(scene.poses(0).positions) == 10 + 2 + 5
    assert_allclose(flock.colour, [0, 0, 1])
    assert_allclose([flock.low, flock.high], [[120, -170, -24], [180, -130, -12]])
    rules = flock.params
    assert (flock.cruise_speed, rules.turn, rules.wraps) == (2, 1.25, True)
    assert (rules.weights, rules.radii, rules.leaders, rules.pull) == ((0.5, 2, 1.5), (15, 6, 2), 2, 4)


def test_a_flock_keeps_its_model_turn_and_clip(scene):
    model = bodies(scene, "school").model
    assert np.ptp(model.vertices, axis=0).argmax() == 1, "the slab is turned to lie across"
    assert np.ptp(model.frames, axis=0).max() < 1e-6, "the clip `rest` is still, and the first clip is not"


def test_the_scene_draws(scene):
    with tv.Renderer(scene, size=(160, 90), view=scene.view) as renderer:
        assert renderer.frame(7).std() > 5
