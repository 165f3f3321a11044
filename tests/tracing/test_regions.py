"""Photos of a sheet on a desk, taken by a pinhole camera. Lengths on the desk are in millimetres."""

from dataclasses import dataclass

import numpy as np
import pytest
from figures import angles, errors
from PIL import ExifTags, Image, ImageDraw, ImageOps
from scipy import ndimage
from scipy.spatial.transform import Rotation

import trainview as tv
from trainview.exporting.overlays import LINE_COLOUR, SIDE_PX, write_overlay
from trainview.geometry.sheet import picture_sheet
from trainview.loading.picture_tracks import track_from_picture
from trainview.options.tracks import TrackOptions
from trainview.tracing.flattening import Homography
from trainview.tracing.picture import read_picture
from trainview.tracing.regions import find_regions
from trainview.tracing.trace import TraceError

SIZE = (800, 600)
CORNERS = np.array([[-150, -100], [150, -100], [150, 100], [-150, 100]])
TURN = angles(200)
LOOP = np.c_[105 * np.cos(TURN), 60 * np.sin(TURN) + 15 * np.cos(3 * TURN)]
DESK_MM = 1000
WOOD, PAPER, INK = (150, 100, 55), (235, 233, 225), (30, 30, 40)


@dataclass
class Camera:
    tilt: float = 35
    turn: float = 15
    distance: float = 330
    focal_length: float = 28
    aim: tuple = (0, 0)

    @property
    def view(self):
        """From the desk to the photo's pixels."""
        rotation = Rotation.from_euler("zx", [self.turn, -self.tilt], degrees=True).as_matrix()[:, :2]
        focal = self.focal_length * np.hypot(*SIZE) / 43.27
        intrinsics = np.array([[focal, 0, SIZE[0] / 2 - 0.5], [0, focal, SIZE[1] / 2 - 0.5], [0, 0, 1]])
        return Homography(intrinsics @ np.c_[rotation, [0, 0, self.distance] - rotation @ self.aim])

    def photo(self, lines=(LOOP,), desk=WOOD, paper=PAPER, ink=INK, pen=False, shadow=False, seed=0):
        random = np.random.default_rng(seed)
        grain = ndimage.zoom(random.normal(1, 0.13, (DESK_MM // 4, 10)), (4, DESK_MM // 10), order=1)
        top = Image.fromarray((grain[..., None] * desk).clip(0, 255).astype(np.uint8))
        draw = ImageDraw.Draw(top)
        draw.polygon((CORNERS + DESK_MM / 2).ravel().tolist(), paper)
        for line in lines:
            for point in np.linspace(line[:-1], line[1:], 8).reshape(-1, 2) + DESK_MM / 2 + 0.5:
                draw.circle(point, 1.5, ink)
        if pen:
            draw.line((590, 575, 690, 640), (20, 40, 160), 9)
        to_top = (
            Homography.from_scale(1, DESK_MM / 2 + 0.5) @ self.view.inverse @ Homography.from_scale(1, -0.5)
        ).matrix
        photo = top.transform(
            SIZE, Image.PERSPECTIVE, (to_top / to_top[2, 2]).ravel()[:8].tolist(), Image.BILINEAR
        )
        x, y = np.indices(SIZE).transpose(0, 2, 1)
        light = 1 - x / 5000 - shadow * 0.2 * (1 + np.tanh((x + y - 850) / 15))
        pixels = np.asarray(photo) * light[..., None] + random.normal(0, 2, (*x.shape, 3))
        return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


@pytest.fixture
def saved(tmp_path):
    def save(image, name="a.bmp", **options):
        image.save(tmp_path / name, **options)
        return tmp_path / name

    return save


def error_on_paper(source):
    """In millimetres, for a sheet that was said to be 0.3 m wide."""
    return errors(source.track.points[:, :2] * [1000, -1000], LOOP, True).max()


@pytest.mark.parametrize(
    ("camera", "scene"),
    [
        pytest.param(Camera(), {}, id="on wood"),
        pytest.param(Camera(turn=0), {}, id="two sides parallel"),
        pytest.param(Camera(focal_length=50, distance=600, turn=-25), {}, id="zoomed"),
        pytest.param(Camera(tilt=0, turn=0), {}, id="from straight above"),
        pytest.param(Camera(), {"pen": True, "shadow": True}, id="pen and shadow"),
        pytest.param(Camera(), {"desk": (200, 195, 185), "paper": INK, "ink": PAPER}, id="dark board"),
        pytest.param(Camera(distance=290, aim=(25, 0)), {}, id="corner cut off"),
    ],
)
def test_a_photo_gives_the_line_as_it_lies_on_the_sheet(saved, camera, scene):
    source = track_from_picture(saved(camera.photo(**scene)), TrackOptions(picture_width=0.3))
    assert source.note == "flattened and traced"
    assert source.track.closed
    assert error_on_paper(source) < 2


def test_the_stated_focal_length_settles_a_sheet_with_two_parallel_sides(saved):
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 70
    path = saved(Camera(turn=0, tilt=45, focal_length=70, distance=750).photo(), "a.jpg", exif=exif)
    assert error_on_paper(track_from_picture(path, TrackOptions(picture_width=0.3))) < 2


def test_a_photo_is_found_inside_margins_and_traced_in_the_pictures_own_pixels(saved):
    page = ImageOps.expand(ImageOps.expand(Camera().photo(), 1, "black"), (199, 39, 30, 90), "white")
    trace = tv.trace_image(saved(page))
    assert errors(trace.pixels, Camera().view(LOOP) + np.array([200, 40]), True).max() < 2
    assert trace.image.width / trace.image.height == pytest.approx(1.5, rel=0.015)


def test_a_sheet_with_a_side_out_of_view_is_traced_but_not_flattened(saved):
    camera = Camera(tilt=10, turn=3, distance=260, aim=(-35, 0))
    trace = tv.trace_image(saved(camera.photo()))
    assert trace.sheet is None
    assert errors(trace.pixels, camera.view(LOOP), True).max() < 2


def test_flattening_can_be_declined(saved):
    source = track_from_picture(saved(Camera().photo()), TrackOptions(flatten=False, picture_width=SIZE[0]))
    assert source.note == "traced"
    pixels = source.track.points[:, :2] * [1, -1] + np.divide(SIZE, 2) - 0.5
    assert errors(pixels, Camera().view(LOOP), True).max() < 2


def test_corners_are_given_in_any_order_where_none_show(saved):
    photo = Camera().photo(desk=(0, 0, 0)).point(lambda value: value if value > 20 else 215)
    corners = tuple(map(tuple, Camera().view(CORNERS)[[2, 0, 1, 3]]))
    assert (
        error_on_paper(track_from_picture(saved(photo), TrackOptions(corners=corners, picture_width=0.3))) < 2
    )


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        ([(0, 0), (700, 0), (700, 500)], "four corners, not 3"),
        ([(0, 0), (700, 0), (700, 500), (500, 100)], "cannot be those of a sheet"),
        ([(5, 5)] * 4, "cannot be those of a sheet"),
        ([(0, 0), (1, 0), (1, 1), (0, 1)], "cannot be those of a sheet"),
        ([(900, 0), (2000, 0), (2000, 500), (900, 500)], "outside its 800x600 pixels"),
    ],
)
def test_impossible_corners_are_refused(saved, corners, cause):
    with pytest.raises(tv.InputError, match=cause):
        tv.trace_image(saved(Image.new("RGB", SIZE)), corners=corners)


def test_the_start_and_the_overlay_are_in_the_photo_and_the_flat_sheet_lies_on_the_ground(saved, tmp_path):
    pixels = Camera().view(LOOP)
    options = TrackOptions(picture_width=0.3, start_at=tuple(pixels[70]), through=(tuple(pixels[10]),))
    source = track_from_picture(saved(Camera().photo()), options).oriented(options)
    np.testing.assert_allclose(source.track.position(0)[:2] * [1000, -1000], LOOP[70], atol=2)

    mesh = picture_sheet(source.image, source.picture, 0)
    np.testing.assert_allclose(np.ptp(mesh.vertices, axis=0), [0.3, 0.2, 0], atol=0.003)
    assert source.image.size == source.picture.size

    write_overlay(source, tmp_path / "overlay.png")
    overlay = np.asarray(Image.open(tmp_path / "overlay.png").convert("RGB"))
    drawn = np.argwhere((overlay == list(bytes.fromhex(LINE_COLOUR[1:]))).all(axis=2))[:, ::-1]
    assert np.median(errors(drawn * SIZE[0] / SIDE_PX, pixels, True)) < 3


def test_a_refusal_points_into_the_photo(saved):
    rings = [np.c_[x + 50 * np.cos(TURN), 50 * np.sin(TURN)] for x in (-70, 70)]
    with pytest.raises(TraceError) as refusal:
        tv.trace_image(saved(Camera().photo(rings)))
    on_paper = Camera().view.inverse(refusal.value.places)
    assert np.minimum(*(errors(on_paper, ring, True) for ring in rings)).max() < 2


def test_a_blank_sheet_gives_neither_its_outline_nor_the_desk(saved):
    with pytest.raises(tv.InputError):
        tv.trace_image(saved(Camera().photo(lines=())))


@pytest.mark.parametrize("width", [14, 50])
@pytest.mark.parametrize("infield", ["white", "green"])
def test_a_road_with_four_straight_sides_is_not_taken_for_a_sheet(saved, width, infield):
    middle = np.array([[-280, -180], [280, -180], [280, 180], [-280, 180]])
    turn = Rotation.from_euler("z", 6, degrees=True).as_matrix()[:2, :2]
    image = Image.new("RGB", SIZE, "white")
    for side, colour in ((1, "#444444"), (-1, infield)):
        edge = (middle + side * np.sign(middle) * width / 2) @ turn + np.divide(SIZE, 2)
        ImageDraw.Draw(image).polygon(edge.ravel().tolist(), colour)
    trace = tv.trace_image(saved(image))
    assert trace.closed
    assert trace.sheet is None
    assert np.median(errors(trace.pixels, middle @ turn + np.divide(SIZE, 2), True)) < 2


def test_a_charts_coloured_panel_is_part_of_the_drawing(saved):
    image = Image.new("RGB", SIZE, "white")
    ImageDraw.Draw(image).rectangle((80, 50, 740, 540), "#dddde8")
    ImageDraw.Draw(image).ellipse((150, 100, 650, 480), outline="red", width=4)
    assert len(find_regions(read_picture(saved(image)))) == 1


@pytest.mark.parametrize(
    ("walls", "count"), [(0, 1), (None, 2)], ids=["a robot's map", "a plane in a render"]
)
def test_a_walled_room_is_no_sheet(saved, walls, count):
    image = Image.new("L", SIZE, 205)
    ImageDraw.Draw(image).polygon((120, 60, 720, 130, 670, 540, 70, 470), 254, walls, width=2)
    ImageDraw.Draw(image).line((250, 280, 550, 320), 0, width=3)
    assert len(find_regions(read_picture(saved(image)))) == count
