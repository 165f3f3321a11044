"""The table of keys. It drives the window, its help and the manual."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from trainview.cameras.layouts import LAYOUTS
from trainview.cameras.rigs import DIRECTOR
from trainview.scene.scene import Scene
from trainview.window.state import State

FRAME = 1 / 30  # seconds stepped, which is one frame of a default export
SEEK = 5  # seconds
RATES = (1 / 16, 16)

Action = Callable[[State, Scene], State]


@dataclass(frozen=True)
class Binding:
    keys: str
    """As the help shows them."""
    meaning: str
    actions: dict[str, Action | str]
    """By the key's character if it types one, and otherwise by its X11 name, which VTK uses everywhere.
    A word instead of an action names a game's control, which works while the key is held."""
    in_play: bool = True
    """A game cannot be wound back or slowed down, and has one stage."""


def _view(step: int) -> Action:
    def act(state: State, scene: Scene) -> State:
        views = scene.cameras.views
        return state.choosing(view=views[(views.index(state.view_state.view) + step) % len(views)])

    return act


def show_rig(state: State, rig: str) -> State:
    """Put a rig in the main pane of `all`; from any other view, show it alone."""
    return state.choosing(main=rig) if state.view_state.view == "all" else state.choosing(view=rig)


def _rig(index: int) -> Action:
    return lambda state, scene: show_rig(state, LAYOUTS["all"][0][index])


def _train(step: int) -> Action:
    return lambda state, scene: state.choosing(
        subject=(state.view_state.subject + step) % len(scene.subjects)
    )


def _stage(step: int) -> Action:
    return lambda state, scene: replace(state, stage=state.stage + step)


def _step(seconds: float) -> Action:
    return lambda state, scene: replace(state, paused=True, t=max(state.t + seconds, 0))


def _seek(seconds: float) -> Action:
    return lambda state, scene: replace(state, t=max(state.t + seconds, 0))


def _rate(factor: float) -> Action:
    return lambda state, scene: replace(state, rate=min(max(state.rate * factor, RATES[0]), RATES[1]))


def _toggle(flag: str) -> Action:
    return lambda state, scene: replace(state, **dict[str, Any]({flag: not getattr(state, flag)}))


def _trails(state: State, scene: Scene) -> State:
    return state.choosing(trails=not state.view_state.shows_trails(scene))


def _lines(state: State, scene: Scene) -> State:
    return state.choosing(lines=not state.view_state.shows_lines(scene))


def _colouring(state: State, scene: Scene) -> State:
    following = {"speed": "gap", "gap": "none", "none": "speed"}
    return state.choosing(colour_by=following[state.view_state.colouring(scene)])


def _overlay(state: State, scene: Scene) -> State:
    return state.choosing(overlay=not state.view_state.overlay)


def _gliding(state: State, scene: Scene) -> State:
    return replace(state, gliding=not state.gliding).telling("Cuts" if state.gliding else "Glides", 1.5)


def _reset(state: State, scene: Scene) -> State:
    return state.choosing(adjustments={})


def _quit(state: State, scene: Scene) -> State:
    return replace(state, running=False)


BINDINGS = (
    Binding("Space or c", "Next view", dict.fromkeys(["space", "c"], _view(1))),
    Binding("Enter or C", "Previous view", dict.fromkeys(["Return", "KP_Enter", "C"], _view(-1))),
    Binding("1–8", "That rig: in the main pane of all, or alone", {str(n + 1): _rig(n) for n in range(8)}),
    Binding("9", "The director, likewise", {"9": lambda state, scene: show_rig(state, DIRECTOR)}),
    Binding("x / z", "Next / previous train or run", {"x": _train(1), "z": _train(-1)}),
    Binding("g", "Glide or cut between rigs and trains", {"g": _gliding}),
    Binding("n / b", "Next / previous stage", {"n": _stage(1), "b": _stage(-1)}, False),
    Binding("p", "Pause", {"p": _toggle("paused")}),
    Binding(", / .", "Step a frame back / on", {",": _step(-FRAME), ".": _step(FRAME)}, False),
    Binding("[ / ]", "Slower / faster", {"[": _rate(0.5), "]": _rate(2)}, False),
    Binding("← / →", f"Seek {SEEK} s back / on", {"Left": _seek(-SEEK), "Right": _seek(SEEK)}, False),
    Binding("t", "Trails", {"t": _trails}),
    Binding("l", "Lines", {"l": _lines}),
    Binding("k", "Colour a run's line by speed, by gap, or not", {"k": _colouring}, False),
    Binding("i", "Labels, figures and minimap", {"i": _overlay}),
    Binding("Click", "Promote a small pane", {}),
    Binding("Drag, wheel", "Turn and zoom the rig under the pointer", {}),
    Binding("0", "Undo that", {"0": _reset}),
    Binding("F12 or o", "Save a screenshot", dict.fromkeys(["F12", "o"], _toggle("screenshot"))),
    Binding("h", "Help", {"h": _toggle("help")}),
    Binding("q or Escape", "Quit", dict.fromkeys(["q", "Escape"], _quit)),
)


class Keymap:
    """The keys in force: a game's, if there is one, and then those of the viewer that it leaves."""

    def __init__(self, game: Sequence[Binding] = ()) -> None:
        taken = {key for binding in game for key in binding.actions}
        left = (_without(binding, taken) for binding in BINDINGS if binding.in_play or not game)
        bindings = [*game, *filter(None, left)]
        self._actions = {key: action for binding in bindings for key, action in binding.actions.items()}
        self.help = tuple((binding.keys, binding.meaning) for binding in bindings)

    def press(self, state: State, scene: Scene, key: str) -> State:
        action = self._action(key)
        return action(state, scene) if callable(action) else state

    def controls(self, held: Iterable[str]) -> set[str]:
        return {action for action in map(self._action, held) if isinstance(action, str)}

    def _action(self, key: str) -> Action | str | None:
        return self._actions.get(key) or self._actions.get(key.lower())  # so that Caps Lock disables nothing


def _without(binding: Binding, taken: set[str]) -> Binding | None:
    actions = {key: action for key, action in binding.actions.items() if key not in taken}
    if len(actions) == len(binding.actions):
        return binding
    return replace(binding, keys=" or ".join(actions), actions=actions) if actions else None
