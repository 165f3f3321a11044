"""A small GLB with a skin: a slab whose far half swings about a joint."""

import json
import struct

import numpy as np


def swinging_slab():
    """Its document and its buffer. It lies along z, and the clip `wag` turns its second joint a quarter turn."""
    vertices = np.array(
        [(x, y, z) for z in (1, 0, -1) for x, y in ((-0.1, -0.4), (0.1, -0.4), (0.1, 0.4), (-0.1, 0.4))]
    )
    sides = [
        (a, b, b + 4, a, b + 4, a + 4)
        for ring in (0, 4)
        for a, b in ring + np.array([(0, 1), (1, 2), (2, 3), (3, 0)])
    ]
    joints = np.pad((vertices[:, 2:] < 0), ((0, 0), (0, 3)))
    arrays = [
        (vertices, "<f4", "VEC3"),
        (np.ravel(sides), "<u2", "SCALAR"),
        (joints, "u1", "VEC4"),
        (np.tile([1, 0, 0, 0], (12, 1)), "<f4", "VEC4"),
        (np.tile(np.eye(4).ravel(), (2, 1)), "<f4", "MAT4"),
        ([0, 1, 2], "<f4", "SCALAR"),
        ([[0, 0, 0, 1], [0, 0.5**0.5, 0, 0.5**0.5], [0, 0, 0, -1]], "<f4", "VEC4"),
        ([[0, 0, 0, 1]] * 3, "<f4", "VEC4"),
    ]
    blobs = [np.array(values, kind).tobytes() for values, kind, _ in arrays]
    codes = {"<f4": 5126, "<u2": 5123, "u1": 5121}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {}],
        "meshes": [
            {
                "primitives": [
                    {
                        "attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3},
                        "indices": 1,
                        "material": 0,
                    }
                ]
            }
        ],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}}],
        "skins": [{"joints": [1, 2], "inverseBindMatrices": 4}],
        "animations": [
            {
                "name": name,
                "samplers": [{"input": 5, "output": output}],
                "channels": [{"sampler": 0, "target": {"node": 2, "path": "rotation"}}],
            }
            for name, output in (("wag", 6), ("rest", 7))
        ],
        "accessors": [
            {"bufferView": n, "componentType": codes[kind], "count": len(values), "type": shape}
            for n, (values, kind, shape) in enumerate(arrays)
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": sum(map(len, blobs[:n])), "byteLength": len(blob)}
            for n, blob in enumerate(blobs)
        ],
        "buffers": [{"byteLength": sum(map(len, blobs))}],
    }
    return document, b"".join(blobs)


def glb(document, buffer):
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    json_chunk = struct.pack("<I4s", len(text), b"JSON") + text
    binary_chunk = struct.pack("<I4s", len(buffer), b"BIN\0") + buffer
    chunks = json_chunk + binary_chunk
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
