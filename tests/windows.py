"""The command in a real window, worked by real key presses."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
from PIL import ImageGrab


def until(condition, what):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


class Window:
    def __init__(self, display, process):
        self.display, self.process = display, process
        self.id = until(lambda: self.xdotool("search", "--name", " - trainview"), "the window").split()[0]
        self.xdotool("mousemove", 200, 250, "windowactivate", "--sync", self.id)

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=os.environ | {"DISPLAY": self.display}, capture_output=True, text=True
        ).stdout

    def press(self, *keys):
        self.xdotool("key", *keys)

    def titled(self, words):
        until(lambda: words in self.xdotool("getwindowname", self.id), f"the title {words!r}")

    def stage_after_settling(self):
        def title():
            return self.xdotool("getwindowname", self.id).partition(" - ")[0]

        return until(
            lambda: (before := title()) and not time.sleep(0.3) and title() == before and before, "a title"
        )

    def retitled(self, stage):
        until(lambda: not self.xdotool("getwindowname", self.id).startswith(stage), "another stage")

    def pixels(self):
        return np.asarray(ImageGrab.grab((0, 0, 640, 360), xdisplay=self.display), int)

    def still(self):
        """The picture, once it has stopped changing."""

        def settled():
            before = self.pixels()
            time.sleep(0.25)
            return [before] if (before == self.pixels()).all() else None

        return until(settled, "a still picture")[0]

    def changed(self, before):
        until(lambda: (self.pixels() != before).any(), "a new picture")
        return self.still()

    def pause(self):
        self.press("p")
        time.sleep(2.5)  # the title fades meanwhile
        return self.still()

    def size(self):
        geometry = dict(
            line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", self.id).split()
        )
        return int(geometry["WIDTH"]), int(geometry["HEIGHT"])

    def minimise(self):
        """It loses focus too."""
        self.xdotool("windowminimize", "--sync", self.id)

    def restore(self):
        self.xdotool("windowactivate", "--sync", self.id)

    def close_by_button(self):
        self.press("Pause")  # see openbox.xml: this gives it a title bar, with the button at its left
        until(lambda: "Y=0" not in self.xdotool("getwindowgeometry", "--shell", self.id), "a title bar")
        self.xdotool("mousemove", 10, 10, "click", 1)
        return self.ended()

    def quit(self, key="Escape"):
        self.press(key)
        return self.ended()

    def ended(self):
        """What it wrote to standard error, once it has ended well."""
        errors = self.process.communicate(timeout=60)[1]
        assert self.process.returncode == 0, errors
        assert "Traceback" not in errors
        return errors


@contextmanager
def opened(display, folder, *words):
    command = [sys.executable, "-m", "trainview", *map(str, words), "--size", "640x360"]
    environment = os.environ | {"DISPLAY": display}
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield Window(display, process)
        finally:
            process.kill()
