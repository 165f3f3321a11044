"""Playing, pausing and seeking."""

from dataclasses import replace

from trainview.scene.scene import Scene
from trainview.window.bindings import Action, Binding
from trainview.window.state import State

STEP_S = 1 / 30  # one frame of a default export
SEEK_S = 5
MIN_RATE, MAX_RATE = 1 / 16, 16  # four presses each way
RESTART_DELAY_S = 1.5  # from the end of the runs until they start again


def played(state: State, scene: Scene, seconds: float) -> State:
    """After this much real time. Runs start again after their end."""
    state = state.advanced(seconds)
    if scene.duration and state.t > scene.duration + RESTART_DELAY_S and not state.paused:
        return replace(state, t=0)
    return state


def _step(seconds: float) -> Action:
    return lambda state, scene: replace(state, paused=True, t=max(state.t + seconds, 0))


def _seek(seconds: float) -> Action:
    return lambda state, scene: replace(state, t=max(state.t + seconds, 0))


def _scale_rate(factor: float) -> Action:
    return lambda state, scene: replace(state, rate=min(max(state.rate * factor, MIN_RATE), MAX_RATE))


def _toggle_pause(state: State, scene: Scene) -> State:
    return replace(state, paused=not state.paused)


TRANSPORT_BINDINGS = (
    Binding("p", "Pause", {"p": _toggle_pause}),
    Binding(", / .", "Step a frame back / on", {",": _step(-STEP_S), ".": _step(STEP_S)}, in_games=False),
    Binding("[ / ]", "Slower / faster", {"[": _scale_rate(0.5), "]": _scale_rate(2)}, in_games=False),
    Binding(
        "← / →",
        f"Seek {SEEK_S} s back / on",
        {"Left": _seek(-SEEK_S), "Right": _seek(SEEK_S)},
        in_games=False,
    ),
)
