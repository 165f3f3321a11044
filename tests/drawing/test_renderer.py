from dataclasses import replace

import numpy as np
import pytest
from figures import figure_eight, write_csv

import trainview as tv

SIZE = (480, 270)


def frame(scene, t=3.0, **options):
    with tv.Renderer(scene, **{"size": SIZE, "overlay": False} | options) as renderer:
        return renderer.frame(t).astype(int)


@pytest.mark.parametrize("look", ["day", "galaxy"])
def test_every_view_shows_something_of_its_own_that_depends_only_on_time(eight, look):
    scene = tv.load_scene(eight, look=look)
    with tv.Renderer(scene, size=SIZE) as renderer:
        pictures = {}
        for view in scene.views:
            renderer.choices = replace(renderer.choices, view=view)
            pictures[view] = renderer.frame(5)
            assert (pictures[view].shape, pictures[view].dtype) == ((270, 480, 3), np.uint8)
            assert (renderer.frame(6) != pictures[view]).any(axis=2).mean() > 0.01
        for view, picture in pictures.items():
            renderer.choices = replace(renderer.choices, view=view)
            np.testing.assert_array_equal(renderer.frame(5), picture)
    assert len({picture.tobytes() for picture in pictures.values()}) == 12


@pytest.mark.parametrize("look", ["day", "galaxy"])
def test_cars_are_drawn_where_the_camera_says(eight, look):
    scene = tv.load_scene(eight, look=look, trains=[{"cars": 3, "colour": "#ff00ff"}])
    red, green, blue = frame(scene, view="side").transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 150) & (blue > 150) & (green < 60))
    x, y, _ = scene.camera("side", 3).project(scene.poses(3).positions, 16 / 9).mean(axis=0)
    np.testing.assert_allclose([columns.mean(), rows.mean()], [240 * (1 + x), 135 * (1 - y)], atol=8)


def test_by_day_the_sky_is_above_and_the_ground_below(robotrace):
    picture = frame(robotrace, view="cab")
    assert picture[:40].mean(axis=(0, 1)).argmax() == 2
    assert picture[170:200, :60].mean(axis=(0, 1)).argmax() == 1


def test_gutters_part_the_panes(robotrace):
    picture = frame(robotrace, view="quad1")
    assert (picture[134:136] == 0x40).all()
    assert (picture[:, 239:241] == 0x40).all()
    assert not (picture[0] == 0x40).all()


@pytest.mark.parametrize("switch", ["trails", "lines"])
@pytest.mark.parametrize("look", ["day", "galaxy"])
def test_trails_and_lines_can_be_switched(eight, look, switch):
    with tv.Renderer(tv.load_scene(eight, look=look), size=SIZE, view="drone") as renderer:
        pictures = []
        for shown in (False, True):
            renderer.choices = replace(renderer.choices, **{switch: shown})
            pictures.append(renderer.frame(3))
    assert (pictures[0] != pictures[1]).any(axis=2).sum() > 200


def test_map_coordinates_draw_as_steadily_as_small_ones(eight):
    far = write_csv(eight.with_name("far.csv"), figure_eight() + np.array([6e5, 5e6]))
    assert (
        np.abs(frame(tv.load_scene(far), view="lead") - frame(tv.load_scene(eight), view="lead")).mean() < 0.1
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [({"view": "dron"}, "'drone'"), ({"follow": 3}, "0 to 2"), ({"size": (0, 9)}, "size")],
)
def test_wrong_options_are_refused(robotrace, options, words):
    with pytest.raises(tv.InputError, match=words):
        tv.Renderer(robotrace, **options)
