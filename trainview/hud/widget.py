"""What a widget is, and what it gives to be shown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, Protocol, Self

from PIL import Image

from trainview.arrays import Array
from trainview.hud.context import HudContext

Anchor = tuple[float, float]
"""A point of a card, as fractions of its width and height."""
TOP_LEFT, TOP, TOP_RIGHT = (0, 0), (0.5, 0), (1, 0)
CENTRE = (0.5, 0.5)
BOTTOM_LEFT, BOTTOM_RIGHT = (0, 1), (1, 1)


@dataclass(frozen=True, eq=False)
class Dots:
    """Discs over a card. They can move in every frame at no cost to the card's image."""

    centres: Array
    """(N, 2) pixels from the card's top left corner."""
    diameters: Array
    """(N,) pixels."""
    colours: Array
    """(N, 3) RGB from 0 to 1."""
    rims: Array
    """(N,) how white each one's rim is, from 0 to 1."""


@dataclass(frozen=True, eq=False)
class Card:
    """An image at a place in the picture, pixel for pixel."""

    image: Image.Image
    """RGBA, and never changed. It is uploaded again only if it is another object, so widgets cache it."""
    left: int
    top: int
    opacity: float = 1
    dots: Dots | None = None
    stretched_to: tuple[int, int] | None = None
    """For an image of one colour: a width and height that can change in every frame at no cost."""
    premultiplied: Array | None = None
    """The image's pixels, (height, width, 4) uint8, if the widget has them at hand. They need no converting."""

    @classmethod
    def from_anchor(
        cls,
        image: Image.Image,
        anchor: Anchor,
        x: float,
        y: float,
        opacity: float = 1,
        dots: Dots | None = None,
    ) -> Self:
        """With its anchor at x and y, to the nearest pixel."""
        left = round(x - anchor[0] * image.width)
        top = round(y - anchor[1] * image.height)
        return cls(image, left, top, opacity, dots)

    @property
    def size(self) -> tuple[int, int]:
        return self.stretched_to or self.image.size

    def overlaps(self, other: "Card") -> bool:
        (width, height), (other_width, other_height) = self.size, other.size
        return -other_width < other.left - self.left < width and -other_height < other.top - self.top < height

    def contains(self, x: int, y: int) -> bool:
        width, height = self.size
        return 0 <= x - self.left < width and 0 <= y - self.top < height


class Widget(Protocol):
    """One part of the HUD. It may cache, but its cards depend on the context alone."""

    always_shown: ClassVar[bool]
    """It stays when the user turns the overlay off."""
    takes_pointer: ClassVar[bool]
    """A click on it is its own, and does not reach the pane behind."""

    def cards(self, context: HudContext) -> Iterable[Card]:
        """Lay out and draw. There are no cards if it has nothing to say, or no room."""
