"""The parts of a picture that may hold the drawing: a photo inside margins, and a sheet inside a photo."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage

from trainview.arrays import Array, norm, unit
from trainview.errors import InputError
from trainview.tracing.flattening import (
    Homography,
    Lens,
    Sheet,
    box_corners,
    corner_sines,
    depths,
    ordered_corners,
    side_vectors,
)
from trainview.tracing.occupancy import MAX_WALL_GREY, MIN_WALLED_SHARE, is_occupancy_grid
from trainview.tracing.palette import Palette
from trainview.tracing.picture import MAX_WORKING_PIXELS, MIN_CROP_PX, MIN_WORKING_SIDE_PX, Picture
from trainview.tracing.quadrilaterals import find_quadrilateral, without_strokes
from trainview.tracing.sampling import profile_points, sample_nearest, turn_right

MAX_NESTING = 3  # margins, a table, and a sheet
MAX_UPRIGHT_SINE = 0.005  # software sets a picture more level than this, and a hand seldom does
MIN_CORNER_SINE = 0.1  # corners that are given more nearly in line than this are a slip
RIM_SIDES = 0.012  # blanked as well: paper curls, and its edge casts a shadow
FILL_CELL_PX = 8  # blanking follows the light, which changes slowly
SAMPLES_PER_SIDE = 100  # enough to tell flat colours from a photo


@dataclass(frozen=True, eq=False)
class Region:
    """A part of a picture, as the tracer is to see it."""

    image: Image.Image
    """RGB, at a working size, with whatever lies outside the outline blanked."""
    to_source: Homography
    """From that image's pixels to the picture's own."""
    outline: Array | None = None
    """Its corners (4, 2) in the picture's own pixels, unless it is the whole picture."""
    sheet: Sheet | None = None
    """If it is a sheet whose four sides show."""


def whole_region(picture: Picture) -> Region:
    return Region(picture.image, picture.to_source)


def find_regions(picture: Picture) -> list[Region]:
    """Regions that lie one inside the next. The last is the whole picture."""
    regions = [whole_region(picture)]
    lens = picture.lens
    while len(regions) <= MAX_NESTING and (found := find_quadrilateral(regions[0].image)):
        outer = regions[0]
        if _is_room(outer.image, found.corners):
            break
        corners = outer.to_source(found.corners)
        is_flat_inside, is_flat_outside = _flat_colours(outer.image, found.corners)
        is_upright = np.abs(unit(side_vectors(corners))).min(axis=1).max() < MAX_UPRIGHT_SINE
        is_panel = is_upright and is_flat_outside
        if found.is_whole and not is_panel:
            regions.insert(0, _sheet_region(picture, corners, lens))
            continue
        if outer.outline is not None or (is_flat_inside and is_flat_outside):
            break  # it is part of the drawing, or of the desk
        if is_panel:
            lens = Lens(corners)
        regions.insert(0, _cropped_region(picture, corners))
    return regions


def given_region(picture: Picture, points: Array) -> Region:
    """The sheet whose corners the user has given, in any order."""
    if len(points) != 4:
        raise InputError(f"a sheet has four corners, not {len(points)}. Give X,Y for each.")
    corners = ordered_corners(points)
    if np.abs(corners).max() > 3 * max(picture.size) or depths(picture.lens.frame, corners.mean(axis=0)) < 0:
        width, height = picture.size
        raise InputError(f"the corners lie outside its {width}x{height} pixels. Give them in pixels.")
    if corner_sines(corners).min() < MIN_CORNER_SINE or norm(side_vectors(corners)).min() < MIN_CROP_PX:
        raise InputError("the corners cannot be those of a sheet. Give X,Y for each, in pixels.")
    return _sheet_region(picture, corners, picture.lens)


def flattened(picture: Picture, sheet: Sheet) -> Image.Image:
    """The sheet, as seen from straight above."""
    half = Homography.from_scale(1, 0.5)  # Pillow counts from the first pixel's corner
    matrix = (half @ picture.to_source.inverse @ sheet.to_source @ half.inverse).matrix
    coefficients = (matrix / matrix[2, 2]).ravel()[:8].tolist()
    return picture.image.transform(
        sheet.size, Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR
    )


def _is_room(image: Image.Image, corners: Array) -> bool:
    """Whether the quadrilateral is the walled free space of a robot's map."""
    palette = Palette(image)
    if not (palette.is_drawing and is_occupancy_grid(palette)):
        return False
    sides = side_vectors(corners)
    outline = profile_points(corners, sides, np.linspace(0, 1, SAMPLES_PER_SIDE)).reshape(-1, 2)
    normals = np.repeat(turn_right(unit(sides)), SAMPLES_PER_SIDE, axis=0)
    reach = round(RIM_SIDES * max(image.size))
    greys = sample_nearest(palette.pixels[..., 1], profile_points(outline, normals, np.arange(-reach, reach)))
    return bool(np.mean(greys.min(axis=1) < 2 * MAX_WALL_GREY) > MIN_WALLED_SHARE)


def _flat_colours(image: Image.Image, corners: Array) -> tuple[bool, bool]:
    """Whether the inside, and the outside, of a quadrilateral are drawn in flat colours."""
    grid = np.indices((SAMPLES_PER_SIDE, SAMPLES_PER_SIDE)).reshape(2, -1).T * image.size / SAMPLES_PER_SIDE
    colours = sample_nearest(np.asarray(image), grid)
    is_inside = depths(corners, grid) > 0
    inside, outside = (
        not part.any() or Palette(Image.fromarray(colours[None, part])).is_drawing
        for part in (is_inside, ~is_inside)
    )
    return inside, outside


def _sheet_region(picture: Picture, corners: Array, lens: Lens) -> Region:
    sheet = _with_grid(picture, corners, lens.aspect(corners))
    return Region(_blanked(picture, sheet, corners), sheet.to_source, corners, sheet)


def _cropped_region(picture: Picture, corners: Array) -> Region:
    low, high = np.clip([corners.min(axis=0), corners.max(axis=0)], *picture.corners[::2])
    width, height = high - low
    box = _with_grid(picture, box_corners(low, high), width / height)
    return Region(_blanked(picture, box, corners), box.to_source, corners)


def _with_grid(picture: Picture, corners: Array, aspect: float) -> Sheet:
    """A sheet whose grid is about as fine as the picture's, within the working sizes."""
    shape = np.array([aspect, 1])
    height = (norm(side_vectors(picture.to_source.inverse(corners))) / np.tile(shape, 2)).mean()
    height = min(max(height, MIN_WORKING_SIDE_PX / shape.max()), (MAX_WORKING_PIXELS / aspect) ** 0.5)
    return Sheet(corners, (max(round(height * aspect), 1), max(round(height), 1)))


def _blanked(picture: Picture, sheet: Sheet, outline: Array) -> Image.Image:
    """The flattened sheet. Outside the outline or the picture, the nearest colour of the ground goes on."""
    image = flattened(picture, sheet)
    small = image.reduce(FILL_CELL_PX)
    cells = np.indices(small.size).T
    points = Homography.from_scale(FILL_CELL_PX)(cells)
    is_kept = depths(sheet.to_source.inverse(outline), points) > RIM_SIDES * max(sheet.size)
    is_kept &= depths(picture.corners, sheet.to_source(points)) > FILL_CELL_PX * picture.zoom.max()
    nearest = ndimage.distance_transform_edt(~is_kept, return_distances=False, return_indices=True)
    ground = Image.fromarray(without_strokes(np.asarray(small))[tuple(nearest)])
    box = (0, 0, image.width / FILL_CELL_PX, image.height / FILL_CELL_PX)
    ground, mask = (
        layer.resize(image.size, Image.Resampling.BILINEAR, box)
        for layer in (ground, Image.fromarray(is_kept).convert("L"))
    )
    return Image.composite(image, ground, mask)
