import os
import signal
import subprocess
import sys
import threading
import time

import av
import numpy as np
import psutil
import pytest
from distributed import LocalCluster

import trainview as tv
from trainview.exporting.sharing import split_frames

SMALL = {"size": (320, 180), "quality": "live", "fps": 10}
needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX's signals")


def decode(path):
    with av.open(str(path)) as container:
        frames = list(container.decode(video=0))
    return np.array([frame.to_ndarray(format="rgb24") for frame in frames], int), [
        frame.time for frame in frames
    ]


def assert_same_clip(path, reference):
    (frames, times), (expected, expected_times) = decode(path), decode(reference)
    np.testing.assert_allclose(times, expected_times, atol=1e-3)
    assert [np.abs(expected - frame).mean(axis=(1, 2, 3)).argmin() for frame in frames] == list(
        range(len(expected))
    )
    assert np.abs(frames - expected).mean() < 4


@pytest.mark.parametrize(("count", "jobs"), [(1, 1), (3, 8), (300, 2), (1001, 3)])
def test_segments_cover_every_frame_once(count, jobs):
    segments = split_frames(count, jobs, 50)
    assert [frame for segment in segments for frame in segment] == list(range(count))
    assert all(1 <= len(segment) <= 50 for segment in segments)


def test_workers_draw_the_same_pixels_as_one_process(tmp_path):
    scene = tv.load_scene("duet")
    for jobs in (1, 2):
        tv.export(
            scene, tmp_path / f"{jobs}-%d.png", start=40, duration=0.6, view="director", jobs=jobs, **SMALL
        )
    for index in range(6):
        assert (tmp_path / f"1-{index}.png").read_bytes() == (tmp_path / f"2-{index}.png").read_bytes()


@pytest.mark.parametrize("suffix", ["mp4", "webm"])
def test_segments_join_into_the_same_clip(robotrace, tmp_path, suffix):
    for jobs in (1, 2):
        tv.export(robotrace, tmp_path / f"{jobs}.{suffix}", duration=1.5, jobs=jobs, **SMALL)
    assert_same_clip(tmp_path / f"2.{suffix}", tmp_path / f"1.{suffix}")
    with av.open(str(tmp_path / f"2.{suffix}")) as container:
        assert container.streams.video[0].codec_context.colorspace == 1
        assert container.duration / av.time_base == pytest.approx(1.5, abs=0.01)


def test_a_script_needs_no_main_guard(eight):
    call = "tv.export(tv.load_scene('eight.csv'), 'a.mp4', duration=0.2, size=(64, 64), jobs=2)"
    eight.with_name("script.py").write_text(f"import trainview as tv\n{call}\nprint('once')")
    done = subprocess.run(
        [sys.executable, "script.py"], cwd=eight.parent, capture_output=True, text=True, check=True
    )
    assert (done.stdout, len(decode(eight.with_name("a.mp4"))[0])) == ("once\n", 6)


OPTIONS = ["--duration", "600", "--jobs", "2", "--size", "64x64"]
COMMAND = ["-m", "trainview", "render", "eight.csv", "-o", "a.mp4", *OPTIONS]
EXPORT = "tv.export(tv.load_scene('eight.csv'), 'a.mp4', duration=600, jobs=2, size=(64, 64))"
SCRIPT = ["-c", f"import trainview as tv; {EXPORT}"]
IN_A_THREAD = f"thread = threading.Thread(target=lambda: {EXPORT}); thread.start(); thread.join()"
THREADED_SCRIPT = ["-c", f"import threading, trainview as tv; {IN_A_THREAD}"]


def disturbed_export(eight, arguments, disturb):
    """Disturb an export once its workers draw, and check that it leaves nothing. Returns its status and errors."""
    folder = eight.parent
    (folder / "a.mp4").write_text("precious")
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        while len(list(folder.glob(".trainview-*/[0-9]*.mp4"))) < 2:
            time.sleep(0.1)
            assert run.poll() is None
        children = sorted(psutil.Process(run.pid).children(), key=lambda child: child.memory_info().rss)
        disturb(run, children[-1])
        # The workers hold this pipe too, so it closes only when all of them have ended.
        errors = run.communicate(timeout=60)[1]
    assert "Traceback" not in errors
    assert sorted(path.name for path in folder.iterdir()) == ["a.mp4", "eight.csv"]
    assert (folder / "a.mp4").read_text() == "precious"
    return run.returncode, errors


@needs_signals
def test_ctrl_c_in_the_middle_of_a_frame_reaches_the_program(robotrace):
    with tv.Renderer(robotrace, size=(64, 64)) as renderer:
        renderer.canvas.panes[0].AddObserver("StartEvent", lambda *_: signal.raise_signal(signal.SIGINT))
        with pytest.raises(KeyboardInterrupt):
            renderer.frame(0)


@needs_signals
def test_ctrl_c_leaves_no_process_and_no_partial_file(eight):
    status, _ = disturbed_export(eight, COMMAND, lambda run, _: os.killpg(run.pid, signal.SIGINT))
    assert status == 128 + signal.SIGINT


def test_a_dead_worker_fails_the_export(eight):
    status, errors = disturbed_export(eight, COMMAND, lambda _, worker: worker.kill())
    assert status == 1
    assert "a.mp4: a worker process died" in errors


@needs_signals
@pytest.mark.parametrize(("arguments", "name"), [(COMMAND, "SIGTERM"), (SCRIPT, "SIGHUP")])
def test_termination_cleans_up_quietly_and_exits_with_the_usual_status(eight, arguments, name):
    number = getattr(signal, name)
    status, errors = disturbed_export(eight, arguments, lambda run, _: run.send_signal(number))
    assert status == 128 + number
    assert "Warning" not in errors


@needs_signals
@pytest.mark.parametrize(("arguments", "name"), [(COMMAND, "SIGKILL"), (THREADED_SCRIPT, "SIGTERM")])
def test_workers_clean_up_after_a_parent_that_could_not(eight, arguments, name):
    number = getattr(signal, name)
    status, _ = disturbed_export(eight, arguments, lambda run, _: run.send_signal(number))
    assert status == -number


def test_a_cluster_needs_no_shared_files_and_survives_a_dead_worker(eight):
    scene, folder, options = tv.load_scene(eight), eight.parent, {"duration": 4, **SMALL}
    eight.unlink()
    tv.export(scene, folder / "local.mp4", jobs=1, **options)
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        killed = []

        def kill_a_busy_worker():
            while not (
                busy := [worker for worker in list(cluster.scheduler.workers.values()) if worker.processing]
            ):
                time.sleep(0.02)
            psutil.Process(busy[0].pid).kill()
            killed.append(busy[0])

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        tv.export(scene, folder / "cluster.mp4", scheduler=cluster.scheduler_address, **options)
    assert killed
    assert_same_clip(folder / "cluster.mp4", folder / "local.mp4")
