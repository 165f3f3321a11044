"""The table of keys. It drives the window, its help and the manual."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from trainview.cameras.rigs import DIRECTOR
from trainview.scene.scene import Scene
from trainview.window.bindings import Action, Binding
from trainview.window.events import Event
from trainview.window.keeping import KEEPING_BINDINGS
from trainview.window.plot_keys import PLOT_BINDINGS
from trainview.window.state import RIG_KEYS, State
from trainview.window.transport import TRANSPORT_BINDINGS

GLIDE_NOTICE_S = 1.5  # it is one word
REPEATING_KEYS = ("Left", "Right", ",", ".")  # seeking and stepping go on while the key is held
UNSAFE_IN_GAMES = {"f"}  # it is next to d, and easy to hit


def show_rig(state: State, rig: str) -> State:
    """Put a rig in the main pane of `all`; from any other view, show it alone."""
    return state.with_view(main=rig) if state.view_state.view == "all" else state.with_view(view=rig)


def _choose_rig(rig: str) -> Action:
    return lambda state, scene: show_rig(state, rig)


def _cycle_view(step: int) -> Action:
    def action(state: State, scene: Scene) -> State:
        views = scene.cameras.views
        index = views.index(state.view_state.view) + step
        return state.with_view(view=views[index % len(views)])

    return action


def _cycle_subject(step: int) -> Action:
    def action(state: State, scene: Scene) -> State:
        index = state.view_state.subject + step
        return state.with_view(subject=index % len(scene.subjects))

    return action


def _cycle_stage(step: int) -> Action:
    return lambda state, scene: replace(state, stage=state.stage + step)


def _cycle_colouring(state: State, scene: Scene) -> State:
    colourings = scene.colourings
    shown = state.view_state.colouring(scene)
    index = colourings.index(shown) + 1 if shown in colourings else 0  # it may be another stage's channel
    return state.with_view(colour_by=colourings[index % len(colourings)])


def _toggle_help(state: State, scene: Scene) -> State:
    return replace(state, shows_help=not state.shows_help)


def _toggle_trails(state: State, scene: Scene) -> State:
    return state.with_view(trails=not state.view_state.shows_trails(scene))


def _toggle_lines(state: State, scene: Scene) -> State:
    return state.with_view(lines=not state.view_state.shows_lines(scene))


def _toggle_overlay(state: State, scene: Scene) -> State:
    return state.with_view(overlay=not state.view_state.overlay)


def _toggle_gliding(state: State, scene: Scene) -> State:
    gliding = not state.gliding
    return replace(state, gliding=gliding).with_notice("Glides" if gliding else "Cuts", GLIDE_NOTICE_S)


def _reset_rigs(state: State, scene: Scene) -> State:
    return state.with_view(adjustments={})


def _request_screenshot(state: State, scene: Scene) -> State:
    return replace(state, wants_screenshot=True)


def _request(request: str) -> Action:
    return lambda state, scene: replace(state, request=request)


def _quit(state: State, scene: Scene) -> State:
    return replace(state, running=False)


STAGE_BINDING = Binding(
    "n / b", "Next / previous stage", {"n": _cycle_stage(1), "b": _cycle_stage(-1)}, in_games=False
)
BINDINGS = (
    Binding("Space or c", "Next view", dict.fromkeys(["space", "c"], _cycle_view(1))),
    Binding("Enter or C", "Previous view", dict.fromkeys(["Return", "KP_Enter", "C"], _cycle_view(-1))),
    Binding(
        "1–8",
        "That rig: in the main pane of all, or alone",
        {key: _choose_rig(rig) for rig, key in RIG_KEYS if rig != DIRECTOR},
    ),
    Binding("9", "The director, in the same place", {"9": _choose_rig(DIRECTOR)}),
    Binding(
        "x / z",
        "Next / previous train or run",
        {"x": _cycle_subject(1), "z": _cycle_subject(-1)},
        applies=lambda scene: len(scene.subjects) > 1,
    ),
    Binding("g", "Glide or cut between rigs and trains", {"g": _toggle_gliding}),
    STAGE_BINDING,
    *TRANSPORT_BINDINGS,
    *PLOT_BINDINGS,
    Binding("t", "Trails", {"t": _toggle_trails}),
    Binding("l", "Lines", {"l": _toggle_lines}),
    Binding(
        "k",
        "Colour a run's line by speed, gap or channel",
        {"k": _cycle_colouring},
        in_games=False,
        applies=lambda scene: bool(scene.replays),
    ),
    Binding("v", "Next look", {"v": _request("next look")}, in_games=False),
    Binding("F11 or f", "Full screen", dict.fromkeys(["F11", "f"], _request("full screen"))),
    Binding("i", "Labels, readout, minimap and timeline", {"i": _toggle_overlay}),
    Binding("Click", "Follow a train or run, or make a pane the main one", {}),
    Binding("Drag, wheel", "Turn and zoom the rig under the pointer", {}),
    Binding("Right or middle drag", "Pan, which frees the rig from its subject", {}, in_games=False),
    Binding("0", "Undo the turning, zooming and panning", {"0": _reset_rigs}),
    Binding("F12 or o", "Save a screenshot", dict.fromkeys(["F12", "o"], _request_screenshot)),
    *KEEPING_BINDINGS,
    Binding("h", "Help", {"h": _toggle_help}),
    Binding("q or Escape", "Quit", dict.fromkeys(["q", "Escape"], _quit)),
)


class Keymap:
    """The keys in force: a game's, if there is one, and then those of the viewer that it leaves."""

    def __init__(self, game: Sequence[Binding] = ()) -> None:
        taken = {key for binding in game for key in binding.actions}
        if game:
            taken |= UNSAFE_IN_GAMES
        allowed = [binding for binding in BINDINGS if binding.in_games or not game]
        remaining = [_without_keys(binding, taken) for binding in allowed]
        bindings = [*game, *filter(None, remaining)]
        self._actions = {key: action for binding in bindings for key, action in binding.actions.items()}
        self._bindings = bindings
        self.help = _help_lines(bindings)
        """The lines of all its keys."""

    def help_for(self, scene: Scene, stage_count: int) -> tuple[tuple[str, str], ...]:
        """The lines of the keys that do something here."""
        return _help_lines(
            binding
            for binding in self._bindings
            if binding.applies(scene) and (stage_count > 1 or binding is not STAGE_BINDING)
        )

    def respond(self, state: State, scene: Scene, event: Event) -> State:
        """To a key that goes down or repeats. One in the place of a game's control does nothing else."""
        if self.controls([event.place]) or (event.kind == "key repeat" and event.key not in REPEATING_KEYS):
            return state
        return self.press(state, scene, event.key)

    def press(self, state: State, scene: Scene, key: str) -> State:
        action = self._action(key)
        return action(state, scene) if callable(action) else state

    def controls(self, held: Iterable[str]) -> set[str]:
        """The game's controls that the keys in these places work."""
        return {action for action in map(self._action, held) if isinstance(action, str)}

    def _action(self, key: str) -> Action | str | None:
        return self._actions.get(key) or self._actions.get(key.lower())  # so that Caps Lock disables nothing


def _help_lines(bindings: Iterable[Binding]) -> tuple[tuple[str, str], ...]:
    return tuple((binding.keys, binding.meaning) for binding in bindings)


def _without_keys(binding: Binding, taken: set[str]) -> Binding | None:
    """What is left of a binding when a game has taken some keys; None if it has taken them all."""
    actions = {key: action for key, action in binding.actions.items() if key not in taken}
    if len(actions) == len(binding.actions):
        return binding
    return replace(binding, keys=" or ".join(actions), actions=actions) if actions else None
