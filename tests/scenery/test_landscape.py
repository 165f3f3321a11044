"""The country round a track."""

import numpy as np
import pytest
from figures import figure_eight, wander

import trainview as tv
from trainview.scene.meshes import SceneMeshes
from trainview.scenery.landscape.features import Kind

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
        clearances, _ = landscape.corridor.clearance(features.places)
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
