"""The light of looks, of a user's sky and of a scene's own sun."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from scipy import ndimage

import trainview as tv
from trainview.options.cameras import FixedCamera, ShotSpec
from trainview.scene.meshes import SceneMeshes

ANGLES = np.linspace(0, 2 * np.pi, 200, endpoint=False)
RING = 30 * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def ring(**options):
    return tv.load_scene(RING, **{"scenery": "none", "closed": True, "trains": [2]} | options)


def frame(scene, view, t=3):
    with tv.Renderer(scene, size=(240, 136), overlay=False, view=view) as renderer:
        return renderer.frame(t).astype(float)


def panorama(sky, sun):
    """Radiance (64, 128, 3), with a sun 90° to the left of the front and about 30° up."""
    pixels = np.full((64, 128, 3), sky, float)
    pixels[20:23, 30:34] = sun
    return pixels


def write_hdr(path, radiance):
    exponents = np.frexp(radiance.max(axis=-1, keepdims=True))[1]
    rgbe = np.dstack([radiance * 2.0 ** (8 - exponents), exponents + 128]).astype("u1")
    header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n".format(*radiance.shape)
    path.write_bytes(header.encode() + rgbe.tobytes())
    return str(path)


def test_sunset_is_warmer_than_day_and_night_is_darker():
    day, sunset, night = (
        frame(ring(look=look), "top").mean(axis=(0, 1)) for look in ("day", "sunset", "night")
    )
    assert sunset[0] / sunset[1] > 1.15 * day[0] / day[1]
    assert night.sum() < 0.55 * day.sum()


def test_headlights_light_the_way_ahead_and_not_behind():
    scene = ring(look="night", trains=[1], rig={"ahead": {"like": "top"}})
    picture = frame(scene, "ahead")[..., 1]
    camera, poses = scene.camera("ahead", 3, aspect=240 / 136), scene.poses(3)
    rows, columns = np.nonzero(picture > 1.5 * np.median(picture))
    forward = camera.target - camera.position
    right = np.cross(forward, camera.up)
    up = np.cross(right, forward)
    heading = np.array([poses.axes[0, :, 0] @ axis / np.linalg.norm(axis) for axis in (right, up)])
    lit = np.column_stack([columns - 120, 68 - rows])
    assert len(lit) > 50
    assert (lit @ heading > 0).mean() > 0.8


@pytest.mark.parametrize("exposure", [0.01, 1, 300])
def test_an_hdr_sky_gives_the_sun_and_the_hue_at_any_exposure(tmp_path, exposure):
    light = ring(sky=write_hdr(tmp_path / "sky.hdr", exposure * panorama((0.6, 0.3, 0.2), 900))).light
    assert_allclose([light.azimuth, light.elevation], [90, 30], atol=3)
    assert light.sky[0] > light.sky[1] > light.sky[2]
    assert not light.has_headlights


def test_a_dark_sky_lights_the_lamps_and_a_plain_one_has_no_sun(tmp_path):
    Image.fromarray(panorama(20, 20).astype("u1")).save(tmp_path / "sky.png")
    light = ring(sky=str(tmp_path / "sky.png")).light
    assert light.has_headlights
    assert_allclose(light.sun, 0, atol=1e-6)


@pytest.mark.parametrize("content", [b"", b"not a picture", b"#?RADIANCE\n\n-Y 20000 +X 40000\n"])
def test_a_bad_hdr_is_refused(tmp_path, content):
    (tmp_path / "sky.hdr").write_bytes(content)
    with pytest.raises(tv.InputError, match=r"sky\.hdr.*not a Radiance picture"):
        ring(sky=str(tmp_path / "sky.hdr"))


def test_the_sky_and_its_sun_turn_together():
    plain, turned, lit = ring(), ring(sky_turn=90), ring(sun=[ring().light.azimuth + 90, 20])
    x, y, z = SceneMeshes(plain).sky_cube.attributes["direction"].T
    for scene in (turned, lit):
        assert scene.light.azimuth == pytest.approx(plain.light.azimuth + 90)
        assert_allclose(SceneMeshes(scene).sky_cube.attributes["direction"].T, [-y, x, z], atol=1e-6)


def test_shadows_fall_away_from_the_sun():
    scene = tv.load_scene("robotrace", scenery="none", sun=[90, 20])
    meshes = SceneMeshes(scene)
    east, north, _ = meshes.deck_shadow.vertices.mean(axis=0) - meshes.deck.vertices.mean(axis=0)
    assert north < -10 * abs(east)


@pytest.mark.parametrize("scenery", ["none", "landscape"])
def test_the_ground_takes_its_colour(scenery):
    def blueness(**options):
        red, _, blue = frame(ring(scenery=scenery, **options), "drone").mean(axis=(0, 1))
        return blue - red

    assert blueness(ground="#2040e0") > blueness() + 20


def test_a_wrong_ground_colour_is_refused():
    with pytest.raises(tv.InputError, match=r"ground.*is not a colour"):
        ring(ground="grassy")


def test_a_racing_car_shows_its_lamps_at_night():
    def white_pixels(look):
        return (
            frame(tv.load_scene("sprint-fast.csv", look=look, scenery="none"), "lead")[..., 2] > 250
        ).sum()

    assert white_pixels("night") > white_pixels("sunset") + 10


@pytest.mark.parametrize(("look", "sun"), [("sunset", [70, 30]), ("night", [200, 50]), ("day", [10, 8])])
def test_the_painted_sun_stands_where_the_scene_puts_it(look, sun):
    scene = ring(look=look, sun=sun)
    camera = FixedCamera(
        position=(0, 0, 9), target=tuple(scene.light.direction + np.array([0, 0, 9])), fov=12
    )
    picture = frame(replace(scene, shots=(ShotSpec(at=0, rig="top", camera=camera),)), "director")
    rows, columns = np.nonzero(picture[..., :2].min(axis=-1) > 245)
    assert len(rows) > 500
    assert_allclose([np.median(rows), np.median(columns)], [68, 120], atol=8)


def test_a_reversing_train_lights_the_way_from_its_tail():
    line = np.c_[np.linspace(0, 80, 30), np.zeros(30)]
    scene = tv.load_scene(line, look="night", scenery="none", trains=[2], car_length=1)
    for share, direction in ((0.25, 1), (0.75, -1)):
        picture = frame(scene, "top", share * scene.trains[0].period)[..., 1]
        _, columns = np.nonzero(picture > 1.8 * np.median(picture))
        assert direction * (np.median(columns) - 120) > 5


def test_stars_shine_over_a_sea_and_not_under_it():
    def stars(height):
        camera = FixedCamera(position=(0, 0, height), target=(0, 10, height + 10))
        scene = ring(look="night", sea={"level": -2, "depth": 9})
        picture = frame(replace(scene, shots=(ShotSpec(at=0, rig="top", camera=camera),)), "director")[..., 0]
        return (picture > ndimage.median_filter(picture, 5) + 25).sum()

    assert stars(5) > 10
    assert stars(-4) == 0


def test_tail_lamps_are_red_only_while_a_train_goes_forward():
    line = np.c_[np.linspace(0, 80, 30), np.zeros(30)]
    scene = tv.load_scene(
        line, look="night", scenery="none", trains=[{"cars": 2, "colour": "blue"}], car_length=1
    )
    forward, reversing = (frame(scene, "chase", share * scene.trains[0].period) for share in (0.25, 0.75))

    def red_pixels(picture):
        return ((picture[..., 0] > 200) & (picture[..., 1] < 70)).sum()

    assert red_pixels(forward) > 4
    assert red_pixels(reversing) == 0
