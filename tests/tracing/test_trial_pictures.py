"""Pictures of the kinds that people bring, each drawn from a seed with its true line."""

import numpy as np
import pytest
from figures import length, painted, stroke
from PIL import Image, ImageDraw
from scipy.interpolate import splev, splprep
from trial_pictures import judge, write_trial

import trainview as tv

KINDS = """slam_room slam_corridor chart_line chart_racing_line cones sheet_on_desk framed_photo wood_grain game_road
pit_lane close_roads lanes crossroads two_shades street_map published_map fat_dashes sharp_tips"""


@pytest.mark.parametrize("kind", KINDS.split())
def test_each_kind_is_traced(tmp_path, kind):
    verdict, reason = judge(write_trial(kind, 1, tmp_path))
    assert verdict == "right", reason


@pytest.mark.parametrize(
    ("kind", "number"),
    [("framed_photo", 5), ("street_map", 3)],
    ids=["a window's panels", "a route's casing"],
)
def test_what_surrounds_the_line_is_not_followed(tmp_path, kind, number):
    verdict, reason = judge(write_trial(kind, 77, tmp_path, number))
    assert verdict == "right", reason


def test_a_part_of_a_road_whose_runs_lie_close_is_not_taken_for_the_whole(tmp_path):
    verdict, reason = judge(write_trial("close_roads", 2718, tmp_path, 4))
    assert verdict != "wrong", reason


@pytest.mark.parametrize("degrees", [12, 25])
def test_a_sharp_tip_is_reached(tmp_path, degrees):
    half = 600 * np.tan(np.radians(degrees / 2))
    corners = np.array([[50, 200], [650, 200 - half], [700, 200], [650, 200 + half]])
    painted((stroke(corners, True, (760, 400), 8), (0, 0, 0))).save(tmp_path / "a.png")
    assert tv.trace_image(tmp_path / "a.png").pixels[:, 0].min() == pytest.approx(50, abs=6)


def test_a_road_s_width_varies_between_the_inner_faces_of_its_walls(tmp_path):
    picture = Image.new("L", (900, 600), 255)
    draw = ImageDraw.Draw(picture)
    draw.ellipse((50, 50, 850, 550), outline=0, width=5)
    draw.ellipse((95, 105, 775, 495), outline=0, width=5)
    picture.save(tmp_path / "a.png")
    track = tv.load_track(tmp_path / "a.png", picture_width=900, elevation="flat")
    stations = track.stations(2)
    xs, widths = track.position(stations)[:, 0], track.edges(stations).sum(axis=1)
    assert widths[[xs.argmin(), xs.argmax()]] == pytest.approx([40, 70], rel=0.08)


def test_a_chart_s_frame_is_not_the_answer_when_something_is_plotted(tmp_path):
    picture = Image.new("RGB", (800, 600), "white")
    draw = ImageDraw.Draw(picture)
    draw.rectangle((60, 40, 760, 540), outline="black", width=2)
    for x, y in np.random.default_rng(0).uniform([100, 80], [720, 500], (60, 2)):
        draw.ellipse((x - 3, y - 3, x + 3, y + 3), fill="blue")
    picture.save(tmp_path / "a.png")
    with pytest.raises(tv.InputError):
        tv.trace_image(tmp_path / "a.png")


def test_a_letter_is_no_track(tmp_path):
    painted(
        (stroke([[200, 420], [200, 120], [520, 120], [520, 420]], False, (760, 520), 45), (90, 90, 200))
    ).save(tmp_path / "a.png")
    with pytest.raises(tv.InputError, match="like a letter"):
        tv.trace_image(tmp_path / "a.png")


def test_a_plan_s_outer_wall_is_no_track_but_a_square_course_is(tmp_path):
    picture = Image.new("L", (1000, 700), 255)
    draw = ImageDraw.Draw(picture)
    draw.rectangle((80, 80, 900, 620), outline=0, width=10)
    picture.save(tmp_path / "a.png")
    assert tv.trace_image(tmp_path / "a.png").closed
    for wall in [
        (400, 80, 400, 300),
        (400, 360, 400, 620),
        (80, 330, 300, 330),
        (760, 400, 900, 400),
        (650, 80, 650, 330),
    ]:
        draw.line(wall, 0, width=6)
    picture.save(tmp_path / "a.png")
    with pytest.raises(tv.InputError, match="only a frame"):
        tv.trace_image(tmp_path / "a.png")


def test_a_road_does_not_hop_across_the_neck_of_a_hairpin(tmp_path):
    xs = [10, 40, 80, 88, 80, 50, 30, 25, 30, 60, 85, 88, 70, 66, 58, 52, 48, 20, 9, 10]
    ys = [10, 10, 10, 15, 20, 20, 21, 26, 31, 31, 33, 50, 60, 48, 44, 50, 61, 60, 45, 10]
    spline, _ = splprep(10 * np.array([xs, ys]), s=0, per=True)
    truth = np.transpose(splev(np.linspace(0, 1, 900), spline))
    picture = Image.new("RGB", (1000, 700), "#66aa55")
    draw = ImageDraw.Draw(picture)
    for radius, colour in ((31.5, "white"), (28.5, "#444444")):
        for point in truth:
            draw.ellipse((*(point - radius), *(point + radius)), colour)
    for dash in truth.reshape(-1, 10, 2):
        draw.line(dash[:6].ravel().tolist(), "white", width=3)
    picture.save(tmp_path / "a.png")
    assert length(tv.trace_image(tmp_path / "a.png").pixels, True) == pytest.approx(
        length(truth, True), rel=0.03
    )
