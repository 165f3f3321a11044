"""Skies, models, pictures on the ground, and the overlay."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import sketches
import trimesh
from draw_references import REFERENCES, reference
from PIL import Image

import trainview as tv
from trainview.formats.skies import read_sky
from trainview.geometry.sky import FACES, face_directions


def frame(scene, t=3.0, **options):
    with tv.Renderer(scene, **{"size": (480, 270), "overlay": False} | options) as renderer:
        return renderer.frame(t).astype(int)


def coloured(directions):
    """A sky whose colour tells the direction."""
    return Image.fromarray((127.5 * (1 + directions)).round().astype("u1"))


@pytest.mark.parametrize(
    ("names", "top_turn"),
    [
        ("front right back left top bottom", 0),
        ("sky_pz sky_px sky_nz sky_nx sky_py sky_ny", 0),
        ("a_ft a_lf a_bk a_rt a_up a_dn", 90),
    ],
)
def test_six_faces_fit_together_under_any_of_the_usual_names(tmp_path, names, top_turn):
    for name, face, directions in zip(names.split(), FACES, face_directions(64)):
        coloured(directions).rotate(top_turn * (face in ("up", "down"))).save(tmp_path / f"{name}.PNG")
    for face, directions in zip(read_sky(tmp_path).faces(), face_directions(64)):
        np.testing.assert_array_equal(face, coloured(directions))


@pytest.mark.parametrize("view", ["cab", "top", "side"])
def test_a_panorama_is_drawn_the_right_way_up_with_no_seam(eight, view):
    azimuth, polar = np.meshgrid(
        np.pi - (np.arange(512) + 0.5) * np.pi / 256, (np.arange(256) + 0.5) * np.pi / 256
    )
    directions = np.dstack([np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)])
    coloured(directions).save(sky := eight.with_name("sky.png"))
    scene = tv.load_scene(eight, look="galaxy", sky=sky, trains=[1])
    camera, shown = scene.camera(view, 3), frame(scene, view=view)[::10, ::10] / 127.5 - 1
    x, y, _ = camera.project(camera.position + shown, 16 / 9).transpose(2, 0, 1)
    rows, columns = np.indices(x.shape) * 10
    assert np.percentile(np.hypot(240 * (1 + x) - columns, 135 * (1 - y) - rows), 90) < 6


def test_a_missing_face_is_named(tmp_path):
    Image.new("RGB", (8, 8)).save(tmp_path / "front.png")
    with pytest.raises(tv.InputError, match="right, rt, px"):
        read_sky(tmp_path)


@pytest.mark.parametrize("suffix", ["glb", "obj", "stl"])
def test_a_model_replaces_the_box_at_the_cars_length_with_its_colours(eight, suffix):
    half_extents = [trimesh.creation.box((20, 10, 35)).apply_translation((0, 0, z)) for z in (17.5, -17.5)]
    for half, colour in zip(half_extents, ((255, 0, 255, 255), (0, 255, 255, 255))):
        half.visual.vertex_colors = colour
    model = trimesh.util.concatenate(half_extents)
    if suffix == "stl":
        model.vertices = model.vertices[:, [0, 2, 1]]
    model.export(path := eight.with_name(f"car.{suffix}"))
    scene = tv.load_scene(eight, model=path, trains=[{"cars": 1, "colour": "#ff00ff"}])
    np.testing.assert_allclose(np.ptp(scene.lines[0].model.vertices, axis=0), [1, 2 / 7, 1 / 7], atol=1e-6)
    red, green, blue = frame(scene, view="side").transpose(2, 0, 1)
    nose, tail = (np.nonzero((blue > 140) & (band < 40))[1] for band in (green, red))
    assert len(nose) > 60
    assert (
        len(tail) == 0 if suffix == "stl" else nose.mean() > tail.mean()
    )  # side sees the train run to the right


@pytest.mark.parametrize("suffix", ["glb", "gltf", "obj", "stl"])
def test_a_damaged_model_is_refused(eight, suffix):
    eight.with_name(f"car.{suffix}").write_text("not a model")
    with pytest.raises(tv.InputError, match=f"car.{suffix}: it "):
        tv.load_scene(eight, model=eight.with_name(f"car.{suffix}"))


def test_the_picture_lies_aligned_under_its_track(tmp_path):
    sketches.painted((sketches.line(9), (0, 0, 255))).save(tmp_path / "a.png")
    scene = tv.load_scene(tmp_path / "a.png", show_picture=True, elevation="flat", trains=[1])
    with tv.Renderer(scene, size=(480, 480), view="top", overlay=False) as renderer:
        renderer.view_state = replace(renderer.view_state, lines=False)
        picture = renderer.frame(3)
    track = scene.lines[0].track
    x, y, _ = (
        scene.camera("top", 3, aspect=1).project(track.position(track.stations(track.length / 300)), 1).T
    )
    inside = np.maximum(abs(x), abs(y)) < 0.98
    under = picture[(240 * (1 - y[inside])).astype(int), (240 * (1 + x[inside])).astype(int)]
    assert np.mean((under[:, 2] > 150) & (under[:, 0] < 90)) > 0.85


@pytest.mark.parametrize("size", [(854, 480), (720, 1280), (1080, 1080), (3840, 2160)])
def test_the_overlay_stays_small_at_any_size(robotrace, size):
    covered = (frame(robotrace, size=size, overlay=True) != frame(robotrace, size=size)).any(axis=2)
    assert 0.015 < covered.mean() < 0.07


def test_high_quality_smooths_edges(robotrace):
    rough, smooth = (frame(robotrace, view="drone", quality=quality) for quality in ("live", "high"))
    assert (np.diff(smooth, axis=0) ** 2).sum() < 0.85 * (np.diff(rough, axis=0) ** 2).sum()


@pytest.mark.parametrize("name", REFERENCES)
def test_the_looks_match_their_reference_pictures(name):
    """The pictures are reduced fourfold, which leaves what any rasteriser agrees on."""
    with Image.open(Path(__file__).parent / "references" / f"{name}.png") as expected:
        difference = np.abs(np.asarray(reference(name), int) - np.asarray(expected))
    assert difference.mean() < 1.5
    assert np.percentile(difference, 99.5) < 24


def test_among_stars_a_trail_has_its_trains_colour_and_no_gate_floats(eight):
    scene = tv.load_scene(eight, look="galaxy", trains=[{"cars": 1, "colour": "#00ff00"}])
    with tv.Renderer(scene, size=(320, 180), view="top", overlay=False) as renderer:
        picture = renderer.frame(5).astype(int)
    behind = scene.trains[0].lead_pose(np.linspace(4, 4.5, 12)).positions
    right, up, _ = scene.camera("top", 5).project(behind, 16 / 9).T
    red, green, _ = picture[(90 * (1 - up)).astype(int), (160 * (1 + right)).astype(int)].T
    assert np.median(green - red) > 50
    assert not len(scene.scenery.gates)
