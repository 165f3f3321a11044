import pickle

import numpy as np
import pytest
from figures import circle
from scipy.spatial import KDTree

import trainview as tv
from trainview.motion.boids import STEP, BoidParams, Boids
from trainview.motion.flocks import Flock


def settled(seed=0, **params):
    """A school's polarisation at first and once settled, its 10th-percentile gap, and its spread."""
    boids = Boids(150, np.array([400, 400, 120.0]), BoidParams(**params), np.random.default_rng(seed))
    orders = []
    for _ in range(240):
        boids.step()
        orders.append(np.linalg.norm(boids.headings.mean(axis=0)))
    gap = np.percentile(KDTree(boids.positions).query(boids.positions, 2)[0][:, 1], 10)
    return orders[0], np.mean(orders[120:]), gap, np.linalg.norm(boids.positions.std(axis=0))


@pytest.mark.parametrize("seed", range(3))
def test_a_school_aligns_and_keeps_apart_and_each_rule_does_its_part(seed):
    start, order, gap, spread = settled(seed)
    assert start < 0.3 and order > 0.8 and gap > 0.7
    assert settled(seed, weights=(0, 1, 1))[3] > 2 * spread
    assert settled(seed, weights=(1, 0, 1))[1] < order - 0.25
    assert settled(seed, weights=(1, 1, 0))[2] < gap / 4


def test_turning_and_speed_are_limited_and_leaders_pull():
    def dragged(pull):
        boids = Boids(60, np.full(3, 900.0), BoidParams(leaders=2, pull=pull), np.random.default_rng(0))
        boids.headings[:] = [1, 0, 0]
        for _ in range(24):
            before = boids.headings
            boids.step(np.outer(np.arange(60) < 2, [0, 3, 0]))
            assert np.arccos(np.clip((before * boids.headings).sum(axis=1), -1, 1)).max() < 2 * STEP + 1e-6
        assert boids.speeds == pytest.approx(2, rel=0.07)
        return boids.headings[2:, 1].mean()

    assert dragged(20) > dragged(1) + 0.1


def flocks_of(scene):
    return [subject for subject in scene.subjects if isinstance(subject, Flock)]


def test_flocks_keep_to_their_element_upright_and_smooth_through_the_loop(ocean):
    for flock in flocks_of(ocean):
        poses = [flock.poses(t) for t in np.arange(0, flock.period + 2, 0.1)]
        places, axes = np.array([pose.positions for pose in poses]), np.array([pose.axes for pose in poses])
        assert (places > flock.low - 1e-3).all() and (places < flock.high + 1e-3).all()
        assert ((places[..., 2] > ocean.sea.level) == (flock.name == "gulls")).all()
        assert (places[..., 2] > ocean.sea.floor(places) - 0.3 * flock.size).all()
        assert np.abs(axes[..., 2, 1]).max() < 1e-6 and np.percentile(axes[..., 2, 2], 0.1) > 0.6
        assert np.linalg.norm(np.diff(places, axis=0), axis=-1).max() < 0.1 * 3.5 * flock.cruise_speed
        turns = np.arccos(np.clip((axes[1:, ..., 0] * axes[:-1, ..., 0]).sum(axis=-1), -1, 1))
        assert np.percentile(turns, 99) < 0.1 * 1.3 * flock.params.turn


def test_the_school_scatters_from_the_trains_on_every_lap(ocean):
    school = flocks_of(ocean)[0]
    times = 7 * school.period + np.arange(0, school.period, 0.2)

    def brushes(flock):
        nearest = [KDTree(ocean.fleet.poses(t).positions).query(flock.poses(t).positions)[0] for t in times]
        return (np.array(nearest) < 3).sum()

    assert 5 * brushes(school) < brushes(school.simulated([], ocean.scenery, school.period))


def test_birds_that_wrap_fill_their_box_and_a_looped_clip_repeats():
    birds = {
        "kind": "birds",
        "count": 30,
        "edges": "wrap",
        "size": 1,
        "centre": [0, 0, 30],
        "extent": [40, 40, 20],
    }
    scene = tv.load_scene(circle(30), flock=[birds])
    places = np.array([flocks_of(scene)[0].poses(t).positions for t in np.arange(0, 41, 0.1)])
    steps = np.abs(np.diff(places, axis=0))
    assert np.abs(places[..., :2]).max() <= 20.001
    assert steps.max() > 35
    assert np.minimum(steps, 40 - steps).max() < 2.5
    looped = scene.looped(9)
    np.testing.assert_allclose(looped.poses(1).positions, looped.poses(10).positions, atol=1e-4)


def test_a_frame_is_the_same_by_playing_by_seeking_back_and_in_a_copy(ocean):
    with tv.Renderer(ocean, size=(320, 180)) as renderer:
        played = [renderer.frame(t).copy() for t in np.arange(25, 27.1, 0.5)][-1]
        renderer.frame(86_400)
        np.testing.assert_array_equal(renderer.frame(27), played)
    with tv.Renderer(pickle.loads(pickle.dumps(ocean)), size=(320, 180)) as renderer:
        np.testing.assert_array_equal(renderer.frame(27), played)


def test_every_rig_can_follow_a_flock(ocean):
    for index, flock in enumerate(ocean.subjects):
        for rig in set(ocean.rigs) - {"cab"} if isinstance(flock, Flock) else ():
            seen = np.array(
                [
                    ocean.camera(rig, t, index).project(flock.lead_pose(t).positions, 16 / 9)
                    for t in range(1, 9)
                ]
            )
            assert (np.abs(seen[:, :2]).max(axis=1) < 1).mean() > 0.8, (flock.name, rig)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"flock": [{}]}, "fish need a sea"),
        ({"sea": {}, "flock": [{"centre": [0, 0, 500]}]}, "no room"),
        ({"sea": {"level": 9, "depth": 1}}, "under the sea bed"),
        ({"flock": [{"kind": "birds", "count": 20_000}] * 2}, "more than 20,000"),
    ],
)
def test_impossible_habitats_are_refused(keys, words):
    with pytest.raises(tv.InputError, match=words):
        tv.load_scene(circle(30), **keys)
