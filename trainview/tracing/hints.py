"""How a user steers the tracer. Nothing heavy is imported here: the command line reads it for its help."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Hints:
    through: tuple[tuple[float, float], ...] = ()
    """A pixel X,Y that the line passes through. Give one to pick a line, or several to pick among branches."""
    line_colour: str | None = None
    """The line's colour, by name or as #rrggbb."""
    crop: tuple[int, int, int, int] | None = None
    """Look only inside LEFT,TOP,RIGHT,BOTTOM, in pixels."""
    page: int = 1
    """The page of a PDF file."""
