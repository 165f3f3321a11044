"""The report's sentences and tables. The words are the terminal's; here each is given its place on the course."""

from collections.abc import Sequence
from dataclasses import dataclass

from trainview.analysis import wording
from trainview.analysis.comparison import Comparison
from trainview.analysis.findings import findings
from trainview.analysis.wording import Results
from trainview.formats.logs.units import Unit


@dataclass(frozen=True, kw_only=True)
class Span:
    """A part of the course, in metres from the start line."""

    start: float
    stop: float
    seek: float
    """Where a click takes the cursor."""
    seconds: float | None = None
    """Lost there, or gained if negative."""


@dataclass(frozen=True, kw_only=True)
class Row:
    """A sentence, or a table's row, about one part of the course."""

    cells: Sequence[str]
    """A finding has its heading, and then each cause."""
    span: Span


@dataclass(frozen=True, kw_only=True)
class Section:
    """What is said of one lap: against the reference, or by itself if it is alone."""

    lap: int
    """Its index among the compared laps."""
    name: str
    findings: Sequence[Row] = ()
    stretches: Sequence[Row] = ()
    headings: Sequence[str]
    corners: Sequence[Row]


def sections_of(comparison: Comparison, results: Results, speed_unit: Unit) -> list[Section]:
    if not results["differences"]:
        headings, corners = _corner_rows(results, None, speed_unit)
        return [Section(lap=0, name=lap_name(comparison, 0), headings=headings, corners=corners)]
    return [
        _difference(comparison, results, index, speed_unit) for index in range(1, len(comparison.entries))
    ]


def lap_name(comparison: Comparison, index: int) -> str:
    """A compared lap's name. If there is one run, the page's title already names it."""
    entry = comparison.entries[index]
    return f"lap {entry.lap.number}" if len(comparison.runs) == 1 else entry.name


def _difference(comparison: Comparison, results: Results, index: int, speed_unit: Unit) -> Section:
    other = results["differences"][index - 1]
    headings, corners = _corner_rows(results, other, speed_unit)
    return Section(
        lap=index,
        name=lap_name(comparison, index),
        findings=[
            Row(cells=[finding.heading, *finding.causes], span=corners[finding.corner.number - 1].span)
            for finding in findings(comparison, index, speed_unit)
        ],
        stretches=[
            Row(
                cells=[wording.stretch_sentence(stretch, results["length"])],
                span=Span(**stretch, seek=stretch["start"]),
            )
            for stretch in other["stretches"]
        ],
        headings=headings,
        corners=corners,
    )


def _corner_rows(results: Results, other: Results | None, speed_unit: Unit) -> tuple[list[str], list[Row]]:
    """The corner table's headings, and its rows. Each leads to where the first of the two laps brakes or turns in."""
    if not results["corners"]:
        return [], []
    table = wording.corner_table(results, other, speed_unit)
    rows = []
    for cells, corner, own in zip(table[1:], results["corners"], (other or results)["corners"]):
        places = [corner["entry"], corner["braking_point"], own["braking_point"]]
        seek = min(place for place in places if place is not None)
        span = Span(start=corner["start"], stop=corner["stop"], seek=seek, seconds=own.get("seconds"))
        rows.append(Row(cells=cells, span=span))
    return table[0], rows
