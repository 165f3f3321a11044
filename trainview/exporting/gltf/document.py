"""A glTF 2.0 document that is being written, and its binary container, GLB."""

import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np

from trainview.arrays import Array
from trainview.errors import printable

Json = dict[str, Any]

# OpenGL's numbers, as glTF uses them.
VERTEX_BUFFER = 34962
INDEX_BUFFER = 34963
COMPONENT_TYPES = {"uint8": 5121, "uint16": 5123, "uint32": 5125, "float32": 5126}
ELEMENT_TYPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}
ALIGNMENT_BYTES = 4

MOTION = "motion"  # the name of the first animation, which is the one that viewers play


class Document:
    """The JSON's lists and one buffer. Whatever is added is known from then on by its index."""

    def __init__(self) -> None:
        self._lists: dict[str, list[Json]] = defaultdict(list)
        self._buffer = bytearray()
        self._extensions: set[str] = set()
        self._lights: list[Json] = []
        self._animations: dict[str, Json] = defaultdict(lambda: {"channels": [], "samplers": []})

    def add(self, kind: str, **entry: object) -> int:
        """Append to one of glTF's lists, such as `nodes`. A value of `None` is left out."""
        self._lists[kind].append({key: value for key, value in entry.items() if value is not None})
        return len(self._lists[kind]) - 1

    def group(self, name: str, children: list[int]) -> int:
        """A node that only holds others."""
        return self.add("nodes", name=name, children=children or None)

    def extension(self, name: str, **content: object) -> Json:
        """An entry for an `extensions` object. None is required, so any viewer can open the file."""
        self._extensions.add(name)
        return {name: content}

    def light(self, **light: object) -> Json:
        """The `extensions` of a node that carries this light."""
        self._lights.append(light)
        return self.extension("KHR_lights_punctual", light=len(self._lights) - 1)

    def view(self, data: bytes, target: int | None = None) -> int:
        offset = len(self._buffer)
        self._buffer += _padded(data, b"\0")
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), target=target)

    def accessor(
        self, values: Array, target: int | None = None, *, bounded: bool = False, normalized: bool = False
    ) -> int:
        """For values (N,) or (N, components). Positions and key times must be `bounded`."""
        if values.dtype.kind == "f":
            values = values.astype(np.float32)
        rows = values.reshape(len(values), -1)
        return self.add(
            "accessors",
            bufferView=self.view(values.tobytes(), target),
            componentType=COMPONENT_TYPES[values.dtype.name],
            type=ELEMENT_TYPES[values.shape[1:]],
            count=len(values),
            normalized=normalized or None,
            min=rows.min(axis=0).tolist() if bounded else None,
            max=rows.max(axis=0).tolist() if bounded else None,
        )

    def windows(self, values: Array, count: int) -> list[int]:
        """An accessor for each stretch of `count` rows of the values (N, 3), which are stored once."""
        rows = values.astype(np.float32)
        view = self.view(rows.tobytes())
        layout = {
            "bufferView": view,
            "componentType": COMPONENT_TYPES["float32"],
            "type": "VEC3",
            "count": count,
        }
        return [
            self.add("accessors", **layout, byteOffset=first * rows[0].nbytes)
            for first in range(len(rows) - count + 1)
        ]

    def animate(self, target: Json, times: int, values: int, animation: str = MOTION) -> None:
        """Add a channel with linear interpolation. `times` and `values` are accessors."""
        entry = self._animations[animation]
        entry["channels"].append({"sampler": len(entry["samplers"]), "target": target})
        entry["samplers"].append({"input": times, "output": values})

    def glb(self, name: str, roots: list[int], extras: Json) -> bytes:
        """The file, with one scene of this name."""
        content: Json = {
            "asset": {"version": "2.0", "generator": "trainview"},
            "scene": 0,
            "scenes": [{"name": name, "nodes": roots, "extras": extras}],
            "buffers": [{"byteLength": len(self._buffer)}],
            **self._lists,
        }
        if self._animations:
            titles = sorted(self._animations, key=lambda title: title != MOTION)
            content["animations"] = [{"name": title, **self._animations[title]} for title in titles]
        if self._lights:
            content["extensions"] = self.extension("KHR_lights_punctual", lights=self._lights)
        if self._extensions:
            content["extensionsUsed"] = sorted(self._extensions)
        text = json.dumps(content, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        chunks = _chunk(b"JSON", _padded(printable(text).encode(), b" ")) + _chunk(b"BIN\0", self._buffer)
        header = struct.Struct("<4sII")
        return header.pack(b"glTF", 2, header.size + len(chunks)) + chunks


def _chunk(kind: bytes, data: bytes | bytearray) -> bytes:
    return struct.pack("<I4s", len(data), kind) + data


def _padded(data: bytes, filler: bytes) -> bytes:
    return data + filler * (-len(data) % ALIGNMENT_BYTES)
