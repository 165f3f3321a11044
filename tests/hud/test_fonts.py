import sys

import pytest

from trainview import fonts

SYMBOLS = "·×←→↑↓◆−–°±²"


@pytest.fixture(autouse=True)
def system_fonts(monkeypatch):
    """The system's font files: none, unless a test adds some."""
    files = []
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: files)
    fonts._best_font.cache_clear()
    yield files
    fonts._best_font.cache_clear()


def boxes(text):
    """The characters that are drawn as the font's missing-glyph box."""
    font = fonts.font_for(text, 30)
    box = bytes(font.getmask("\uffff"))
    return "".join(character for character in text if bytes(font.getmask(character)) == box)


@pytest.mark.parametrize(
    "text", ["銀河鉄道", "ひらがなとカタカナとｶﾀｶﾅ", f"髙橋の1周目Lap{SYMBOLS}", f"Nürburgring{SYMBOLS}"]
)
def test_text_has_no_boxes_without_system_fonts(text):
    assert boxes(text) == ""


def test_latin_text_keeps_the_default_font():
    assert fonts.font_file("") == fonts.font_file(f"Lap 3 {SYMBOLS}") == fonts.DEFAULT_FONT


def test_a_character_that_no_font_has_does_not_spoil_the_others(system_fonts, tmp_path):
    system_fonts.append(str(tmp_path / "damaged.ttf"))
    (tmp_path / "damaged.ttf").write_text("not a font")
    assert boxes("銀河🚂鉄道") == "🚂"


def test_other_scripts_come_from_the_system(system_fonts):
    bold_letter = "\N{MATHEMATICAL BOLD CAPITAL A}"
    assert boxes(bold_letter) == bold_letter
    fonts._best_font.cache_clear()
    system_fonts.append(fonts.DEFAULT_FONT.replace("DejaVuSans", "STIXGeneralBol"))
    assert boxes(bold_letter) == ""


def test_the_japanese_font_is_found_without_importing_its_package():
    fonts.font_file("銀河")
    assert "matplotlib_fontja" not in sys.modules
