import os
import sys
import tomllib

import pytest

import trainview as tv
from trainview.exporting.spots import write_spots
from trainview.options.tracks import TrackOptions


def written_track(source, path):
    """The track's name in a new scene file, which must open as the same track."""
    scene = tv.load_scene(source)
    write_spots(scene, path, TrackOptions())
    (line,) = tv.load_scene(path).lines
    assert line.source.samefile(scene.lines[0].source)
    assert line.spots
    return tomllib.loads(path.read_text("utf-8"))["line"][0]["track"]


@pytest.mark.parametrize("name", ["sprint", "sprint.csv"])
def test_a_bundled_track_keeps_its_bundled_name(tmp_path, name):
    assert written_track(name, tmp_path / "s.toml") == name


def test_a_file_beside_the_scene_does_not_hide_the_bundled_track(tmp_path):
    (tmp_path / "sprint.csv").touch()
    assert written_track("sprint.csv", tmp_path / "s.toml") == "tracks/sprint.csv"


def test_a_track_on_another_drive_is_named_by_its_whole_path(eight, monkeypatch):
    def across_drives(*_):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr(os.path, "relpath", across_drives)
    assert written_track(eight, eight.with_name("s.toml")) == eight.resolve().as_posix()


@pytest.mark.skipif(sys.platform == "win32", reason="links need special rights on Windows")
def test_the_path_holds_from_a_linked_folder(eight):
    folder = eight.parent / "deep" / "down"
    folder.mkdir(parents=True)
    eight.with_name("link").symlink_to(folder)
    assert written_track(eight, eight.with_name("link") / "s.toml") == "../../eight.csv"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_a_name_that_toml_cannot_hold_is_refused(eight):
    track = eight.rename(eight.with_name("caf\udce9.csv"))
    with pytest.raises(tv.InputError, match="not UTF-8"):
        written_track(track, eight.with_name("s.toml"))
    assert list(eight.parent.iterdir()) == [track]
