"""SVG and PDF files as pictures. Neither rasteriser runs scripts or reaches the network."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path

from PIL import Image

from trainview.errors import InputError

SIDE = 2000  # pixels along the longer side


def _svg(path: Path, page: int) -> Image.Image:
    import resvg_py

    try:
        png = resvg_py.svg_to_bytes(
            svg_path=str(path), width=SIDE, height=SIDE, dpi=96, skip_system_fonts=True
        )
    except ValueError as error:
        raise InputError(
            f"it is not an SVG file that can be drawn ({error}). Export it again, or as PNG."
        ) from None
    return Image.open(BytesIO(png))


def _pdf(path: Path, page: int) -> Image.Image:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path.read_bytes()) as document:
            if not 1 <= page <= len(document):
                raise InputError(f"it has no page {page}. Use 1 to {len(document)}.")
            sheet = document[page - 1]
            return sheet.render(scale=SIDE / max(sheet.get_size())).to_pil().copy()
    except pypdfium2.PdfiumError as error:
        raise InputError(
            f"it is not a PDF file that can be drawn ({error}). Export it again, or as PNG."
        ) from None


RASTERISERS: dict[str, Callable[[Path, int], Image.Image]] = {".svg": _svg, ".pdf": _pdf}
