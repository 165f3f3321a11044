"""The keys of the plots."""

from dataclasses import replace

from trainview.scene.scene import Scene
from trainview.window.bindings import Binding
from trainview.window.state import State


def _has_logs(scene: Scene) -> bool:
    return bool(scene.logs)


def _toggle_plots(state: State, scene: Scene) -> State:
    view_state = state.view_state
    if not scene.logs:
        return state
    if view_state.placed_plots(scene):
        return state.with_notice("This layout has its own plots")
    choices = replace(view_state.plot_choices, shows_list=False)
    return state.with_view(plots=not view_state.plots, plot_choices=choices)


def _toggle_list(state: State, scene: Scene) -> State:
    """The list brings back hidden plots, so that its choices can be seen."""
    if not scene.logs:
        return state
    choices = state.view_state.plot_choices
    return state.with_view(plots=True, plot_choices=replace(choices, shows_list=not choices.shows_list))


PLOT_BINDINGS = (
    Binding("y", "Plots", {"y": _toggle_plots}, in_games=False, applies=_has_logs),
    Binding(
        "Tab", "Choose channels and laps to plot", {"Tab": _toggle_list}, in_games=False, applies=_has_logs
    ),
)
