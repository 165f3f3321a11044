"""The timeline, the minimap and the transport's keys, worked through the pointer and the keymap."""

from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest

import trainview as tv
from trainview.hud.context import HudContext
from trainview.hud.display import Hud
from trainview.hud.messages import Messages
from trainview.hud.minimap import Minimap
from trainview.hud.text_widgets import PaneLabels, Readout
from trainview.hud.time_marks import Span, passings_in, sections_of
from trainview.hud.timeline import Parts, Timeline
from trainview.hud.timeline_images import clock_time
from trainview.scene.view_state import ViewState
from trainview.window.events import Event
from trainview.window.keys import Keymap
from trainview.window.pointer import Pointer
from trainview.window.state import RIG_KEYS, State
from trainview.window.transport import played

LAP_TIMES = [20, 22, 19, 21]


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """Four laps of a three-lobed course, and half of a fifth."""
    ends = np.cumsum([0, *LAP_TIMES, 20])
    times = np.arange(0, ends[-1] - 10, 0.1)
    angles = 2 * np.pi * np.interp(times, ends, np.arange(len(ends)))
    radii = 100 + 30 * np.sin(3 * angles)
    path = tmp_path_factory.mktemp("session") / "session.csv"
    rows = np.c_[times, radii * np.cos(angles), radii * np.sin(angles)]
    np.savetxt(path, rows, delimiter=",", header="t,x,y", comments="")
    return tv.load_scene(path)


class Desk:
    """A window without pixels."""

    def __init__(self, scene, size=(1280, 720), is_game=False, **state):
        self.scene, self.size, self.is_game = scene, size, is_game
        self.state = State(view_state=ViewState(), **state)
        self.pointer = Pointer(mouse_look=False)

    @property
    def context(self):
        state, size = self.state, self.size
        panes = self.scene.cameras.panes("all", "drone", size[0] / size[1])
        layout = [(pane, tuple(round(a * b) for a, b in zip(pane.area, size * 2))) for pane in panes]
        messages = state.messages(self.scene, "", (), self.is_game)
        return HudContext.from_layout(self.scene, state.t, state.view_state, messages, size, layout)

    @property
    def parts(self):
        return Parts.from_context(self.context, self.context.timeline_area)

    def do(self, kind, pixel):
        self.state = self.pointer.respond(self.state, Event(kind, "", pixel), self.context)

    def click(self, pixel):
        self.do("press", pixel)
        self.do("release", pixel)

    def press(self, keys):
        for key in keys.split():
            self.state = Keymap().press(self.state, self.scene, key)
        return self.state.t

    def play(self, seconds):
        self.state = played(self.state, self.scene, seconds)
        return self.state.t


def across(area, share):
    left, top, right, bottom = area
    return round(left + share * (right - left)), (top + bottom) // 2


def box(card):
    return card.left, card.top, card.left + card.size[0], card.top + card.size[1]


def test_the_upper_lane_spans_the_scene_and_the_lower_one_the_lap(session):
    desk = Desk(session)
    desk.click(across(desk.parts.whole.area, 0.5))
    assert desk.state.t == pytest.approx(session.duration / 2, abs=0.1)
    desk.click(across(desk.parts.lap.area, 0.25))
    assert desk.state.t == pytest.approx(42 + 19 / 4, abs=0.1)


def test_the_scene_holds_still_during_a_drag_and_plays_on_after_it(session):
    desk = Desk(session)
    desk.do("press", across(desk.parts.whole.area, 0.2))
    desk.do("move", (across(desk.parts.whole.area, 0.6)[0], 100))
    held = desk.play(1)
    assert held == pytest.approx(0.6 * session.duration, abs=0.1)
    desk.do("release", (0, 0))
    assert desk.play(1) == held + 1


@pytest.mark.parametrize("lap", [1, 3, 7, 1000])
@pytest.mark.parametrize(("x", "share"), [(-500, 0), (5000, 1)])
def test_a_drag_past_an_end_stays_in_the_trains_lap(robotrace, lap, x, share):
    period = robotrace.trains[0].period
    desk = Desk(robotrace, t=(lap + 0.5) * period)
    desk.do("press", across(desk.parts.whole.area, 0.5))
    for y in range(3):
        desk.do("move", (x, y))
    assert desk.state.t == pytest.approx((lap + share) * period, abs=1e-3)


def test_the_buttons_pause_and_set_the_speed(session):
    desk = Desk(session)
    desk.click(across(desk.parts.button, 0.5))
    assert desk.state.paused
    rates = []
    for share in [0.9] * 5 + [0.1, 0.5, 0.1]:
        desk.click(across(desk.parts.speed, share))
        rates.append(desk.state.rate)
    assert rates == [2, 4, 8, 16, 16, 8, 1, 0.5]


def test_keys_go_to_laps(session):
    desk = Desk(session, t=5, paused=True)
    times = [desk.press(key) for key in ["Next"] * 5 + ["Prior", "Right Prior", "Home", "Prior"]]
    assert times == pytest.approx([20, 42, 61, 82, 82, 61, 61, 0, 0], abs=0.1)


def test_going_back_while_playing_gets_past_the_lap_just_begun(session):
    desk = Desk(session, t=50)
    desk.press("Prior")
    desk.play(0.3)
    assert desk.press("Prior") == pytest.approx(20, abs=0.1)


@pytest.mark.parametrize("name", ["session", "robotrace"])
def test_keys_visit_every_corner_across_laps_and_come_back(request, name):
    scene = request.getfixturevalue(name)
    apexes = [passing.t for passing in passings_in(scene, 0, Span(0.01, 2 * sections_length(scene)))]
    desk = Desk(scene, t=0.01, paused=True)
    assert len(apexes) >= 6
    assert [desk.press("u") for _ in apexes] == pytest.approx(apexes)
    assert [desk.press("j") for _ in apexes[1:]] == pytest.approx(apexes[-2::-1])


def sections_length(scene):
    return LAP_TIMES[0] if scene.duration else scene.trains[0].period


def test_a_runs_sections_share_out_the_scene_and_one_is_the_best(session):
    sections = sections_of(session, 0)
    assert (sections[0].start, sections[-1].stop) == (0, session.duration)
    assert all(first.stop == second.start for first, second in pairwise(sections))
    assert [section.number for section in sections if section.is_best] == [3]


@pytest.mark.parametrize(
    ("keys", "loop"),
    [
        ("Right ; Right '", (5, 10)),
        ("Right F5 Right F6 F6", (5, None)),
        ("Right ; ;", (None, None)),
        ("Right ; Right ' F7", (None, None)),
        ("Right ' Right ;", (10, None)),
        ("Right Right ; Left '", (None, 5)),
        ("Right ; '", (None, 5)),
        ("'", (None, None)),
    ],
)
def test_the_in_point_always_comes_before_the_out_point(session, keys, loop):
    desk = Desk(session)
    desk.press(keys)
    assert desk.state.loop == loop


def test_a_loop_repeats_without_losing_time_and_can_be_left(session):
    desk = Desk(session, t=9, loop=(5, 10))
    assert [desk.play(0.75) for _ in range(3)] == [9.75, 5.5, 6.25]
    assert desk.press("Right") + 1 == desk.play(1)
    assert desk.play(session.duration) == 5


def test_with_only_trains_it_fades_until_the_pointer_moves(robotrace, session):
    def is_shown(desk):
        desk.play(3)
        return desk.context.timeline_area is not None

    assert is_shown(Desk(session)) and is_shown(Desk(robotrace, paused=True))
    desk = Desk(robotrace)
    assert not is_shown(desk)
    desk.do("move", (600, 300))
    assert desk.context.timeline_area
    desk.do("move", across(desk.parts.lap.area, 0.5))
    assert is_shown(desk)


def test_games_screenshots_and_videos_have_none(session):
    screenshot = Desk(session)
    screenshot.state = screenshot.state.for_screenshot()
    video = replace(Desk(session).context, messages=Messages())
    for context in (Desk(session, is_game=True).context, screenshot.context, video):
        assert not list(Timeline().cards(context))


def test_pane_labels_show_the_keys_that_choose_them_but_not_in_a_video(session):
    window = Desk(session).context
    for rig, key in RIG_KEYS:
        assert Keymap().press(Desk(session).state, session, key).view_state.main == rig
    pairs = zip(PaneLabels().cards(window), PaneLabels().cards(replace(window, messages=Messages())))
    assert all(keyed.image.width > plain.image.width for keyed, plain in pairs)


@pytest.mark.parametrize("size", [(640, 360), (854, 480), (1920, 1080), (3840, 2160), (720, 1280)])
def test_it_covers_neither_the_readout_nor_the_minimap(session, size):
    desk = Desk(session, size, t=30)
    desk.do("move", across(desk.parts.lap.area, 0.02))
    context = desk.context
    cards = [box(card) for widget, card in Hud().layout(context) if isinstance(widget, Readout | Minimap)]
    assert len(cards) == 2
    for first, second in combinations([*cards, context.timeline_area], 2):
        assert (np.minimum(first[2:], second[2:]) <= np.maximum(first[:2], second[:2])).any()
    boxes = np.array([box(card) for card in Timeline().cards(context)])
    assert (boxes[:, :2] >= context.timeline_area[:2]).all() and (boxes[:, 2:] <= size).all()


def test_within_a_lap_only_the_clock_is_drawn_again(session):
    desk, timeline = Desk(session, t=25), Timeline()
    before = list(timeline.cards(desk.context))
    desk.play(3)
    changed = [new for old, new in zip(before, timeline.cards(desk.context)) if new.image is not old.image]
    assert [box(card) for card in changed] == [desk.parts.clock]


@pytest.mark.parametrize(("name", "now", "then"), [("session", 45, 57), ("robotrace", 2, 7)])
def test_a_click_on_the_minimap_seeks_within_the_present_lap(request, name, now, then):
    scene = request.getfixturevalue(name)
    (card,) = Minimap().cards(Desk(scene, t=then).context)
    x, y = (card.dots.centres[-1] + (card.left, card.top)).astype(int).tolist()
    desk, game = Desk(scene, t=now), Desk(scene, t=now, is_game=True)
    desk.click((x, y))
    assert desk.state.t == pytest.approx(then, abs=0.15)
    game.click((x, y + 1))
    assert game.state.t == now


@pytest.mark.parametrize(
    ("seconds", "decimals", "words"),
    [(7.364, 2, "0:07.36"), (59.999, 2, "1:00.00"), (725, 0, "12:05"), (3723.4, 1, "1:02:03.4")],
)
def test_clock_times(seconds, decimals, words):
    assert clock_time(seconds, decimals) == words
