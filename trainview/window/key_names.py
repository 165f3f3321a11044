"""Names for keys: the character if a key types one, and otherwise its name in X11."""

from trainview.drawing.desktop import glfw

NAMED_KEYS = {
    glfw.KEY_SPACE: "space",
    glfw.KEY_ENTER: "Return",
    glfw.KEY_KP_ENTER: "KP_Enter",
    glfw.KEY_ESCAPE: "Escape",
    glfw.KEY_TAB: "Tab",
    glfw.KEY_BACKSPACE: "BackSpace",
    glfw.KEY_INSERT: "Insert",
    glfw.KEY_DELETE: "Delete",
    glfw.KEY_LEFT: "Left",
    glfw.KEY_RIGHT: "Right",
    glfw.KEY_UP: "Up",
    glfw.KEY_DOWN: "Down",
    glfw.KEY_HOME: "Home",
    glfw.KEY_END: "End",
    glfw.KEY_PAGE_UP: "Prior",
    glfw.KEY_PAGE_DOWN: "Next",
    glfw.KEY_LEFT_SHIFT: "Shift_L",
    glfw.KEY_RIGHT_SHIFT: "Shift_R",
    **{glfw.KEY_F1 + index: f"F{index + 1}" for index in range(12)},
}
SHORTCUT_MODIFIERS = glfw.MOD_CONTROL | glfw.MOD_ALT | glfw.MOD_SUPER


def place_name(code: int) -> str:
    """What the key in this place is on a US keyboard. GLFW's codes for those that type are their ASCII."""
    return NAMED_KEYS.get(code) or (chr(code).lower() if 0 < code < 128 else "")


def key_name(code: int, modifiers: int, typed: str, legend: str) -> str:
    """What the user means by a key. It is empty for a shortcut of the system, such as Alt+Tab.

    `typed` is the character that came of it, which takes account of Shift and AltGr. None comes while an input
    method is on, and then `legend` serves: the key's character in the layout. A key of another script, such as
    kana or Cyrillic, goes by its place.
    """
    if typed and typed.isascii() and code not in NAMED_KEYS:
        return typed  # before the test for shortcuts, since Windows reports AltGr as Ctrl+Alt
    if modifiers & SHORTCUT_MODIFIERS:
        return ""
    if code in NAMED_KEYS:
        return NAMED_KEYS[code]
    name = legend if legend and legend.isascii() else place_name(code)
    return name.upper() if modifiers & glfw.MOD_SHIFT else name
