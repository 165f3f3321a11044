"""Colours as users write them."""

from PIL import ImageColor

from trainview.errors import InputError

Colour = tuple[float, float, float]


def parse_colour(text: str) -> Colour:
    """Red, green and blue from 0 to 1."""
    try:
        red, green, blue = ImageColor.getrgb(text)[:3]
    except ValueError:
        raise InputError(f'{text!r} is not a colour. Use a name such as "teal", or "#1f6fd0".') from None
    return red / 255, green / 255, blue / 255
