from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw

import trainview as tv
from trainview.formats.tracks.ros_map import read_ros_map
from trainview.loading import picture_tracks
from trainview.options.tracks import TrackOptions
from trainview.tracing import trace
from trainview.tracing.line import Line
from trainview.tracing.picture import read_picture

HEIC = Path(__file__).with_name("turned.heic")  # an ellipse, stored as 320x192 and turned a quarter


@pytest.mark.parametrize("orientation", [1, 3, 6, 8])
@pytest.mark.parametrize(
    ("name", "options"), [("a.tif", {}), ("a.tif", {"compression": "tiff_lzw"}), ("a.jpg", {}), ("a.png", {})]
)
def test_a_turned_picture_is_read_upright(tmp_path, name, options, orientation):
    upright = Image.new("L", (800, 400), 255)
    ImageDraw.Draw(upright).rectangle((0, 0, 199, 99), 0)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    upright.rotate({1: 0, 3: 180, 6: 90, 8: 270}[orientation], expand=True).save(
        tmp_path / name, exif=exif, **options
    )
    picture = read_picture(tmp_path / name)
    assert picture.size == (800, 400)
    np.testing.assert_array_equal(np.asarray(picture.image)[..., 0] > 128, np.asarray(upright) > 128)


@pytest.mark.parametrize("name", ["IMG_0001.HEIC", "misnamed.jpg"])
def test_a_heic_photo_opens_upright(tmp_path, name):
    (tmp_path / name).write_bytes(HEIC.read_bytes())
    track = tv.load_track(tmp_path / name, picture_width=192)
    np.testing.assert_allclose(np.ptp(track.points[:, :2], axis=0), [132, 160], atol=1)


@pytest.mark.parametrize("length", [30, 1500])
def test_a_cut_heic_photo_is_refused(tmp_path, length):
    (tmp_path / "a.heic").write_bytes(HEIC.read_bytes()[:length])
    with pytest.raises(tv.InputError, match=r"damaged|not a picture"):
        tv.trace_image(tmp_path / "a.heic")


def ros_map(folder, keys):
    (folder / "map.yaml").write_text(f"image: map.png\nresolution: 0.05\norigin: [0, 0, 0]\n{keys}")
    return read_ros_map(folder / "map.yaml")


@pytest.mark.parametrize(
    ("keys", "shades"),
    [
        ("", [0, 0, 205, 205, 254, 254]),
        ("free_thresh: 0.25\nmode: trinary", [0, 0, 205, 205, 254, 254]),
        ("free_thresh: 0.05\noccupied_thresh: 0.45", [0, 0, 0, 205, 205, 254]),
        ("negate: 1", [254, 205, 205, 0, 0, 0]),
        ("negate: true\nmode: scale", [254, 205, 205, 0, 0, 0]),
        ("mode: raw", [254, 205, 0, 205, 205, 205]),
    ],
)
def test_a_maps_file_says_which_greys_are_free(tmp_path, keys, shades):
    greys = np.array([0, 60, 100, 205, 230, 254], np.uint8)
    Image.fromarray(np.tile(greys, (20, 120))).save(tmp_path / "map.png")
    picture = read_picture(tmp_path / "map.png", shades=ros_map(tmp_path, keys).shades)
    assert np.asarray(picture.image)[0, :6, 0].tolist() == shades


@pytest.mark.parametrize("keys", ["negate: maybe", "mode: [raw]", "free_thresh: 20", "occupied_thresh: nan"])
def test_a_map_with_senseless_thresholds_is_refused(tmp_path, keys):
    with pytest.raises(tv.InputError, match="does not say what is free"):
        ros_map(tmp_path, keys)


def test_a_roads_widths_stay_with_their_points(tmp_path, monkeypatch):
    turn = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    points = np.c_[400 + 300 * np.cos(turn), 400 + 200 * np.sin(turn)] - 0.5
    road = Line(points, True, 40, widths=40 + 20 * np.cos(turn))
    monkeypatch.setattr(trace, "find_line", lambda *_: road)
    Image.new("L", (400, 400)).save(tmp_path / "a.png")  # which is traced at twice its size
    track = picture_tracks.track_from_picture(tmp_path / "a.png", TrackOptions(picture_width=80)).track
    stations = np.linspace(0, track.length, 50)
    widths = [np.sum(track.edges(station)) for station in stations]
    np.testing.assert_allclose(widths, 4 + track.position(stations)[:, 0] / 15, atol=0.1)
