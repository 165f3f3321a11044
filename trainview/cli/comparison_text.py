"""A comparison's tables and sentences, laid out for a terminal."""

from collections.abc import Iterator

from rich.cells import cell_len

from trainview.analysis import wording
from trainview.analysis.wording import Results, Table
from trainview.formats.logs.units import Unit

MAX_CORNER_TABLES = 2  # with more laps than this beside the reference, only their findings are given


def comparison_lines(results: Results, speed_unit: Unit) -> Iterator[str]:
    yield from _aligned(wording.lap_table(results))
    if sentences := [*wording.summaries(results), *results["remarks"]]:
        yield from ["", *sentences]
    differences = results["differences"]
    if results["corners"] and not differences:
        yield from ["", *_aligned(wording.corner_table(results, None, speed_unit))]
    for index, other in enumerate(differences):
        has_table = results["corners"] and (len(differences) <= MAX_CORNER_TABLES or index == 0)
        lines = other["findings"]
        if has_table or not lines:
            stretches = (wording.stretch_sentence(each, results["length"]) for each in other["stretches"])
            lines = [*lines, *stretches]
        heading = f"\n{other['name']} against {results['reference']}:"
        yield heading if lines else f"{heading} {wording.NO_DIFFERENCE}"
        yield from (f"  {line}" for line in lines)
        if has_table:
            rows = _aligned(wording.corner_table(results, other, speed_unit))
            yield from ["", *(f"  {row}" for row in rows)]


def _aligned(rows: Table) -> Iterator[str]:
    """The first column to the left, and the rest to the right. Japanese letters are two cells wide."""
    widths = [max(map(cell_len, column)) for column in zip(*rows)]
    for row in rows:
        pads = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths)]
        yield "   ".join([row[0] + pads[0], *(pad + cell for pad, cell in zip(pads[1:], row[1:]))])
