"""Draw SVG and PDF files to pixels, so that they are traced like any picture.

A few lines of either format can ask for any amount of memory and time. So a child process draws them, under limits.
It runs this module: the file comes on its standard input, and the picture or a refusal goes to its standard output.
"""

import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from trainview.errors import InputError, require_max_size

LONGER_SIDE_PX = 2000  # keeps a plan's line several pixels wide
# These three limits are far above what a drawing of a course needs.
MAX_FILE_BYTES = 50_000_000
MAX_MEMORY_BYTES = 900_000_000
TIMEOUT_S = 20
EXIT_REFUSED = 3  # the child's output is a message; Python itself exits with 1 or 2


def rasterise(path: Path, page: int) -> Image.Image:
    """Draw one page, counted from 1, in a child process."""
    require_max_size(path, MAX_FILE_BYTES, "Export it as PNG.")
    command = [sys.executable, "-m", __name__, path.suffix.lower(), str(page)]
    with suppress(subprocess.TimeoutExpired):
        child = subprocess.run(
            command,
            input=path.read_bytes(),
            capture_output=True,
            timeout=TIMEOUT_S,
            cwd=Path(__file__).parents[2],
        )
        if child.returncode == 0 and child.stdout:  # under Wine, a child that has crashed can give 0
            return Image.open(BytesIO(child.stdout))
        if child.returncode == EXIT_REFUSED:
            raise InputError(child.stdout.decode())
    raise InputError("it takes too much memory or time to draw. Export it as PNG.")


def _svg_to_png(data: bytes, _page: int) -> bytes:
    import resvg_py

    try:
        root = ElementTree.fromstring(data.lstrip())
        _remove_external_references(root)
        text = ElementTree.tostring(root, "unicode")
        png = resvg_py.svg_to_bytes(
            text, width=LONGER_SIDE_PX, height=LONGER_SIDE_PX, dpi=96, skip_system_fonts=True
        )
    except (ValueError, LookupError, RecursionError, ElementTree.ParseError) as error:
        message = f"it is not an SVG file that can be drawn ({error}). Export it again, or as PNG."
        raise InputError(message) from None
    return bytes(png)


def _remove_external_references(root: ElementTree.Element) -> None:
    """An SVG file may use its own parts and the data that it embeds, but no other file."""
    for element in root.iter():
        for key, value in list(element.attrib.items()):
            if key.endswith("href") and not value.strip().startswith(("#", "data:")):
                del element.attrib[key]


def _pdf_to_ppm(data: bytes, page: int) -> bytes:
    import pypdfium2

    ppm = BytesIO()
    try:
        with pypdfium2.PdfDocument(data) as document:
            if not 1 <= page <= len(document):
                raise InputError(f"it has no page {page}. Use 1 to {len(document)}.")
            sheet = document[page - 1]
            bitmap = sheet.render(scale=LONGER_SIDE_PX / max(sheet.get_size()))
            bitmap.to_pil().convert("RGB").save(ppm, "PPM")
    except pypdfium2.PdfiumError as error:
        message = f"it is not a PDF file that can be drawn ({error}). Export it again, or as PNG."
        raise InputError(message) from None
    return ppm.getvalue()


RASTERISERS = {".svg": _svg_to_png, ".pdf": _pdf_to_ppm}


def _run_child(suffix: str, page: str) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        picture = RASTERISERS[suffix](sys.stdin.buffer.read(), int(page))
    except InputError as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(EXIT_REFUSED)
    sys.stdout.buffer.write(picture)


if __name__ == "__main__":
    _run_child(*sys.argv[1:])
