"""The commands, scene files and Python examples of the manual work as written. So do those of the released manual."""

import ast
import re
import shlex
import shutil
import tomllib
from itertools import pairwise
from pathlib import Path
from unittest.mock import Mock

import pytest

import trainview as tv
from trainview.cli.main import main
from trainview.window.games import WALKING_KEYS, driving_keys

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED_MANUAL = ROOT / "tests" / "released" / "manual.md"
SAVED_LAP = ROOT / "tests" / "play" / "format-1.lap"


def blocks(language):
    """Each fenced block in that language, with the name of its page."""
    for page in (*PAGES, RELEASED_MANUAL):
        name = "released" if page == RELEASED_MANUAL else page.stem
        for code in re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            yield name, code


def examples(language, parse):
    """The blocks as test cases. Blocks that differ only in comments or layout are run once."""
    cases = {}
    for name, code in blocks(language):
        cases.setdefault(repr(parse(code)), pytest.param(code, id=name))
    return list(cases.values())


def commands():
    """The arguments of each different `trainview` command."""
    found = set()
    for _, code in blocks("sh"):
        for command in re.split(r"\n|&&", code):
            words = shlex.split(command, comments=True)
            if words and Path(words[0]).name == "trainview":
                found.add(tuple(words[1:]))
    return sorted(found)


@pytest.mark.parametrize("code", examples("toml", tomllib.loads))
def test_a_scene_file_draws_all_its_views(tmp_path, code):
    (tmp_path / "scene.toml").write_text(code, "utf-8")
    scene = tv.load_scene(tmp_path / "scene.toml")
    for view in (scene.view, *scene.layouts):
        with tv.Renderer(scene, size=(160, 90), view=view) as renderer:
            assert renderer.frame(7).std() > 5


@pytest.mark.parametrize("code", examples("python", lambda code: ast.dump(ast.parse(code))))
def test_a_python_example_runs_and_writes_what_it_says(tmp_path, monkeypatch, code):
    monkeypatch.chdir(tmp_path)
    exec(code, {})
    assert [path.name for path in tmp_path.iterdir()] == re.findall(r"\w+\.mp4", code)


@pytest.mark.parametrize("words", commands(), ids=lambda words: " ".join(["trainview", *words]))
def test_a_command_runs(tmp_path, monkeypatch, capsys, data_folder, words):
    """With no display, a window becomes a clip, and a game gets as far as asking for one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("trainview.cli.watching.STAND_IN_SECONDS", 0.1)
    inputs = {shutil.copy(SAVED_LAP, tmp_path / word) for word in words if word.endswith(".lap")}
    if words[:1] in (("drive",), ("walk",)):
        with pytest.raises(SystemExit):
            main(words)
        assert "no display" in capsys.readouterr().err
        return
    main(words)
    printed = capsys.readouterr()
    if words == ("laps",):
        assert "saved in" in printed.err
    elif words[:2] == ("laps", "export"):
        assert printed.out.strip() == SAVED_LAP.read_text().strip()
    elif words[:2] == ("laps", "import"):
        assert len(list(data_folder.iterdir())) == 1
    else:
        written = {path.name for path in set(tmp_path.iterdir()) - inputs}
        named = {name for option, name in pairwise(words) if option in ("-o", "--overlay")}
        assert written and written >= named


def test_the_keys_of_each_game_are_listed():
    manual, drive = (ROOT / "docs/driving.md").read_text("utf-8"), Mock()
    for keys in (driving_keys(drive), WALKING_KEYS):
        assert "\n".join(f"| {binding.keys} | {binding.meaning} |" for binding in keys) in manual


def test_links_lead_somewhere():
    for page in PAGES:
        assert all(
            (page.parent / link).exists() for link in re.findall(r"\]\((.+?)\)", page.read_text("utf-8"))
        ), page
