import ast
import subprocess
import sys
from pathlib import Path

import trainview

LAYERS = "errors arrays colours words fonts validation bundled outputs"
LAYERS += " track tracing scenery motion analysis cameras scene formats play drawing video window cli"


def test_each_package_imports_only_from_those_above_it():
    order, root = LAYERS.split(), Path(trainview.__file__).parent
    for path in set(root.rglob("*.py")) - {root / "__init__.py", root / "__main__.py"}:
        layer = path.relative_to(root).with_suffix("").parts[0]
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("trainview."):
                assert order.index(node.module.split(".")[1]) <= order.index(layer), (path, node.module)


def loaded_by(code):
    code += "; import sys; print(*sys.modules)"
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()


def test_tracing_and_geometry_do_not_load_vtk():
    assert "vtkmodules" not in loaded_by("import trainview as tv; tv.load_scene('sprint').camera('drone', 1)")


def test_help_loads_nothing_heavy():
    assert "numpy" not in loaded_by("from trainview.cli.main import main; main(['--help'])")
