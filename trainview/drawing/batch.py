"""One material and one set of vertices, drawn in each pane with one draw call."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_OBJECT, vtkCommand, vtkFloatArray, vtkPoints, vtkTypeInt32Array
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkDataObject, vtkPolyData
from vtkmodules.vtkCommonMath import vtkMatrix4x4
from vtkmodules.vtkRenderingCore import vtkActor, vtkTexture
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLPolyDataMapper, vtkShaderProgram

from trainview.arrays import Array
from trainview.drawing.canvas import OVERLAY, Canvas, Uniform
from trainview.drawing.shader_sources import shader_sources
from trainview.drawing.supersampling import FACTOR
from trainview.geometry.material import Material

GL_DEPTH_TEST = 0x0B71
GL_BLEND = 0x0BE2
GL_CLIP_DISTANCE0 = 0x3000
GL_ONE = 1
GL_ONE_MINUS_SRC_ALPHA = 0x0303
NO_INDICES = np.empty(0, np.int32)


@dataclass(eq=False)
class _PaneActor:
    """The VTK objects that draw a batch in one pane. Only the indices are its own."""

    actor: vtkActor = field(default_factory=vtkActor)
    mapper: vtkOpenGLPolyDataMapper = field(default_factory=vtkOpenGLPolyDataMapper)
    data: vtkPolyData = field(default_factory=vtkPolyData)
    cells: vtkCellArray = field(default_factory=vtkCellArray)
    indices: vtkTypeInt32Array = field(default_factory=vtkTypeInt32Array)


class Batch:
    """A vertex buffer that all panes share, with an index buffer for each pane.

    Batches are drawn in the order in which they were made. But the backdrop comes before the rest.
    """

    def __init__(
        self,
        canvas: Canvas,
        material: Material,
        *,
        points: bool = False,
        on_overlay: bool = False,
        in_backdrop: bool = False,
        define: str = "PLAIN",
        **uniforms: Uniform,
    ) -> None:
        """`define` has macros, as NAME or NAME=value between spaces. The shader compiles as a variant of its own.

        What is `in_backdrop`, as is all that has no depth test, has no hard edges and is never supersampled.
        """
        self.uniforms = uniforms
        self._material = replace(material, texture=None)  # `paint` gives it, so this can be freed
        self._cell_size = 1 if points else 3
        self._state = canvas.window.GetState()
        self._points = vtkPoints()
        self._attributes: dict[str, vtkFloatArray] = {}
        self._borrowed: dict[
            str | int, Array
        ] = {}  # VTK reads these arrays in place, so they must stay alive
        self._active_uniforms: list[str] | None = None  # those that the compiled shader has
        self._visible_panes: set[int] = set()
        self._panes: list[_PaneActor] = []

        in_backdrop |= not (on_overlay or material.depth_test)
        self._canvas = canvas
        self.samples_per_px = FACTOR if canvas.supersampled and not (in_backdrop or on_overlay) else 1
        """Along a pixel's side."""
        constants = f"{canvas.constants}const float SUPERSAMPLING = {self.samples_per_px}.0;\n"
        sources = shader_sources(material.name, canvas.medium, define, constants, material.is_clipped)
        renderers = canvas.backdrops if in_backdrop else canvas.panes
        for index in [OVERLAY] if on_overlay else range(OVERLAY):
            pane = self._pane_actor(sources, index)
            renderers[index].AddActor(pane.actor)
            self._panes.append(pane)

    def load(self, position: Array, **attributes: Array) -> None:
        """Set the vertices. Each array is (..., components), with one row for each vertex."""
        self.set_attributes(**attributes, position=position)

    def set_attributes(self, **attributes: Array) -> None:
        """Replace some of the vertices' attributes, and keep the others."""
        for name, values in attributes.items():
            if name not in self._attributes:
                self._declare(name, values.shape[-1])
            self._lend(name, self._attributes[name], np.ascontiguousarray(values, np.float32))

    def paint(self, pane: int, texture: vtkTexture) -> None:
        """Bind a texture to the shader's `picture` in one pane."""
        properties = self._panes[pane].actor.GetProperty()
        properties.RemoveAllTextures()
        properties.SetTexture("picture", texture)

    def draw(self, pane: int, indices: Array) -> None:
        """From now on, draw these vertices in this pane: as points, or in threes as triangles."""
        target = self._panes[pane]
        is_visible = indices.size > 0
        if is_visible != (pane in self._visible_panes):
            target.actor.SetVisibility(is_visible)
            self._visible_panes ^= {pane}
        if is_visible:
            self._lend(pane, target.indices, np.ascontiguousarray(indices, np.int32))
            target.cells.SetData(self._cell_size, target.indices)

    def draw_rows(self, indices: Array, panes: Array, pane_count: int) -> None:
        """Draw each row of `indices` (N, K) in its pane. `panes` (N,) is sorted."""
        bounds = np.searchsorted(panes, np.arange(pane_count + 1)).tolist()
        indices = indices.astype(np.int32)
        for pane in range(pane_count):
            self.draw(pane, indices[bounds[pane] : bounds[pane + 1]])

    def draw_instances(self, visible: Array, faces: Array, vertex_count: int) -> None:
        """Draw the instances that each pane sees, (panes, instances).

        The batch holds them one after another. Each has `vertex_count` vertices, and the same `faces`.
        """
        pane_count, instance_count = visible.shape
        panes, instances = np.divmod(np.flatnonzero(visible), instance_count or 1)
        self.draw_rows(instances[:, None] * vertex_count + faces.ravel(), panes, pane_count)

    def hide(self, but: Collection[int] = ()) -> None:
        """In all panes, or all but these."""
        for pane in self._visible_panes.difference(but):
            self.draw(pane, NO_INDICES)

    def _lend(self, key: str | int, array: vtkFloatArray | vtkTypeInt32Array, values: Array) -> None:
        """Let VTK read `values` with no copy."""
        self._borrowed[key] = values
        array.SetVoidArray(values, values.size, 1)
        array.Modified()

    def _declare(self, name: str, components: int) -> None:
        array = vtkFloatArray()
        array.SetName(name)
        array.SetNumberOfComponents(components)
        self._attributes[name] = array
        if name == "position":
            self._points.SetData(array)
            return
        for pane in self._panes:
            pane.data.GetPointData().AddArray(array)
            pane.mapper.MapDataArrayToVertexAttribute(name, name, vtkDataObject.FIELD_ASSOCIATION_POINTS, -1)

    def _pane_actor(self, sources: tuple[str, str], index: int) -> _PaneActor:
        pane = _PaneActor()
        pane.data.SetPoints(self._points)
        if self._cell_size == 1:
            pane.data.SetVerts(pane.cells)
        else:
            pane.data.SetPolys(pane.cells)

        mapper = pane.mapper
        mapper.SetInputData(pane.data)
        mapper.SetStatic(True)
        mapper.SetScalarVisibility(False)
        mapper.SetUseProgramPointSize(True)
        mapper.SetVBOShiftScaleMethod(0)
        observer = calldata_type(VTK_OBJECT)(partial(self._before_draw_call, index))
        mapper.AddObserver(vtkCommand.UpdateShaderEvent, observer)

        actor = pane.actor
        actor.SetMapper(mapper)
        actor.SetForceOpaque(True)  # which keeps it out of VTK's costly translucency passes
        actor.SetUseBounds(False)
        actor.SetVisibility(False)
        actor.GetProperty().SetLighting(False)
        actor.GetProperty().SetBackfaceCulling(not self._material.double_sided)
        vertex, fragment = sources
        actor.GetShaderProperty().SetVertexShaderCode(vertex)
        actor.GetShaderProperty().SetFragmentShaderCode(fragment)
        return pane

    def _before_draw_call(self, pane: int, _mapper: object, _event: str, program: vtkShaderProgram) -> None:
        """Set the material's OpenGL state and the uniforms. VTK calls this with the shader program bound."""
        state = self._state
        material = self._material
        state.SetEnumState(GL_BLEND, material.alpha_mode == "blend")
        state.SetEnumState(GL_DEPTH_TEST, material.depth_test)
        state.vtkglBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA)  # premultiplied alpha
        state.vtkglDepthMask(material.depth_write)
        if self._canvas.supersampled:  # nothing else is clipped
            state.SetEnumState(GL_CLIP_DISTANCE0, material.is_clipped)
        if self.samples_per_px > 1:  # VTK knows only of the window's own pixels
            viewport = [self.samples_per_px * pixels for pixels in self._canvas.viewports[pane]]
            state.vtkglViewport(*viewport)
            state.vtkglScissor(*viewport)

        uniforms = self._canvas.uniforms[pane] | self.uniforms
        if self._active_uniforms is None:
            self._active_uniforms = [name for name in uniforms if program.IsUniformUsed(name)]
        for name in self._active_uniforms:
            value = uniforms[name]
            if isinstance(value, vtkMatrix4x4):
                program.SetUniformMatrix(name, value)
            else:
                program.SetUniform4f(name, value)


def overlay_batch(canvas: Canvas, shader: str, points: bool = False) -> Batch:
    """A batch that is blended over all the panes. It has one pane of its own, number 0."""
    material = replace(Material.blended(shader), depth_test=False)
    return Batch(canvas, material, points=points, on_overlay=True)
