"""The unit that speeds are shown in. They are computed and stored in m/s."""

from trainview.errors import InputError
from trainview.formats.logs.units import SPEED, Unit, spelling_key


def parse_speed_unit(text: str) -> Unit:
    """A unit of speed, in any spelling that a log may use for it."""
    unit = SPEED.get(spelling_key(text))
    if unit is None:
        raise InputError(f"units cannot be {text!r:.60}. Use km/h, mph or m/s.")
    return unit


METRES_PER_SECOND = parse_speed_unit("m/s")


def format_speed(speed: float, top_speed: float, unit: Unit) -> str:
    """A speed in m/s, as text in `unit`. The top speed sets the decimals, so that they never change in a run."""
    top = top_speed / unit.size
    decimals = int(top < 10) + int(top < 1000)
    return f"{speed / unit.size:.{decimals}f} {unit.symbol}"
