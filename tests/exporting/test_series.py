from pathlib import Path

import pytest

import trainview as tv
from trainview.exporting.series import frame_path, is_series, require_no_stale_frames


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("f%d.png", "f7.png"),
        ("f%04d.png", "f0007.png"),
        ("%dcam.png", "7cam.png"),
        ("my%20dog%02d.png", "my%20dog07.png"),
        ("100%-%d.png", "100%-7.png"),
    ],
)
def test_a_frames_number_takes_the_place_of_the_field(pattern, name):
    assert is_series(Path(pattern))
    assert frame_path(Path(pattern), 7).name == name


@pytest.mark.parametrize(
    "name", ["my%20dog.png", "a%20d.png", "a%4d.png", "a%0d%0a.png", "%d0%b0.png", "%D0%B0.png", "%d/a.png"]
)
def test_other_percent_signs_are_only_text(name):
    assert not is_series(Path(name))


@pytest.mark.parametrize(
    ("old_count", "named"), [(5, "f03.png, f04.png."), (101, "f03.png to f100.png (98 files)")]
)
def test_a_shorter_series_over_a_longer_one_is_refused_before_drawing(robotrace, tmp_path, old_count, named):
    for index in range(old_count):
        (tmp_path / f"f{index:02d}.png").write_text("old")
    with pytest.raises(tv.InputError) as refusal:
        tv.export(
            robotrace, tmp_path / "f%02d.png", fps=3, duration=1, progress=lambda *_: pytest.fail("drawn")
        )
    assert named in str(refusal.value)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"] * old_count


def test_only_the_series_own_later_frames_are_stale(tmp_path):
    for name in (
        "f(00).png",
        "f(02).png",
        "f(9).png",
        "f(009).png",
        "g(09).png",
        "f(09).png.bak",
        "f(03).png",
    ):
        (tmp_path / name).touch()
    with pytest.raises(tv.InputError, match=r"ones: f\(03\)\.png\. "):
        require_no_stale_frames(tmp_path / "f(%02d).png", 3)
