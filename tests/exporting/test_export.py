import sys

import av
import numpy as np
import pytest
from PIL import Image

import trainview as tv

SMALL = {"size": (322, 182), "view": "side", "quality": "live"}


def decode(path):
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)], int)


@pytest.mark.parametrize("suffix", ["mp4", "webm", "gif"])
def test_a_video_has_the_size_frames_motion_and_colours_that_were_drawn(robotrace, tmp_path, suffix):
    tv.export(robotrace, path := tmp_path / f"a.{suffix}", fps=12, start=2, duration=0.75, **SMALL)
    frames = decode(path)
    with tv.Renderer(robotrace, **SMALL) as renderer:
        drawn = np.array([renderer.frame(2 + index / 12) for index in range(9)], int)
    assert frames.shape == (9, 182, 322, 3)
    assert [np.abs(drawn - frame).mean(axis=(1, 2, 3)).argmin() for frame in frames] == list(range(9))
    np.testing.assert_allclose(frames.mean(axis=(0, 1, 2)), drawn.mean(axis=(0, 1, 2)), atol=2)
    with av.open(str(path)) as container:
        assert container.duration / av.time_base == pytest.approx(0.75, abs=0.02)


def test_an_mp4_is_what_players_need(robotrace, tmp_path):
    tv.export(robotrace, path := tmp_path / "a.mp4", duration=0.1, size=(1920, 1080), view="top")
    with av.open(str(path)) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == ("h264", "yuv420p", 1920, 1080)
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


def test_pictures_are_exact(robotrace, tmp_path):
    tv.export(robotrace, tmp_path / "one.png", start=1, **SMALL)
    tv.export(robotrace, tmp_path / "f%03d.png", fps=2, duration=1.5, **SMALL)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["f000.png", "f001.png", "f002.png", "one.png"]
    with tv.Renderer(robotrace, **SMALL) as renderer:
        for name in ("one.png", "f002.png"):
            with Image.open(tmp_path / name) as picture:
                np.testing.assert_array_equal(picture, renderer.frame(1))


@pytest.mark.parametrize(("lap", "frames"), [(7, 7), (100, 30)])
def test_the_default_length_is_a_lap_and_at_most_30_seconds(eight, lap, frames):
    scene = tv.load_scene(eight, speed=tv.load_track(eight).length / lap)
    tv.export(scene, eight.with_name("a.mp4"), fps=1, **SMALL)
    assert len(decode(eight.with_name("a.mp4"))) == frames


@pytest.mark.parametrize(("name", "old"), [("a.mp4", "a.mp4"), ("a%d.png", "a0.png")])
def test_an_interrupted_export_leaves_what_was_there(robotrace, tmp_path, name, old):
    def interrupt(done, total):
        if done >= 3:
            raise KeyboardInterrupt

    (tmp_path / old).write_text("precious")
    with pytest.raises(KeyboardInterrupt):
        tv.export(robotrace, tmp_path / name, duration=1, progress=interrupt, **SMALL)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(old, "precious")]


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.avi", {}, ".mp4"),
        ("a.mp4", {"size": (321, 180)}, "322x180"),
        ("a.png", {"duration": 2}, "frame%04d.png"),
        ("a.mp4", {"duration": 0}, "duration"),
        ("gone/a.mp4", {}, "does not exist"),
        ("gone/a%d.png", {}, "does not exist"),
        ("my%20dog.png", {"duration": 2}, "one picture"),
        pytest.param("a" * 256 + ".mp4", {}, "too long", id="long name"),
    ],
)
def test_impossible_exports_are_refused(robotrace, tmp_path, name, options, words):
    with pytest.raises(tv.InputError, match=words):
        tv.export(robotrace, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
@pytest.mark.parametrize(
    ("name", "jobs"),
    [("caf\udce9/caf\udce9.mp4", 2), ("12:30/" + "a" * 246 + ".mp4", 1)],
    ids=["not UTF-8", "colon and long"],
)
def test_any_name_that_the_system_takes_is_written(robotrace, tmp_path, monkeypatch, name, jobs):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / name
    path.parent.mkdir()
    tv.export(robotrace, name, fps=2, duration=1, jobs=jobs, **SMALL)
    assert list(path.parent.iterdir()) == [path]
    assert len(decode(path)) == 2


def test_an_input_is_never_overwritten(robotrace):
    with pytest.raises(tv.InputError, match="also an input"):
        tv.export(robotrace, robotrace.sources[0])


@pytest.mark.parametrize("look", ["day", "galaxy"])
@pytest.mark.parametrize("view", ["all", "director"])
def test_a_loops_last_frame_leads_into_its_first(eight, look, view):
    scene, folder = tv.load_scene(eight, "sprint.csv", look=look, length=300), eight.parent
    options = {"size": (320, 180), "view": view, "fps": 0.25, "duration": 20, "loop": True, "quality": "live"}
    for name, start in (("a", 1), ("b", 21)):
        tv.export(scene, folder / f"{name}%d.png", start=start, **options)
    with Image.open(folder / "a0.png") as first, Image.open(folder / "b0.png") as after_the_last:
        assert np.abs(np.asarray(first, int) - np.asarray(after_the_last)).mean() < 0.05
