from pathlib import Path

import pytest

from trainview.scene.view_state import ViewState
from trainview.window.events import Event
from trainview.window.games import WALKING_KEYS
from trainview.window.keys import BINDINGS, Keymap
from trainview.window.state import State

press = Keymap().press


def after(scene, keys):
    state = State(view_state=ViewState())
    for key in keys.split():
        state = press(state, scene, key)
    return state


@pytest.mark.parametrize(
    ("keys", "chosen"),
    [
        ("space c", {"view": "quad2"}),
        ("space Return c C", {"view": "all"}),
        ("3", {"view": "all", "main": "chase"}),
        ("space 8", {"view": "trackside"}),
        ("x X", {"subject": 2}),
        ("z", {"subject": 2}),
        ("t l", {"trails": True, "lines": False}),
    ],
)
def test_keys_choose(robotrace, keys, chosen):
    view_state = after(robotrace, keys).view_state
    assert {name: getattr(view_state, name) for name in chosen} == chosen


@pytest.mark.parametrize(
    ("keys", "t"),
    [("", 1), ("p", 0), ("] ]", 4), ("[", 0.5), ("Right Right Left", 6), ("Left", 1), (". . ,", 1 / 30)],
)
def test_keys_move_the_clock(robotrace, keys, t):
    assert after(robotrace, keys).advanced(1).t == pytest.approx(t)


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[2] / "docs/cameras.md").read_text("utf-8")
    assert "\n".join(f"| {binding.keys} | {binding.meaning} |" for binding in BINDINGS) in manual


def test_a_change_of_train_can_glide(robotrace):
    def eye(state):
        return state.view_state.camera(robotrace, 0, 0, 16 / 9).position.tolist()

    before = after(robotrace, "p g")
    gliding, cut = press(before, robotrace, "x").with_glide_from(before, robotrace), after(robotrace, "x")
    assert eye(gliding) == eye(before) != eye(gliding.advanced(0.5)) != eye(cut) == eye(gliding.advanced(2))


def test_only_seeking_and_stepping_repeat(robotrace):
    start = after(robotrace, "")
    respond = Keymap().respond
    assert respond(start, robotrace, Event("key repeat", "Right", (0, 0))).t > 0
    assert respond(start, robotrace, Event("key repeat", "p", (0, 0))) == start


def test_a_game_ends_only_at_a_second_q_that_comes_soon(robotrace):
    in_game = Keymap(WALKING_KEYS).press
    asked = in_game(after(robotrace, ""), robotrace, "q")
    assert asked.running and "again" in asked.notice
    assert in_game(asked.advanced(10), robotrace, "q").running
    assert not in_game(asked.advanced(0.5), robotrace, "q").running


def test_a_key_in_the_place_of_a_control_does_nothing_else(robotrace):
    start = after(robotrace, "")
    for key, place in (("z", "w"), ("q", "a")):  # on a French keyboard
        event = Event("key down", key, (0, 0), place=place)
        assert Keymap(WALKING_KEYS).respond(start, robotrace, event) == start


def test_the_help_leaves_out_keys_that_would_do_nothing(robotrace):
    assert "n / b" in dict(Keymap().help_for(robotrace, stage_count=2))
    alone = dict(Keymap().help_for(robotrace, stage_count=1))
    assert "x / z" in alone and "n / b" not in alone and "k" not in alone
