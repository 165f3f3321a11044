"""Baking one glTF animation into evenly spaced frames, and posing the node hierarchy by it."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import scipy

from trainview.arrays import Array, dot
from trainview.errors import InputError, require_known
from trainview.formats.models.gltf_document import OBJECT_COST, Document, Json
from trainview.track import polyline

BAKED_FRAMES = 24  # frames are blended when drawn, so this many make one stroke or wingbeat smooth


@dataclass(frozen=True, eq=False)
class Animation:
    """An animation sampled at `BAKED_FRAMES` times. With no channels, it is the rest pose."""

    seconds: float = 0
    channels: dict[tuple[int, str], Array] = field(default_factory=dict)
    """Values as (frames, components), by node and property: translation, rotation, scale or weights."""

    @classmethod
    def from_document(cls, document: Document, name: str | None) -> Self:
        """The animation called `name`, or else the first."""
        clip = _find_clip(document, name)
        if clip is None:
            return cls()
        samplers = [clip["samplers"][channel["sampler"]] for channel in clip["channels"]]
        key_times = [document.accessor(sampler["input"])[:, 0] for sampler in samplers]
        start = min(times[0] for times in key_times)
        stop = max(times[-1] for times in key_times)
        frame_times = np.linspace(start, stop, BAKED_FRAMES, endpoint=False)
        channels = {}
        for channel, sampler, times in zip(clip["channels"], samplers, key_times):
            node = channel["target"].get("node")
            path = channel["target"]["path"]
            channels[node, path] = _sample(document, sampler, times, frame_times, path == "rotation")
        return cls(float(stop - start), channels)

    @property
    def frame_count(self) -> int:
        return BAKED_FRAMES if self.channels else 1

    def values(self, node: int, path: str, rest: object) -> Array:
        """A node's property as (frames, components); or `rest` as (1, components), if it is not animated."""
        return np.atleast_2d(np.asarray(self.channels.get((node, path), rest)))


def world_matrices(document: Document, animation: Animation) -> dict[int, Array]:
    """Forward kinematics: for each node of the default scene, its node-to-world matrices as (frames, 4, 4)."""
    nodes = document.json["nodes"]
    scene = document.json["scenes"][document.json.get("scene", 0)]
    matrices: dict[int, Array] = {}
    stack = [(root, np.eye(4)) for root in scene["nodes"]]
    while stack:
        index, parent_matrix = stack.pop()
        if index in matrices:
            raise ValueError("a node has two parents")
        node = nodes[index]
        matrices[index] = parent_matrix @ _local_matrices(node, index, animation)
        stack += [(child, matrices[index]) for child in node.get("children", ())]
    return matrices


def _local_matrices(node: Json, index: int, animation: Animation) -> Array:
    """A node's node-to-parent matrices, (frames, 4, 4): its own matrix, or translation × rotation × scale."""
    repeats = (animation.frame_count, 1, 1)
    if "matrix" in node:
        column_major = np.reshape(node["matrix"], (4, 4)).astype(float)
        return np.tile(column_major.T, repeats)
    translation = animation.values(index, "translation", node.get("translation", [0, 0, 0]))
    rotation = animation.values(index, "rotation", node.get("rotation", [0, 0, 0, 1]))
    scale = animation.values(index, "scale", node.get("scale", [1, 1, 1]))
    matrices = np.tile(np.eye(4), repeats)
    matrices[:, :3, :3] = scipy.spatial.transform.Rotation.from_quat(rotation).as_matrix() * scale[:, None]
    matrices[:, :3, 3] = translation
    return matrices


def _find_clip(document: Document, name: str | None) -> Json | None:
    """The animation of that name in any letter case, or else the first. Unnamed ones are numbered from 1."""
    numbered = enumerate(document.json.get("animations", ()), 1)
    clips = {str(clip.get("name", number)): clip for number, clip in numbered}
    if not name:
        return next(iter(clips.values()), None)
    if not clips:
        raise InputError("it has no animation. Leave out clip.")
    if name not in clips:
        name = next((known for known in clips if known.lower() == name.lower()), name)
    require_known("clip", name, clips)
    return clips[name]


def _sample(document: Document, sampler: Json, key_times: Array, times: Array, is_rotation: bool) -> Array:
    """A sampler's values at `times`, (frames, components). A cubic spline is taken as linear between its keys."""
    output = document.accessor(sampler["output"])
    interpolation = sampler.get("interpolation")
    if interpolation == "CUBICSPLINE":
        keys = output.reshape(len(key_times), 3, -1)[:, 1]  # in-tangent, value, out-tangent
    else:
        keys = output.reshape(len(key_times), -1)
    if is_rotation:
        keys = _along_shortest_arcs(keys)
    if interpolation == "STEP":
        previous_key = np.searchsorted(key_times, times, "right") - 1
        times = key_times[np.maximum(previous_key, 0)]
    document.reserve(len(times) * keys.shape[1] + OBJECT_COST)
    return polyline.interpolate(times, key_times, keys)


def _along_shortest_arcs(quaternions: Array) -> Array:
    """The same (N, 4) rotations, signed so that normalised linear interpolation takes the short way round."""
    flips = np.where(dot(quaternions[1:], quaternions[:-1]) < 0, -1, 1)
    signs = np.cumprod(np.r_[1, flips])
    return quaternions * signs[:, None]
