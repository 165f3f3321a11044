import pytest

from trainview.drawing.desktop import glfw
from trainview.window.key_names import key_name

CTRL_ALT = glfw.MOD_CONTROL | glfw.MOD_ALT


@pytest.mark.parametrize(
    ("code", "modifiers", "typed", "legend", "name"),
    [
        pytest.param(glfw.KEY_8, CTRL_ALT, "[", "8", "[", id="AltGr on Windows"),
        pytest.param(glfw.KEY_5, glfw.MOD_ALT, "[", "5", "[", id="Option on macOS"),
        pytest.param(glfw.KEY_Q, glfw.MOD_ALT, "œ", "q", "", id="Option with a letter"),
        pytest.param(glfw.KEY_C, glfw.MOD_CONTROL, "", "c", "", id="a shortcut"),
        pytest.param(glfw.KEY_TAB, glfw.MOD_ALT, "", "", "", id="a shortcut with a named key"),
        pytest.param(glfw.KEY_RIGHT_BRACKET, 0, "", "[", "[", id="an input method on a Japanese keyboard"),
        pytest.param(glfw.KEY_C, glfw.MOD_SHIFT, "", "c", "C", id="an input method and Shift"),
        pytest.param(glfw.KEY_H, 0, "р", "р", "h", id="Cyrillic"),  # noqa: RUF001
        pytest.param(glfw.KEY_SPACE, 0, " ", "", "space", id="a named key that types"),
    ],
)
def test_a_key_is_named_as_the_user_means_it(code, modifiers, typed, legend, name):
    assert key_name(code, modifiers, typed, legend) == name
