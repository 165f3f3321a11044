"""Adding meshes to a document, with each geometry, material and picture stored once."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO

import numpy as np

from trainview.arrays import UP, Array, norm, unit
from trainview.exporting.gltf.conventions import linear, y_up
from trainview.exporting.gltf.document import INDEX_BUFFER, VERTEX_BUFFER, Document, Json
from trainview.exporting.gltf.primitives import Finish, Geometry, Primitive, Texture
from trainview.formats.models.gltf_materials import CLAMP_TO_EDGE, NEAREST

# More of OpenGL's numbers for samplers.
LINEAR = 9729
LINEAR_MIPMAP_LINEAR = 9987
REPEAT = 10497

JPEG_QUALITY = 92  # high enough that a dark sky shows no blocks
MAX_UINT16 = 2**16 - 1  # as an index, it would mean "restart the strip"


class MeshLibrary:
    """Meshes with the same name and primitives are one mesh, which nodes share."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._mesh = cache(self._add_mesh)
        self._accessors = cache(self._add_accessors)
        self._material = cache(self._add_material)
        self._texture = cache(self._add_texture)
        self._images: dict[tuple[bool, int], int] = {}

    def mesh(self, name: str, primitives: Sequence[Primitive]) -> int | None:
        """Its index, or `None` if it has no triangles."""
        drawn = tuple(primitive for primitive in primitives if len(primitive.geometry.faces))
        return self._mesh(name, drawn) if drawn else None

    def _add_mesh(self, name: str, primitives: tuple[Primitive, ...]) -> int:
        entries = [
            self._accessors(geometry) | {"material": self._material(finish)}
            for geometry, finish in primitives
        ]
        return self._document.add("meshes", name=name, primitives=entries)

    def _add_accessors(self, geometry: Geometry) -> Json:
        add = self._document.accessor
        attributes = {"POSITION": add(y_up(geometry.vertices), VERTEX_BUFFER, bounded=True)}
        if geometry.normals is not None:
            normals = np.where(norm(geometry.normals)[:, None] > 0, unit(geometry.normals), UP)
            attributes["NORMAL"] = add(y_up(normals), VERTEX_BUFFER)
        if geometry.uvs is not None:
            attributes["TEXCOORD_0"] = add(geometry.uvs.astype(np.float32), VERTEX_BUFFER)
        if geometry.colours is not None and geometry.colours.min() < 1:
            attributes["COLOR_0"] = add(_vertex_colours(geometry.colours), VERTEX_BUFFER, normalized=True)
        if geometry.joints is not None:
            first_of_four = np.array([1, 0, 0, 0])
            joints = np.outer(geometry.joints, first_of_four).astype(np.uint8)
            attributes["JOINTS_0"] = add(joints, VERTEX_BUFFER)
            attributes["WEIGHTS_0"] = add(
                np.tile(first_of_four, (len(joints), 1)).astype(float), VERTEX_BUFFER
            )

        index_type = np.uint16 if len(geometry.vertices) <= MAX_UINT16 else np.uint32
        indices = add(geometry.faces.ravel().astype(index_type), INDEX_BUFFER)
        accessors: Json = {"attributes": attributes, "indices": indices}
        if geometry.frames is not None:
            offsets = y_up(geometry.frames - geometry.vertices)
            accessors["targets"] = [{"POSITION": add(each, VERTEX_BUFFER, bounded=True)} for each in offsets]
        return accessors

    def _add_material(self, finish: Finish) -> int:
        document = self._document
        *rgb, opacity = finish.colour
        surface: Json = {"baseColorFactor": [*linear(rgb).clip(0, 1).tolist(), opacity], "metallicFactor": 0}
        if finish.texture:
            surface["baseColorTexture"] = {"index": self._texture(finish.texture)}
        if finish.is_lit:
            shading = document.extension("KHR_materials_specular", specularFactor=0)
        else:
            shading = document.extension("KHR_materials_unlit")
        glow = finish.emission_texture
        return document.add(
            "materials",
            name=finish.name,
            pbrMetallicRoughness=surface,
            emissiveFactor=linear(finish.emission).clip(0, 1).tolist() if any(finish.emission) else None,
            emissiveTexture={"index": self._texture(glow)} if glow else None,
            alphaMode=finish.alpha_mode,
            alphaCutoff=finish.alpha_cutoff if finish.alpha_mode == "MASK" else None,
            doubleSided=finish.double_sided,
            extensions=shading,
        )

    def _add_texture(self, texture: Texture) -> int:
        wrap_u, wrap_v = (REPEAT if repeats else CLAMP_TO_EDGE for repeats in texture.repeats)
        sampler = self._document.add(
            "samplers",
            magFilter=LINEAR if texture.interpolates else NEAREST,
            minFilter=LINEAR_MIPMAP_LINEAR,
            wrapS=wrap_u,
            wrapT=wrap_v,
        )
        key = (texture.is_photo, id(texture.image))  # the cache of textures keeps the image alive
        if key not in self._images:
            self._images[key] = self._add_image(texture)
        return self._document.add("textures", sampler=sampler, source=self._images[key])

    def _add_image(self, texture: Texture) -> int:
        file = BytesIO()
        if texture.is_photo:
            texture.image.convert("RGB").save(file, "jpeg", quality=JPEG_QUALITY, subsampling=0)
        else:
            texture.image.save(file, "png", icc_profile=None)
        kind = "image/jpeg" if texture.is_photo else "image/png"
        return self._document.add("images", bufferView=self._document.view(file.getvalue()), mimeType=kind)


def _vertex_colours(colours: Array) -> Array:
    """Linear RGBA (V, 4) in 16 bits. With 8, dark colours would be too coarse."""
    rgba = np.ones((len(colours), 4))
    rgba[:, : colours.shape[1]] = colours.clip(0, 1)
    rgba[:, :3] = linear(rgba[:, :3])
    return (MAX_UINT16 * rgba).round().astype(np.uint16)
