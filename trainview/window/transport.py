"""Playing, pausing, seeking and looping."""

from dataclasses import replace
from math import inf

from trainview.hud.time_marks import EDGE_S, Span, passings_in, section_at
from trainview.scene.scene import Scene
from trainview.window.bindings import Action, Binding
from trainview.window.state import State

STEP_S = 1 / 30  # one frame of a default export
SEEK_S = 5
RESTART_DELAY_S = 1.5  # from the end of the runs until they start again
SAME_PLACE_S = STEP_S / 2  # times closer than this show the same frame
JUST_PASSED_S = 0.5  # real time: going back skips a mark this recent, or a second press could not get past it


def played(state: State, scene: Scene, seconds: float) -> State:
    """After this much real time. From the out point, or after the runs' end, it goes back to the in point."""
    later = state.advanced(seconds)
    if later.t == state.t:
        return later
    later = replace(later, t=state.view_state.pacing(scene, state.t).scene_time(state.rate * seconds))
    start = state.loop[0] or 0
    stop = state.loop[1]
    if stop is not None and start < stop and state.t <= stop < later.t:
        return replace(later, t=start + (later.t - stop) % (stop - start))
    if scene.duration and later.t > scene.duration + RESTART_DELAY_S:
        return replace(later, t=start)
    return later


def _step(seconds: float) -> Action:
    return lambda state, scene: replace(state, paused=True).at(state.t + seconds, scene)


def _seek(seconds: float) -> Action:
    return lambda state, scene: state.at(state.t + seconds, scene)


def _scale_rate(factor: float) -> Action:
    return lambda state, scene: state.with_rate(state.rate * factor)


def _toggle_pause(state: State, scene: Scene) -> State:
    return replace(state, paused=not state.paused, idle_s=0)


def _to_start(state: State, scene: Scene) -> State:
    return state.at(0, scene)


def _just_before(state: State) -> float:
    """The time that a mark must precede to count as the previous one."""
    return state.t - (SAME_PLACE_S if state.paused else JUST_PASSED_S * state.rate)


def _next_lap(state: State, scene: Scene) -> State:
    stop = section_at(scene, state.view_state.subject, state.t).stop
    return state.at(stop + EDGE_S if stop < (scene.duration or inf) else state.t, scene)


def _previous_lap(state: State, scene: Scene) -> State:
    return state.at(section_at(scene, state.view_state.subject, _just_before(state)).at(0), scene)


def _next_corner(state: State, scene: Scene) -> State:
    subject = state.view_state.subject
    start = state.t + EDGE_S
    stop = min(start + scene.subjects[subject].period, scene.duration or inf)
    passings = passings_in(scene, subject, Span(start, stop))
    return state.at(passings[0].t if passings else state.t, scene)


def _previous_corner(state: State, scene: Scene) -> State:
    subject = state.view_state.subject
    stop = _just_before(state)
    start = max(min(stop, section_at(scene, subject, stop).start) - scene.subjects[subject].period, 0)
    passings = passings_in(scene, subject, Span(start, stop))
    return state.at(passings[-1].t if passings else state.t, scene)


def _set_in_point(state: State, scene: Scene) -> State:
    """Or clear it, if it is here. An out point that would not come after it is dropped."""
    state = state.at(state.t, scene)
    start, stop = state.loop
    if start is not None and abs(state.t - start) < SAME_PLACE_S:
        return replace(state, loop=(None, stop))
    return replace(state, loop=(state.t, stop if stop and stop > state.t + SAME_PLACE_S else None))


def _set_out_point(state: State, scene: Scene) -> State:
    """Or clear it, if it is here. An in point that would not come before it is dropped."""
    state = state.at(state.t, scene)
    start, stop = state.loop
    if state.t < SAME_PLACE_S or (stop is not None and abs(state.t - stop) < SAME_PLACE_S):
        return replace(state, loop=(start, None))
    is_in_order = start is not None and start < state.t - SAME_PLACE_S
    return replace(state, loop=(start if is_in_order else None, state.t))


def _clear_loop(state: State, scene: Scene) -> State:
    return replace(state, loop=(None, None), idle_s=0)


TRANSPORT_BINDINGS = (
    Binding("p", "Pause", {"p": _toggle_pause}),
    Binding(", / .", "Step a frame back / on", {",": _step(-STEP_S), ".": _step(STEP_S)}, in_games=False),
    Binding(
        "- / + or [ / ]",
        "Slower / faster",
        dict.fromkeys(["-", "["], _scale_rate(0.5)) | dict.fromkeys(["+", "=", "]"], _scale_rate(2)),
        in_games=False,
    ),
    Binding(
        "← / →",
        f"Seek {SEEK_S} s back / on",
        {"Left": _seek(-SEEK_S), "Right": _seek(SEEK_S)},
        in_games=False,
    ),
    Binding("Home", "Go to the start", {"Home": _to_start}, in_games=False),
    Binding(
        "PgDn / PgUp", "Next / previous lap", {"Next": _next_lap, "Prior": _previous_lap}, in_games=False
    ),
    Binding("u / j", "Next / previous corner", {"u": _next_corner, "j": _previous_corner}, in_games=False),
    Binding(
        "; / ' or F5 / F6",
        "Set the in / out point of a loop",
        dict.fromkeys([";", "F5"], _set_in_point) | dict.fromkeys(["'", "F6"], _set_out_point),
        in_games=False,
    ),
    Binding("F7", "Clear the loop", {"F7": _clear_loop}, in_games=False),
)
