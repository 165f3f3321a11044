"""Colours as users write them."""

from PIL import ImageColor

from trainview.errors import InputError

Colour = tuple[float, float, float]
# From low to high, for speed and for channels; and from gaining time to losing it.
# Both keep their order for the colour-blind.
RAMPS = {
    "speed": ("#4a1fa8", "#b52a96", "#f0644a", "#fdb528", "#f2f75a"),
    "gap": ("#1668e0", "#7db6f5", "#eeeeec", "#f79a6e", "#dc1f1f"),
}


def parse_colour(text: str) -> Colour:
    """Red, green and blue from 0 to 1."""
    try:
        red, green, blue = ImageColor.getrgb(text)[:3]
    except ValueError:
        raise InputError(f'{text!r} is not a colour. Use a name such as "teal", or "#1f6fd0".') from None
    return red / 255, green / 255, blue / 255
