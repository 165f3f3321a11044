"""Meshes from glTF and GLB files, with one animation baked into frames by morphing and skinning."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.models.colours import vertex_colours
from trainview.formats.models.gltf_animation import Animation, world_matrices
from trainview.formats.models.gltf_document import OBJECT_COST, Document, Json
from trainview.formats.models.gltf_materials import painted
from trainview.geometry.material import PART
from trainview.geometry.mesh import Mesh

MAX_NODES = 20_000  # each is posed in a Python loop
MIN_WEIGHT_SUM = 1e-9  # a vertex with no joint weights must not divide by zero
TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = 4, 5, 6  # glTF's numbers for the primitive modes that have faces


def read_gltf(path: Path, animated: bool, clip: str | None) -> list[Mesh]:
    """A mesh for each visible primitive, y up. If `animated`, it has the frames of `clip` or of the first one."""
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
            if primitive.get("mode", TRIANGLES) not in (TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN):
                continue
            document.decode_draco(primitive)
            shape = _read_primitive(document, primitive, index, animation, matrices)
            if len(shape.faces) and (mesh := painted(document, primitive, shape)):
                meshes.append(mesh)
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
    vertex_count = frames.shape[1]
    if "skin" in node:
        poses = _skin_matrices(document, primitive, document.json["skins"][node["skin"]], matrices)
    else:
        poses = iter(matrices[node_index][:, None])
    normals = None
    for number, pose in enumerate(poses):
        frames[number] = _transformed(frames[number], pose)
        if number == 0 and "NORMAL" in primitive["attributes"]:
            normals = _transformed_normals(document.accessor(primitive["attributes"]["NORMAL"]), pose)
            normals = normals.reshape(vertex_count, 3)
    return Mesh(
        frames[0],
        _faces(document, primitive, vertex_count),
        vertex_colours(None, vertex_count),
        frames if animation.channels else None,
        animation.seconds,
        PART,
        normals,
    )


def _faces(document: Document, primitive: Json, vertex_count: int) -> Array:
    """Vertex indices, (triangles, 3)."""
    has_indices = "indices" in primitive
    indices = (
        document.accessor(primitive["indices"]).astype(int).ravel()
        if has_indices
        else np.arange(vertex_count)
    )
    if indices.min() < 0 or indices.max() >= vertex_count:
        raise ValueError("a triangle has a vertex that is not there")
    mode = primitive.get("mode", TRIANGLES)
    if mode == TRIANGLES:
        return indices.reshape(-1, 3)
    document.reserve(3 * len(indices))
    faces = np.column_stack([indices[:-2], indices[1:-1], indices[2:]])
    if mode == TRIANGLE_FAN:
        faces[:, 0] = indices[0]
    else:
        faces[1::2] = faces[1::2, ::-1]  # every second triangle of a strip winds the other way
    return faces


def _morphed(document: Document, primitive: Json, weights: Array, frame_count: int) -> Array:
    """Positions (frames, vertices, 3) with the morph targets added. `weights` is (frames or 1, targets)."""
    positions = document.accessor(primitive["attributes"]["POSITION"])
    document.reserve(3 * frame_count * len(positions) + OBJECT_COST)
    frames = np.tile(positions, (frame_count, 1, 1))
    for target, target_weights in zip(primitive.get("targets", ()), weights.T):
        if "POSITION" in target and target_weights.any():
            frames += target_weights[:, None, None] * document.accessor(target["POSITION"])
    return frames


def _skin_matrices(
    document: Document, primitive: Json, skin: Json, matrices: dict[int, Array]
) -> Iterator[Array]:
    """Linear blend skinning, with four joints to a vertex: each frame's matrices, (vertices, 4, 4)."""
    document.reserve(sum(matrices[joint].size for joint in skin["joints"]))
    joint_matrices = np.stack([matrices[joint] for joint in skin["joints"]], axis=1)  # (frames, joints, 4, 4)
    if "inverseBindMatrices" in skin:
        column_major = document.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
        joint_matrices = joint_matrices @ column_major.transpose(0, 2, 1)
    joints = document.accessor(primitive["attributes"]["JOINTS_0"]).astype(int)  # (vertices, 4)
    weights = document.accessor(primitive["attributes"]["WEIGHTS_0"])  # (vertices, 4)
    weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), MIN_WEIGHT_SUM)
    return (np.einsum("vk,vkij->vij", weights, pose[joints]) for pose in joint_matrices)


def _transformed(points: Array, matrices: Array) -> Array:
    """(..., 3) points under (..., 4, 4) affine matrices."""
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]


def _transformed_normals(normals: Array, matrices: Array) -> Array:
    """(V, 3) normals under (V or 1, 4, 4) matrices. The cofactor matrix keeps them square to a stretched surface."""
    rows = matrices[:, :3, :3]
    cofactors = np.cross(np.roll(rows, -1, axis=1), np.roll(rows, -2, axis=1))
    turned = np.einsum("...ij,...j->...i", cofactors, normals)
    return np.nan_to_num(turned / np.linalg.norm(turned, axis=1, keepdims=True), posinf=0, neginf=0)
