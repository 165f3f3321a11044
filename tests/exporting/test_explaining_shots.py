"""Shots that end early, set runs level, and show marks, plots and tables."""

from dataclasses import replace

import numpy as np
import pytest

import trainview as tv
from trainview.cameras.pacing import Pacing
from trainview.errors import InputError
from trainview.exporting.durations import default_seconds
from trainview.fonts import font_for
from trainview.hud.captions import Caption
from trainview.hud.context import HudContext, pane_rectangle
from trainview.hud.display import Hud
from trainview.hud.grid import fitted_grid
from trainview.hud.messages import Messages, Transport
from trainview.hud.minimap import Minimap
from trainview.hud.shot_cards import MarkLabels, ShotNotes, ShotTable
from trainview.hud.text import _wrap
from trainview.hud.text_widgets import Readout
from trainview.hud.timeline import Timeline
from trainview.options.cameras import ShotSpec, TableSpec
from trainview.options.views import ExportOptions
from trainview.scene.view_state import ViewState
from trainview.window.recording import FPS, stretch_frames
from trainview.window.state import State
from trainview.window.transport import played

RUNS = [{"log": "sprint-fast.csv", "colour": "#ff00ff"}, {"log": "sprint-slow.csv", "colour": "#00ffff"}]
TOP = {"rig": "top", "zoom": 3, "follow": 1}
LONG_CAPTION = (
    "Turn 9: 0.17 s lost; brakes 6 cm earlier, 0.4 m/s slower at the apex, 0.3 m/s slower at the exit"
)
DIRECTED = ViewState(view="director")


@pytest.fixture(scope="module")
def scene():
    table = {
        "rows": [["曲がり", "time"], *[[f"{turn} left", "in noise" * 5] for turn in range(25)]],
        "bright": [1],
    }
    shots = [
        TOP | {"at": 0, "until": 1, "speed": 0.5, "caption": LONG_CAPTION, "plots": ["Speed"]},
        TOP | {"at": 3, "level_at": 8, "marks": [{"at": 8, "run": 0, "text": "here"}], "overlay": False},
        TOP | {"at": 4, "stretch": [9, 14], "overlay": False},
        TOP | {"at": 6, "until": 7, "table": table, "caption": "The end", "overlay": False},
    ]
    return tv.load_scene(run=RUNS, scenery="none", colour_by="none", shot=shots)


def cards_of(scene, t, size, **messages):
    view_state = DIRECTED.at(scene, t)
    layout = [(pane, pane_rectangle(pane.area, size)) for pane in view_state.panes(scene, size[0] / size[1])]
    context = HudContext.from_layout(scene, t, view_state, Messages(**messages), size, layout)
    return {type(widget): card for widget, card in reversed(list(Hud().layout(context)))}  # each one's first


def test_the_clock_jumps_at_a_shots_end_and_a_video_ends_with_the_last():
    pacing = Pacing(0, [ShotSpec(at=0, until=1, speed=0.5), ShotSpec(at=5, until=9, speed=2)])
    assert [pacing.scene_time(elapsed) for elapsed in (1, 2, 3, 5)] == [0.5, 5, 7, 10]
    assert [pacing.elapsed(t) for t in (3, 7, 100)] == [2, 3, 4]
    assert replace(pacing, start=3).scene_time(0) == 5
    assert replace(pacing, start=20).elapsed(22) == 2


def test_a_video_lasts_until_its_last_shot_ends_however_late(eight):
    scene = tv.load_scene(eight, scenery="none", shot=[{"at": 0, "until": 900, "rig": "top", "speed": 100}])
    assert default_seconds(scene, ExportOptions()) == 900
    assert default_seconds(scene, ExportOptions(view="top")) <= 30


def test_the_window_and_its_exports_keep_the_pace_of_a_video(scene):
    state = State(view_state=DIRECTED)
    assert played(state, scene, 1).t == 0.5
    assert played(played(state, scene, 1), scene, 1.5).t == 3.5
    assert played(state.with_view(view="top"), scene, 1).t == 1
    times = [frame.t for frame in stretch_frames(state, scene, 0, 4)]
    assert (len(times), times[FPS], times[2 * FPS]) == (3 * FPS, 0.5, 3)


def test_level_runs_pass_their_place_together_and_the_picture_says_so(scene):
    t = float(scene.replays[1].best.trace.log_time_at(8))

    def distance(poses):
        return np.linalg.norm(np.diff(poses.positions, axis=0))

    assert distance(scene.poses(t)) > 0.5
    assert distance(DIRECTED.at(scene, t).poses(scene, t)) < 0.01
    assert distance(ViewState(view="top").at(scene, t).poses(scene, t)) > 0.5
    assert cards_of(scene, t, (640, 360)).keys() == {ShotNotes, MarkLabels}


def test_marks_and_lines_are_painted_where_their_runs_drove(scene):
    fast, slow = scene.replays
    size = np.array([480, 270])

    def is_painted(t, replay, distance, aside=0):
        pose = replay.lead_pose(replay.best.trace.log_time_at(distance))
        place = pose.positions + pose.axes[:, 1] * aside * replay.car_length
        x, y = (1 + scene.camera("director", t).project(place, 16 / 9)[:2] * (1, -1)) / 2 * size
        around = renderer.frame(t)[int(y) - 1 : int(y) + 2, int(x) - 1 : int(x) + 2]
        return np.abs(around / 255 - replay.colour).max(axis=-1).min() < 0.25

    at_mark, on_line = slow.best.trace.log_time_at([8, 12]).tolist()
    with tv.Renderer(scene, size=tuple(size.tolist())) as renderer:
        assert is_painted(at_mark, fast, 8, aside=0.6)
        assert not is_painted(at_mark, slow, 7.8)
        assert is_painted(on_line, slow, 11.8)


def test_a_shot_chooses_the_plots_and_their_part_of_the_lap(scene):
    assert DIRECTED.at(scene, 0).plots_under_cameras(scene) == ("speed",)
    zoom = DIRECTED.at(scene, 4).plot_choices.zoom
    assert np.multiply(zoom, scene.logs[0].lap_length) == pytest.approx([9, 14])


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280)])
def test_a_caption_is_clear_of_the_minimap_and_a_table_fits_above_it(scene, size):
    cards = cards_of(scene, 0, size)
    assert not cards[Caption].overlaps(cards[Minimap])
    cards = cards_of(scene, 6, size)
    table = cards[ShotTable]
    assert table.left >= 0 and table.top >= 0 and not table.overlaps(cards[Caption])


@pytest.mark.parametrize("width", range(250, 700, 50))
def test_a_caption_keeps_every_word_and_each_number_with_its_unit(width):
    lines = _wrap(LONG_CAPTION, font_for(LONG_CAPTION, 16), width)
    assert " ".join(lines) == LONG_CAPTION and not any(line[-1].isdigit() for line in lines)


@pytest.mark.parametrize("size", [(480, 270), (270, 480)])
def test_a_marks_label_gives_way_to_the_caption_and_the_notes(scene, size):
    """The camera is turned each way, so the mark passes under both."""
    shot = TOP | {
        "marks": [{"at": 8, "run": 1, "text": "brakes"}],
        "caption": LONG_CAPTION,
        "note": LONG_CAPTION,
    }
    passing = float(scene.replays[1].best.trace.log_time_at(8))
    times = (passing + np.linspace(-0.16, 0.16, 32)).tolist()
    shots = [shot | {"at": t, "turn": 45 * index % 360} for index, t in enumerate(times)]
    turning = tv.load_scene(run=RUNS, scenery="none", colour_by="none", shot=shots)
    frames = [cards_of(turning, t, size) for t in times]
    labelled = [cards for cards in frames if MarkLabels in cards]
    assert len(labelled) > 10
    for cards in labelled:
        assert not cards[MarkLabels].overlaps(cards[Caption])
        assert not cards[MarkLabels].overlaps(cards[ShotNotes])


def test_a_table_folds_its_cells_in_a_tall_room_only():
    table = TableSpec(rows=(("turn", *["lowest (km/h)"] * 4), *[("1 left", *["101.3 (+4.7)"] * 4)] * 9))
    wide, tall = (fitted_grid(table, 26, room) for room in [(1250, 600), (690, 1100)])
    assert wide.width > 690 >= tall.width and 1.5 * wide.height < tall.height <= 1100


def test_in_the_window_a_caption_is_above_the_timeline_and_the_readout(scene):
    cards = cards_of(scene, 0, (640, 360), transport=Transport())
    assert not any(cards[Caption].overlaps(cards[widget]) for widget in (Timeline, Readout))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"until": 1}, "ends before it starts"),
        ({"table": {"rows": [["turn"], ["1"]], "bright": [2]}}, "has no row 2"),
        ({"level_at": 99}, "99 m is not on the lap"),
        ({"stretch": [5, 4]}, "stretch is too short"),
        ({"plots": ["sped"]}, "no channel called 'sped'"),
        ({"marks": [{"at": 1, "run": 7}]}, "7"),
    ],
)
def test_a_mistake_in_a_shot_is_named(keys, message):
    with pytest.raises(InputError, match=message):
        tv.load_scene(run=RUNS[:1], shot=[{"at": 2, "rig": "top", **keys}])


def test_a_train_has_no_marks_and_a_scene_needs_a_run_that_plays(eight):
    with pytest.raises(InputError, match="subject 0 is no run"):
        tv.load_scene(eight, shot=[{"at": 0, "rig": "top", "marks": [{"at": 1}]}])
    with pytest.raises(InputError, match="replay = false"):
        tv.load_scene(run=[RUNS[0] | {"replay": False}])
