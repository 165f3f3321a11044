"""The country round a track."""

import numpy as np
import pytest
from figures import figure_eight, wander
from numpy.testing import assert_allclose

import trainview as tv
from trainview.arrays import as_complex
from trainview.scene.meshes import SceneMeshes
from trainview.scenery.landscape.features import Kind
from trainview.track import car

ROUTE = np.linspace(0, 1, 3000)
TRACKS = {
    "contest course": "robotrace.csv",
    "crossing": figure_eight(30),
    "tangle": wander(3),
    "hill climb": np.c_[900 * ROUTE, 120 * np.sin(14 * ROUTE), 70 * ROUTE],
    "long line": np.c_[280e3 * ROUTE, 9e3 * np.sin(40 * ROUTE), 300 * np.sin(9 * ROUTE)],
}


@pytest.fixture(scope="module", params=TRACKS)
def scene(request):
    return tv.load_scene(TRACKS[request.param])


def kinds(scene):
    return {features.kind for features in scene.scenery.landscape.features}


def test_the_land_never_comes_through_a_deck(scene):
    line = scene.lines[0]
    points = line.track.position(line.track.stations(line.track.length / 20_000))
    assert (points[:, 2] - scene.scenery.floor(points)).min() > 0


def test_nothing_stands_on_the_track(scene):
    landscape = scene.scenery.landscape
    for features in landscape.features:
        clearances, nearest = landscape.corridor.clearance(features.places)
        if features.kind is Kind.WING_WALL:  # it reaches in under the deck
            tops = features.feet + features.sizes[:, 2] - landscape.corridor.heights[nearest]
            assert (clearances > 0).all() and np.median(tops) < car.DECK_DEPTH
        elif features.kind is not Kind.BUFFER_STOP:
            assert (clearances > features.sizes[:, 1] / 2).all(), features.kind


def test_every_mesh_is_sound(scene):
    meshes = dict(SceneMeshes(scene).named())
    for name in ("land", "earthworks", "features"):
        assert np.isfinite(meshes[name].vertices).all() and meshes[name].faces.max() < len(
            meshes[name].vertices
        )


def test_the_land_follows_given_heights_so_that_few_pillars_stand():
    country, plain = (tv.load_scene(TRACKS["hill climb"], scenery=choice) for choice in ("landscape", "none"))
    assert len(country.scenery.pillars) < 0.25 * len(plain.scenery.pillars)
    assert plain.scenery.landscape is None


def test_a_bridge_stands_where_the_line_crosses_itself():
    landscape = tv.load_scene(TRACKS["crossing"]).scenery.landscape
    assert (
        landscape.corridor.is_overpass.any()
        and not landscape.is_embanked[landscape.corridor.is_overpass].any()
    )


def test_rails_get_a_station_and_roads_a_stand():
    rails, road = tv.load_scene("robotrace.csv"), tv.load_scene("robotrace.csv", road=True)
    assert {Kind.CANOPY, Kind.HOUSE, Kind.CONIFER} <= kinds(rails) and not len(rails.scenery.gates)
    assert Kind.STAND in kinds(road) and Kind.CANOPY not in kinds(road) and len(road.scenery.gates)


def test_the_seed_decides_the_country():
    heights = [
        tv.load_scene("knot.csv", seed=seed).scenery.landscape.terrain.field.heights for seed in (0, 0, 1)
    ]
    assert np.array_equal(heights[0], heights[1]) and not np.allclose(heights[0], heights[2])


def of_kind(landscape, kind):
    return next(features for features in landscape.features if features.kind is kind)


@pytest.mark.parametrize("seed", range(4))
def test_an_open_line_ends_on_the_ground_with_a_station_and_a_buffer_stop(seed):
    scene = tv.load_scene(TRACKS["hill climb"], seed=seed)
    landscape, track = scene.scenery.landscape, scene.lines[0].track
    assert landscape.is_embanked[[0, -1]].all()
    ends = landscape.corridor.ends
    assert np.abs(of_kind(landscape, Kind.CANOPY).places - ends[:, None]).min(axis=1).max() < 4
    stops = of_kind(landscape, Kind.BUFFER_STOP)
    outward = as_complex(track.tangent([0, track.length])) * [-1, 1]
    beyond = (stops.places - ends) / outward
    assert_allclose(beyond, stops.sizes[:, 0] / 2, atol=0.01)


def test_a_station_moves_along_the_line_if_the_start_is_at_a_crossing():
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    scene = tv.load_scene(np.c_[60 * np.sin(angles), 25 * np.sin(2 * angles)], closed=True, car_length=2)
    assert Kind.CANOPY in kinds(scene) and not len(scene.scenery.gates)


def test_an_embankment_ends_at_a_pier_between_two_wing_walls():
    landscape = tv.load_scene(TRACKS["crossing"]).scenery.landscape
    (spans,) = landscape.spans
    assert len(spans.abutments) and np.isin(spans.abutments, spans.piers).all()
    assert len(of_kind(landscape, Kind.WING_WALL)) == 2 * len(spans.abutments)


def test_animals_graze_on_grass_and_boats_are_on_the_water(robotrace):
    landscape = robotrace.scenery.landscape
    for kind in (Kind.SHEEP, Kind.COW):
        assert landscape.land_use.is_pasture(of_kind(landscape, kind).places).all()
    assert (landscape.terrain.shore_radii(of_kind(landscape, Kind.BOAT).places) < 1).all()


def test_where_a_run_leaves_the_road_the_land_is_level_with_it_and_bare(tmp_path):
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    road = tv.Track.from_points(100 * np.c_[np.cos(angles), np.sin(angles)], True, 8)
    radii = 100 + 14 * np.exp(-(((angles - 1) / 0.5) ** 2))
    log = np.c_[8 * angles, radii * np.cos(angles), radii * np.sin(angles)]
    np.savetxt(tmp_path / "run.csv", log, delimiter=",", header="t,x,y", comments="")
    scene = tv.load_scene(road, run=[tmp_path / "run.csv"], car_length=3)
    landscape = scene.scenery.landscape
    positions = scene.replays[0].lead_pose(log[:, 0]).positions
    driven = landscape.places_of(positions)
    far_off = positions[landscape.corridor.clearance(driven)[0] > 3]
    gaps = (far_off[:, 2] - landscape.floor(far_off)) / landscape.unit - car.HEIGHT / 2
    assert len(gaps) > 5 and np.abs(gaps).max() < 0.1
    for features in landscape.features:
        if features.kind is not Kind.WING_WALL:
            assert (np.abs(features.places - driven[:, None]) > features.radii).all(), features.kind


def test_a_long_hilly_route_runs_on_the_ground():
    hills = 200 * np.sin(9 * ROUTE) + 40 * np.sin(70 * ROUTE)
    scene = tv.load_scene(np.c_[25e3 * ROUTE, 2e3 * np.sin(20 * ROUTE), hills])
    points = scene.lines[0].track.points
    assert (points[:, 2] > scene.scenery.floor(points)).all()
    assert scene.scenery.landscape.is_embanked.mean() > 0.95
