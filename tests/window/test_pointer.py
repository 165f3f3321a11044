from dataclasses import replace

import numpy as np
import pytest

from trainview.hud.context import HudContext
from trainview.hud.controls import Gesture, Response
from trainview.hud.display import Hit
from trainview.hud.messages import Messages
from trainview.hud.text_widgets import Help, Readout
from trainview.options.cameras import Pane
from trainview.scene.view_state import ViewState
from trainview.window.events import Event
from trainview.window.keys import Keymap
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


class Desk:
    """A pointer over a scene's real HUD, in two panes side by side."""

    def __init__(self, scene, rig="drone", is_game=False):
        self.scene, self.is_game = scene, is_game
        self.layout = [(Pane(rig), (0, 0, 640, 480)), (Pane("top"), (640, 0, 1280, 480))]
        self.pointer = Pointer(mouse_look=False)
        self.state = State(view_state=ViewState(view="quad1", overlay=False), t=2)

    def context(self):
        state = self.state
        messages = state.messages(self.scene, "", (), self.is_game)
        context = HudContext.from_layout(
            self.scene, state.t, state.view_state, messages, (1280, 480), self.layout
        )
        adjustments, subject = state.view_state.adjustments, state.view_state.subject
        cameras = [
            self.scene.cameras.adjusted(pane.rig, state.t, subject, 4 / 3, adjustments.get(pane.rig))
            for pane, _ in self.layout
        ]
        return replace(context, cameras=cameras)

    def do(self, kind, pixel, button="left"):
        self.state = self.pointer.respond(self.state, Event(kind, "", pixel, button), self.context())

    def drag(self, start, stop, button="left"):
        for kind, pixel in (("press", start), ("move", stop), ("release", stop)):
            self.do(kind, pixel, button)

    def pixel(self, point):
        across, up, _ = self.context().cameras[0].project(point, 4 / 3)
        return round(320 * (1 + across)), round(240 * (1 - up))


@pytest.mark.parametrize("button", ["right", "middle"])
@pytest.mark.parametrize("rig", ["drone", "top", "side"])
def test_in_a_pan_the_ground_follows_the_pointer(robotrace, rig, button):
    desk = Desk(robotrace, rig)
    target = desk.context().cameras[0].target
    desk.drag((320, 240), (350, 220), button)
    assert desk.pixel(target) == pytest.approx((350, 220), abs=3)


@pytest.mark.parametrize("rig", ["drone", "cab", "trackside", "director"])
def test_a_panned_rig_stands_still_until_it_is_reset(robotrace, rig):
    def eye(t):
        desk.state = replace(desk.state, t=t)
        return desk.context().cameras[0].position.tolist()

    desk = Desk(robotrace, rig)
    following = eye(9)
    eye(2)
    desk.drag((320, 240), (350, 220), "right")
    assert eye(2) == eye(9) != following
    desk.state = Keymap().press(desk.state, robotrace, "0")
    assert eye(9) == following


def test_a_new_stage_forgets_the_pan_and_the_loop(robotrace):
    desk = Desk(robotrace)
    desk.drag((320, 240), (350, 220), "right")
    state = replace(desk.state, loop=(1, 2)).on_new_stage()
    assert (state.t, state.loop, state.view_state.adjustments["drone"].free) == (0, (None, None), None)


def test_a_click_on_any_car_of_another_train_follows_it_again_after_a_pan(robotrace):
    desk = Desk(robotrace, "top")
    car = robotrace.poses(2).positions[robotrace.fleet.lead_cars[1] + 1]
    desk.drag((320, 240), tuple(np.subtract((640, 480), desk.pixel(car)).tolist()), "right")
    desk.drag(desk.pixel(car), desk.pixel(car))
    view_state = desk.state.view_state
    assert (view_state.subject, view_state.view, view_state.adjustments["top"].free) == (1, "quad1", None)


def test_a_click_on_the_followed_train_promotes_its_pane(robotrace):
    desk = Desk(robotrace)
    pixel = desk.pixel(robotrace.poses(2).positions[0])
    desk.drag(pixel, pixel)
    assert (desk.state.view_state.subject, desk.state.view_state.view) == (0, "drone")


def test_a_second_button_does_not_disturb_a_drag(robotrace):
    desk = Desk(robotrace)
    desk.do("press", (320, 240))
    desk.drag((320, 240), (350, 240), "right")
    desk.do("move", (380, 240))
    adjustment = desk.state.view_state.adjustments["drone"]
    assert adjustment.free is None and adjustment.turn == pytest.approx(-0.36)


def test_a_game_cannot_be_panned(robotrace):
    desk = Desk(robotrace, is_game=True)
    desk.drag((320, 240), (350, 220), "right")
    assert not desk.state.view_state.adjustments
