"""The tracer's entry points, which run the stages in order."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PIL import Image

from trainview.arrays import Array, dot, norm
from trainview.bundled import locate
from trainview.colours import parse_colour
from trainview.errors import InputError, error_context
from trainview.options.tracks import TraceOptions
from trainview.options.validation import validated
from trainview.tracing.flattening import Homography, Sheet, depths
from trainview.tracing.line import Line, Refusal
from trainview.tracing.picture import Picture, read_picture
from trainview.tracing.regions import RIM_SIDES, Region, find_regions, flattened, given_region, whole_region
from trainview.tracing.sampling import right_normals
from trainview.tracing.steering import find_line

MIN_SIDE_PX = 16  # at the working size: a narrower picture has no room for a line and its two sides
MIN_ROAD_WIDTH_SHARE = 0.012  # of the course's diagonal: pens and tape are thinner, and published roads wider
MIN_ROAD_WIDTH_PX = 14  # in the picture's own pixels: in a thumbnail, even a one-pixel line has that share

# A line and the region round it. Shares are of the region's diagonal.
MIN_EXTENT_SHARE = 0.3  # a smaller line may be a mark on the infield of the real track
MAX_SURROUND_WIDTH_SHARE = 0.12  # a wider band round a region is the desk, not a road


@dataclass(frozen=True, eq=False)
class Trace:
    """A picture's line. x is the column and y the row; the first pixel's centre is 0, 0."""

    pixels: Array
    """The centre line in order, (N, 2); a loop's first point is not repeated."""
    closed: bool
    width: float
    """The line's width in pixels."""
    size: tuple[int, int]
    """The upright picture's width and height."""
    is_road: bool
    """It is drawn as two edges or a wide band, not as a stroke."""
    pixels_per_metre: float | None
    """Pixels to a metre, where start and goal markers say so. `pixels` then begin at the start."""
    image: Image.Image = field(repr=False)
    """The sheet if it was flattened, or else the part of the picture that was read, at the working size."""
    sheet: Sheet | None = field(repr=False)
    """The sheet that it lies on, if that was flattened."""
    plan: Line = field(repr=False)
    """The line with its true shape: in the pixels of `sheet`, or else in the picture's own."""


class TraceError(InputError):
    """A refusal that can point at places in a picture. `places` (K, 2) are in the picture's own pixels."""

    def __init__(self, message: str, path: Path, page: int, places: Array) -> None:
        super().__init__(message)
        self.path = path
        self.page = page
        self.places = places


@dataclass(frozen=True, eq=False)
class Subject:
    """A picture that is ready to be traced, as often as need be."""

    path: Path
    page: int
    picture: Picture
    regions: list[Region]
    """Where to look, from the innermost outward."""


def trace_image(path: str | Path, **hints: object) -> Trace:
    """Find the track in a picture, or raise an `InputError`.

    `hints` are `through`, `line_colour`, `crop`, `page`, `corners` and `flatten`.
    """
    path = locate(path)
    with error_context(path):
        return trace_with(path, validated(TraceOptions, hints))


def trace_with(path: Path, hints: TraceOptions) -> Trace:
    """`trace_image` for hints that are already validated. The caller adds the file's name to any error."""
    return trace_subject(read_subject(path, hints), hints)


def read_subject(path: Path, hints: TraceOptions, shades: Array | None = None) -> Subject:
    """Read a picture and find its regions. A robot's map has `shades`, as in `read_picture`, and is one region."""
    page = 1 if hints.page is None else hints.page
    picture = read_picture(path, hints.crop, page, shades)
    if min(picture.image.size) < MIN_SIDE_PX:
        width, height = picture.size
        raise InputError(f"at {width}x{height} pixels it is too narrow to hold a track. Use a larger one.")
    if shades is not None:
        regions = [whole_region(picture)]
    elif hints.corners:
        regions = [given_region(picture, np.array(hints.corners))]
    else:
        regions = find_regions(picture)
    return Subject(path, page, picture, regions)


def trace_subject(subject: Subject, hints: TraceOptions) -> Trace:
    """Find the line. Of the hints, this uses `through`, `line_colour` and `flatten`."""
    waypoints = np.reshape(hints.through or (), (-1, 2))
    colour = 255 * np.array(parse_colour(hints.line_colour)) if hints.line_colour else None
    try:
        line = _innermost_line(subject.regions, waypoints, colour)
    except Refusal as refusal:
        where = " and ".join(f"({x:.0f}, {y:.0f})" for x, y in refusal.places)
        message = f"{refusal.cause.format(where)}. {refusal.remedy}"
        raise TraceError(message, subject.path, subject.page, refusal.places) from None

    sheets = [region.sheet for region in subject.regions if region.sheet and hints.flatten is not False]
    sheet = next((sheet for sheet in sheets if hints.corners or _lies_on(line, sheet.corners)), None)
    plan = _mapped(line, sheet.to_source.inverse) if sheet else line
    diagonal = norm(np.ptp(plan.points, axis=0))
    is_wide = plan.width > MIN_ROAD_WIDTH_SHARE * diagonal and line.width > MIN_ROAD_WIDTH_PX
    return Trace(
        pixels=line.points,
        closed=line.closed,
        width=line.width,
        size=subject.picture.size,
        is_road=bool(is_wide or line.is_between_edges) and not line.pixels_per_metre,
        pixels_per_metre=line.pixels_per_metre,
        image=flattened(subject.picture, sheet) if sheet else subject.picture.image,
        sheet=sheet,
        plan=plan,
    )


def _innermost_line(regions: list[Region], waypoints: Array, colour: Array | None) -> Line:
    """The line of the first region that holds all of one, in the picture's own pixels; or a `Refusal`."""
    outlines: list[Array] = []
    refusals: list[Refusal] = []
    small_line = None
    for region in regions:
        outline = None if region is regions[-1] else region.outline
        if outline is not None and (depths(outline, waypoints) < 0).any():
            continue
        try:
            line = _line_in(region, waypoints, colour)
            if not len(waypoints):
                _refuse_surroundings(line, outlines, is_marked=bool(small_line or _with_places(refusals)))
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            if outline is None:
                return line
            if _lies_on(line, outline) and not _is_cut(line, outline):
                if len(waypoints) or norm(np.ptp(line.points, axis=0)) > MIN_EXTENT_SHARE * _diagonal(
                    outline
                ):
                    return line
                small_line = small_line or line
        if outline is not None:
            outlines.append(outline)
    if small_line:
        return small_line
    raise (_with_places(refusals) or refusals)[0]


def _line_in(region: Region, waypoints: Array, colour: Array | None) -> Line:
    try:
        line = find_line(region.image, region.to_source.inverse(waypoints), colour)
    except Refusal as refusal:
        raise Refusal(refusal.cause, refusal.remedy, region.to_source(refusal.places)) from None
    return _mapped(line, region.to_source)


def _with_places(refusals: list[Refusal]) -> list[Refusal]:
    """Those that found something. The others say only that a region is blank."""
    return [refusal for refusal in refusals if len(refusal.places)]


def _refuse_surroundings(line: Line, outlines: list[Array], is_marked: bool) -> None:
    """A line must not be the edge of an inner region, the desk round it, or the grain beside a marked one."""
    for outline in outlines:
        depth = depths(outline, line.points)
        is_edge = np.median(np.abs(depth)) < max(line.width / 4, RIM_SIDES * _diagonal(outline) / 2)
        is_desk = line.width > MAX_SURROUND_WIDTH_SHARE * _diagonal(outline) and np.median(depth) < 0
        is_grain = is_marked and not line.closed and depth.max() < 0
        if is_edge or is_desk or is_grain:
            remedy = "Check that it shows a track, or mark the line with --through X,Y."
            raise Refusal("no line was found on the sheet in it", remedy, np.empty((0, 2)))


def _lies_on(line: Line, outline: Array) -> bool:
    """Whether the line is inside the outline, and is not a road whose outer edge that is."""
    depth = depths(outline, line.points)
    return bool(depth.min() > 0 and np.median(depth) > line.width)


def _is_cut(line: Line, outline: Array) -> bool:
    """Whether the line ends at the blanked rim, and so may go on outside."""
    reach = 1.5 * RIM_SIDES * _diagonal(outline) + line.width
    return not line.closed and bool(depths(outline, line.points[[0, -1]]).min() < reach)


def _diagonal(corners: Array) -> float:
    return float(norm(corners[2:] - corners[:2]).mean())


def _mapped(line: Line, homography: Homography) -> Line:
    """The line in other pixels. Its widths are measured across its new direction."""
    points = homography(line.points)
    beside = homography(line.points + right_normals(line.points, line.closed))
    scales = np.abs(dot(beside - points, right_normals(points, line.closed)))
    scale = float(np.median(scales))
    return replace(
        line,
        points=points,
        width=line.width * scale,
        widths=None if line.widths is None else line.widths * np.where(scales > 0, scales, scale),
        pixels_per_metre=line.pixels_per_metre and line.pixels_per_metre * scale,
    )
