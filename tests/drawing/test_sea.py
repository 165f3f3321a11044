from dataclasses import replace

import numpy as np
import pytest
from figures import circle
from gltfs import glb, swinging_slab

import trainview as tv
from trainview.formats.models.meshes import Role, read_model


def ring(depth, **keys):
    points = np.c_[circle(200), np.full(200, -depth)]
    return tv.load_scene(points, car_length=8, trains=[1], **keys)


def test_only_panes_whose_camera_is_under_water_are_fogged():
    def drawn(visibility):
        with tv.Renderer(
            ring(12, sea={"level": 0, "visibility": visibility}), size=(320, 180), view="quad1", overlay=False
        ) as renderer:
            return renderer.frame(1).astype(int)

    murky, clear = drawn(12), drawn(300)
    np.testing.assert_array_equal(murky[:88, :158], clear[:88, :158])  # the drone flies above the sea
    chase = murky[92:, :158]
    red, green, blue = chase.mean(axis=(0, 1))
    assert red < 60 < 90 < green < blue and np.abs(chase - clear[92:, :158]).mean() > 10


def test_fog_is_exponential_in_the_square_of_distance():
    """The top rig looks straight down at the bed, from further and further up."""
    scene = ring(5000, sea={"level": 0, "depth": 5001, "visibility": 1000}, look="day")
    reds = []
    for metres in (300, 600, 1000, 4000):
        rigs = scene.rigs | {"top": replace(scene.rigs["top"], above=metres / 8, fov=28, aim=-30)}
        with tv.Renderer(replace(scene, rigs=rigs), size=(16, 16), view="top", overlay=False) as renderer:
            renderer.view_state = replace(renderer.view_state, lines=False)
            reds.append(np.median(renderer.frame(1)[6:10, 6:10, 0]))
    clear = np.array(reds[:3]) - reds[3]
    assert clear[1:] / clear[0] == pytest.approx(np.exp(0.3**2 - np.array([0.6, 1]) ** 2), abs=0.03)


@pytest.fixture
def slab(tmp_path):
    (tmp_path / "slab.glb").write_bytes(glb(*swinging_slab()))
    return tmp_path / "slab.glb"


def test_a_skin_follows_its_bones_through_the_chosen_clip(slab):
    wag, rest = (read_model(slab, 0, Role.CREATURE, clip) for clip in (None, "Rest"))
    nose, tail = np.split(wag.at(np.array([0, 0.5])), [8], axis=1)
    arms = tail.mean(axis=1) - nose[:, 4:].mean(axis=1)
    assert wag.seconds == 2 and (nose[0] == nose[1]).all() and not np.ptp(rest.frames, axis=0).any()
    np.testing.assert_allclose(arms / np.linalg.norm(arms[0]), [[-1, 0, 0], [0, -1, 0]], atol=1e-6)
    with pytest.raises(tv.InputError, match=r"slab\.glb: there is no clip called 'wig'. Did you mean 'wag'"):
        read_model(slab, 0, Role.CREATURE, "wig")


def test_a_skinned_model_moves_in_rendered_frames_and_members_differ(slab):
    def outlines(clip):
        bird = {
            "kind": "birds",
            "count": 1,
            "model": str(slab),
            "clip": clip,
            "speed": 2,
            "turn": 0.01,
            "size": 8,
        }
        with tv.Renderer(
            ring(0, flock=[bird]), size=(200, 160), view="side", follow=1, overlay=False
        ) as renderer:
            frames = [renderer.frame(t).astype(int) for t in (0, 1)]
        return [
            (frame[..., 0] > frame[..., 1] + 90) & (frame[..., 2] > frame[..., 1] + 90) for frame in frames
        ]

    (first, second), (still, again) = outlines("wag"), outlines("rest")
    lengths = [np.ptp(np.nonzero(outline)[1]) for outline in (first, second, still, again)]
    assert (
        first.sum() > 300
        and lengths[1] != pytest.approx(lengths[0], rel=0.2)
        and lengths[3] == pytest.approx(lengths[2], rel=0.08)
    )
    flock = ring(0, flock=[{"kind": "birds", "count": 5, "model": str(slab)}]).subjects[1]
    rates = flock.phases(1, 0) - flock.phases(0, 0)
    assert len({*flock.sizes}) == len({*flock.phases(0, 0) % 1}) == 5 and np.ptp(rates) > 0


def test_a_train_under_water_keeps_its_hue_from_above():
    with tv.Renderer(tv.load_scene("ocean"), size=(480, 270), view="top", overlay=False) as renderer:
        picture = renderer.frame(20).astype(int)
    assert (picture[..., 0] > picture[..., 1] + 10).sum() > 20
