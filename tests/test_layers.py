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


def test_reading_a_clean_log_loads_none_of_scipy_s_slow_packages(tmp_path):
    rows = "\n".join(f"{t},{t},{t * t / 100}" for t in range(30))
    (tmp_path / "a.csv").write_text(f"t (s),x (m),y (m)\n{rows}\n")
    loaded = loaded_by(f"import trainview as tv; tv.load_run({str(tmp_path / 'a.csv')!r})")
    assert not {"scipy.interpolate", "scipy.ndimage", "scipy.spatial"} & set(loaded)
