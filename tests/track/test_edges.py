"""A road whose width varies: as a track, in tables, in its meshes and scenery, and under a driven car."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

import trainview as tv
from trainview.exporting.track_table import write_points
from trainview.play.autopilot import autopilot_lap
from trainview.play.course import Course
from trainview.play.handling import PRESETS, Controls
from trainview.play.race import Race
from trainview.scene.meshes import SceneMeshes
from trainview.scenery import barriers
from trainview.track.corners import round_corners
from trainview.track.crossings import find_crossings
from trainview.track.elevation import elevate

ANGLES = np.linspace(0, 2 * np.pi, 120, endpoint=False)
RING = 30 * np.c_[np.cos(ANGLES), np.sin(ANGLES)]
EIGHT = np.c_[60 * np.cos(ANGLES), 25 * np.sin(2 * ANGLES)]


def lopsided(points):
    """Edges that depend on the place alone: the left one varies, and the right one does not."""
    return np.c_[3 + points[:, 1] / 20, np.full(len(points), 1.5)]


def table(path, header, *columns):
    np.savetxt(path, np.column_stack(columns), "%.5f", ",", header=header, comments="")
    return path


def ring_road(**options):
    return tv.load_scene(tv.Track.from_points(RING, True, lopsided(RING)), car_length=1, road=True, **options)


def places_and_edges(track):
    s = track.stations(0.5)
    return track.position(s), track.edges(s)


def test_a_width_is_a_number_or_a_width_or_two_edges_for_each_point():
    assert_allclose(tv.Track.from_points(RING, True, 3).edges(np.zeros((4, 5))), np.full((4, 5, 2), 1.5))
    assert_allclose(tv.Track.from_points(RING, True).edges(7), [0, 0])
    track = tv.Track.from_points(RING, True, 4 + np.sin(ANGLES))
    assert track.width == pytest.approx(4)
    assert_allclose(track.edges(np.array([0.25, -0.25, 1.25]) * track.length)[:, 0], [2.5, 1.5, 2.5])


@pytest.mark.parametrize("width", [-1, np.nan, [1, 2], np.ones((len(RING), 3))])
def test_an_impossible_width_is_refused(width):
    with pytest.raises(tv.InputError, match="width"):
        tv.Track.from_points(RING, True, width)


@pytest.mark.parametrize(
    "change",
    [
        lambda track: track.resampled(track.stations(1.3) + 40),
        lambda track: round_corners(track, 13),
        lambda track: elevate(track, 1, hills=True),
        lambda track: pickle.loads(pickle.dumps(track)),
    ],
    ids=["resampled", "rounded", "elevated", "pickled"],
)
def test_edges_stay_in_their_places(change):
    places, edges = places_and_edges(change(tv.Track.from_points(EIGHT, True, lopsided(EIGHT))))
    assert_allclose(edges, lopsided(places), atol=0.1)


@pytest.mark.parametrize("closed", [True, False])
def test_a_tables_edges_change_sides_in_reverse_and_scale_with_its_length(tmp_path, closed):
    path = table(tmp_path / "a.csv", "x,y,w_tr_left,w_tr_right", RING, lopsided(RING))
    length = tv.load_track(path, closed=closed).length
    places, edges = places_and_edges(tv.load_track(path, closed=closed, reverse=True, length=2 * length))
    assert_allclose(edges[:, ::-1], 2 * lopsided(places / 2), atol=0.01)


def test_the_passes_of_a_noisy_crossing_keep_their_own_widths(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 1500, endpoint=False)
    noise = np.random.default_rng(0).normal(0, 0.1, (1500, 2))
    points = np.c_[60 * np.cos(angles), 25 * np.sin(2 * angles)] + noise
    track = tv.load_track(table(tmp_path / "a.csv", "x,y,width", points, 4 + 2 * np.sin(angles)))
    assert np.abs(np.diff(track.edges(track.knots), axis=0)).max() < 0.2


def test_a_long_straight_takes_no_width_from_the_road_beside_it(tmp_path):
    points = [[0, 0], [100, 0], [104, 4], [100, 8], *([x, 8] for x in range(95, 0, -5))]
    widths = [2, 2, 3, *[4] * 20]
    places, edges = places_and_edges(tv.load_track(table(tmp_path / "a.csv", "x,y,width", points, widths)))
    assert_allclose(edges[(places[:, 1] < 1) & (abs(places[:, 0] - 50) < 40)], 1, atol=0.01)


def test_each_arc_has_its_own_width(tmp_path):
    track = tv.load_track(table(tmp_path / "a.csv", "length,curvature,width", [10, 30], [0, 0.02], [1, 2]))
    assert_allclose(track.edges([5, 15]).sum(axis=1), [1, 2])


@pytest.mark.parametrize("width", [lopsided(RING), 4 + np.sin(ANGLES)], ids=["edges", "widths"])
def test_the_export_opens_with_the_same_edges(tmp_path, width):
    track = tv.Track.from_points(RING, True, width)
    write_points(track, tmp_path / "a.csv")
    assert_allclose(tv.load_track(tmp_path / "a.csv").edges(track.knots), track.edges(track.knots), atol=1e-4)


def test_the_deck_its_barriers_and_its_gate_stand_on_the_edges():
    scene = ring_road()
    meshes = SceneMeshes(scene)
    right, left = meshes.deck.grid[:, :, :2].reshape(-1, 2, 3).swapaxes(0, 1)
    inner = 30 - lopsided(30 * left / np.linalg.norm(left, axis=1, keepdims=True))[:, 0]
    for left_points, right_points in [(left, right), [mesh.grid[:, :, 0] for mesh in meshes.barriers]]:
        assert_allclose(np.linalg.norm(left_points[..., :2], axis=-1).ravel(), inner, atol=0.1)
        assert_allclose(np.linalg.norm(right_points[..., :2], axis=-1), 31.5, atol=0.1)
    assert_allclose(scene.scenery.gates.centres[:2, 0], [27 - 0.35, 31.5 + 0.35], atol=0.01)


@pytest.mark.parametrize("half_height", [8, 2.5], ids=["room to ease it", "a hairpin"])
def test_an_inner_edge_does_not_fold_in_a_tight_bend(half_height):
    points = np.c_[30 * np.cos(ANGLES), half_height * np.sin(ANGLES)]
    road = tv.Track.from_points(points, True, np.where(points[:, 0] > 0, 9.0, 0.5))
    scene = tv.load_scene(road, car_length=0.15)
    right, left = SceneMeshes(scene).deck.grid[:, :, :2].transpose(2, 0, 1, 3)
    for edge in (left, right):
        assert (np.cross(np.diff(edge, axis=1), (left - right)[:, 1:])[..., 2] > 0).all()
    track = scene.lines[0].track
    assert track.edges(0)[1] == pytest.approx(4.5)
    assert track.points[:, 0].min() < -29.5, "the narrow bend is eased only for its own width"


def test_a_barrier_is_unbroken_where_the_width_jumps():
    track = tv.Track.from_points(RING, True, np.where(RING[:, 1] > 0, 2.0, 12.0))
    assert barriers.has_barrier(track, 1, track.stations(0.05)).all()


def test_a_level_crossing_opens_each_barrier_by_the_other_roads_width():
    track = tv.Track.from_points(EIGHT, True, 5 + 2.5 * np.sin(ANGLES))
    s = track.stations(0.02)
    is_open = ~barriers.has_barrier(track, 1, s)[:, 0]
    gaps = [0.02 * is_open[half].sum() for half in (s < track.length / 2, s >= track.length / 2)]
    assert_allclose(gaps, [2.5 - 0.2, 7.5 - 0.2], rtol=0.05)


def test_a_bridge_clears_the_whole_of_a_road_that_is_wide_under_it():
    plan = tv.Track.from_points(EIGHT, True, np.where(abs(EIGHT[:, 0]) < 20, 14.0, 2.0))
    track = elevate(plan, 1, hills=False)
    (crossing,) = find_crossings(track)
    first, second = (
        track.position(s + np.linspace(-7, 7, 9))[:, 2] for s in (crossing.first, crossing.second)
    )
    assert np.abs(first[:, None] - second).min() > 1.1


def test_the_default_car_fits_the_narrows_and_leaves_the_road_as_it_is():
    road = tv.Track.from_points(RING, True, np.where(RING[:, 1] > 15, 2.0, 8.0))
    line = tv.load_scene(road, road=True).lines[0]
    assert_allclose(line.track.edges(road.knots), road.edges(road.knots), atol=1e-3)
    assert autopilot_lap(Course(line.track, line.car_length), PRESETS["grip"])


def test_a_car_can_use_the_wide_parts_and_is_held_by_the_narrow_ones():
    line = ring_road().lines[0]
    course = Course(line.track, line.car_length)
    s = line.track.stations(0.05)
    tree = KDTree(line.track.position(s)[:, :2])
    for share in (0.25, 0.75):
        race = Race(course, PRESETS["grip"])
        race.place_car(share * course.length)
        race.car.heading += np.pi / 2
        for _ in range(400):
            race.step(Controls(True, False, False, False))
        distance, nearest = tree.query(course.to_metres(np.array([*race.car.position, 0]))[:2])
        assert 0.2 < line.track.edges(s[nearest])[0] - distance < 0.7
