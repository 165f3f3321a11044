import subprocess
import sys


def loaded_by(code):
    code += "; import sys; print(*sys.modules)"
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()


def test_tracing_and_geometry_do_not_load_vtk():
    assert "vtkmodules" not in loaded_by("import trainview as tv; tv.load_scene('sprint').camera('drone', 1)")


def test_help_loads_nothing_heavy():
    assert "numpy" not in loaded_by("from trainview.cli.main import main; main(['--help'])")
