import os
from functools import cache

import pytest
from courses import COURSES
from figures import figure_eight, wander, write_csv

import trainview as tv

os.environ.pop("DISPLAY", None)  # tests draw off screen, or on a display of their own
os.environ.pop("WAYLAND_DISPLAY", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("TRAINVIEW_FORBID_SKIPS"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """No test sees the user's own saved laps, or another test's."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    monkeypatch.setattr("trainview.play.lap_store.user_data_path", lambda *_, **__: folder / "trainview")
    return folder / "trainview" / "laps"


@cache
def _bundled(name):
    return tv.load_scene(name)


@pytest.fixture(scope="session", params=[*COURSES, 1, 2, 3])
def course(request, tmp_path_factory):
    """A scene for each bundled picture, and for some tangled loops made from seeds."""
    if request.param in COURSES:
        return _bundled(request.param)
    return tv.load_scene(write_csv(tmp_path_factory.mktemp("loop") / "loop.csv", wander(request.param)))


@pytest.fixture(scope="session")
def robotrace():
    return _bundled("robotrace")


@pytest.fixture(scope="session")
def ocean():
    return _bundled("ocean")


@pytest.fixture
def eight(tmp_path):
    return write_csv(tmp_path / "eight.csv", figure_eight())


@pytest.fixture
def scene_file(eight):
    """Writes a scene file whose first line is the figure of eight, with more keys for that line."""

    def write(line="", top=""):
        path = eight.with_name("scene.toml")
        path.write_text(f'{top}\n[[line]]\ntrack = "eight.csv"\n{line}\n', "utf-8")
        return path

    return write
