from dataclasses import replace

import pytest

from trainview.hud.display import Hit
from trainview.hud.minimap import Minimap
from trainview.hud.text_widgets import Help
from trainview.options.cameras import Pane
from trainview.scene.view_state import ViewState
from trainview.window.events import Event
from trainview.window.pointer import Pointer
from trainview.window.state import State

LAYOUT = [(Pane("drone"), (0, 0, 100, 100)), (Pane("cab"), (100, 0, 200, 100))]
START = State(view_state=ViewState(), shows_help=True)
CLICK = [("press", 150), ("move", 152), ("release", 152)]
DRAG = [("press", 150), ("move", 120), ("move", 50), ("release", 50)]
WHEEL = [("wheel up", 150)]


def after(events, widget=None, covers=range(140, 160)):
    def hit_test(x, y):
        return Hit(widget, (0, 0)) if widget and x in covers else None

    state, pointer = START, Pointer(mouse_look=False)
    for kind, x in events:
        state = pointer.handle(state, Event(kind, "", (x, 50)), LAYOUT, hit_test)
    return state


def test_a_click_promotes_a_pane():
    assert after(CLICK) == START.with_view(main="cab")


@pytest.mark.parametrize("events", [DRAG, WHEEL])
def test_drag_and_wheel_adjust_only_the_rig_where_they_began(events):
    view_state = after(events).view_state
    assert (view_state.main, list(view_state.adjustments)) == ("drone", ["cab"])


@pytest.mark.parametrize("events", [CLICK, DRAG, WHEEL])
def test_a_widget_shields_the_pane_behind_it(events):
    assert after(events, Minimap()) == START


def test_a_drag_goes_on_across_a_widget():
    assert after(DRAG, Minimap(), covers=range(130)) == after(DRAG)


def test_a_click_on_the_help_closes_it_and_does_nothing_else():
    assert after(CLICK, Help()) == replace(START, shows_help=False)
