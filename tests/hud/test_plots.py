import pickle
from dataclasses import replace

import logs
import numpy as np
import pytest
from PIL import Image

import trainview as tv
from trainview.exporting.frames import Frame, with_plotted_channels
from trainview.hud.axes import Axis
from trainview.hud.context import HudContext, pane_rectangle
from trainview.hud.curves import draw_curve, envelopes_of
from trainview.hud.messages import Messages
from trainview.hud.pedals import Pedals, gauges_of
from trainview.hud.plot_layout import panels_of
from trainview.hud.plot_list import PlotList
from trainview.hud.plots import Plots, plotted_laps
from trainview.scene.corners import corners_of, passings_of
from trainview.scene.plots import PlotChoices, plottable
from trainview.scene.view_state import ViewState
from trainview.window.events import Event
from trainview.window.keys import Keymap
from trainview.window.pointer import Pointer
from trainview.window.state import State

START = State(view_state=ViewState(plots=True), t=1)
LAYOUT = 'layout.own = [{{ rig = "chase", area = [0, 0, 0.5, 1] }}, {{ {}, area = [0.5, 0, 1, 1] }}]'


def write_log(path, steering_sign=1, **options):
    """Its throttle is its distance along the lap, so every value says where it was read."""
    log = logs.lap(**options)
    inputs = {
        "throttle": log["s"] % logs.COURSE.length,
        "steering": steering_sign * np.gradient(log["heading"], log["t"]),
        "gear": 1 + log["t"] // 3 % 4,
        "電池電圧": 8 - log["t"] / 50,
    }
    columns = {name: log[name] for name in "txy"} | inputs
    np.savetxt(
        path, np.c_[*columns.values()], "%.8g", ",", header=",".join(columns), comments="", encoding="utf-8"
    )
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("logs")


@pytest.fixture(scope="module")
def pair(folder):
    """The second loses half a second between 5 and 8 m."""
    return write_log(folder / "quick.csv"), write_log(folder / "slow.csv", -1, slow=(5, 8, 0.5))


@pytest.fixture(scope="module")
def race(pair):
    return tv.load_scene(*pair)


@pytest.fixture(scope="module")
def session(folder):
    return tv.load_scene(write_log(folder / "session.csv", laps=4, slow=(25, 28, 0.5), rate=50))


def context(scene, state=START, size=(1280, 720)):
    panes = state.view_state.panes(scene, size[0] / size[1])
    layout = [(pane, pane_rectangle(pane.area, size)) for pane in panes]
    return HudContext.from_layout(scene, state.t, state.view_state, Messages(), size, layout)


def panel(scene, state=START):
    shown = context(scene, state)
    return panels_of(shown, len(plotted_laps(shown).all))[0]


def pixel_at(scene, distance, state=START):
    return int(panel(scene, state).x_axis.pixels(distance)), 650


def after(scene, state, *events):
    pointer = Pointer(mouse_look=False)
    for kind, position in events:
        state = pointer.respond(state, Event(kind, "", position), context(scene, state))
    return state


def clicked(scene, state, position):
    return after(scene, state, ("press", position), ("release", position))


def test_the_default_plots_are_speed_gap_and_the_inputs_that_were_logged(race, pair, robotrace):
    assert START.view_state.plots_under_cameras(race) == ("speed", "gap", "throttle", "steering")
    assert START.view_state.plots_under_cameras(tv.load_scene(pair[0])) == ("speed", "throttle", "steering")
    assert START.view_state.panes(robotrace, 2) == ViewState().panes(robotrace, 2)


def test_each_lap_is_read_at_the_followed_cars_place(race):
    state = replace(START, t=6).with_view(subject=1)
    laps = plotted_laps(context(race, state))
    assert laps.values(["throttle"])[0] == pytest.approx([laps.distance] * 2, abs=0.05)
    assert laps.values(["gap"])[0] == pytest.approx([0.5, 0], abs=0.01)
    assert f"{laps.values(['gap'])[0, 0]:+.3f} to quick" in race.replays[1].readout(6)
    assert laps.values(["speed"])[0][0] == pytest.approx(race.replays[1].run.speed(6))


def test_a_lap_taken_from_a_session_is_read_at_its_own_time(session):
    scene = tv.load_scene(session.sources[0], lap="3,2")
    for t in (0.5, 4, 7):
        voltage = plotted_laps(context(scene, replace(START, t=t))).values(["電池電圧"])[0][0]
        assert voltage == pytest.approx(scene.replays[0].run.channels["電池電圧"].at(t), abs=1e-4)


def test_corners_have_the_numbers_of_a_comparison_and_are_passed_in_order(race, pair, session):
    compared = [(corner["number"], corner["apex"]) for corner in tv.compare(*pair)["corners"]]
    assert [(corner.number, corner.apex) for corner in corners_of(race, 0)] == compared != []
    numbers = [corner.number for corner in corners_of(session, 0)]
    assert [passing.corner.number for passing in passings_of(session, 0)] == 4 * numbers


def test_a_train_is_at_the_apex_when_it_passes_a_corner(robotrace):
    train, passings = robotrace.trains[0], passings_of(robotrace, 0)
    assert len(passings) == len(corners_of(robotrace, 0)) > 3
    for t, corner in passings:
        assert train.distance(t) % train.track.length == pytest.approx(corner.apex)


def test_a_click_brings_the_car_and_the_cursor_to_that_place(race, session):
    for scene, start in ((race, START), (session, replace(START, t=25))):
        position = pixel_at(scene, 12, start)
        state = clicked(scene, start, position)
        assert scene.replays[0].lap_at(state.t) is scene.replays[0].lap_at(start.t)
        assert plotted_laps(context(scene, state)).distance == pytest.approx(12, abs=0.02)
        assert list(Plots().cards(context(scene, state)))[-1].left == position[0]


def test_a_drag_past_either_end_stays_in_its_lap(session):
    start = replace(START, t=15)
    lap = session.replays[0].lap_at(15)
    for x, end in ((5000, lap.start + lap.time), (-50, lap.start)):
        moves = [("move", (x + step, 650)) for step in range(4)]
        assert after(session, start, ("press", (600, 650)), *moves).t == pytest.approx(end, abs=0.01)


def test_rigs_plan_again_when_a_long_drag_ends(session):
    drag = [("press", (200, 650)), ("move", (1200, 650))]
    assert after(session, START, *drag).view_state.skimming
    assert not after(session, START, *drag).advanced(0.3).advanced(0.01).view_state.skimming
    assert after(session, START, *drag, ("release", (1200, 650))).view_state == START.view_state
    planned, skimmed = (ViewState(skimming=flag).camera(session, 0, 7, 2).target for flag in (False, True))
    assert skimmed == pytest.approx(planned, abs=0.2 * session.lines[0].car_length)


def test_the_wheel_zooms_about_the_pointer_and_back_to_the_whole_lap(race):
    position = pixel_at(race, 12)
    near = after(race, START, *[("wheel up", position)] * 30)
    low, high = panel(race, near).span
    assert high - low < 0.2 and abs(pixel_at(race, 12, near)[0] - position[0]) < 200
    assert panel(race, near).x_axis.value_at(position[0] + 0.5) == pytest.approx(12, abs=0.02)
    assert list(Plots().cards(context(race, near)))[-1].opacity == 0  # the car is elsewhere
    assert after(race, near, *[("wheel down", (300, 650))] * 30) == START


def test_the_list_chooses_channels_and_laps(session):
    def ticked(state, column, row):
        (card,) = PlotList().cards(context(session, state))
        return clicked(
            session, state, (card.left + 30 + column * card.image.width // 2, card.top + 21 * row + 30)
        )

    opened = clicked(session, START, (40, panel(session).area[1] + 10))
    assert opened == Keymap().press(START, session, "Tab")
    assert ticked(opened, 0, 4).view_state.plots_under_cameras(session)[-1] == "gear"
    assert "speed" not in ticked(opened, 0, 0).view_state.plots_under_cameras(session)
    slow = plotted_laps(context(session, replace(ticked(opened, 1, 1), t=5)))
    assert [lap.lap.number for lap in slow.all[::2]] == [1, 2]
    assert slow.values(["gap"])[0] == pytest.approx([0, 0, 0.5], abs=0.01)
    assert not ticked(opened, 0, -1).view_state.plot_choices.shows_list


def test_choices_from_another_scene_are_left_out(race):
    choices = PlotChoices(
        quantities=("oil",), laps=(plotted_laps(context(race)).replay.first_lap._replace(lap=9),)
    )
    state = START.with_view(plot_choices=choices)
    assert panel(race, state).quantities == panel(race).quantities
    assert not plotted_laps(context(race, state)).compared


@pytest.mark.parametrize("size", [(854, 480), (3840, 2160), (720, 1280), (200, 90), (16, 16), (30, 900)])
def test_plots_stay_in_the_picture_and_under_the_cameras(race, size):
    shown = context(race, START.with_view(plot_choices=PlotChoices(shows_list=True)), size)
    cards = list(Plots().cards(shown))
    assert bool(cards) == (min(size) >= 480)
    for card in cards:
        assert card.top >= max(area[3] for area in shown.rectangles)
        assert card.left + card.image.width <= size[0] and card.top + card.image.height <= size[1]
    assert len(list(PlotList().cards(shown))) == 1


def test_the_large_image_changes_only_with_the_lap(session):
    plots = Plots()
    first, later, next_lap = (
        next(plots.cards(context(session, replace(START, t=t)))).image for t in (1, 5, 15)
    )
    assert first is later is not next_lap


def test_a_worker_draws_the_plots_that_the_window_drew(session):
    view_state = ViewState(
        plots=True, plot_choices=PlotChoices(quantities=("電池電圧", "gap"), zoom=(0.2, 0.6))
    )
    (sent,) = pickle.loads(pickle.dumps(with_plotted_channels([Frame(session, 15, view_state)])))
    assert "電池電圧" not in pickle.loads(pickle.dumps(session)).logs[0].run.channels
    window = Plots()
    list(window.cards(context(session)))  # what it drew before does not matter
    state = State(view_state=view_state, t=15)
    shown, exported = window.cards(context(session, state)), Plots().cards(context(sent.scene, state))
    assert [card.image.tobytes() for card in shown] == [card.image.tobytes() for card in exported]


def test_files_have_plots_only_when_asked(race, robotrace, tmp_path):
    for plots in (None, True):
        tv.export(race, tmp_path / "frame.png", size=(640, 360), plots=plots, quality="live")
        is_dark = np.asarray(Image.open(tmp_path / "frame.png").convert("L"))[-60:].mean() < 50
        assert is_dark == bool(plots)
    with pytest.raises(tv.InputError, match="no run to plot"):
        tv.export(robotrace, tmp_path / "trains.png", plots=True)


def load_layout(folder, pane, runs='run = [{ log = "quick.csv" }]'):
    (folder / "scene.toml").write_text(f"{runs}\n{LAYOUT.format(pane)}", "utf-8")
    return tv.load_scene(folder / "scene.toml")


def test_a_layout_places_any_channel_and_workers_get_it(folder, pair):
    scene = pickle.loads(pickle.dumps(load_layout(folder, 'plot = "電池電圧"')))
    state = START.with_view(view="own")
    assert [pane.rig for pane in context(scene, state).panes] == ["chase"]
    assert panel(scene, state).area == (641, 0, 1280, 720)
    assert plotted_laps(context(scene, state)).values(["電池電圧"])[0] == pytest.approx([7.98])
    assert load_layout(folder, 'plot = "Throttle"').layouts["own"][1].plot == "throttle"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (['plot = "throtle"'], "no channel called 'throtle' to plot.*throttle"),
        (['plot = "speed", rig = "cab"'], "not both"),
        (['plot = "speed"', 'line = [{ track = "sprint.csv" }]'], "no run to plot"),
    ],
)
def test_a_wrong_plot_is_refused(folder, pair, arguments, message):
    with pytest.raises(tv.InputError, match=f"layout.own.*{message}"):
        load_layout(folder, *arguments)


def test_the_steering_bar_goes_left_in_a_left_turn_whatever_the_sign(race, robotrace):
    for index, replay in enumerate(race.replays):
        steering = gauges_of(replay)[-1]
        for t, corner in passings_of(race, index):
            start, stop = steering.span(t)
            assert (start + stop < 1) == (corner.direction == "left")
    assert len(list(Pedals().cards(context(race)))) == 1
    assert not list(Pedals().cards(context(robotrace)))


def drawn(values_at, sample_count=100):
    """The ink (rows, columns) of a curve 2 pixels wide, where x and y are pixels."""
    pixels = np.zeros((60, 100, 4), np.uint8)
    (envelope,) = envelopes_of(lambda x: values_at(x)[None], Axis(0, 100, 0, 100), sample_count)
    draw_curve(pixels, 0, envelope, Axis(0, 60, 60, 0), (255, 255, 255), 2)
    return pixels[::-1, :, 0] / 255


@pytest.mark.parametrize("slope", [0, 0.1, 0.5])
def test_a_curve_lies_on_its_values_and_has_its_width(slope):
    ink = drawn(lambda x: 5.3 + slope * x)[:, 5:95]
    middles = (np.arange(60) + 0.5) @ ink / ink.sum(axis=0)
    assert middles == pytest.approx(5.3 + slope * np.arange(5.5, 95), abs=0.1)
    assert ink.sum(axis=0) == pytest.approx(2 * np.hypot(1, slope), abs=0.2)


def test_a_curve_keeps_a_spike_of_one_sample_and_a_hole():
    samples = np.full(10_001, 10.0)
    samples[2001] = 50
    samples[6000:7000] = np.nan
    ink = drawn(lambda x: samples[np.rint(100 * x).astype(int)], len(samples))
    assert ink[48, 19:21].sum() > 1.5
    assert not ink[:, 62:68].any()


def test_the_lists_button_is_drawn_in_the_window_and_not_in_an_export(race):
    def colours_at_button(messages):
        shown = replace(context(race), messages=messages)
        image = next(iter(Plots().cards(shown))).image
        return len(image.crop((0, 0, panel(race).gutter, panel(race).header_height)).getcolors(4096))

    assert colours_at_button(Messages()) == 1
    assert colours_at_button(Messages(rig_keys=(("drone", "1"),))) > 1


def test_a_quantity_is_listed_once_in_any_letter_case(tmp_path):
    log = logs.lap()
    path = logs.write(tmp_path / "a.csv", log, Speed=log["speed"])
    assert plottable(tv.load_scene(path, scenery="none")) == ["speed", "gap", "x", "y"]
