from dataclasses import replace

import pytest

from trainview.hud.context import HudContext
from trainview.hud.controls import Gesture, Response
from trainview.hud.display import Hit
from trainview.hud.messages import Messages
from trainview.hud.text_widgets import Help, Readout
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


class OneWidget:
    """A HUD with one widget, over some columns of pixels."""

    def __init__(self, widget, covers):
        self.widget, self.covers = widget, covers

    def hit_test(self, context, x, y):
        return Hit(self.widget, (0, 0)) if self.widget and x in self.covers else None


class Slider:
    """A control that seeks to a second for each pixel."""

    def __init__(self):
        self.gestures = []

    def respond(self, context, gesture):
        self.gestures.append(gesture)
        return Response(t=gesture.x, view={"trails": True})


@pytest.fixture
def after(robotrace):
    def after(events, widget=None, covers=range(140, 160)):
        state, pointer = START, Pointer(mouse_look=False, hud=OneWidget(widget, covers))
        for kind, x in events:
            context = HudContext.from_layout(
                robotrace, state.t, state.view_state, Messages(), (200, 100), LAYOUT
            )
            state = pointer.respond(state, Event(kind, "", (x, 5)), context)
        return state

    return after


def test_a_click_promotes_a_pane(after):
    assert after(CLICK) == START.with_view(main="cab")


@pytest.mark.parametrize("events", [DRAG, WHEEL])
def test_drag_and_wheel_adjust_only_the_rig_where_they_began(after, events):
    view_state = after(events).view_state
    assert (view_state.main, list(view_state.adjustments)) == ("drone", ["cab"])


@pytest.mark.parametrize("events", [CLICK, DRAG, WHEEL])
def test_a_widget_shields_the_pane_behind_it(after, events):
    assert after(events, Readout()) == START


def test_a_drag_goes_on_across_a_widget(after):
    assert after(DRAG, Readout(), covers=range(130)) == after(DRAG)


def test_a_click_on_the_help_closes_it_and_does_nothing_else(after):
    assert after(CLICK, Help()) == replace(START, shows_help=False)


def test_a_control_gets_a_whole_drag_and_the_wheel(after):
    slider = Slider()
    assert after(DRAG, slider) == replace(START, t=50).with_view(trails=True)
    after(WHEEL, slider)
    kinds = [("press", 150), ("drag", 120), ("drag", 50), ("wheel up", 150)]
    assert slider.gestures == [Gesture(kind, x, 5, (150, 5)) for kind, x in kinds]


def test_the_clock_stands_still_until_a_seeking_drag_ends(after):
    assert after(DRAG[:-1], Slider()).advanced(1).t == 50
    assert after(DRAG, Slider()).advanced(1).t == 51
