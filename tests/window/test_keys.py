from pathlib import Path

import pytest

from trainview.scene.view_state import ViewState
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
