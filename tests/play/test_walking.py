from dataclasses import replace
from math import pi

import numpy as np
import pytest
from figures import circle

import trainview as tv
from trainview.play.character import FLOAT_DEPTH, HEIGHT
from trainview.play.walking import Walk
from trainview.scenery.boxes import Boxes
from trainview.window.games import WALKING_KEYS
from trainview.window.keys import Keymap

SIZE = HEIGHT / 0.22  # a car length at which the walker's units are metres
WALLS = [
    {"points": [[-9, -9], [9, -9], [9, 9], [-9, 9], [-9, -9]], "height": 4},
    {"points": [[0, 9], [3, 2], [3.5, 9]], "height": 3, "thickness": 0.05},
    {"points": [[-5, -4], [-3, -4]], "height": 0.9, "thickness": 2},
]


def walk(**keys):
    raised_ring = np.c_[circle(90), np.full(200, 9)]
    return Walk(tv.load_scene(raised_ring, car_length=SIZE, walker={"at": [0, 0]}, **keys))


def go(game, seconds, *held, bearing=0):
    """The walker's positions (N, 3) and states after each twentieth of a second."""
    character = game.walker.character
    positions = []
    states = []
    for _ in range(round(20 * seconds)):
        game.advance(game.walker.world.time + 0.05, held, bearing)
        positions.append((*character.body.position, character.body.level))
        states.append(character.state)
    return np.array(positions), states


def in_turn(states):
    return [state for state, before in zip(states, [None, *states]) if state != before]


def test_keys_move_it_relative_to_the_camera_and_it_faces_its_way():
    game = walk()
    x, y, _ = go(game, 2, "left", bearing=pi / 2)[0][-1]
    assert (
        x < -10
        and abs(y) < 1e-6
        and np.cos(game.walker.character.body.heading) == pytest.approx(-1, abs=1e-4)
    )
    with tv.Renderer(game.scene, size=(64, 36), view="chase") as renderer:
        renderer.frame(2)
        camera = game.scene.camera("chase", 2, game.scene.follow)
        assert renderer.view_state.camera(game.scene, 0, game.walker.world.time, 1).bearing == pytest.approx(
            np.arctan2(*(camera.target - camera.position)[1::-1]), abs=1e-6
        )
    keymap = Keymap(WALKING_KEYS)
    assert (
        keymap.controls(["space", "Shift_L", "A"]) == {"up", "down", "left"}
        and ("c", "Next view") in keymap.help
    )


def test_it_slides_along_a_wall_and_jumps_onto_a_low_one():
    game = walk(wall=WALLS)
    places, _ = go(game, 6, "forward", bearing=-0.3)
    assert places[:, 0].max() < 8.5 - 0.34 and places[-1, 1] < -7.5
    game = walk(wall=WALLS)
    ground = go(game, 0.7, "forward", bearing=-0.75 * pi)[0][-1, 2]
    places, states = go(game, 0.35, "forward", "up", bearing=-0.75 * pi)
    more, later = go(game, 1, "up")
    assert in_turn(states + later) == ["rising", "falling", "on the ground"]
    assert more[-1, 2] == pytest.approx(ground + 0.9)


def test_ten_minutes_of_random_walking_never_end_inside_anything():
    game, random, places = walk(wall=WALLS), np.random.default_rng(5), []
    while game.walker.world.time < 600:
        seconds = random.uniform(0.1, 1.5)
        keys = ["forward", "up"] if random.random() < 0.3 else ["forward"]
        places.append(go(game, seconds, *keys, bearing=random.uniform(0, 7))[0])
    places = np.vstack(places)
    chests = places + [0, 0, HEIGHT / 2]
    assert not game.scene.scenery.occluders.intersects(chests, chests, 0.24).any()
    assert np.abs(places[:, :2]).max() < 8.2 and np.ptp(places[-2000:, :2], axis=0).min() > 12


def test_it_floats_dives_to_the_bed_swims_up_and_settles():
    game = walk(sea={"level": 0, "depth": 8})
    assert go(game, 1)[1][-1] == "afloat"
    places, states = go(game, 0.2, "down")
    places, later = go(game, 5, "forward")
    assert in_turn(states + later) == ["falling", "on the ground"] and places[-1, 2] == pytest.approx(-8)
    places, states = go(game, 9, "up")
    assert in_turn(states) == ["rising", "afloat"] and places[-1, 2] == pytest.approx(-FLOAT_DEPTH, abs=1e-3)
    go(game, 0.1)
    places, states = go(game, 9, "up")  # a fresh press leaps out of the water
    assert places[:, 2].max() > -0.3 and states[-40:] == ["afloat"] * 40 and np.ptp(places[-40:, 2]) < 1e-4


def test_it_wades_ashore_and_picks_items_up(ocean):
    game = Walk(ocean)
    items = next(group.animator for group in game.scene.instance_groups if group.name == "items")
    assert game.headline.endswith("0 of 8")
    way = items.positions[0] - game.walker.origin
    go(game, 2.5, "forward", bearing=np.arctan2(way[1], way[0]))
    assert game.headline.endswith("1 of 8") and items.visible(0).all() and items.visible(2.5).sum() == 7
    assert in_turn(go(game, 12, "back", bearing=pi / 2)[1])[-1] == "afloat"
    assert go(game, 10, "forward", bearing=pi / 2)[1][-1] == "on the ground"
    assert Walk(ocean).headline.endswith("0 of 8")


def test_it_does_not_start_behind_a_pillar():
    raised_ring = np.c_[circle(90), 9 + 9 * np.cos(np.linspace(0, 2 * pi, 200, endpoint=False))]
    scene = tv.load_scene(raised_ring, car_length=SIZE, scenery="none")
    usual = Walk(scene).walker.centre
    pillar = Boxes.from_broadcast(usual[None], np.eye(3), SIZE * np.array([0.1, 0.1, 9]))
    game_scene = replace(scene)
    vars(game_scene)["scenery"] = replace(scene.scenery, pillars=pillar)
    assert np.linalg.norm(Walk(game_scene).walker.centre - usual) > 0.5 * SIZE


@pytest.mark.parametrize("bearing", np.arange(6))
def test_it_walks_into_no_embankment_or_building(robotrace, bearing):
    game = Walk(robotrace)
    landscape = robotrace.scenery.landscape
    positions, _ = go(game, 5, "forward", bearing=bearing)
    chests = game.walker.origin + game.walker.unit * (positions + [0, 0, HEIGHT / 2])
    assert (chests[:, 2] > landscape.surface(chests)).all()
    assert not landscape.masonry.intersects(chests, chests).any()
