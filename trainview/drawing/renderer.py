"""Drawing a scene at any time, off screen or in a window."""

from dataclasses import replace
from types import TracebackType
from typing import Self

from threadpoolctl import ThreadpoolController

from trainview.arrays import Array
from trainview.bundled import SKIES
from trainview.cameras.layouts import Rectangle
from trainview.drawing.canvas import OVERLAY, Canvas
from trainview.drawing.frame import REFERENCE_SIDE, FrameContext, Layer, Space
from trainview.drawing.ground import SUN, Ground
from trainview.drawing.layers import layers
from trainview.drawing.sea import Bed
from trainview.drawing.sky import Atlas, Dome
from trainview.errors import InputError
from trainview.formats.skies import read_sky
from trainview.hud.messages import Messages
from trainview.options.cameras import Pane
from trainview.options.validation import with_keywords
from trainview.options.views import ViewOptions
from trainview.scene.scene import Scene, require_scene
from trainview.scene.view_state import ViewState

_BLAS = ThreadpoolController().select(user_api="blas")
SAMPLES = {"live": 0, "high": 4}
GUTTER = 1  # reference pixels taken from each side of a pane that has a neighbour
HAZE = 170  # car lengths at which haze hides half of the ground, for a low camera


class Renderer:
    """Draws frames of a scene. Use it in a `with` block, or call `close`.

    The options are those of `ViewOptions`: size, view, follow, overlay and quality.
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
        self.view_state = ViewState(view=view.view or scene.view, subject=subject, overlay=view.overlay)
        # Refuse a wrong view or subject before any window opens.
        scene.cameras.panes(self.view_state.view, self.view_state.main, 1)
        scene.subject(subject)
        self.canvas = Canvas(view.size, SAMPLES[view.quality or "live"], on_screen)
        self.messages = Messages()
        self._closed = False
        self._atlas: Atlas | None = None
        self.show(scene)

    def show(self, scene: Scene) -> None:
        """Change to another scene."""
        sky = scene.sky or read_sky(SKIES / scene.look.sky)
        if self.view_state.subject >= len(scene.subjects):
            self.view_state = replace(self.view_state, subject=scene.follow)
        self.canvas.clear()
        self.canvas.medium = "sea" if scene.sea else "air"
        self.scene, self._space, self._horizon = scene, Space.of(scene), sky.horizon
        ground = scene.scenery.ground
        self._atlas = self._atlas if self._atlas and self._atlas.sky is sky else Atlas(sky)
        self._backdrops: list[Layer] = [Dome(self.canvas, self._atlas, -1 if ground is None else 0)]
        if ground is not None:
            self._backdrops.append((Bed if scene.sea else Ground)(self.canvas, self._space.height(ground)))
        self._layers = layers(self.canvas, scene, self._space, sky)

    def frame(self, t: float) -> Array:
        """The picture at `t` seconds, as (height, width, 3) uint8 with the top row first."""
        self.draw(t)
        return self.canvas.read()[::-1, :, :3]

    @_BLAS.wrap(limits=1)  # its idle threads spin, and would take a core from the rasteriser
    def draw(self, t: float) -> None:
        """Draw without reading the pixels back."""
        if self._closed:
            raise InputError("this Renderer is closed. Draw inside its `with` block, or make another.")
        panes, rectangles = zip(*self.layout())
        cameras = [
            self.view_state.camera(self.scene, index, t, (right - left) / (bottom - top))
            for index, (left, top, right, bottom) in enumerate(rectangles)
        ]
        frame = FrameContext(
            self.scene,
            self._space,
            t,
            self.view_state,
            self.messages,
            self.canvas.size,
            panes,
            rectangles,
            cameras,
        )
        self.canvas.arrange(rectangles)
        self._tell_shaders(frame)
        for layer in self._backdrops:
            layer.update(frame)
        self.canvas.render_backdrops()
        for layer in self._layers:
            layer.update(frame)
        self.canvas.render()

    def layout(self) -> list[tuple[Pane, Rectangle]]:
        """The panes now shown, and the pixels that each covers."""
        size = self.canvas.size
        panes = self.scene.cameras.panes(self.view_state.view, self.view_state.main, size[0] / size[1])
        return [(pane, _rectangle(pane, size)) for pane in panes]

    def close(self) -> None:
        if not self._closed:
            self._closed, self._layers, self._backdrops, self._atlas = True, [], [], None
            self.canvas.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def _tell_shaders(self, frame: FrameContext) -> None:
        ground, frusta = self.scene.scenery.ground, frame.frusta
        for pane, size in enumerate(frusta.sizes.tolist()):
            height = 0 if ground is None else frusta.eyes[pane, 2] - self._space.height(ground)
            self.canvas.uniforms[pane].update(
                frusta.uniforms(pane),
                pane=(*size, frame.pixel, 0),
                sun=(*SUN.tolist(), ground is not None),
                haze=(*self._horizon, 0 if ground is None else 1 / (HAZE + 4 * height) ** 2),
            )
            if sea := self.scene.sea:
                fog = frusta.submerged[pane] * (self._space.unit / sea.visibility) ** 2
                water = self._space.height(sea.level), fog, self.scene.wave_phase(frame.t), 0
                self.canvas.uniforms[pane].update(water=water, slant=frusta.slant(pane, frame.size[1]))
        self.canvas.uniforms[OVERLAY]["pane"] = (*frame.size, frame.pixel, 0)


def _rectangle(pane: Pane, size: tuple[int, int]) -> Rectangle:
    gutter = max(round(GUTTER * min(size) / REFERENCE_SIDE), 1)
    left, top, right, bottom = (
        round(share * side) + inward * gutter * (1e-6 < share < 1 - 1e-6)
        for share, side, inward in zip(pane.area, size * 2, (1, 1, -1, -1))
    )
    return left, top, max(right, left + 1), max(bottom, top + 1)
