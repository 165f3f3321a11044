"""One shader and one set of vertices, drawn in any pane with that pane's own list of indices."""

from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_OBJECT, vtkFloatArray, vtkPoints, vtkTypeInt32Array
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkDataObject, vtkPolyData
from vtkmodules.vtkRenderingCore import vtkActor, vtkTexture
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLPolyDataMapper

from trainview.arrays import Array
from trainview.drawing.canvas import OVERLAY, Canvas

SHADERS = Path(__file__).parent / "shaders"
GL_DEPTH_TEST, GL_BLEND, GL_ONE, GL_ONE_MINUS_SRC_ALPHA = 0x0B71, 0x0BE2, 1, 0x0303

Kind = Literal["solid", "shell", "backdrop", "veil", "glass", "decal"]


class Batch:
    """Batches are drawn in the order in which they were made.

    A `solid` one hides what is behind it, and has no back faces; a `shell` has them. A `backdrop` is drawn
    before those, with no depth. A `veil` is laid over all three, with premultiplied alpha, so alpha 0 adds light.
    `glass` is a veil with no back faces, and a `decal` ignores depth.
    """

    def __init__(
        self,
        canvas: Canvas,
        shader: str,
        kind: Kind,
        *,
        points: bool = False,
        panes: slice = slice(-1),
        define: str = "PLAIN",
        **uniforms: object,
    ) -> None:
        self.uniforms = uniforms
        self._kind, self._corners, self._state = kind, 1 if points else 3, canvas.window.GetState()
        self._points, self._arrays = vtkPoints(), dict[str, Any]()
        self._memory: dict[object, Array] = {}  # VTK borrows these arrays, so they must be kept alive
        self._used: list[str] | None = None  # the uniforms that the compiled shader has
        self._visible: set[int] = set()
        self._cells: list[tuple[vtkCellArray, vtkTypeInt32Array]] = []
        self._actors = [
            self._actor(_sources(shader, canvas.medium, define), shared) for shared in canvas.uniforms[panes]
        ]
        for renderer, actor in zip(
            (canvas.backdrops if kind == "backdrop" else canvas.panes)[panes], self._actors
        ):
            renderer.AddActor(actor)

    def load(self, position: Array, **attributes: Array) -> None:
        """Set the vertices. Each array has one row for each, in any shape that ends with its components."""
        self.change(**attributes, position=position)

    def change(self, **attributes: Array) -> None:
        for name, values in attributes.items():
            if name not in self._arrays:
                self._declare(name, values.shape[-1])
            self._lend(name, self._arrays[name], np.ascontiguousarray(values, np.float32))

    def paint(self, pane: int, texture: vtkTexture) -> None:
        """Give one pane's shader its `picture`."""
        self._actors[pane].GetProperty().RemoveAllTextures()
        self._actors[pane].GetProperty().SetTexture("picture", texture)

    def draw(self, pane: int, indices: Array) -> None:
        """From now on, draw these vertices in this pane: as points, or by threes as triangles."""
        if (pane in self._visible) != (indices.size > 0):
            self._actors[pane].SetVisibility(indices.size > 0)
            self._visible ^= {pane}
        if indices.size:
            cells, connectivity = self._cells[pane]
            self._lend(pane, connectivity, np.ascontiguousarray(indices, np.int32))
            cells.SetData(self._corners, connectivity)

    def draw_each(self, indices: Array, panes: Array, count: int) -> None:
        """Draw each row of `indices` in its pane, of `count`. The rows come pane by pane."""
        bounds, indices = np.searchsorted(panes, np.arange(count + 1)).tolist(), indices.astype(np.int32)
        for pane in range(count):
            self.draw(pane, indices[bounds[pane] : bounds[pane + 1]])

    def draw_items(self, seen: Array, triangles: Array, corners: int = 0) -> None:
        """Draw the items that each pane sees, (panes, items): copies of one mesh, by default all of it."""
        panes, items = np.divmod(np.flatnonzero(seen), seen.shape[1] or 1)
        self.draw_each(
            items[:, None] * (corners or triangles.max() + 1) + triangles.ravel(), panes, len(seen)
        )

    def hide(self) -> None:
        while self._visible:
            self._actors[self._visible.pop()].SetVisibility(False)

    def _lend(self, key: object, array: Any, values: Array) -> None:
        self._memory[key] = values
        array.SetVoidArray(values, values.size, 1)
        array.Modified()

    def _declare(self, name: str, components: int) -> None:
        array = self._arrays[name] = vtkFloatArray()
        array.SetName(name)
        array.SetNumberOfComponents(components)
        if name == "position":
            self._points.SetData(array)
            return
        for mapper in (actor.GetMapper() for actor in self._actors):
            mapper.GetInput().GetPointData().AddArray(array)
            mapper.MapDataArrayToVertexAttribute(name, name, vtkDataObject.FIELD_ASSOCIATION_POINTS, -1)

    def _actor(self, sources: tuple[str, str], shared: dict[str, object]) -> vtkActor:
        mesh = vtkPolyData()
        mesh.SetPoints(self._points)
        self._cells.append((cells := vtkCellArray(), vtkTypeInt32Array()))
        (mesh.SetVerts if self._corners == 1 else mesh.SetPolys)(cells)
        mapper = vtkOpenGLPolyDataMapper()
        mapper.SetInputData(mesh)
        mapper.SetStatic(True)
        mapper.SetScalarVisibility(False)
        mapper.SetUseProgramPointSize(True)
        mapper.SetVBOShiftScaleMethod(0)
        mapper.AddObserver("UpdateShaderEvent", calldata_type(VTK_OBJECT)(partial(self._prepare, shared)))
        actor = vtkActor()
        actor.SetMapper(mapper)
        actor.SetForceOpaque(True)  # which keeps it out of VTK's costly translucency passes
        actor.SetUseBounds(False)
        actor.SetVisibility(False)
        actor.GetProperty().SetLighting(False)
        actor.GetProperty().SetBackfaceCulling(self._kind in ("solid", "glass"))
        vertex, fragment = sources
        actor.GetShaderProperty().SetVertexShaderCode(vertex)
        actor.GetShaderProperty().SetFragmentShaderCode(fragment)
        return actor

    def _prepare(self, shared: dict[str, Any], _mapper: object, _event: str, program: Any) -> None:
        """VTK calls this just before each draw, with the shader program bound."""
        state, kind = self._state, self._kind
        state.SetEnumState(GL_BLEND, kind in ("veil", "glass", "decal"))
        state.SetEnumState(GL_DEPTH_TEST, kind not in ("backdrop", "decal"))
        state.vtkglBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA)
        state.vtkglDepthMask(kind in ("solid", "shell"))
        uniforms = shared | self.uniforms
        if self._used is None:
            self._used = [name for name in uniforms if program.IsUniformUsed(name)]
        for name in self._used:
            (program.SetUniformMatrix if name == "clip" else program.SetUniform4f)(name, uniforms[name])


def overlay_batch(canvas: Canvas, shader: str, points: bool = False) -> Batch:
    """A batch that is blended over all the panes. It has one pane of its own, number 0."""
    return Batch(canvas, shader, "decal", points=points, panes=slice(OVERLAY, None))


@cache
def _sources(shader: str, medium: str, define: str) -> tuple[str, str]:
    """A shader file holds what both stages share, then `// vertex` and `// fragment` on lines of their own."""
    shared, stages = (SHADERS / f"{shader}.glsl").read_text("utf-8").split("\n// vertex\n")
    vertex, fragment = stages.split("\n// fragment\n")
    common = f"#define {define}\n" + "".join(
        (SHADERS / f"{name}.glsl").read_text("utf-8") for name in ("common", medium)
    )
    return (
        f"//VTK::System::Dec\n#define PASS out\nin vec4 vertexMC;\n{common}{shared}\n{vertex}",
        f"//VTK::System::Dec\n//VTK::Output::Dec\n#define FRAGMENT\n#define PASS in\n{common}{shared}\n{fragment}",
    )
