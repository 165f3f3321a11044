"""Drawing a scene at any time, off screen or in a window."""

from dataclasses import replace
from types import TracebackType
from typing import Self

from threadpoolctl import ThreadpoolController

from trainview.arrays import Array
from trainview.cameras.layouts import Rectangle
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.frame import FrameContext, Layer
from trainview.drawing.layers import Layers
from trainview.drawing.lighting import headlight_uniforms, light_constants
from trainview.drawing.space import Space
from trainview.errors import InputError
from trainview.hud.context import pane_rectangle
from trainview.hud.messages import Messages
from trainview.options.cameras import Pane
from trainview.options.validation import with_keywords
from trainview.options.views import ViewOptions
from trainview.scene.meshes import meshes_of
from trainview.scene.scene import Scene, require_scene
from trainview.scene.view_state import ViewState

_BLAS = ThreadpoolController().select(user_api="blas")
HAZE_PER_HEIGHT = 4  # visibility grows with the camera's height, so that a view from above stays clear


class Renderer:
    """Draws frames of a scene. Use it in a `with` block, or call `close`.

    The options are those of `ViewOptions`: size, view, follow, overlay, plots and quality.
    """

    def __init__(
        self,
        scene: Scene,
        options: ViewOptions = ViewOptions(),
        /,
        *,
        on_screen: bool = False,
        **keywords: object,
    ) -> None:
        require_scene(scene)
        view = with_keywords(options, keywords)
        subject = scene.follow if view.follow is None else view.follow
        self.view_state = ViewState(
            view=view.view or scene.view, subject=subject, overlay=view.overlay, plots=bool(view.plots)
        )
        # Refuse a wrong view or subject before any window opens.
        scene.cameras.panes(self.view_state.view, self.view_state.main, 1)
        scene.subject(subject)
        self.canvas = Canvas(view.size, view.quality == "high", on_screen)
        self.messages = Messages()
        self._closed = False
        self.show(scene)

    def show(self, scene: Scene) -> None:
        """Change to another scene."""
        meshes = meshes_of(scene)
        sky = meshes.sky  # reading it can fail, so that comes before any change
        if self.view_state.subject >= len(scene.subjects):
            self.view_state = replace(self.view_state, subject=scene.follow)
        self.canvas.clear()
        self.canvas.medium = "sea" if scene.sea else "air"
        self.canvas.constants = light_constants(scene.light)
        self.scene = scene
        self._space = Space(meshes.centre, meshes.car_length)
        self._haze_colour = sky.horizon
        layers = Layers(self.canvas, meshes, self._space)
        self._backdrop: list[Layer] = list(layers.backdrop())
        self._layers: list[Layer] = list(layers.foreground())

    def frame(self, t: float) -> Array:
        """The picture at `t` seconds, as (height, width, 3) uint8 with the top row first."""
        self.draw(t)
        return self.canvas.read()[::-1, :, :3]

    @_BLAS.wrap(limits=1)  # its idle threads spin, and would take a core from the rasteriser
    def draw(self, t: float) -> None:
        """Draw without reading the pixels back."""
        if self._closed:
            raise InputError("this Renderer is closed. Draw inside its `with` block, or make another.")
        view_state = self.view_state.at(self.scene, t)
        panes, rectangles = zip(*self._layout(view_state))
        cameras = [
            view_state.camera(self.scene, index, t, (right - left) / (bottom - top))
            for index, (left, top, right, bottom) in enumerate(rectangles)
        ]
        frame = FrameContext(
            self.scene,
            self._space,
            t,
            view_state,
            self.messages,
            self.canvas.size,
            panes,
            rectangles,
            cameras,
        )
        self.canvas.arrange(rectangles)
        self._set_uniforms(frame)
        for layer in self._backdrop:
            layer.update(frame)
        self.canvas.render_backdrop()
        for layer in self._layers:
            layer.update(frame)
        self.canvas.render()

    def layout(self) -> list[tuple[Pane, Rectangle]]:
        """The rigs' panes now shown, and the pixels that each covers."""
        return self._layout(self.view_state)

    def _layout(self, view_state: ViewState) -> list[tuple[Pane, Rectangle]]:
        size = self.canvas.size
        panes = view_state.panes(self.scene, size[0] / size[1])
        return [(pane, pane_rectangle(pane.area, size)) for pane in panes]

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._layers = []
            self._backdrop = []
            self.canvas.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _set_uniforms(self, frame: FrameContext) -> None:
        """Set what common.glsl and sea.glsl declare, for each pane."""
        frusta = frame.frusta
        sea = self.scene.sea
        pixel = frame.pixel
        light = self.scene.light
        sun = (*light.direction.tolist(), 0 if self.scene.scenery.ground is None else 1 - light.windows)
        ground = self._space.height(self.scene.scenery.ground or 0)
        for pane, size in enumerate(frusta.sizes.tolist()):
            eye = frusta.eyes[pane].tolist()
            uniforms = self.canvas.uniforms[pane]
            uniforms["view_projection"] = frusta.view_projection(pane, frame.reliefs[pane], ground)
            uniforms["eye"] = (*eye, float(frusta.focal[pane]))
            uniforms["pane"] = (*size, pixel, 0)
            uniforms["sun"] = sun
            uniforms["haze"] = (*self._haze_colour, self._haze_density(eye[2]))
            if light.has_headlights:
                uniforms.update(headlight_uniforms(frame, pane))
            if sea:
                fog_density = frusta.submerged[pane] * (self._space.unit / sea.visibility) ** 2
                phase = self.scene.wave_phase(frame.t)
                uniforms["water"] = (self._space.height(sea.level), fog_density, phase, 0)
                uniforms["ray_rise"] = (*frusta.ray_rise(pane, frame.size[1]), 0)
        self.canvas.uniforms[OVERLAY]["pane"] = (*frame.size, pixel, 0)

    def _haze_density(self, eye_z: float) -> float:
        """1 / the squared distance at which haze hides half. There is no haze among stars."""
        ground = self.scene.scenery.ground
        if ground is None:
            return 0
        height = eye_z - self._space.height(ground)
        return 1 / max((self.scene.light.visibility + HAZE_PER_HEIGHT * height) ** 2, 1)
