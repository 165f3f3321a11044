import os
import subprocess
import sys
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from figures import figure_eight, write_csv
from PIL import Image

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
        for view in scene.cameras.views:
            renderer.view_state = replace(renderer.view_state, view=view)
            pictures[view] = renderer.frame(5)
            assert (pictures[view].shape, pictures[view].dtype) == ((270, 480, 3), np.uint8)
            assert (renderer.frame(6) != pictures[view]).any(axis=2).mean() > 0.01
        for view, picture in pictures.items():
            renderer.view_state = replace(renderer.view_state, view=view)
            np.testing.assert_array_equal(renderer.frame(5), picture)
    assert len({picture.tobytes() for picture in pictures.values()}) == 13


@pytest.mark.parametrize("look", ["day", "galaxy"])
def test_cars_are_drawn_where_the_camera_says(eight, look):
    scene = tv.load_scene(eight, look=look, trails=False, trains=[{"cars": 3, "colour": "#ff00ff"}])
    red, green, blue = frame(scene, view="side").transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 150) & (blue > 150) & (green < 60))
    x, y, _ = scene.camera("side", 3).project(scene.poses(3).positions, 16 / 9).mean(axis=0)
    np.testing.assert_allclose([columns.mean(), rows.mean()], [240 * (1 + x), 135 * (1 - y)], atol=8)


def test_by_day_the_sky_is_above_and_the_ground_below():
    picture = frame(tv.load_scene("robotrace", scenery="none"), view="cab")  # a field may be of any colour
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
            renderer.view_state = replace(renderer.view_state, **{switch: shown})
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


def test_with_no_usable_opengl_the_package_is_named_and_tracing_still_works(tmp_path):
    def run(*words):
        environment = os.environ | {"MESA_GL_VERSION_OVERRIDE": "2.1"}
        command = [sys.executable, "-m", "trainview", *words]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    refused = run("render", "sprint.csv", "-o", "a.png")
    assert (
        refused.returncode == 1 and "libgl1-mesa-dri" in refused.stderr and "Traceback" not in refused.stderr
    )
    assert run("trace", "sprint.csv").returncode == 0 and not list(tmp_path.iterdir())


def test_a_notebook_shows_tracks_and_scenes_as_pictures(robotrace):
    for shown in (robotrace, robotrace.lines[0].track):
        assert np.asarray(Image.open(BytesIO(shown._repr_png_()))).std() > 20 and len(repr(shown)) < 80


@pytest.mark.parametrize(
    "misuse",
    [
        lambda scene: tv.Renderer("robotrace"),
        lambda scene: tv.export(scene.lines[0].track, "a.mp4"),
        lambda scene: scene.poses(float("nan")),
        lambda scene: scene.camera("cab", [1, 2]),
        lambda scene: tv.load_track(None),
        lambda scene: tv.load_track("a\0b.csv"),
        lambda scene: tv.load_track("~$nobody.csv"),
    ],
)
def test_misuse_from_python_is_refused(robotrace, misuse):
    with pytest.raises(tv.InputError):
        misuse(robotrace)
