"""The manual's commands, scene files and Python examples work as written."""

import re
import shlex
from pathlib import Path
from unittest.mock import Mock

import pytest

import trainview as tv
from trainview.cli.main import main
from trainview.window.games import WALKING_KEYS, driving_keys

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
def test_a_python_example_runs_and_writes_what_it_says(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert [path.name for path in tmp_path.iterdir()] == re.findall(r"\w+\.mp4", code)


COMMANDS = {
    line for block in examples("sh") for line in block.values[0].splitlines() if line.startswith("trainview")
}


@pytest.mark.parametrize("line", sorted(COMMANDS))
def test_a_command_runs(tmp_path, monkeypatch, capsys, line):
    """With no display, a window becomes a clip, and a game gets as far as asking for one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("trainview.cli.watching.STAND_IN_SECONDS", 0.1)
    words = shlex.split(line, comments=True)[1:]
    if words[:1] in (["drive"], ["walk"]):
        with pytest.raises(SystemExit):
            main(words)
        assert "no display" in capsys.readouterr().err
    else:
        main(words)
        assert any(tmp_path.iterdir()) or "saved in" in capsys.readouterr().err


def test_the_keys_of_each_game_are_listed():
    manual, drive = (ROOT / "docs/driving.md").read_text("utf-8"), Mock()
    for keys in (driving_keys(drive), WALKING_KEYS):
        assert "\n".join(f"| {binding.keys} | {binding.meaning} |" for binding in keys) in manual


def test_links_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        assert all(
            (page.parent / link).exists() for link in re.findall(r"\]\((.+?)\)", page.read_text("utf-8"))
        ), page
