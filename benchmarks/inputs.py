"""Large inputs, made on the spot."""

import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from trainview.bundled import STAGES, TRACKS


def large_photo(folder: Path) -> Path:
    with Image.open(TRACKS / "robotrace.png") as course:
        paper = ImageOps.colorize(course, "#ddd6c8", "#303040").resize((8552, 5846))
    grain = Image.effect_noise(paper.size, 40).convert("RGB")
    Image.blend(paper, grain, 0.15).save(path := folder / "photo.jpg", quality=90)
    return path


def long_track(folder: Path) -> Path:
    turn = np.linspace(0, 2 * np.pi, 100_000, endpoint=False)
    loop = np.exp(1j * np.outer(turn, [1, -4, 11, 37])) @ [2000, 700, 200, 20]
    np.savetxt(
        path := folder / "long.csv", np.c_[loop.real, loop.imag], "%.4f", ",", header="x,y", comments=""
    )
    return path


def long_line(folder: Path) -> Path:
    """An open line of about 300 km."""
    x = np.linspace(0, 280_000, 20_000)
    y = 4000 * np.sin(x / 9000) + 300 * np.sin(x / 700)
    np.savetxt(path := folder / "line.csv", np.c_[x, y], "%.2f", ",", header="x,y", comments="")
    return path


def spirograph(folder: Path, loops: int, turns: int) -> Path:
    """A closed line with loops × (turns − 1) crossings."""
    turn = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    loop = np.exp(1j * np.outer(turn, [turns, turns - loops])) @ [30, 20]
    np.savetxt(
        path := folder / "tangle.csv", np.c_[loop.real, loop.imag], "%.4f", ",", header="x,y", comments=""
    )
    return path


def crowded(folder: Path, cars: int) -> Path:
    """The galaxy stage with longer trains, and with smaller cars if they would not fit."""
    times, text = round(cars / 220), STAGES[0].read_text()
    text = re.sub(
        r"(?<=trains = ).*", lambda row: re.sub(r"\d+", lambda n: str(int(n[0]) * times), row[0]), text
    )
    text = text.replace("car_length = 0.04", f"car_length = {min(0.04, 0.5 / times):.4f}")
    (path := folder / f"{cars}.toml").write_text(text)
    return path


def long_log(folder: Path) -> Path:
    """A million rows at 1 kHz: a hundred laps, with noise."""
    t = np.arange(1_000_000) / 1000
    turn = 2 * np.pi * t / 10 + 0.05 * np.sin(t / 7)
    loop = np.exp(1j * np.outer(turn, [1, -2, 3])) @ [2000, 900, 300]
    x, y = np.random.default_rng(0).normal([loop.real, loop.imag], 1.5)
    rows = np.c_[1000 * t, x, y, np.degrees(np.angle(np.gradient(loop))), np.cos(t), np.sin(t)]
    head = "t_ms,x_mm,y_mm,heading_deg,left_duty,right_duty"
    np.savetxt(path := folder / "log.csv", rows, "%.2f", ",", header=head, comments="")
    return path


def hour_log(folder: Path) -> Path:
    """An hour at 25 Hz: a hundred laps of a kart track, with the driver's inputs and with noise."""
    random = np.random.default_rng(0)
    t = np.arange(90_000) / 25
    turn = 2 * np.pi * t / 36 + 0.05 * np.sin(t / 7)
    loop = np.exp(1j * np.outer(turn, [1, -2, 3])) @ [90, 40, 13]
    x, y = random.normal([loop.real, loop.imag], 0.05)
    velocity = np.gradient(loop, t)
    push = np.gradient(np.abs(velocity), t)
    steering = 40 * np.gradient(np.unwrap(np.angle(velocity)), t)
    inputs = random.normal([40 + 20 * push, -10 * push, steering], 0.5)
    rows = np.c_[t, x, y, inputs[:2].clip(0, 100).T, inputs[2], np.abs(velocity) // 6 + 1]
    head = "t,x,y,throttle,brake,steering,gear"
    np.savetxt(path := folder / "hour.csv", rows, "%.2f", ",", header=head, comments="")
    return path
