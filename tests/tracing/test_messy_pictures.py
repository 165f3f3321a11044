import numpy as np
import pytest
import sketches
from courses import COURSES
from draw_tracks import centre_line
from figures import circle, errors, figure_eight, length, painted, stroke
from PIL import ExifTags, Image, ImageOps
from sketches import BLACK, COURSE, KINDS, SIZE, line

import trainview as tv
from trainview.cli.main import main


@pytest.fixture
def traced(tmp_path):
    def trace(picture, name="a.png", hints=None, **saving):
        picture.save(tmp_path / name, **saving)
        return tv.trace_image(tmp_path / name, **hints or {})

    return trace


def assert_follows(trace, truth=COURSE, within=1.0, closed=True):
    assert trace.closed == closed
    assert length(trace.pixels, closed) == pytest.approx(length(truth, closed), rel=0.02)
    off = errors(trace.pixels, truth, closed)
    assert off.mean() < within
    assert off.max() < max(0.6 * trace.width, 4)


def net_turning(loop):
    """Radians turned in one lap, whichever way it runs: 0 for a figure of eight, and 2π for a simple loop."""
    steps = np.diff(np.array([*loop, *loop[:2]]) @ [1, 1j])
    return abs(np.diff(np.unwrap(np.angle(steps))).sum())


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_each_kind_is_traced_with_no_options(traced, kind):
    trace = traced(kind())
    assert_follows(trace)
    assert trace.is_road == bool(KINDS[kind])
    if trace.is_road:
        assert trace.width == pytest.approx(KINDS[kind], rel=0.3)


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)), ids=[kind.__name__ for kind in KINDS])
def test_each_kind_is_traced_when_turned_rescaled_inverted_and_compressed(traced, seed, kind):
    random = np.random.default_rng(seed)
    turn = random.uniform(0, 360)
    zoom = random.uniform(1, 1.6)
    size = tuple(round(zoom * side) for side in SIZE)
    picture = ImageOps.invert(kind()).resize(size, Image.Resampling.LANCZOS)
    picture = picture.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=picture.getpixel((3, 3)))
    moved = ((COURSE + 0.5) * size / SIZE - np.divide(size, 2)) @ [1, 1j] * np.exp(-1j * np.radians(turn))
    truth = np.c_[moved.real, moved.imag] + np.divide(picture.size, 2) - 0.5
    assert_follows(traced(picture, "a.jpg", quality=80), truth, 1.5)


def test_every_way_of_storing_a_picture(traced):
    plain = painted((line(6), BLACK))
    clear = Image.new("RGBA", SIZE, "white")
    clear.putalpha(Image.fromarray((255 * line(6)).astype("u1")))
    deep = Image.fromarray((900 + 3000 * line(6)).astype("u2"))
    one_bit = plain.convert("1", dither=Image.Dither.NONE)
    for picture in (one_bit, plain.quantize(8), clear, clear.convert("LA"), deep):
        assert_follows(traced(picture), within=0.3)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert_follows(traced(plain.transpose(Image.Transpose.ROTATE_90), "a.jpg", exif=exif), within=0.3)


def test_a_one_pixel_thumbnail(traced):
    small = (COURSE + 0.5) / 6 - 0.5
    trace = traced(painted((stroke(small, True, (126, 86), 1).round(), BLACK)))
    assert_follows(trace, small, 0.4)
    assert not trace.is_road


def test_a_large_picture_is_answered_in_its_own_pixels(traced):
    assert_follows(traced(sketches.photo().resize((6080, 4160)), "a.jpg"), (COURSE + 0.5) * 8 - 0.5, 2)


def test_a_stripe_in_a_heavy_outline_keeps_its_crossing(traced):
    truth = figure_eight(1) * [300, 130] + [380, 260]
    outline = stroke(truth, True, SIZE, 56)
    stripe = stroke(truth, True, SIZE, 12)
    trace = traced(painted((outline, BLACK), (stripe, (250, 220, 0))))
    assert_follows(trace, truth, 1.5)


def test_svg_and_pdf(tmp_path, traced):
    points = " ".join(f"{x:.2f},{y:.2f}" for x, y in COURSE[::20] + 0.5)
    shape = f'<polygon points="{points}" fill="none" stroke="white" stroke-width="5"/>'
    (tmp_path / "a.svg").write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 520">{shape}</svg>'
    )
    for trace in (tv.trace_image(tmp_path / "a.svg"), traced(painted((line(5), BLACK)), "a.pdf")):
        assert_follows(trace, (COURSE + 0.5) * trace.size[0] / 760 - 0.5)


@pytest.mark.parametrize(
    "truth",
    [
        figure_eight(1) * [340, 70] + [380, 260],
        [[60, 60], [700, 60], [520, 240], [700, 460], [380, 330], [60, 460], [200, 250]],
        np.c_[340 * circle(1)[:, 0], circle(1)[:, 1] * (7 + 300 * circle(1)[:, 0] ** 2)] + [380, 260],
        np.c_[340 * circle(1)[:, 0], circle(1)[:, 1] * (4.5 + 300 * circle(1)[:, 0] ** 2)] + [380, 260],
    ],
    ids=["shallow crossing", "sharp corners", "near-touching runs", "touching runs"],
)
def test_awkward_shapes(traced, truth):
    trace = traced(painted((stroke(truth, True, SIZE, 10), BLACK)))
    assert_follows(trace, truth, 0.4)
    assert net_turning(trace.pixels) == pytest.approx(net_turning(truth), abs=0.1)


@pytest.mark.parametrize("name", COURSES)
def test_markers_give_start_direction_and_scale(name):
    trace = tv.trace_image(name)
    truth, metres = centre_line(name)
    np.testing.assert_allclose(trace.pixels[0], truth[0], atol=1)
    assert (trace.pixels[5] - trace.pixels[0]) @ (truth[5] - truth[0]) > 0
    assert tv.load_track(name).plan_length == pytest.approx(metres, rel=0.005)


def test_a_road_keeps_its_width_and_a_stroke_has_none(tmp_path):
    sketches.edges().save(tmp_path / "road.png")
    sketches.gaps().save(tmp_path / "stroke.png")
    assert tv.load_track(tmp_path / "road.png", picture_width=76).width == pytest.approx(3, rel=0.15)
    assert tv.load_track(tmp_path / "stroke.png").width is None


def landscape():
    hills = 260 + 40 * np.sin(sketches.X / 90) < sketches.Y
    texture = np.clip(0.3 + 0.15 * sketches.noise(2) + 0.15 * sketches.noise(14, 1), 0, 1)
    return sketches.photographed(
        painted((hills * 1.0, (70, 120, 50)), (hills * texture, BLACK), ground=(150, 190, 240))
    )


def page():
    prose = "\n".join(["Of all the ways to go round a course, only one is the track."] * 16)
    return sketches.with_text(Image.new("RGB", SIZE, "white"), prose)


def theta():
    return painted((np.maximum(line(8), stroke(COURSE[[1200, 4600]], False, SIZE, 8)), BLACK))


@pytest.mark.parametrize(
    ("picture", "words"),
    [
        (lambda: Image.new("RGB", SIZE, "white"), "no line"),
        (lambda: Image.new("L", (3000, 2)), "too narrow"),
        (landscape, "track"),
        (page, "track|line was found"),
        (sketches.fork, r"branches at \(3[78]\d, 2[56]\d\)"),
        (theta, "branches"),
    ],
    ids=["blank", "sliver", "landscape", "text", "fork", "two ways round"],
)
def test_what_is_no_single_track_is_refused(traced, picture, words):
    with pytest.raises(tv.InputError, match=f"a.png: .*{words}"):
        traced(picture())


def test_the_command_marks_the_trouble_and_points_settle_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sketches.fork().save("fork.png")
    with pytest.raises(SystemExit):
        main(["trace", "fork.png"])
    assert "fork-refused.png" in capsys.readouterr().err
    with Image.open("fork-refused.png") as marked:
        rows, columns = np.nonzero((np.asarray(marked) == (255, 45, 120)).all(axis=2))
        np.testing.assert_allclose([columns.mean(), rows.mean()], np.divide(marked.size, 2), atol=25)
    waypoints = ["--through", "523,304", "--through", "347,113"]
    main(["trace", "fork.png", *waypoints, "--picture-width", "760", "-o", "a.csv"])
    ends = tv.load_track("a.csv").points[[0, -1], :2]
    np.testing.assert_allclose(sorted(ends.tolist()), [[-49, 215], [210, -65]], atol=6)


@pytest.mark.parametrize(
    "hints", [{"through": [(721, 173)]}, {"line_colour": "blue"}, {"crop": (385, 0, 760, 400)}]
)
def test_each_hint_picks_one_of_two_tracks(traced, hints):
    small = (COURSE - [380, 265]) / 2
    left = small + [190, 300]
    right = small + [575, 170]
    red_track = stroke(left, True, SIZE, 4), (200, 0, 0)
    blue_track = stroke(right, True, SIZE, 4), (20, 40, 200)
    picture = painted(red_track, blue_track)
    with pytest.raises(tv.InputError, match="more than one line"):
        traced(picture)
    assert_follows(traced(picture, hints=hints), right)


@pytest.mark.parametrize("suffix", ["png", "jpg", "pdf", "svg"])
def test_a_file_cut_short_is_refused(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    if suffix == "svg":
        path.write_text("<svg><path d='M 0 0'/></svg>")
    else:
        sketches.plan().save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(tv.InputError, match=f"a.{suffix}: it is"):
        tv.trace_image(path)
