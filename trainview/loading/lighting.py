"""A scene's light, from its look, its sky and its `sun` and `sky_turn` keys."""

from dataclasses import replace

from trainview.geometry.light import Light, lit_by
from trainview.geometry.sky import Sky
from trainview.options.scenes import SceneSpec
from trainview.scene.looks import Look, Setting


def build_light(spec: SceneSpec, look: Look, setting: Setting, sky: Sky | None) -> tuple[Light, float]:
    """The light, and the degrees by which the sky is turned. Given only one, the sun and the sky turn together."""
    _, light = look.surroundings(setting)
    if sky and look.grounded:
        light = lit_by(sky, light)
    if spec.sun is None:
        turn = spec.sky_turn or 0
        return replace(light, azimuth=light.azimuth + turn), turn
    azimuth, elevation = spec.sun
    turn = azimuth - light.azimuth if spec.sky_turn is None else spec.sky_turn
    return replace(light, azimuth=azimuth, elevation=elevation), turn
