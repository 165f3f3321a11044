"""Posed copies of one mesh of a model, in one batch."""

from dataclasses import replace
from typing import Literal

import numpy as np
from vtkmodules.vtkRenderingCore import vtkTexture

from trainview.arrays import Array
from trainview.drawing.batch import Batch
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.textures import texture
from trainview.geometry.material import PART, Material
from trainview.geometry.mesh import Mesh, blended_frames
from trainview.geometry.parts import opacities
from trainview.geometry.primitives import rotated, transformed
from trainview.motion.subjects import Poses

RenderPass = Literal["solid", "glass", "ghost"]
"""What hides things; what is blended over them; and a whole body that is see-through."""

SOLID_ALPHA = 0.95  # a blended part is solid above this, so that a body and its windows can share a texture
UNLIMITED = 1e9


class MeshBatch:
    """A flat-shaded mesh, or a part with normals, a texture and alpha."""

    def __init__(self, canvas: Canvas, mesh: Mesh, render_pass: RenderPass) -> None:
        self._mesh = mesh
        self._is_part = mesh.material.name == PART.name
        is_solid = render_pass == "solid"
        material = replace(
            mesh.material,
            alpha_mode="opaque" if is_solid else "blend",
            depth_write=is_solid,
            double_sided=mesh.material.double_sided and render_pass != "ghost",
        )
        if not self._is_part:
            self._batch = Batch(canvas, material)
            return
        self._batch = _part_batch(canvas, material, _alpha_range(mesh.material, render_pass))
        self._normal_frames = _normal_frames(mesh).astype(np.float32)
        self._uv_opacities = np.hstack([mesh.uvs, opacities(mesh)]).astype(np.float32)

    def draw(self, poses: Poses, tints: Array, phases: Array, visible: Array) -> None:
        """Draw N copies with RGBA `tints` (N, 4), at `phases` (N,), where they are `visible` (panes, N)."""
        mesh = self._mesh
        attributes = {"colour": mesh.tinted_colours(tints)}
        if self._is_part:
            frames = self._normal_frames
            normals = blended_frames(frames, phases) if len(frames) > 1 else frames[0]
            attributes["normal"] = rotated(normals, poses.axes)
            attributes["uv_opacity"] = np.tile(self._uv_opacities, (len(tints), 1))
        self._batch.load(transformed(mesh.at(phases), poses.positions, poses.axes), **attributes)
        self._batch.draw_instances(visible, mesh.faces, len(mesh.vertices))

    def hide(self) -> None:
        self._batch.hide()


def _alpha_range(material: Material, render_pass: RenderPass) -> tuple[float, float, bool]:
    """The least and the greatest alpha that the pass draws, and whether it draws them as if they were 1."""
    if material.alpha_mode == "opaque":
        return material.alpha_cutoff, UNLIMITED, True
    ranges = {
        "solid": (SOLID_ALPHA, UNLIMITED, True),
        "glass": (0, SOLID_ALPHA, False),
        "ghost": (0, UNLIMITED, False),
    }
    return ranges[render_pass]


def _part_batch(canvas: Canvas, material: Material, alpha_range: tuple[float, float, bool]) -> Batch:
    min_alpha, max_alpha, _ = alpha_range
    # A shader that can discard is slower, so only the parts that need it have one.
    macros = {"TEXTURED": material.texture is not None, "CLIPPED": min_alpha > 0 or max_alpha < UNLIMITED}
    define = " ".join(macro for macro, is_set in macros.items() if is_set)
    batch = Batch(canvas, material, define=define, alpha_range=(*alpha_range, 0))
    if material.texture is None:
        return batch
    # VTK wraps both axes alike, so the shader clamps an axis that does not repeat.
    min_uv = np.where(material.repeats, -UNLIMITED, 0.5 / np.array(material.texture.size))
    batch.uniforms["uv_range"] = (*min_uv, *(1 - min_uv))
    picture = texture(np.asarray(material.texture), material.interpolates, mipmap=True)
    picture.SetWrap(vtkTexture.Repeat if any(material.repeats) else vtkTexture.ClampToEdge)
    for pane in range(OVERLAY):
        batch.paint(pane, picture)
    return batch


def _normal_frames(part: Mesh) -> Array:
    """(frames or 1, V, 3), or zeros for flat shading. The file's normals turn as the moving faces do."""
    if part.given_normals is None:
        return np.zeros((1, *part.vertices.shape))
    if part.frames is None:
        return part.given_normals[None]
    derived = np.array([Mesh(vertices, part.faces, part.colours).normals for vertices in part.frames])
    signs = np.sign((part.given_normals * derived[0]).sum(axis=1, keepdims=True))
    return derived + (signs * part.given_normals - derived[0])
