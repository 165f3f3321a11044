"""What Arduino's serial monitor and plotter show, as a plain table."""

import re
from statistics import mode

HEAD = 20_000  # characters, by which such a text is known
STAMP = re.compile(
    r"^\d\d:\d\d:\d\d\.\d{3} -> ", re.MULTILINE
)  # when a line arrived, not when it was measured
LABEL = re.compile(r"([^\W\d][\w()/%]{0,30}) ?[:=] ?(?=[-+]?\d)")
CELL = r"(?:[^\s,;|]|,\d)+"
PARTING = r"[,;| \t]"


def from_serial_monitor(text: str) -> str:
    """Without the monitor's stamps. If most lines are like `t:0.1,x:2,y:3`, their labels become a header."""
    if STAMP.search(text, 0, HEAD):
        text = STAMP.sub("", text)
    lines = [line for line in text[:HEAD].splitlines() if line.strip()]
    labels = mode([tuple(LABEL.findall(line)) if LABEL.match(line) else () for line in lines] or [()])
    if len(labels) < 2:
        return text
    cells = (rf"{re.escape(label)} ?[:=] ?({CELL})" for label in labels)
    row = re.compile(rf"^{f'{PARTING}+'.join(cells)}(?:{PARTING}+\w+ ?[:=].*|{PARTING}*\r?)$", re.MULTILINE)
    return "\n".join(map("\t".join, [labels, *row.findall(text), []]))
