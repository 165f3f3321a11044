"""Meshes from glTF and GLB files, with one animation baked into frames by morphing and skinning."""

from pathlib import Path

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.models.colours import vertex_colours
from trainview.formats.models.gltf_animation import Animation, world_matrices
from trainview.formats.models.gltf_document import OBJECT_COST, Document, Json
from trainview.geometry.mesh import Mesh

MAX_NODES = 20_000  # each is posed in a Python loop
MIN_WEIGHT_SUM = 1e-9  # a vertex with no joint weights must not divide by zero
TRIANGLES = 4  # glTF's number for this primitive mode
GAMMA = 2.2  # approximates the sRGB transfer curve
UV_INSET = 1e-6  # a texture coordinate of exactly 1 then takes the last texel, and does not wrap to the first


def read_gltf(path: Path, animated: bool, clip: str | None) -> list[Mesh]:
    """A mesh for each triangle primitive, y up. If `animated`, it has the frames of `clip` or of the first one."""
    document = Document(path)
    nodes = document.json["nodes"]
    if len(nodes) > MAX_NODES:
        raise InputError(f"it has more than {MAX_NODES:,} nodes. Join its parts.")
    animation = Animation.from_document(document, clip) if animated else Animation()
    matrices = world_matrices(document, animation)
    meshes = []
    for index in matrices:
        if "mesh" not in nodes[index]:
            continue
        for primitive in document.json["meshes"][nodes[index]["mesh"]]["primitives"]:
            if primitive.get("mode", TRIANGLES) == TRIANGLES:
                meshes.append(_read_primitive(document, primitive, index, animation, matrices))
    return meshes


def _read_primitive(
    document: Document, primitive: Json, node_index: int, animation: Animation, matrices: dict[int, Array]
) -> Mesh:
    """One primitive of a node in world coordinates: morphed, and then skinned or moved with its node."""
    node = document.json["nodes"][node_index]
    mesh = document.json["meshes"][node["mesh"]]
    rest_weights = node.get("weights", mesh.get("weights", []))
    morph_weights = animation.values(node_index, "weights", rest_weights)
    frames = _morphed(document, primitive, morph_weights, animation.frame_count)
    if "skin" in node:
        frames = _skinned(document, primitive, document.json["skins"][node["skin"]], frames, matrices)
    else:
        frames = _transformed(frames, matrices[node_index][:, None])
    vertex_count = frames.shape[1]
    faces = _faces(document, primitive, vertex_count)
    colours = vertex_colours(_base_colours(document, primitive), vertex_count)
    return Mesh(frames[0], faces, colours, frames if animation.channels else None, animation.seconds)


def _faces(document: Document, primitive: Json, vertex_count: int) -> Array:
    """Vertex indices, (triangles, 3)."""
    if "indices" not in primitive:
        return np.arange(vertex_count).reshape(-1, 3)
    indices = document.accessor(primitive["indices"]).astype(int)
    if indices.max() >= vertex_count:
        raise ValueError("a triangle has a vertex that is not there")
    return indices.reshape(-1, 3)


def _morphed(document: Document, primitive: Json, weights: Array, frame_count: int) -> Array:
    """Positions (frames, vertices, 3) with the morph targets added. `weights` is (frames or 1, targets)."""
    positions = document.accessor(primitive["attributes"]["POSITION"])
    document.reserve(3 * frame_count * len(positions) + OBJECT_COST)
    frames = np.tile(positions, (frame_count, 1, 1))
    for target, target_weights in zip(primitive.get("targets", ()), weights.T):
        if "POSITION" in target and target_weights.any():
            frames += target_weights[:, None, None] * document.accessor(target["POSITION"])
    return frames


def _skinned(
    document: Document, primitive: Json, skin: Json, frames: Array, matrices: dict[int, Array]
) -> Array:
    """Linear blend skinning of (frames, vertices, 3) positions, with four joints to a vertex."""
    document.reserve(16 * len(frames) * len(skin["joints"]))
    joint_matrices = np.stack([matrices[joint] for joint in skin["joints"]], axis=1)  # (frames, joints, 4, 4)
    if "inverseBindMatrices" in skin:
        column_major = document.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
        joint_matrices = joint_matrices @ column_major.transpose(0, 2, 1)
    joints = document.accessor(primitive["attributes"]["JOINTS_0"]).astype(int)  # (vertices, 4)
    weights = document.accessor(primitive["attributes"]["WEIGHTS_0"])  # (vertices, 4)
    weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), MIN_WEIGHT_SUM)
    skinned = []
    for positions, pose in zip(frames, joint_matrices):
        skin_matrices = np.einsum("vk,vkij->vij", weights, pose[joints])
        skinned.append(_transformed(positions, skin_matrices))
    return np.array(skinned)


def _transformed(points: Array, matrices: Array) -> Array:
    """(..., 3) points under (..., 4, 4) affine matrices."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def _base_colours(document: Document, primitive: Json) -> Array | None:
    """The material's factor × the vertex colours × the texture, in sRGB: (3,), (vertices, 3) or `None`."""
    attributes = primitive["attributes"]
    if "material" in primitive:
        material = document.json["materials"][primitive["material"]].get("pbrMetallicRoughness", {})
    elif "COLOR_0" in attributes:
        material = {}
    else:
        return None
    linear = np.array(material.get("baseColorFactor", [1, 1, 1])[:3], float)
    if "COLOR_0" in attributes:
        linear = linear * document.accessor(attributes["COLOR_0"])[:, :3]
    colours = np.clip(linear, 0, 1) ** (1 / GAMMA)
    if texture := material.get("baseColorTexture"):
        uv_attribute = f"TEXCOORD_{texture.get('texCoord', 0)}"
        if uv_attribute in attributes:
            image = document.image(document.json["textures"][texture["index"]]["source"])
            uv = document.accessor(attributes[uv_attribute])
            colours = colours * _nearest_texels(image, uv) / 255
    return colours


def _nearest_texels(image: Array, uv: Array) -> Array:
    """The (N, 3) texels of a repeating texture at (N, 2) coordinates."""
    height, width = image.shape[:2]
    wrapped = uv * (1 - UV_INSET) % 1
    columns, rows = (wrapped * (width, height)).astype(int).T
    return image[rows, columns]
