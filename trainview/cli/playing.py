"""What the `drive` and `walk` commands do."""

from dataclasses import replace
from pathlib import Path

from trainview.cli.console import say
from trainview.cli.loading import load
from trainview.drawing.renderer import Renderer
from trainview.errors import InputError, error_context
from trainview.formats.scene_file import is_scene_file
from trainview.formatting import metres
from trainview.options.scenes import SceneOptions
from trainview.options.tracks import LineOptions
from trainview.options.views import ViewOptions
from trainview.play.driving import Drive
from trainview.play.lap_store import LapStore
from trainview.play.walking import Walk
from trainview.scene.scene import Scene
from trainview.window import games
from trainview.window.keys import Binding, Keymap
from trainview.window.stages import Stages
from trainview.window.viewer import Viewer


def load_road(source: Path, options: SceneOptions, line: LineOptions) -> Scene:
    """The scene to drive in. Unless a car is given, it has the one that the road's saved laps were driven with."""
    line = replace(line, road=True)
    scene = load([source], (), options, line)
    road = scene.lines[0]
    if line.car_length or is_scene_file(scene.sources[0]):
        return scene
    car_length = LapStore(lambda _: None).earlier_car(road.track, road.car_length)  # the game reports damage
    if car_length is None:
        return scene
    say(f"The car is {metres(car_length)} long, as in your saved laps on this road.")
    return load([source], (), options, replace(line, car_length=car_length))


def drive(scene: Scene, preset: str, view: ViewOptions) -> None:
    game = Drive(scene, LapStore(say), say, preset)
    _play(game, game.scene, games.driving_keys(game), view)


def walk(scene: Scene, view: ViewOptions) -> None:
    with error_context(scene.sources[0]):
        game = Walk(scene)
    _play(game, game.scene, games.WALKING_KEYS, view)


def _play(game: games.Game, scene: Scene, keys: tuple[Binding, ...], view: ViewOptions) -> None:
    with Renderer(scene, replace(view, view=view.view or "chase"), on_screen=True) as renderer:
        if not renderer.canvas.on_screen:
            raise InputError(
                "there is no display for a window to play in. Run it on a desktop, or use `render`."
            )
        Viewer(renderer, Stages([lambda: scene]), False, say, game, Keymap(keys)).run()
