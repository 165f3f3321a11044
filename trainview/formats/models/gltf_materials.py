"""What a glTF primitive looks like: its base colour, its texture and its alpha."""

from dataclasses import replace
from math import ceil

import numpy as np

from trainview.arrays import Array
from trainview.formats.models.colours import vertex_colours
from trainview.formats.models.gltf_document import Document, Json
from trainview.geometry.material import PART
from trainview.geometry.mesh import Mesh

GAMMA = 2.2  # approximates the sRGB transfer curve
MIN_OPACITY = 0.01  # a clearer part is not there at all, and does not count in the model's size
GLASS_CLARITY = 0.7  # how much shows through full transmission; with no reflections, 1 would hide the glass
DEFAULT_ALPHA_CUTOFF = 0.5
CUTOFF_STEPS = 10  # parts are joined by material, so a file must not have thousands of cut-offs
UV_TOLERANCE = 1e-4  # a coordinate this far outside 0 to 1 is an exporter's rounding, and under a texel

# OpenGL's numbers, as samplers give them.
NEAREST = 9728
CLAMP_TO_EDGE = 33071
MIRRORED_REPEAT = 33648


def painted(document: Document, primitive: Json, mesh: Mesh) -> Mesh | None:
    """The primitive's mesh with its colours, opacities, UVs and material; or None, if it is invisible."""
    attributes = primitive["attributes"]
    if "material" not in primitive and "COLOR_0" not in attributes:
        return mesh
    material = document.json["materials"][primitive["material"]] if "material" in primitive else {}
    factor, texture_info = _base_colour(material)
    rgba = np.ones((len(mesh.vertices), 4)) * factor
    if "COLOR_0" in attributes:
        given = document.accessor(attributes["COLOR_0"])
        rgba[:, : given.shape[1]] *= given
    rgba = np.asarray_chkfinite(rgba).clip(0, 1)
    mesh = replace(mesh, colours=vertex_colours(rgba[:, :3] ** (1 / GAMMA), len(rgba)))
    alpha_mode = material.get("alphaMode", "OPAQUE")
    if texture_info:
        mesh = _textured(document, attributes, texture_info, mesh, has_alpha=alpha_mode != "OPAQUE")

    opacities = np.ones((len(rgba), 1)) if alpha_mode == "OPAQUE" else rgba[:, 3:]
    transmission = _extension(material, "KHR_materials_transmission").get("transmissionFactor", 0)
    opacities = opacities * (1 - GLASS_CLARITY * np.clip(transmission, 0, 1))
    opacities = np.asarray_chkfinite(opacities)
    texture = mesh.material.texture
    min_alpha, max_alpha = document.alpha_range(texture) if texture else (1, 1)
    cutoff = float(material.get("alphaCutoff", DEFAULT_ALPHA_CUTOFF)) if alpha_mode == "MASK" else 0
    if opacities.max() * max_alpha < max(cutoff, MIN_OPACITY):
        return None
    if opacities.min() * min_alpha == 1:  # exporters often ask for blending where there is nothing to blend
        return mesh
    if alpha_mode == "MASK":
        surface = replace(mesh.material, alpha_cutoff=max(ceil(cutoff * CUTOFF_STEPS), 0) / CUTOFF_STEPS)
    else:
        surface = replace(mesh.material, alpha_mode="blend", depth_write=False)
    return replace(mesh, material=surface, attributes={"opacity": opacities})


def _extension(owner: Json, name: str) -> Json:
    return owner.get("extensions", {}).get(name, {})


def _base_colour(material: Json) -> tuple[Array, Json | None]:
    """The linear RGBA factor (4,), and the reference to the texture."""
    if diffuse := _extension(material, "KHR_materials_pbrSpecularGlossiness"):
        factor, texture_info = diffuse.get("diffuseFactor"), diffuse.get("diffuseTexture")
    else:
        metallic = material.get("pbrMetallicRoughness", {})
        factor, texture_info = metallic.get("baseColorFactor"), metallic.get("baseColorTexture")
    return np.array([*(factor or [1, 1, 1]), 1][:4], float), texture_info


def _textured(document: Document, attributes: Json, texture_info: Json, mesh: Mesh, has_alpha: bool) -> Mesh:
    transform = _extension(texture_info, "KHR_texture_transform")
    uv_attribute = f"TEXCOORD_{transform.get('texCoord', texture_info.get('texCoord', 0))}"
    if uv_attribute not in attributes:
        return mesh
    texture = document.json["textures"][texture_info["index"]]
    source = _extension(texture, "EXT_texture_webp").get("source", texture.get("source"))
    sampler = document.json["samplers"][texture["sampler"]] if "sampler" in texture else {}
    wrap_u, wrap_v = sampler.get("wrapS"), sampler.get("wrapT")
    mirrors = (wrap_u == MIRRORED_REPEAT, wrap_v == MIRRORED_REPEAT)
    uvs = _transformed_uvs(document.accessor(attributes[uv_attribute]), transform)
    if uvs.shape != (len(mesh.vertices), 2) or not np.isfinite(uvs).all():
        raise ValueError("its texture coordinates do not fit its vertices")
    # A texture that is used once must not take in its opposite edge, which a repeating one does.
    overflows_u, overflows_v = (bool(np.abs(axis - 0.5).max() > 0.5 + UV_TOLERANCE) for axis in uvs.T)
    material = replace(
        PART,
        texture=document.image(source, mirrors, has_alpha),
        repeats=(overflows_u and wrap_u != CLAMP_TO_EDGE, overflows_v and wrap_v != CLAMP_TO_EDGE),
        interpolates=sampler.get("magFilter") != NEAREST,
    )
    return replace(mesh, material=material, given_uvs=uvs / np.where(mirrors, 2, 1))


def _transformed_uvs(uvs: Array, transform: Json) -> Array:
    """(V, 2) coordinates scaled, rotated and then offset, as KHR_texture_transform says."""
    angle = transform.get("rotation", 0)
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return (uvs * transform.get("scale", 1)) @ rotation.T + transform.get("offset", 0)
