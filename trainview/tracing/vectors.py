"""SVG and PDF files, drawn to pixels and then traced like any picture.

A few lines of either can ask for any amount of memory and time, so they are drawn by a process of their own, which
runs this file and is held to limits.
"""

import subprocess
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from trainview.errors import InputError, require_max_size

SIDE = 2000  # pixels along the longer side, which keeps a plan's line several pixels wide
MAX_BYTES, MAX_MEMORY, MAX_SECONDS = 50_000_000, 900_000_000, 20
REFUSED = 3


def rasterise(path: Path, page: int) -> Image.Image:
    require_max_size(path, MAX_BYTES, "Export it as PNG.")
    command = [sys.executable, "-m", __name__, path.suffix.lower(), str(page)]
    with suppress(subprocess.TimeoutExpired):
        done = subprocess.run(
            command,
            input=path.read_bytes(),
            capture_output=True,
            timeout=MAX_SECONDS,
            cwd=Path(__file__).parents[2],
        )
        if done.returncode == 0:
            return Image.open(BytesIO(done.stdout))
        if done.returncode == REFUSED:
            raise InputError(done.stdout.decode())
    raise InputError("it takes too much memory or time to draw. Export it as PNG.")


def _svg(data: bytes, _page: int) -> bytes:
    import resvg_py

    try:
        root = ElementTree.fromstring(data.lstrip())
        for element in root.iter():  # it may use its own parts and what it embeds, and no other file
            for key in [key for key in element.attrib if key.endswith("href")]:
                if not element.attrib[key].strip().startswith(("#", "data:")):
                    del element.attrib[key]
        text = ElementTree.tostring(root, "unicode")
        return bytes(resvg_py.svg_to_bytes(text, width=SIDE, height=SIDE, dpi=96, skip_system_fonts=True))
    except (ValueError, LookupError, RecursionError, ElementTree.ParseError) as error:
        raise InputError(
            f"it is not an SVG file that can be drawn ({error}). Export it again, or as PNG."
        ) from None


def _pdf(data: bytes, page: int) -> bytes:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(data) as document:
            if not 1 <= page <= len(document):
                raise InputError(f"it has no page {page}. Use 1 to {len(document)}.")
            sheet = document[page - 1]
            sheet.render(scale=SIDE / max(sheet.get_size())).to_pil().convert("RGB").save(
                file := BytesIO(), "PPM"
            )
            return file.getvalue()
    except pypdfium2.PdfiumError as error:
        raise InputError(
            f"it is not a PDF file that can be drawn ({error}). Export it again, or as PNG."
        ) from None


VECTORS = {".svg": _svg, ".pdf": _pdf}

if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        sys.stdout.buffer.write(VECTORS[sys.argv[1]](sys.stdin.buffer.read(), int(sys.argv[2])))
    except InputError as refusal:
        sys.stdout.buffer.write(str(refusal).encode())
        sys.exit(REFUSED)
