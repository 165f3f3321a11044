"""The container layer of glTF 2.0: a file's JSON, buffers, accessors and images.

A stranger's file is safe: its data must be inside it or beside it, and what it may expand to is counted first.
"""

import json
import struct
from base64 import b64decode
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
from PIL import Image

from trainview.arrays import Array
from trainview.errors import InputError
from trainview.formats.models.colours import kept_texture

Json = dict[str, Any]

MAX_FILE_BYTES = 100_000_000  # far more than a model that draws at a usable rate
MAX_NUMBERS = 40_000_000  # read from buffers or made by posing, in all: 320 MB as float64
MAX_TEXTURE_PX = 8192  # the side of the largest square texture in common use
MAX_STRIDE_BYTES = 255  # the specification allows 252

# What things other than numbers cost against `MAX_NUMBERS`.
OBJECT_COST = 1000  # a primitive or a channel takes time even if it is empty
TEXELS_PER_NUMBER = 8
DECODED_BYTES_PER_NUMBER = 8
FILE_BYTES_PER_NUMBER = 2 * MAX_FILE_BYTES // MAX_NUMBERS

COMPONENT_TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COMPONENT_COUNTS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
READ_EXTENSIONS = {
    DRACO,
    *MESHOPT,
    "EXT_texture_webp",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
}
# These change only how light falls on a surface, and the scene's own light is used.
LIGHTING_EXTENSIONS = {
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
}
GLB_HEADER_BYTES = 12
CHUNK_HEADER_BYTES = 8


class Document:
    """An open glTF or GLB file. It loads buffers and images when they are first needed, within a budget."""

    def __init__(self, path: Path) -> None:
        text, self._binary_chunk = _split_chunks(path.read_bytes())
        self.json: Json = json.loads(text)
        self._folder = path.parent
        self._numbers_left = MAX_NUMBERS
        self._buffers: dict[int, bytes] = {}
        self._images: dict[tuple[int, tuple[bool, bool], bool], Image.Image] = {}
        self._alpha_ranges: dict[int, tuple[float, float]] = {}
        self._decoded_views: dict[int, bytes] = {}
        self._decoded_accessors: dict[int, Array] = {}
        for extension in self.json.get("extensionsRequired", ()):
            if extension not in READ_EXTENSIONS | LIGHTING_EXTENSIONS:
                raise InputError(
                    f"it needs the extension {extension!r:.60}, which is not known. Export it without that."
                )

    def reserve(self, numbers: int) -> None:
        """Count numbers that are about to be read or computed, and refuse a file that needs too many."""
        self._numbers_left -= max(numbers, 0)
        if self._numbers_left < 0:
            raise InputError("it is too detailed. Export it with fewer vertices and smaller textures.")

    def accessor(self, index: int) -> Array:
        """An accessor's elements as (count, components) floats, with sparse values and normalisation applied."""
        accessor = self.json["accessors"][index]
        dtype = np.dtype(COMPONENT_TYPES[accessor["componentType"]])
        count = accessor["count"]
        components = COMPONENT_COUNTS[accessor["type"]]
        self.reserve(count * components)
        if index in self._decoded_accessors:
            values = self._decoded_accessors[index].reshape(-1, components).astype(float)
        elif "bufferView" in accessor:
            values = self._elements(accessor, dtype, count, components)
        else:
            values = np.zeros((count, components))
        if sparse := accessor.get("sparse"):
            sparse_count = min(sparse["count"], count)
            index_dtype = np.dtype(COMPONENT_TYPES[sparse["indices"]["componentType"]])
            rows = self._elements(sparse["indices"], index_dtype, sparse_count, 1)[:, 0].astype(int)
            values[rows] = self._elements(sparse["values"], dtype, sparse_count, components)
        if not np.isfinite(values).all():
            raise ValueError("a number in it is not finite")
        return values / np.iinfo(dtype).max if accessor.get("normalized") else values

    def decode_draco(self, primitive: Json) -> None:
        """If the primitive is compressed with Draco, make its accessors give the decoded values."""
        packed = primitive.get("extensions", {}).get(DRACO)
        if not packed:
            return
        import DracoPy  # few models need it

        accessors = {primitive["attributes"][name]: key for name, key in packed["attributes"].items()}
        self.reserve(sum(self.json["accessors"][index]["count"] for index in accessors) + OBJECT_COST)
        mesh = DracoPy.decode(bytes(self._view(packed["bufferView"])))
        decoded = {index: mesh.get_attribute_by_unique_id(key)["data"] for index, key in accessors.items()}
        decoded[primitive["indices"]] = mesh.faces
        self.reserve(sum(values.size for values in decoded.values()))  # the counts in the JSON may be untrue
        self._decoded_accessors = decoded

    def image(self, index: int, mirrors: tuple[bool, bool], has_alpha: bool) -> Image.Image:
        """An RGBA image, reduced if it is large. It is opaque unless `has_alpha`.

        `mirrors` doubles it along u and along v with its mirror image, so that plain repeats mirror it.
        """
        key = (index, mirrors, has_alpha)
        if key not in self._images:
            pixels = np.array(self._decoded_image(index, has_alpha))
            height, width, _ = pixels.shape
            padding = ((0, height * mirrors[1]), (0, width * mirrors[0]), (0, 0))
            pixels = np.pad(pixels, padding, mode="symmetric")
            self.reserve(pixels.size // 4 // TEXELS_PER_NUMBER if any(mirrors) else 0)
            image = self._images[key] = Image.fromarray(pixels)
            self._alpha_ranges[id(image)] = (pixels[..., 3].min() / 255, pixels[..., 3].max() / 255)
        return self._images[key]

    def alpha_range(self, image: Image.Image) -> tuple[float, float]:
        """The least and the greatest alpha, from 0 to 1, of one of its images."""
        return self._alpha_ranges[id(image)]

    def _decoded_image(self, index: int, has_alpha: bool) -> Image.Image:
        source = self.json["images"][index]
        data = self._read_uri(source["uri"]) if "uri" in source else self._view(source["bufferView"])
        with Image.open(BytesIO(data), formats=["PNG", "JPEG", "WEBP"]) as image:
            texels = image.width * image.height
            if texels > MAX_TEXTURE_PX**2:
                raise InputError(
                    f"a texture in it is larger than {MAX_TEXTURE_PX} pixels square. Export it with smaller ones."
                )
            self.reserve(texels // TEXELS_PER_NUMBER)
            count = min(len(self.json["images"]), len(self.json["materials"]))
            return kept_texture(image, count, has_alpha)

    def _elements(self, source: Json, dtype: np.dtype[Any], count: int, components: int) -> Array:
        """(count, components) floats from the buffer view and offset that `source` names."""
        element_bytes = dtype.itemsize * components
        stride = self.json["bufferViews"][source["bufferView"]].get("byteStride", element_bytes)
        view = self._view(source["bufferView"])
        offset = source.get("byteOffset", 0)
        end = offset + stride * (count - 1) + element_bytes
        if not (0 < stride <= MAX_STRIDE_BYTES and offset >= 0 and end <= len(view)):
            raise ValueError("its data is cut short")
        return np.ndarray((count, components), dtype, view, offset, (stride, dtype.itemsize)).astype(float)

    def _view(self, index: int) -> memoryview:
        """The bytes of a buffer view."""
        view = self.json["bufferViews"][index]
        packed = next(
            (view["extensions"][name] for name in MESHOPT if name in view.get("extensions", ())), None
        )
        if packed is None:
            return self._slice(view)
        if index not in self._decoded_views:
            self._decoded_views[index] = self._decoded_meshopt(packed)
        return memoryview(self._decoded_views[index])

    def _decoded_meshopt(self, packed: Json) -> bytes:
        import meshopt  # few models need it

        count, stride = packed["count"], packed["byteStride"]
        if count < 0 or stride < 0:
            raise ValueError("its data is cut short")
        self.reserve(count * stride // DECODED_BYTES_PER_NUMBER + OBJECT_COST)
        data = bytes(self._slice(packed))
        return meshopt.decode_gltf_buffer(
            data, count, stride, packed["mode"], packed.get("filter", "NONE")
        ).tobytes()

    def _slice(self, view: Json) -> memoryview:
        """The bytes that a buffer, an offset and a length name."""
        buffer = view["buffer"]
        if buffer not in self._buffers:
            uri = self.json["buffers"][buffer].get("uri")
            self._buffers[buffer] = self._read_uri(uri) if uri else self._binary_chunk
        offset = view.get("byteOffset", 0)
        return memoryview(self._buffers[buffer])[offset:][: view["byteLength"]]

    def _read_uri(self, uri: str) -> bytes:
        """The bytes of a data URI, or of a file in or below the model's folder."""
        if uri.startswith("data:"):
            return b64decode(uri.partition(",")[2])
        relative = Path(unquote(uri).replace("\\", "/"))
        leaves_folder = relative.anchor or ".." in relative.parts or ":" in uri
        path = self._folder / relative
        if leaves_folder or not path.is_file():
            raise InputError(
                f"it needs {uri!r:.80}, which is not in its folder. Put it there, or export one GLB file."
            )
        self.reserve(path.stat().st_size // FILE_BYTES_PER_NUMBER)
        return path.read_bytes()


def _split_chunks(data: bytes) -> tuple[bytes, bytes]:
    """A file's JSON and its binary chunk. Only a GLB file has the second."""
    if not data.startswith(b"glTF"):
        return data, b""
    (json_bytes,) = struct.unpack_from("<I", data, GLB_HEADER_BYTES)
    json_start = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES
    json_end = json_start + json_bytes
    return data[json_start:json_end], data[json_end + CHUNK_HEADER_BYTES :]
