"""The entry point: it tidies the arguments, runs a command, and turns a refusal into one line."""

import atexit
import gc
import os
import re
import sys
from collections.abc import Sequence
from io import TextIOWrapper

from trainview.bundled import TRACKS, locate
from trainview.cli.commands import app
from trainview.cli.console import say
from trainview.errors import InputError, require_known

NUMBER = r"-?\d+\.?\d*(?:e-?\d+)?"
JOINED_NUMBERS = re.compile(rf"{NUMBER}([xX×,]{NUMBER})+")
LIST_OPTIONS = ("--lap", "--sectors")  # these take their list as one word
GC_THRESHOLD = 100_000  # starting up makes many objects and little garbage


def main(arguments: Sequence[str] | None = None) -> None:
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # or Python would search all that the libraries made for garbage, as it ends
    if isinstance(sys.stdout, TextIOWrapper):  # on Windows, a pipe may have no letters for a Japanese name
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        arguments = _with_numbers_split(sys.argv[1:] if arguments is None else arguments)
        _require_size(arguments)
        _require_command(arguments)
        app(arguments)
    except InputError as refusal:
        say(f"trainview: {refusal}")
        sys.exit(1)
    except BrokenPipeError:  # whatever reads the output, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _with_numbers_split(arguments: Sequence[str]) -> list[str]:
    """Options of several numbers are also typed as one word, such as `--size 1280x720` or `--start-at=3,4`."""
    result: list[str] = []
    for argument in arguments:
        option, _, value = argument.partition("=")
        follows_option = bool(result) and result[-1].startswith("--") and result[-1] not in LIST_OPTIONS
        if option.startswith("--") and option not in LIST_OPTIONS and JOINED_NUMBERS.fullmatch(value):
            result += [option, *re.findall(NUMBER, value)]
        elif follows_option and JOINED_NUMBERS.fullmatch(argument):
            result += re.findall(NUMBER, argument)
        elif JOINED_NUMBERS.fullmatch(argument) and result[-3:-2] == ["--corners"]:
            result += ["--corners", *re.findall(NUMBER, argument)]
        elif option == "--size" and value:
            result += [option, value]
        else:
            result.append(argument)
    return result


def _require_size(arguments: Sequence[str]) -> None:
    """Without this, `--size 1080p` would take the next argument for its height."""
    if "--size" in arguments[:-1]:
        values = arguments[arguments.index("--size") + 1 :][:2]
        if len(values) < 2 or not all(re.fullmatch(NUMBER, value) for value in values):
            raise InputError(f"{values[0]!r} is not a size. Give width and height, such as --size 1280x720.")


def _require_command(arguments: Sequence[str]) -> None:
    """A first word that is no file, but is like a command, is a mistyped command."""
    first = arguments[0] if arguments else ""
    if first.isalpha() and first not in app and not os.path.lexists(locate(first)):
        commands = [name for name in app if name.isalpha()]
        bundled = sorted({path.stem for path in TRACKS.iterdir()})
        require_known("file, command or bundled track", first, commands + bundled)
