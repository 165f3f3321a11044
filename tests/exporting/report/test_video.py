"""The report's video keeps to its budget, and to what phones can play and seek."""

from math import ceil

import av
import numpy as np
import pytest
from logs import oval
from reports import loaded, run

import trainview as tv
from trainview.exporting.report import video
from trainview.exporting.report.page import write_report


@pytest.mark.parametrize("seconds", [120, 7200])
def test_noise_keeps_to_the_budget_however_long_the_lap(tmp_path, monkeypatch, seconds):
    monkeypatch.setattr(video, "SIZE", (64, 48))
    fps = video.frame_rate(seconds, 3)
    count = ceil(seconds * fps)
    random = np.random.default_rng(0)
    frames = (random.integers(256, size=(48, 64, 4), dtype=np.uint8) for _ in range(count))
    budget = 1_000_000 if seconds > 1000 else 500_000
    path = tmp_path / "video.mp4"
    video.encode_within(path, frames, count, fps, budget)
    assert 0.5 * budget < path.stat().st_size < budget
    with av.open(str(path)) as file:
        codec = file.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        assert file.duration / av.time_base == pytest.approx(seconds, rel=0.01)
        key_frames = np.flatnonzero([packet.is_keyframe for packet in file.demux()])
    assert np.diff([*key_frames, count]).max() <= video.KEY_FRAME_INTERVAL


def test_a_lap_that_is_too_long_to_film_is_refused(tmp_path):
    slow = run("tour", {name: 200 * values for name, values in oval(10, 51).items()})
    with pytest.raises(tv.InputError, match="--no-video"):
        write_report(loaded(slow), tmp_path / "report.html", with_video=True)
    assert not list(tmp_path.iterdir())
