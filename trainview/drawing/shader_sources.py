"""GLSL for VTK, assembled from the files in `shaders`."""

from functools import cache
from pathlib import Path

SHADERS = Path(__file__).parent / "shaders"
VERTEX_HEADER = "//VTK::System::Dec\n#define PASS out\nin vec4 vertexMC;\n"
FRAGMENT_HEADER = "//VTK::System::Dec\n//VTK::Output::Dec\n#define FRAGMENT\n#define PASS in\n"
CLIPPING = """
#undef main
in float clip_distance;
void main() {
    unclipped_main();
    gl_ClipDistance[0] = clip_distance;
}
"""


@cache
def shader_sources(name: str, medium: str, define: str, constants: str, is_clipped: bool) -> tuple[str, str]:
    """The vertex shader and the fragment shader. Both start with `constants`, common.glsl and the medium's file.

    A shader's file holds what both stages share, then `// vertex` and `// fragment` on lines of their own.
    """
    shared, stages = _read(name).split("\n// vertex\n")
    vertex, fragment = stages.split("\n// fragment\n")
    if is_clipped:
        vertex = f"#define main unclipped_main\n{vertex}{CLIPPING}"
    macros = "".join(f"#define {macro.replace('=', ' ')}\n" for macro in define.split())
    prelude = f"{macros}{constants}{_read('common')}{_read(medium)}{shared}\n"
    return VERTEX_HEADER + prelude + vertex, FRAGMENT_HEADER + prelude + fragment


def _read(name: str) -> str:
    return (SHADERS / f"{name}.glsl").read_text("utf-8")
