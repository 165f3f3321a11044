import os
import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def display():
    """A screen of 1000×700 pixels, with a window manager."""
    if not all(map(shutil.which, ["Xvfb", "xdotool", "openbox", "setxkbmap"])):
        pytest.skip("window tests need Xvfb, xdotool, openbox and setxkbmap")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1000x700x24", "-nolisten", "tcp", "-noreset"]
    quietly = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **quietly) as server:
        name = f":{server.stdout.readline().strip()}"
        settings = Path(__file__).with_name("openbox.xml")
        command = ["openbox", "--sm-disable", "--config-file", settings, "--startup", "echo ready"]
        with subprocess.Popen(command, env=os.environ | {"DISPLAY": name}, **quietly) as manager:
            manager.stdout.readline()
            yield name
            manager.kill()
        server.terminate()
