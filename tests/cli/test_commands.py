import os
import shutil
import subprocess
import sys
from pathlib import Path

import av
import pytest
from PIL import Image

import trainview as tv
from trainview.bundled import TRACKS
from trainview.cli.main import main


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_trace_reports_saves_and_draws(capsys):
    main(
        [
            "trace",
            "tracks/robotrace.png",
            "--length",
            "40",
            "--start-at",
            "900,1200",
            "-o",
            "a.csv",
            "--overlay",
            "a.png",
        ]
    )
    report = " ".join(capsys.readouterr().out.split())
    assert all(fact in report for fact in ("length 40 m", "closed yes", "crossings 6"))
    assert float(report.split()[-2]) == pytest.approx(0.15 * 40 / 37.07, rel=0.03)
    assert tv.load_track("a.csv").plan_length == pytest.approx(40)
    with Image.open("a.png") as overlay:
        assert {(255, 45, 120), (0, 179, 90), (31, 111, 208)} <= {
            colour for _, colour in overlay.getcolors(1 << 20)
        }


def test_render_takes_its_options(eight):
    main(
        [
            "render",
            str(eight),
            "-o",
            "a.mp4",
            "--size=160x90",
            "--fps",
            "10",
            "--duration",
            "0.5",
            "--look",
            "galaxy",
        ]
    )
    with av.open("a.mp4") as container:
        frames = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    assert (len(frames), frames[0].shape) == (5, (90, 160, 3))
    assert frames[0].mean() < 80


def test_a_refusal_is_one_line_and_a_failure(capsys):
    with pytest.raises(SystemExit) as ended:
        main(["render", "gone.png", "-o", "a.mp4"])
    assert ended.value.code == 1
    assert (
        capsys.readouterr().err == "trainview: gone.png: there is no such file or folder. Check the path.\n"
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_a_clip_is_made_under_a_free_name(eight):
    eight.with_name("eight.mp4").write_text("precious")
    command = [sys.executable, "-m", "trainview", "eight.csv", "--size", "160x90", "--view", "cab"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "no display" in done.stderr
    assert "WARN" not in done.stderr
    assert eight.with_name("eight.mp4").read_text() == "precious"
    with av.open("eight-2.mp4") as container:
        assert container.streams.video[0].frames == 150


@pytest.mark.parametrize(
    "command",
    ["{}", "trace {}.png", "spots sprint -o {}.toml", "render sprint -o {}.png", "laps export {}.lap"],
)
def test_a_name_that_is_too_long_is_refused(command, capsys):
    with pytest.raises(SystemExit) as ended:
        main(command.format("a" * 260).split())
    assert ended.value.code == 1 and capsys.readouterr().err.splitlines()[-1].startswith("trainview: ")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_a_name_that_is_not_utf_8_reaches_the_chart_and_the_title():
    name = os.fsdecode("走行.csv".encode("cp932"))
    shutil.copy(TRACKS / "sprint-fast.csv", name)
    subprocess.run([sys.executable, "-m", "trainview", "compare", name, "sprint-slow.csv"], check=True)
    assert Path("comparison.png").exists() and tv.load_scene(name).title.encode()


def test_each_command_s_help_has_an_example_and_no_empty_option(capsys):
    for command in ("", "render", "trace", "compare", "drive", "walk", "spots", "laps", "laps import"):
        main([*command.split(), "--help"])
        text = capsys.readouterr().out
        assert f"  trainview {command}" in text.partition("For example")[2] and "--empty" not in text, command
