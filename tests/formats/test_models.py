"""Textures, normals, alpha and compression in models."""

import json
from base64 import b64encode
from io import BytesIO

import DracoPy
import meshopt
import numpy as np
import pytest
import trimesh
from PIL import Image

import trainview as tv
from trainview.formats.models.meshes import read_model
from trainview.geometry.parts import snapped

BOX = trimesh.creation.box((0.5, 0.25, 1))
RED, BLUE = (1, 0, 0), (0, 0, 1)
TEXTURED = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
NEAR = {
    "near": {
        "ahead": 0,
        "aside": -2,
        "above": 0.1,
        "aim": 0,
        "aim_above": 0.125,
        "fov": 30,
        "lag": 0,
        "steady": 0,
    }
}


def uri(data):
    return f"data:application/octet-stream;base64,{b64encode(data).decode()}"


def red_and_blue(kind="PNG"):
    """The left half is red."""
    picture = Image.new("RGB", (16, 16), "blue")
    picture.paste("red", (0, 0, 8, 16))
    picture.save(data := BytesIO(), kind, lossless=True)
    return {"uri": uri(data.getvalue())}


def add_view(document, data):
    document["buffers"].append({"uri": uri(data), "byteLength": len(data)})
    document["bufferViews"].append({"buffer": len(document["buffers"]) - 1, "byteLength": len(data)})
    return len(document["bufferViews"]) - 1


def add_accessor(document, values):
    is_index = values.ndim == 1
    accessor = {
        "bufferView": add_view(document, values.astype("<u4" if is_index else "<f4").tobytes()),
        "componentType": 5125 if is_index else 5126,
        "count": len(values),
        "type": "SCALAR" if is_index else f"VEC{values.shape[1]}",
    }
    document["accessors"].append(accessor)
    return len(document["accessors"]) - 1


def add_shape(document, shape, material, **attributes):
    attributes = {"POSITION": shape.vertices} | attributes
    document["materials"].append(material)
    primitive = {
        "attributes": {name: add_accessor(document, values) for name, values in attributes.items()},
        "indices": add_accessor(document, shape.faces.ravel()),
        "material": len(document["materials"]) - 1,
    }
    document["meshes"][0]["primitives"].append(primitive)


def gltf(u=0.25, material=TEXTURED, shape=BOX, **attributes):
    document = {name: [] for name in ("buffers", "bufferViews", "accessors", "materials")}
    document |= {"scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "meshes": [{"primitives": []}]}
    document |= {"images": [red_and_blue()], "textures": [{"source": 0, "sampler": 0}], "samplers": [{}]}
    uvs = np.full((len(shape.vertices), 2), 0.5)
    uvs[:, 0] = u
    add_shape(document, shape, material, TEXCOORD_0=uvs, **attributes)
    return document


def plain(*rgba, **keys):
    return {"pbrMetallicRoughness": {"baseColorFactor": rgba}} | keys


@pytest.fixture
def saved(tmp_path):
    def save(document):
        (tmp_path / "a.gltf").write_text(json.dumps(document))
        return tmp_path / "a.gltf"

    return save


def assert_box(path, colour=RED):
    model = read_model(path, 0)
    np.testing.assert_allclose(np.ptp(model.vertices, axis=0), [1, 0.5, 0.25], atol=1e-3)
    np.testing.assert_allclose(model.colours[:, :3], [colour] * len(model.vertices), atol=0.01)
    assert model.areas.sum() == pytest.approx(BOX.area, rel=0.01)


def side_view(track, model):
    scene = tv.load_scene(track, model=model, trains=[1], rig=NEAR, scenery="none", elevation="flat")
    with tv.Renderer(scene, size=(240, 135), view="near", overlay=False) as renderer:
        return renderer.frame(3).astype(int)


@pytest.mark.parametrize(
    ("u", "wrap", "colour"),
    [
        (1.25, 10497, RED),
        (-0.25, 10497, BLUE),
        (-0.25, 33071, RED),
        (1.25, 33648, BLUE),
        (-1e-17, 10497, RED),
    ],
)
def test_a_texture_repeats_clamps_or_mirrors(saved, u, wrap, colour):
    assert_box(saved(gltf(u) | {"samplers": [{"wrapS": wrap}]}), colour)


@pytest.mark.parametrize("transform", [{"offset": [-0.5, 0]}, {"scale": [0.3, 1]}, {"rotation": -0.6}])
def test_a_texture_is_transformed(saved, transform):
    reference = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    assert_box(saved(gltf(0.75, {"pbrMetallicRoughness": {"baseColorTexture": reference}})))


def test_webp_and_specular_glossiness_are_read(saved):
    material = {"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 0}}}}
    textures = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    assert_box(saved(gltf(material=material) | {"images": [red_and_blue("WEBP")], "textures": textures}))


def test_an_invisible_part_does_not_count_in_the_size(saved):
    document = gltf()
    add_shape(document, trimesh.creation.box((9, 0.1, 9)), plain(0, 0, 0, 0, alphaMode="BLEND"))
    assert_box(saved(document))


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_become_triangles_that_wind_alike(saved, mode, order):
    square = trimesh.Trimesh([[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]], [[0, 1, 2]], process=False)
    document = gltf(shape=square)
    document["meshes"][0]["primitives"][0] |= {
        "mode": mode,
        "indices": add_accessor(document, np.array(order)),
    }
    model = read_model(saved(document), 0)
    assert model.areas.sum() == pytest.approx(1)
    np.testing.assert_allclose(model.normals, [[0, 0, 1]] * 4, atol=1e-9)


def test_draco_is_decoded(saved):
    document = gltf(material=plain(1, 0, 0, 1))
    data = DracoPy.encode(BOX.vertices, BOX.faces)
    (position,) = DracoPy.decode(data).attributes
    packed = {"bufferView": add_view(document, data), "attributes": {"POSITION": position["unique_id"]}}
    document["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": packed}
    for accessor in document["accessors"]:
        del accessor["bufferView"]
    assert_box(saved(document | {"extensionsRequired": ["KHR_draco_mesh_compression"]}))


def test_meshopt_is_decoded_within_the_limits(saved):
    document = gltf() | {"extensionsRequired": ["EXT_meshopt_compression"]}
    vertices = np.array(BOX.vertices, "<f4")
    indices = np.array(BOX.faces, "<u4").ravel()
    for view, values, stride, mode in ((0, vertices, 12, "ATTRIBUTES"), (2, indices, 4, "TRIANGLES")):
        data = meshopt.encode_gltf_buffer(values, mode)
        document["buffers"][view] = {"uri": uri(data)}
        packed = {
            "buffer": view,
            "byteLength": len(data),
            "byteStride": stride,
            "count": len(values),
            "mode": mode,
        }
        document["bufferViews"][view]["extensions"] = {"EXT_meshopt_compression": packed}
    assert_box(saved(document))
    packed["count"] = 3_000_000_000
    with pytest.raises(tv.InputError, match="too detailed"):
        read_model(saved(document), 0)


def test_an_unknown_extension_is_refused_by_name_only_if_it_is_required(saved):
    assert_box(saved(gltf() | {"extensionsUsed": ["ACME_paint"]}))
    with pytest.raises(tv.InputError, match="ACME_paint"):
        read_model(saved(gltf() | {"extensionsRequired": ["ACME_paint"]}), 0)


def test_an_obj_keeps_its_texture_the_right_way_up(tmp_path):
    picture = Image.new("RGB", (4, 4), "blue")
    picture.paste("red", (0, 0, 4, 2))
    picture.save(tmp_path / "a.png")
    (tmp_path / "a.mtl").write_text("newmtl a\nmap_Kd a.png\n")
    (tmp_path / "a.obj").write_text(
        "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 1\nvt .5 .9\nf 1/1 2/1 3/1\n"
    )
    model = read_model(tmp_path / "a.obj", 0)
    np.testing.assert_allclose(model.colours[:, :3], [RED] * 3)
    assert model.parts[0].material.texture.size == (4, 4)


def test_normals_stay_square_to_a_stretched_surface(saved):
    ball = trimesh.creation.icosphere(3)
    document = gltf(shape=ball, NORMAL=ball.vertices) | {"nodes": [{"mesh": 0, "scale": [1, 1, 3]}]}
    model = read_model(saved(document), 30)
    assert (model.parts[0].normals * model.normals).sum(axis=1).min() > 0.99


def test_far_off_a_face_has_the_mean_of_its_texture(saved):
    document = gltf(BOX.vertices[:, 2] + 0.5)
    picture = Image.new("RGB", (9, 1), "red")
    picture.putpixel((3, 0), (0, 0, 255))  # where the centres of half of the long faces are
    picture.save(data := BytesIO(), "PNG")
    model = read_model(saved(document | {"images": [{"uri": uri(data.getvalue())}]}), 0)
    assert model.colours[:, 0].min() > 0.75


def test_a_mask_cuts_holes(eight, saved):
    document = gltf(BOX.vertices[:, 2] + 0.5, TEXTURED | {"alphaMode": "MASK"})
    picture = Image.new("RGBA", (16, 16), (0, 0, 255, 20))
    picture.paste("red", (0, 0, 8, 16))
    picture.save(data := BytesIO(), "PNG")
    path = saved(document | {"images": [{"uri": uri(data.getvalue())}]})
    _, green, _ = side_view(eight, path)[67, [90, 150]].T
    assert (green > 60).tolist() == [False, True]


def test_simpler_parts_keep_their_uvs(saved):
    ball = trimesh.creation.icosphere(4)
    model = read_model(saved(gltf(ball.vertices[:, 2] / 2 + 0.5, shape=ball)), 0)
    (part,) = snapped(model.parts, 10)
    assert len(part.faces) < len(ball.faces) / 4
    np.testing.assert_allclose(part.uvs[:, 0], part.vertices[:, 0] + 0.5, atol=0.1)


def test_a_texture_is_drawn_between_the_vertices(eight, saved):
    red, green, blue = side_view(eight, saved(gltf(3 * (BOX.vertices[:, 2] + 0.5))))[67].T
    is_red = (red > 120) & (green < 40) & (blue < 40)
    assert np.count_nonzero(np.diff(is_red.astype(int)) == 1) == 3


def test_a_ball_with_normals_is_shaded_smoothly(eight, saved):
    ball = trimesh.creation.icosphere(1)
    shades = []
    for normals in ({}, {"NORMAL": ball.vertices}):
        picture = side_view(eight, saved(gltf(shape=ball, **normals)))
        shades.append(len(np.unique(picture[picture[..., 1] < 5][:, 0])))
    flat, smooth = shades
    assert smooth > 1.5 * flat


@pytest.mark.parametrize(
    ("mode", "shows_red", "shows_blue"), [("BLEND", True, True), ("OPAQUE", False, True)]
)
def test_what_is_behind_glass_shows_through(eight, saved, mode, shows_red, shows_blue):
    document = gltf()
    add_shape(document, trimesh.creation.box((0.6, 0.3, 1.1)), plain(0, 0, 1, 0.5, alphaMode=mode))
    red, _, blue = side_view(eight, saved(document))[67, 120]
    assert (red > 60, blue > 60) == (shows_red, shows_blue)
