import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from trainview.scenery.boxes import Boxes
from trainview.track import car


def test_sight_lines_agree_with_walking_along_them():
    random = np.random.default_rng(0)
    boxes = Boxes(
        random.uniform(-5, 5, (20, 3)), Rotation.random(20, 0).as_matrix(), random.uniform(0.2, 1, (20, 3))
    )
    starts, stops = random.uniform(-6, 6, (2, 300, 3))
    walk = np.linspace(starts, stops, 400)
    outside = (
        np.abs(np.einsum("bij,wrbi->wrbj", boxes.axes, walk[:, :, None] - boxes.centres)) - boxes.half_extents
    ).max(-1)
    nearest, hit = outside.min(axis=(0, 2)), boxes.intersects(starts, stops)
    assert 50 < hit.sum() < 250
    assert hit[nearest < 0].all()
    assert not hit[nearest > 0.03].any()


def test_pillars_never_stand_on_a_lower_track(course):
    (line,), pillars = course.lines, course.scenery.pillars
    rails = line.track.position(line.track.stations(line.car_length / 10))
    beneath = KDTree(rails[:, :2]).query_ball_point(
        pillars.centres[:, :2], car.DECK_WIDTH / 2 * line.car_length
    )
    assert len(pillars) > 3
    for near, top in zip(beneath, pillars.centres[:, 2] + pillars.half_extents[:, 2]):
        assert rails[near, 2].min() > top - 0.05 * line.car_length
