"""What the `drive` and `walk` commands do."""

from pathlib import Path
from typing import Any

from trainview.cli.console import say
from trainview.cli.rendering import load
from trainview.drawing.renderer import Renderer
from trainview.errors import InputError, error_context
from trainview.play.driving import Drive
from trainview.play.lap_store import LapStore
from trainview.play.walking import Walk
from trainview.scene.scene import Scene
from trainview.window import games
from trainview.window.keys import Binding, Keymap
from trainview.window.stages import Stages
from trainview.window.viewer import Viewer


def drive(source: Path, preset: str, options: dict[str, Any], view: dict[str, Any]) -> None:
    game = Drive(load([source], options | {"road": True}), LapStore(say), say, preset)
    _play(game, game.scene, games.driving_keys(game), {"view": "chase"} | view)


def walk(source: Path, options: dict[str, Any], view: dict[str, Any]) -> None:
    scene = load([source], options)
    with error_context(source):
        game = Walk(scene)
    _play(game, game.scene, games.WALKING_KEYS, {"view": "chase"} | view)


def _play(game: games.Game, scene: Scene, keys: tuple[Binding, ...], view: dict[str, Any]) -> None:
    with Renderer(scene, on_screen=True, **view) as renderer:
        if not renderer.canvas.on_screen:
            raise InputError(
                "there is no display for a window to play in. Run it on a desktop, or use `render`."
            )
        Viewer(renderer, Stages([lambda: scene]), False, say, game, Keymap(keys)).run()
