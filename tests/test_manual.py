"""The manual's scene files and Python examples work as written."""

import re
from pathlib import Path

import pytest

import trainview as tv

ROOT = Path(__file__).parent.parent


def examples(language):
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    found = (
        (page, re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)) for page in pages
    )
    return [pytest.param(code, id=page.stem) for page, blocks in found for code in blocks]


@pytest.mark.parametrize("code", examples("toml"))
def test_a_scene_file_draws_all_its_views(tmp_path, code):
    (tmp_path / "scene.toml").write_text(code, "utf-8")
    scene = tv.load_scene(tmp_path / "scene.toml")
    for view in (scene.view, *scene.layouts):
        with tv.Renderer(scene, size=(160, 90), view=view) as renderer:
            assert renderer.frame(7).std() > 5


@pytest.mark.parametrize("code", examples("python"))
def test_a_python_example_writes_its_clip(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert [path.suffix for path in tmp_path.iterdir()] == [".mp4"]
