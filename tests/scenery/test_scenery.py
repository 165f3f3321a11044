import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from trainview.scenery.boxes import Boxes
from trainview.track import car


def test_the_slab_test_agrees_with_sampling_along_each_segment():
    random = np.random.default_rng(0)
    centres = random.uniform(-5, 5, (20, 3))
    half_extents = random.uniform(0.2, 1, (20, 3))
    boxes = Boxes(centres, Rotation.random(20, 0).as_matrix(), half_extents)
    starts, stops = random.uniform(-6, 6, (2, 300, 3))

    samples = np.linspace(starts, stops, 400)
    local = np.einsum("bij,nsbi->nsbj", boxes.axes, samples[:, :, None] - centres)
    outside = (np.abs(local) - half_extents).max(axis=-1)  # (samples, segments, boxes)
    clearances = outside.min(axis=(0, 2))

    hits = boxes.intersects(starts, stops)
    assert 50 < hits.sum() < 250
    assert hits[clearances < 0].all()
    assert not hits[clearances > 0.03].any()


def test_pillars_never_stand_on_a_lower_track(course):
    (line,) = course.lines
    pillars = course.scenery.pillars
    rails = line.track.position(line.track.stations(line.car_length / 10))
    half_deck = car.DECK_WIDTH / 2 * line.car_length
    rails_near = KDTree(rails[:, :2]).query_ball_point(pillars.centres[:, :2], half_deck)
    tops = pillars.centres[:, 2] + pillars.half_extents[:, 2]
    assert len(pillars) > 3
    for near, top in zip(rails_near, tops):
        assert rails[near, 2].min() > top - 0.05 * line.car_length
