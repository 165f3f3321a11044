"""Meshes from glTF and GLB files, with one animation clip baked into frames: nodes, skins and morph targets.

A stranger's file is safe: its data must be inside it or beside it, and what it may expand to is counted first.
"""

import json
import struct
from base64 import b64decode
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from trainview.arrays import Array
from trainview.errors import InputError, require_known
from trainview.geometry.mesh import Mesh
from trainview.track import polyline

FRAMES = 24
MAX_BYTES = 100_000_000
MAX_NUMBERS = 40_000_000  # read from buffers or made by posing, in all
MAX_NODES = 20_000
MAX_TEXELS = 4096 * 4096
TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
REST = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}
UNPAINTED = np.nan


def read_gltf(path: Path, animated: bool, clip: str | None) -> list[Mesh]:
    """Its primitives, y up. Those with no colour have NaN for it. With no `clip`, an animated one plays the first."""
    return list(_Document(path).parts(animated, clip))


class _Document:
    def __init__(self, path: Path) -> None:
        data, self._folder, self._left, self._binary = path.read_bytes(), path.parent, MAX_NUMBERS, b""
        if data.startswith(b"glTF"):
            (length,) = struct.unpack_from("<I", data, 12)
            data, self._binary = data[20 : 20 + length], data[28 + length :]
        self._json = json.loads(data)
        self._buffers: dict[int, bytes] = {}
        self._images: dict[int, Array] = {}
        if packed := [name for name in self._json.get("extensionsRequired", ()) if "compression" in name]:
            raise InputError(f"it is packed with {packed[0]:.40}. Export it without compression.")

    def parts(self, animated: bool, clip: str | None) -> Iterator[Mesh]:
        nodes = self._json["nodes"]
        if len(nodes) > MAX_NODES:
            raise InputError(f"it has more than {MAX_NODES:,} nodes. Join its parts.")
        seconds, moves = self._clip(clip) if animated else (0, {})
        frames = FRAMES if moves else 1
        worlds = self._worlds(moves, frames)
        for index, node in ((index, nodes[index]) for index in worlds if "mesh" in nodes[index]):
            mesh = self._json["meshes"][node["mesh"]]
            for part in (part for part in mesh["primitives"] if part.get("mode", 4) == 4):
                points = self._read(part["attributes"]["POSITION"])
                self._spend(3 * frames * len(points) + 1000)
                posed = np.tile(points, (frames, 1, 1))
                blend = moves.get((index, "weights"), [node.get("weights", mesh.get("weights", []))])
                for target, weights in zip(part.get("targets", ()), np.transpose(blend)):
                    if "POSITION" in target and weights.any():
                        posed += weights[:, None, None] * self._read(target["POSITION"])
                posed = (
                    self._skinned(posed, part, node, worlds)
                    if "skin" in node
                    else _moved(posed, worlds[index][:, None])
                )
                indices = (
                    self._read(part["indices"]).astype(int) if "indices" in part else np.arange(len(points))
                )
                if indices.max() >= len(points):
                    raise ValueError("a triangle has a corner that is not there")
                colours = np.broadcast_to(self._colours(part), (len(points), 3))
                yield Mesh(
                    posed[0],
                    indices.reshape(-1, 3),
                    np.pad(colours, ((0, 0), (0, 1))),
                    posed if moves else None,
                    seconds,
                )

    def _clip(self, name: str | None) -> tuple[float, dict[tuple[int, str], Array]]:
        """Its seconds, and each moving property at each frame."""
        clips = {
            str(clip.get("name", number)): clip
            for number, clip in enumerate(self._json.get("animations", ()), 1)
        }
        if name and not clips:
            raise InputError("it has no animation. Leave out clip.")
        if not clips:
            return 0, {}
        exact = (
            name
            if name in clips
            else next((key for key in clips if key.lower() == (name or key).lower()), name)
        )
        require_known("clip", exact or "", clips)
        clip = clips[exact or ""]
        channels = [(channel["target"], clip["samplers"][channel["sampler"]]) for channel in clip["channels"]]
        keys = [self._read(sampler["input"])[:, 0] for _, sampler in channels]
        start, stop = min(times[0] for times in keys), max(times[-1] for times in keys)
        at, moves = np.linspace(start, stop, FRAMES, endpoint=False), {}
        for (target, sampler), times in zip(channels, keys):
            values, kind = self._read(sampler["output"]), sampler.get("interpolation")
            values = (
                values.reshape(len(times), 3, -1)[:, 1]
                if kind == "CUBICSPLINE"
                else values.reshape(len(times), -1)
            )
            if target["path"] == "rotation":  # q and −q are one turn, and the short way between two is meant
                values = (
                    values
                    * np.cumprod(np.r_[1, np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1)])[
                        :, None
                    ]
                )
            when = times[np.maximum(np.searchsorted(times, at, "right") - 1, 0)] if kind == "STEP" else at
            self._spend(FRAMES * values.shape[1] + 1000)
            moves[target.get("node"), target["path"]] = polyline.interpolate(when, times, values)
        return float(stop - start), moves

    def _worlds(self, moves: dict[tuple[int, str], Array], frames: int) -> dict[int, Array]:
        """Each node's matrices, (frames, 4, 4)."""
        nodes, worlds = self._json["nodes"], {}
        roots = self._json["scenes"][self._json.get("scene", 0)]["nodes"]
        waiting = [(index, np.eye(4)) for index in roots]
        while waiting:
            index, parent = waiting.pop()
            if index in worlds:
                raise ValueError("a node has two parents")
            local = np.tile(
                np.reshape(nodes[index].get("matrix", np.eye(4)), (4, 4)).T.astype(float), (frames, 1, 1)
            )
            if "matrix" not in nodes[index]:
                shift, turn, scale = (
                    np.atleast_2d(moves.get((index, key), nodes[index].get(key, rest)))
                    for key, rest in REST.items()
                )
                local[:, :3, :3] = Rotation.from_quat(turn).as_matrix() * scale[:, None]
                local[:, :3, 3] = shift
            worlds[index] = parent @ local
            waiting += [(child, worlds[index]) for child in nodes[index].get("children", ())]
        return worlds

    def _skinned(self, posed: Array, part: Any, node: Any, worlds: dict[int, Array]) -> Array:
        skin = self._json["skins"][node["skin"]]
        self._spend(16 * len(posed) * len(skin["joints"]))
        bones = np.stack([worlds[joint] for joint in skin["joints"]], axis=1)
        if "inverseBindMatrices" in skin:
            bones = bones @ self._read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        joints, weights = (self._read(part["attributes"][name]) for name in ("JOINTS_0", "WEIGHTS_0"))
        weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
        blends = (np.einsum("vk,vkij->vij", weights, frame[joints.astype(int)]) for frame in bones)
        return np.array([_moved(points, blend) for points, blend in zip(posed, blends)])

    def _colours(self, part: Any) -> Array | float:
        """From the corners' own, the material's and its texture's. The first two are linear."""
        attributes = part["attributes"]
        if "material" not in part and "COLOR_0" not in attributes:
            return UNPAINTED
        paint = (
            self._json["materials"][part["material"]].get("pbrMetallicRoughness", {})
            if "material" in part
            else {}
        )
        colours = np.array(paint.get("baseColorFactor", [1, 1, 1])[:3], float)
        colours = colours * self._read(attributes["COLOR_0"])[:, :3] if "COLOR_0" in attributes else colours
        colours = np.clip(colours, 0, 1) ** (1 / 2.2)
        texture = paint.get("baseColorTexture")
        if texture and (uv := f"TEXCOORD_{texture.get('texCoord', 0)}") in attributes:
            pixels = self._image(self._json["textures"][texture["index"]]["source"])
            column, row = (self._read(attributes[uv]) * (1 - 1e-6) % 1 * pixels.shape[1::-1]).astype(int).T
            colours = colours * pixels[row, column] / 255
        return colours

    def _image(self, index: int) -> Array:
        if index not in self._images:
            source = self._json["images"][index]
            with Image.open(
                BytesIO(self._fetch(source["uri"]) if "uri" in source else self._view(source["bufferView"])),
                formats=["PNG", "JPEG", "WEBP"],
            ) as image:
                if image.width * image.height > 4 * MAX_TEXELS:
                    raise InputError(
                        "a texture in it is larger than 8192 pixels square. Export it with smaller ones."
                    )
                self._spend(image.width * image.height // 8)
                image.thumbnail((512, 512))
                self._images[index] = np.asarray(image.convert("RGB"))
        return self._images[index]

    def _read(self, index: int) -> Array:
        """An accessor's rows."""
        accessor = self._json["accessors"][index]
        kind = np.dtype(TYPES[accessor["componentType"]])
        shape = (accessor["count"], WIDTHS[accessor["type"]])
        self._spend(shape[0] * shape[1])
        values = self._array(accessor, kind, shape) if "bufferView" in accessor else np.zeros(shape)
        if sparse := accessor.get("sparse"):
            rows = self._array(
                sparse["indices"],
                np.dtype(TYPES[sparse["indices"]["componentType"]]),
                (min(sparse["count"], shape[0]), 1),
            )
            values[rows[:, 0].astype(int)] = self._array(sparse["values"], kind, (len(rows), shape[1]))
        if not np.isfinite(values).all():
            raise ValueError("a number in it is not finite")
        return values / np.iinfo(kind).max if accessor.get("normalized") else values

    def _array(self, where: Any, kind: np.dtype[Any], shape: tuple[int, int]) -> Array:
        stride = self._json["bufferViews"][where["bufferView"]].get("byteStride", kind.itemsize * shape[1])
        view, offset = self._view(where["bufferView"]), where.get("byteOffset", 0)
        if not (
            0 < stride < 256 and 0 <= offset <= len(view) - stride * (shape[0] - 1) - kind.itemsize * shape[1]
        ):
            raise ValueError("its data is cut short")
        return np.ndarray(shape, kind, view, offset, (stride, kind.itemsize)).astype(float)

    def _view(self, index: int) -> memoryview:
        view = self._json["bufferViews"][index]
        if (number := view["buffer"]) not in self._buffers:
            uri = self._json["buffers"][number].get("uri")
            self._buffers[number] = self._fetch(uri) if uri else self._binary
        return memoryview(self._buffers[number])[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _fetch(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            return b64decode(uri.partition(",")[2])
        name = Path(unquote(uri).replace("\\", "/"))
        if name.anchor or ".." in name.parts or ":" in uri or not (path := self._folder / name).is_file():
            raise InputError(
                f"it needs {uri!r:.80}, which is not in its folder. Put it there, or export one GLB file."
            )
        self._spend(path.stat().st_size * MAX_NUMBERS // (2 * MAX_BYTES))
        return path.read_bytes()

    def _spend(self, numbers: int) -> None:
        self._left -= max(numbers, 0)
        if self._left < 0:
            raise InputError("it is too detailed. Export it with fewer corners and smaller textures.")


def _moved(points: Array, matrices: Array) -> Array:
    return np.einsum("...ij,...j->...i", matrices[..., :3, :3], points) + matrices[..., :3, 3]
