"""Following the points that a user has put on the line."""

from PIL import Image

from trainview.arrays import Array
from trainview.tracing.choice import choose_line
from trainview.tracing.line import Line


def find_line(image: Image.Image, waypoints: Array, colour: Array | None) -> Line:
    """The line in an RGB image at the working size, through `waypoints` (K, 2); or a `Refusal`."""
    return choose_line(image, waypoints, colour)
