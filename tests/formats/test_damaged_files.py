"""Every parser, given seeded damage to a sound file, reads it or refuses it. None fails in any other way.

Each test also shows that the sound file opens, and that the damage leads to both outcomes.
"""

import json
import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import gps_files
import numpy as np
import pytest
from figures import circle, painted, stroke
from gltfs import glb, swinging_slab
from gps_files import FIXES
from logs import COURSE, lap

import trainview as tv
from trainview.formats.logs.names import ROLES
from trainview.formats.logs.record import Column
from trainview.formats.models.meshes import Role, read_model
from trainview.loading.logs.roles import parse_option

LAP = lap(rate=6)
DEGREES = (circle(0.004, 24) + [139, 35]).round(6).tolist()
POINT = '<trkpt lat="{1}" lon="{0}"><ele>4</ele><time>2027-01-01T10:00:{2:02}Z</time></trkpt>'
ONE_LAP = FIXES[:51]
SOUND = {
    "a.csv": "# Run 2\nt_ms,x (m),y (m),heading\n"
    + "".join(
        f"{1000 * t:.0f},{x:.3f},{y:.3f},{a:.2f}\n"
        for t, x, y, a in zip(*map(LAP.get, ["t", "x", "y", "heading"]))
    ),
    "arcs.txt": "length;curvature;width\n" + "3;0;0,3\n1,5708;2;0,3\n" * 2,
    "a.gpx": "<gpx><trk><trkseg>\n"
    + "\n".join(POINT.format(*p, n) for n, p in enumerate(DEGREES))
    + "</trkseg></trk></gpx>",
    "a.geojson": json.dumps(
        {"features": [{"geometry": {"type": "MultiLineString", "coordinates": [DEGREES[:9], DEGREES[8:]]}}]},
        indent=0,
    ),
    "a.tcx": gps_files.tcx(ONE_LAP),
    "a.kml": gps_files.kml(gps_files.kml_track(ONE_LAP)),
    "a.nmea": gps_files.nmea(ONE_LAP),
    "a.vbo": gps_files.vbo(ONE_LAP),
    "a.yaml": "image: map.png\nresolution: 0.05\norigin: [-1.0, 2.0, 0.0]\n",
    "a.lap": (Path(__file__).parents[1] / "play" / "format-1.lap").read_text(),
    "a.toml": '[[line]]\ntrack = "ring.csv"\ntrains = [2, 1]\nspeed = 3\ncar_length = 1\n[sea]\nlevel = -1\n'
    '[[wall]]\npoints = [[0, 0], [1, 1]]\nheight = 1\n[[item]]\nat = [1, 2]\n[[prop]]\nkind = "cone"\nat = 3\n'
    '[rig.top]\nabove = 9\n[[shot]]\nat = 1\nrig = "top"\n',
}
# The length in metres of each sound file's first track.
LENGTHS = {
    "a.csv": COURSE.length,
    "arcs.txt": 2 * (3 + 1.5708),
    "a.gpx": 2549,
    "a.geojson": 2549,
    **dict.fromkeys(["a.tcx", "a.kml", "a.nmea", "a.vbo"], gps_files.LAP_M),
    "a.yaml": 2 * np.pi * 30 * 0.05,
    "a.lap": 76.3,
    "a.toml": 2 * np.pi * 9,
}
ODD = [
    "",
    "0",
    "-1",
    "1e-320",
    "1e19",
    "1e308",
    "nan",
    "inf",
    "9" * 400,
    "1:2",
    '"',
    "[]",
    "{}",
    "null",
    "\0",
    "\n",
    "é",
    "<",
    "true",
]


def with_odd_word(text, random):
    parts = re.split(r"([-\w.]+)", text)
    parts[random.integers(len(parts))] = ODD[random.integers(len(ODD))]
    return "".join(parts)


def with_wrong_digit(text, random):
    """This keeps the syntax, so the damage gets past the parser."""
    parts = re.split(r"(\d)", text)
    if digits := len(parts) // 2:
        parts[2 * random.integers(digits) + 1] = str(random.integers(10))
    return "".join(parts)


def cut_short(text, random):
    return text[: random.integers(len(text) + 1)]


def with_gap(text, random):
    start = random.integers(len(text) + 1)
    return text[:start] + text[start + random.integers(1, 10) :]


def with_repeat(text, random):
    start, stop = sorted(random.integers(len(text) + 1, size=2))
    return text[:stop] + text[start:]


FAULTS = [with_odd_word, with_odd_word, with_wrong_digit, cut_short, with_gap, with_repeat]


def damaged(text, random):
    for fault in random.choice(FAULTS, random.integers(1, 4)):
        text = fault(text, random)
    return text


def opens_or_refuses(load, path):
    try:
        return load(path)
    except tv.InputError as refusal:
        assert path.name in str(refusal) and re.search(r"[.?]$", str(refusal)) and len(str(refusal)) < 900


@pytest.fixture
def folder(tmp_path):
    """A folder with the files that the sound scene file and the sound map name."""
    np.savetxt(tmp_path / "ring.csv", circle(9, 24), delimiter=",")
    ring = stroke(circle(30) + 40, True, (80, 80), 3)
    painted((ring, (0, 0, 0))).save(tmp_path / "map.png")
    return tmp_path


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_text_file_opens(folder, name):
    (folder / name).write_text(SOUND[name], "utf-8")
    track = tv.load_scene(folder / name).lines[0].track
    assert track.length == pytest.approx(LENGTHS[name], rel=0.02)  # the sparse log cuts corners


@pytest.mark.parametrize("name", SOUND)
def test_damaged_text_files(folder, name, seeds=range(70)):
    path = folder / name
    opened = refused = 0
    for seed in seeds:
        text = damaged(SOUND[name], np.random.default_rng(seed))
        if text == SOUND[name]:
            continue
        path.write_text(text, "utf-8")
        scene = opens_or_refuses(tv.load_scene, path)
        if scene is None:
            refused += 1
            continue
        opened += 1
        poses = scene.poses(1.5)
        assert np.isfinite(poses.axes).all() and np.isfinite(poses.positions).all(), seed
    assert opened and refused


def as_npy(points):
    file = BytesIO()
    np.save(file, points)
    return file.getvalue()


SOUND_BINARY = {
    "a.fit": gps_files.fit(ONE_LAP),
    "a.kmz": gps_files.kmz(SOUND["a.kml"]),
    "a.npy": as_npy([(fix.x, fix.y) for fix in ONE_LAP]),
}


def with_wrong_bytes(data, random):
    """A few are overwritten, and one file in four is also cut short."""
    damaged = np.frombuffer(data, np.uint8).copy()
    places = random.integers(len(data), size=random.integers(1, 4))
    damaged[places] ^= random.integers(1, 256, len(places), np.uint8)
    return damaged.tobytes()[: random.integers(len(data)) if random.random() < 0.25 else None]


@pytest.mark.parametrize("name", SOUND_BINARY)
def test_damaged_binary_files(tmp_path, name, seeds=range(70)):
    path = tmp_path / name
    path.write_bytes(SOUND_BINARY[name])
    assert tv.load_track(path).length == pytest.approx(gps_files.LAP_M, rel=0.01)
    opened = 0
    for seed in seeds:
        path.write_bytes(with_wrong_bytes(SOUND_BINARY[name], np.random.default_rng(seed)))
        if track := opens_or_refuses(tv.load_track, path):
            assert np.isfinite(track.position(np.linspace(0, track.length))).all(), seed
            opened += 1
    assert 0 < opened < len(seeds)


def test_a_sound_model_opens(tmp_path):
    (tmp_path / "a.glb").write_bytes(glb(*swinging_slab()))
    model = read_model(tmp_path / "a.glb", 0, Role.CREATURE)
    assert (len(model.faces), model.seconds) == (16, 2)


def test_damaged_models(tmp_path, seeds=range(600)):
    path = tmp_path / "a.glb"
    opened = 0
    for seed in seeds:
        random, (document, buffer) = np.random.default_rng(seed), swinging_slab()
        parts = re.split(r"(?<=[ \[])(\d+)", json.dumps(document))
        parts[2 * random.integers(len(parts) // 2) + 1] = random.choice(
            ["-1", "0", "1", "3", "99", "4000000000", "null", "[]", "1e30"]
        )
        noise = np.frombuffer(buffer, np.uint8) ^ (
            (random.random(len(buffer)) < 0.002 * (seed % 3)) * np.uint8(127)
        )
        path.write_bytes(glb(json.loads("".join(parts)), noise.tobytes()))
        if model := opens_or_refuses(lambda path: read_model(path, 0, Role.CREATURE), path):
            assert np.isfinite(model.decimated(7).posed).all(), seed
            opened += 1
    assert 0 < opened < len(seeds)


def test_the_columns_option():
    random, words = (
        np.random.default_rng(0),
        [*ROLES, *"=,,*/:-_ ", "a", "2", "0", "1e999", "mm", "deg/s", "²"],
    )
    columns = [Column("a", np.ones(2)), Column("x", np.ones(2), "mm"), Column("", np.ones(2))]
    tries = 3000
    accepted = 0
    for _ in range(tries):
        with suppress(tv.InputError):
            fields = parse_option(columns, "".join(random.choice(words, random.integers(1, 7))))
            assert all(
                1 <= field.number <= 3 and np.isfinite(field.factor) and field.factor
                for field in fields.values()
            )
            accepted += 1
    assert 0 < accepted < tries


SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100">{}</svg>'


def test_an_svg_reads_no_other_file_and_cannot_fill_the_memory(tmp_path):
    from trainview.bundled import TRACKS

    path = tmp_path / "a.svg"
    for body, words in (
        (f'<image href="{TRACKS / "sprint.png"}" width="100" height="100"/>', "no line"),
        ('<g opacity=".9"><rect width="99" height="99"/>' * 400 + "</g>" * 400, "too much memory|no line"),
    ):
        path.write_text(SVG.format(body))
        with pytest.raises(tv.InputError, match=words):
            tv.load_track(path)


@pytest.mark.parametrize(
    "uri", ["../secret.bin", "/etc/passwd", "http://localhost/a.bin", "//host/share/a.bin"]
)
def test_a_model_reads_nothing_outside_its_folder(tmp_path, uri):
    document, _ = swinging_slab()
    document["buffers"][0]["uri"] = uri
    (tmp_path / "a.gltf").write_text(json.dumps(document))
    with pytest.raises(tv.InputError, match="not in its folder"):
        read_model(tmp_path / "a.gltf", 0)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("x,y\n" + "1,2\n3,4\n" * 2_600_000, "5,000,000 rows"),
        ("x,y\n1,2\n3,4\n" + "1," * 200_000, "longer than"),
    ],
    ids=["rows", "row"],
)
def test_tables_past_the_limits_are_refused(tmp_path, content, words):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(tv.InputError, match=words):
        tv.load_track(tmp_path / "a.csv")
