import re
from unittest.mock import Mock

import numpy as np
import pytest
from figures import coaster, write_csv

import trainview as tv
from trainview.bundled import STAGES
from trainview.cli.main import main


def test_the_bundled_stages():
    galaxy, speeds, duet = map(tv.load_scene, STAGES[:3])
    assert (len(galaxy.lines), len(galaxy.trains), len(galaxy.poses(0).positions)) == (8, 22, 220)
    assert len({line.trains[0].schedule.speed for line in speeds.lines}) == 3
    assert len(duet.lines) == 2


def test_trains_have_their_own_cars_start_and_colour(scene_file):
    scene = tv.load_scene(
        scene_file('trains = [3, {cars = 2, start = 90, colour = "#ff0000"}]', 'title = "Ours"')
    )
    second = scene.trains[1]
    assert (scene.title, second.cars, second.colour, second.schedule.distance(0)) == (
        "Ours",
        2,
        (1, 0, 0),
        90,
    )


def test_pins_and_swaps_reach_the_solver(scene_file):
    scene = tv.load_scene(scene_file("heights = [[0, 5]]\nswap = [1]"))
    assert scene.lines[0].track.position(0)[2] == pytest.approx(5, abs=1e-3)


def test_inputs_stack_clear_of_each_other_unless_they_give_heights(eight):
    given = write_csv(eight.with_name("given.csv"), coaster())
    scene = tv.load_scene(eight, given, eight)
    first, kept, third = (line.track.points[:, 2] for line in scene.lines)
    size = scene.lines[0].car_length
    assert kept.min() == pytest.approx(0, abs=0.01)
    assert first.min() > kept.max() + size
    assert third.min() > first.max() + size
    assert np.ptp([line.car_length for line in scene.lines]) == 0


@pytest.mark.parametrize(
    ("line", "top", "words"),
    [
        ("sped = 3", "", "line[1].sped is not a known key. Did you mean 'speed'?"),
        ("", 'titel = "a"', "titel is not a known key. Did you mean 'title'?"),
        (
            'trains = [{color = "red"}]',
            "",
            "line[1].trains[1].color is not a known key. Did you mean 'colour'?",
        ),
        ("speed = -1", "", "line[1].speed cannot be -1"),
        ("speed = nan", "", "line[1].speed cannot be nan"),
        ("trains = [4, 0]", "", "line[1].trains[2] cannot be 0"),
        ("trains = [{cars = 0}]", "", "line[1].trains[1].cars cannot be 0"),
        ("trains = 3", "", "line[1].trains cannot be 3. It should be a valid list"),
        ("trains = [{colour = [1, 0, 0]}]", "", "line[1].trains[1].colour cannot be [1, 0, 0]"),
        ("[shot]", "", "[[shot]]"),
        ('model = "C:\\Users\\a.glb"', "", "Write / for each"),
        ("trains = []", "", "line[1].trains has 0 entries. Give 1 or more."),
        ("[[line]]", "", "line[2].track is missing"),
        ("trains = [900]", "", "its trains need"),
        ("trains = [{start = 1}, {start = 2}]", "", "on top of each other"),
        ('trains = [{colour = "bleu"}]', "", "'bleu' is not a colour"),
        ("", 'look = "galxy"', "Did you mean 'galaxy'?"),
        ("speed 3", "", "line 4"),
        ('[[line]]\ntrack = "gone.csv"', "", "gone.csv: there is no such file"),
    ],
)
def test_mistakes_are_refused_with_the_file_and_the_key(scene_file, line, top, words):
    with pytest.raises(tv.InputError, match=f"scene.toml: .*{re.escape(words)}"):
        tv.load_scene(scene_file(line, top))


@pytest.mark.parametrize("title", ["é", "−5°", "銀河鉄道", "Straße ×2"])
def test_a_title_keeps_its_letters(scene_file, title):
    assert tv.load_scene(scene_file(top=f'title = "{title}"')).title == title


def test_an_option_overrides_the_file_even_where_it_equals_the_default(scene_file, monkeypatch):
    path = scene_file("road = true\nheights = [[0, 5]]", "seed = 7")
    scenes = []
    monkeypatch.setattr("trainview.exporting.clips.write_clip", lambda scene, *_: scenes.append(scene))
    for flags in ([], ["--no-road", "--seed", "0"]):
        main(["render", str(path), "-o", "a.png", *flags])
    scenes += [tv.load_scene(path, road=None), tv.load_scene(path, road=False, seed=0, heights=[])]
    assert [(scene.lines[0].has_barriers, scene.seed) for scene in scenes] == [(True, 7), (False, 0)] * 2
    assert scenes[2].lines[0].track.position(0)[2] > 4.9 > scenes[3].lines[0].track.position(0)[2]


def test_count_limits_are_worded_without_python_s_lists(eight, scene_file):
    with pytest.raises(tv.InputError, match=r"^101 tracks were given, and a scene holds 100 at most"):
        tv.load_scene(*[eight] * 101)
    with pytest.raises(tv.InputError, match=r"^41 runs were given"):
        tv.load_scene(run=[eight] * 41)
    with pytest.raises(tv.InputError, match=r"flock has 21 entries\. Give 20 at most\.$"):
        tv.load_scene(scene_file("[[flock]]\n" * 21))


def test_a_refusal_that_a_smaller_car_cannot_mend_is_not_tried_again(eight, monkeypatch):
    attempts = Mock(side_effect=tv.InputError("no."))
    monkeypatch.setattr("trainview.loading.building_tracks.elevate", attempts)
    with pytest.raises(tv.InputError):
        tv.load_scene(eight)
    assert attempts.call_count == 1
