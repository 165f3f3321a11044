"""`trace --pick`: its state without a window, and the command in a real one."""

import os
import re
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import sketches
from PIL import ImageGrab
from windows import Window, until

from trainview.cli.main import main
from trainview.hud.picking import Picking, draw_picking
from trainview.options.tracks import TraceOptions
from trainview.tracing.trace import read_subject
from trainview.window.events import Event
from trainview.window.picker import SIZE, Picker

ARMS = np.array([(523, 304), (347, 113)])
WHOLE = Picking((0, 0, *sketches.SIZE), SIZE)


@pytest.fixture
def fork(tmp_path):
    sketches.fork().save(tmp_path / "fork.png")
    return tmp_path / "fork.png"


def pixel_of(place, picking=WHOLE):
    return tuple(picking.to_window(np.asarray(place)).astype(int).tolist())


def final(picker):
    return until(lambda: (outcome := picker.outcome()).is_final and outcome, "the trace")


def test_zooming_keeps_the_place_under_the_pointer_and_clicks_land_on_it():
    pixel = pixel_of(ARMS[0])
    zoomed = WHOLE.zoomed(5, pixel)
    assert zoomed.scale == pytest.approx(5 * WHOLE.scale)
    np.testing.assert_allclose(zoomed.to_place(pixel), WHOLE.to_place(pixel))
    assert zoomed.clicked(pixel_of(ARMS[0], zoomed)).points == ((523, 304),)
    assert zoomed.zoomed(0.01, (0, 0)) == WHOLE


def test_a_click_beside_the_picture_adds_nothing():
    assert WHOLE.clicked((2, 2)).points == ()


def test_clicks_settle_a_refusal_and_a_drag_is_no_click(fork):
    subject = read_subject(fork, TraceOptions())
    picker = Picker(subject, TraceOptions(), SIZE)
    assert "branches" in final(picker).message
    for kind, pixel in (("press", (300, 300)), ("move", (340, 300)), ("release", (340, 300))):
        picker.handle(Event(kind, "", pixel))
    for place in ARMS:
        picker.handle(Event("press", "", pixel_of(place)))
        picker.handle(Event("release", "", pixel_of(place)))
    np.testing.assert_allclose(picker.picking.points, ARMS, atol=1)
    outcome = final(picker)
    image = draw_picking(picker.picking, subject.picture, outcome)
    assert image.getpixel(pixel_of(outcome.route[len(outcome.route) // 2])) == (255, 45, 120)
    picker.handle(Event("key down", "BackSpace", (0, 0)))
    assert len(picker.picking.points) == 1
    picker.close()


def test_a_log_has_nothing_to_pick(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x,y\n0,0\n1,1\n")
    with pytest.raises(SystemExit):
        main(["trace", str(tmp_path / "a.csv"), "--pick"])
    assert "only a picture or a map" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_one_message(fork):
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-m", "trainview", "trace", fork, "--pick"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.returncode
    (message,) = result.stderr.splitlines()
    assert "no display" in message and "--through" in message


def test_real_clicks_give_options_that_repeat_the_track(display, fork):
    def shows_a_point_at(place):
        x, y = pixel_of(place)
        pixels = np.asarray(ImageGrab.grab((x - 9, y - 9, x + 9, y + 9), xdisplay=display))
        return (pixels == (31, 111, 208)).all(axis=2).any()

    command = [
        sys.executable,
        "-m",
        "trainview",
        "trace",
        fork,
        "--pick",
        "--line-colour",
        "black",
        "-o",
        "a.csv",
    ]
    environment = os.environ | {"DISPLAY": display}
    with subprocess.Popen(
        command, cwd=fork.parent, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            window = Window(display, process)
            until(lambda: window.pixels().max() == 255, "the picture")
            for place in (*ARMS, (100, 100)):
                window.xdotool("mousemove", *pixel_of(place), "click", 1)
                until(partial(shows_a_point_at, place), "the point")
            window.xdotool("click", 3)
            until(lambda: not shows_a_point_at((100, 100)), "the undoing")
            window.press("Return")
            printed = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert process.returncode == 0
    words = re.search("use: (.*)", printed)[1].replace('"', "").split()
    assert words[::2] == ["--through", "--through", "--line-colour"]
    main(["trace", str(fork), *words, "-o", str(fork.parent / "b.csv")])
    assert (fork.parent / "a.csv").read_text() == (fork.parent / "b.csv").read_text()
