"""Where a scene takes place, and what a contest's board makes of a line."""

from collections.abc import Sequence
from dataclasses import replace

from trainview.geometry.indoors.robot import robot
from trainview.loading.resolve import ResolvedLine
from trainview.options.scenes import SceneSpec
from trainview.scene.looks import Look, Setting
from trainview.track import car

ROBOT_LINE_WIDTHS = 5  # a robot's length: 95 mm on a Robotrace course


def default_look(spec: SceneSpec, lines: Sequence[ResolvedLine], has_logged_runs: bool) -> str:
    """`contest` for runs on a traced stroke, unless the scene asks for something that a flat board lacks."""
    first, *others = lines
    line = first.spec
    is_shaped = line.elevation not in (None, "flat") or line.heights or first.source.has_heights
    is_dressed = (
        spec.sea or spec.scenery or spec.sky or line.show_picture or line.road or line.trains or others
    )
    return (
        "contest"
        if has_logged_runs and first.source.stroke_width and not (is_shaped or is_dressed)
        else "day"
    )


def choose_setting(spec: SceneSpec, look: Look, lines: Sequence[ResolvedLine]) -> Setting:
    if spec.sea or not look.grounded:
        return Setting.OUTDOORS
    if any(line.spec.show_picture and line.source.image for line in lines):
        return Setting.DESK
    if not look.is_contest:
        return Setting.OUTDOORS
    return Setting.HALL if len(lines) > 1 or lines[0].spec.road else Setting.BOARD


def on_board(line: ResolvedLine, has_runs: bool) -> ResolvedLine:
    """Flat, and with robots for cars. If it has no runs and lists no trains, it gets one robot."""
    track = line.source.track
    true_length = min(ROBOT_LINE_WIDTHS * (line.source.stroke_width or 0), track.length / car.MIN_LAP_CARS)
    spec = replace(
        line.spec,
        elevation="flat",
        heights=(),
        grades=(),
        swap=(),
        car_length=line.spec.car_length or max(true_length, car.default_length(track)),
        trains=line.spec.trains or (() if has_runs else (1,)),
    )
    return replace(line, spec=spec, model=line.model or robot())
