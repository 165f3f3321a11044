"""Reading an exported GLB as the specification says, and not with trainview's own reader."""

import json
import struct
from dataclasses import replace
from functools import cached_property
from io import BytesIO

import numpy as np
from PIL import Image
from scipy.spatial.transform import Rotation

from trainview.geometry.sky import Sky

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def z_up(vectors):
    x, y, z = np.moveaxis(np.asarray(vectors, float), -1, 0)
    return np.stack([x, -z, y], axis=-1)


def y_up(vectors):
    x, y, z = np.moveaxis(np.asarray(vectors, float), -1, 0)
    return np.stack([x, z, -y], axis=-1)


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + length])
        self.buffer = data[28 + length :]
        self.nodes = self.json["nodes"]
        self.names = [node["name"] for node in self.nodes]

    def node(self, name):
        return self.nodes[self.names.index(name)]

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def values(self, index):
        accessor = self.json["accessors"][index]
        kind, width = COMPONENTS[accessor["componentType"]], WIDTHS[accessor["type"]]
        view = self.view(accessor["bufferView"])
        values = np.frombuffer(view, kind, accessor["count"] * width, accessor.get("byteOffset", 0))
        return (values / np.iinfo(kind).max if accessor.get("normalized") else values).reshape(-1, width)

    def image(self, reference):
        image = self.json["images"][self.json["textures"][reference["index"]]["source"]]
        return Image.open(BytesIO(self.view(image["bufferView"])))

    def primitives(self, name):
        return self.json["meshes"][self.node(name)["mesh"]]["primitives"]

    @cached_property
    def channels(self):
        """Times and values, by a node's name and a path, or by a pointer."""
        channels = {}
        for animation in self.json["animations"]:
            for channel in animation["channels"]:
                target, sampler = channel["target"], animation["samplers"][channel["sampler"]]
                if "node" in target:
                    key = self.names[target["node"]], target["path"]
                else:
                    key = target["extensions"]["KHR_animation_pointer"]["pointer"]
                times = self.values(sampler["input"])[:, 0]
                channels[key] = times, self.values(sampler["output"]).reshape(len(times), -1)
        return channels

    def at(self, key, t):
        times, values = self.channels[key]
        return np.array([np.interp(t, times, column) for column in values.T])

    def placed(self, indices=None, parent=None):
        """Each node with its matrix in the world, when no animation plays."""
        for index in self.json["scenes"][0]["nodes"] if indices is None else indices:
            node = self.nodes[index]
            matrix = np.eye(4)
            matrix[:3, :3] = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).as_matrix()
            matrix[:3, :3] *= node.get("scale", 1)
            matrix[:3, 3] = node.get("translation", 0)
            matrix = matrix if parent is None else parent @ matrix
            yield node, matrix
            yield from self.placed(node.get("children", []), matrix)


def plainly_skied(scene):
    """With a tiny sky, since a real one takes most of an export's time."""
    return replace(scene, sky=Sky.from_faces([Image.new("RGB", (16, 16), "#80a0e0")] * 6, 16))
