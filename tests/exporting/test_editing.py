"""Titles, captions, slow motion, layouts in shots, switches and music."""

import wave

import av
import numpy as np
import pytest
from PIL import Image

import trainview as tv
from trainview.cameras.pacing import Pacing
from trainview.cli.main import main
from trainview.exporting.audio import write_soundtrack
from trainview.exporting.encoders import VIDEO_FORMATS
from trainview.options.cameras import ShotSpec

SMALL = {"size": (64, 36), "fps": 5, "view": "top", "quality": "live", "jobs": 1}


def plain(path, **options):
    return tv.load_scene(path, scenery="none", **options)


def still(scene, folder, **options):
    tv.export(scene, folder / "still.png", **{"size": (480, 270), "quality": "live"} | options)
    return np.asarray(Image.open(folder / "still.png").convert("RGB"))


def changed_rows(one, other):
    return np.flatnonzero((one != other).any(axis=(1, 2)))


def test_a_given_title_shows_at_the_top_even_with_no_overlay(eight, tmp_path):
    options = {"view": "top", "overlay": False, "start": 20}
    rows = changed_rows(
        *(still(plain(eight, title=title), tmp_path, **options) for title in (None, "八の字"))
    )
    assert 10 < rows.min() < rows.max() < 70


def test_a_bundled_scenes_own_name_is_not_a_given_title():
    assert not tv.load_scene("duet").has_given_title
    assert tv.load_scene("duet", title="Mine").has_given_title


def test_a_shot_has_its_caption_and_its_layout_and_the_director_no_label(eight, tmp_path):
    shots = [
        {"at": 0, "rig": "top"},
        {"at": 1, "rig": "top", "caption": "The bridge"},
        {"at": 2, "layout": "quad1"},
    ]
    scene = plain(eight, shot=shots, readout=False, minimap=False)
    with tv.Renderer(scene, size=(480, 270)) as renderer:
        directed = [renderer.frame(t).copy() for t in (0.5, 1.5, 2.5)]
    with tv.Renderer(scene, size=(480, 270), view="top", overlay=False) as renderer:
        assert not changed_rows(directed[0], renderer.frame(0.5)).size
        assert changed_rows(directed[1], renderer.frame(1.5)).min() > 200
    with tv.Renderer(scene, size=(480, 270), view="quad1") as renderer:
        assert not changed_rows(directed[2], renderer.frame(2.5)).size


def test_a_shots_speed_stretches_its_time():
    shots = [ShotSpec(at=2, rig="top", speed=0.25), ShotSpec(at=3, rig="top")]
    assert [Pacing(1, shots).scene_time(elapsed) for elapsed in (0, 1, 3, 5, 6)] == [1, 2, 2.5, 3, 4]
    assert Pacing(1, shots).elapsed(4) == 6
    assert Pacing(2.5, shots).scene_time(1) == 2.75


def test_slow_motion_reaches_the_frames(eight, tmp_path):
    scene = plain(eight, shot=[{"at": 0, "rig": "side", "speed": 0.5}])
    tv.export(scene, tmp_path / "%d.png", duration=2, fps=1, size=(480, 270), quality="live", jobs=1)
    assert np.array_equal(Image.open(tmp_path / "1.png").convert("RGB"), still(scene, tmp_path, start=0.5))


def test_a_rig_with_a_position_stands_there_and_watches_the_train(eight):
    scene = plain(eight, rig={"tower": {"position": [5, 40, 30]}})
    for t in (0, 9):
        camera = scene.camera("tower", t)
        assert camera.position.tolist() == [5, 40, 30]
        assert np.abs(camera.project(scene.trains[0].lead_pose(t).positions, 16 / 9)[:2]).max() < 0.5


def test_the_command_line_switches_parts_over_a_scene_file(scene_file, tmp_path):
    path = scene_file(top='scenery = "none"\nlabels = false\nminimap = true\ntrails = true')
    words = ["--no-minimap", "--no-readout", "--no-trails", "--size", "480x270", "--quality", "live"]
    main(["render", str(path), "-o", str(tmp_path / "bare.png"), "--view", "side", *words])
    bare = np.asarray(Image.open(tmp_path / "bare.png").convert("RGB"))
    assert np.array_equal(
        bare, still(tv.load_scene(path, trails=False), tmp_path, view="side", overlay=False)
    )
    assert not np.array_equal(bare, still(tv.load_scene(path), tmp_path, view="side", overlay=False))
    assert not len(tv.load_scene(path, gate=False).scenery.gates)


@pytest.fixture
def tone(tmp_path):
    path = tmp_path / "tone.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes((16000 * np.sin(np.arange(5 * 22050) / 8)).astype("<i2").tobytes())
    return path


@pytest.mark.parametrize("suffix", [".mp4", ".mov", ".webm"])
def test_music_is_cut_to_the_video_and_fades_out(eight, tone, tmp_path, suffix):
    path = tmp_path / f"clip{suffix}"
    tv.export(plain(eight), path, duration=2, audio=tone, **SMALL)
    with av.open(str(path)) as container:
        samples = np.hstack([frame.to_ndarray() for frame in container.decode(audio=0)])[0]
    with av.open(str(path)) as container:
        assert len(list(container.decode(video=0))) == 10
    assert len(samples) / 48000 == pytest.approx(2, abs=0.05)
    assert samples[-2000:].std() < 0.1 * samples[10000:20000].std()


def test_an_mp3_with_junk_between_its_frames_plays(tone, tmp_path):
    song = tmp_path / "song.mp3"
    with av.open(str(tone)) as source, av.open(str(song), "w") as container:
        stream = container.add_stream("libmp3lame", 22050, layout="mono")
        for frame in [*source.decode(audio=0), None]:
            container.mux(stream.encode(frame))
    data = song.read_bytes()
    song.write_bytes(data[: len(data) // 2] + bytes(900) + data[len(data) // 2 :])
    write_soundtrack(song, tmp_path / "sound.mp4", VIDEO_FORMATS[".mp4"], 4)
    with av.open(str(tmp_path / "sound.mp4")) as container:
        assert container.duration / av.time_base == pytest.approx(4, abs=0.05)


@pytest.mark.parametrize(
    ("music", "output", "cause"),
    [
        ("eight.csv", "a.mp4", "eight.csv: it has no sound"),
        ("gone.mp3", "a.mp4", "gone.mp3: "),
        ("tone.wav", "a.gif", "holds no sound"),
        ("tone.wav", "a.png", "holds no sound"),
    ],
)
def test_music_that_cannot_be_used_is_refused_and_nothing_is_written(
    eight, tone, tmp_path, music, output, cause
):
    with pytest.raises(tv.InputError, match=cause):
        tv.export(plain(eight), tmp_path / output, audio=tmp_path / music, **SMALL)
    assert set(tmp_path.iterdir()) == {eight, tone}
