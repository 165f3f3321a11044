"""What a story ends on: the outcome in words, and a table."""

from dataclasses import replace

from trainview import formatting
from trainview.analysis.wording import corner_table, lap_table
from trainview.exporting.story.chapters import Story, shortened
from trainview.options.cameras import MAX_TABLE_COLUMNS, ShotSpec, TableSpec

MAX_TABLE_CORNERS = 15  # more would be too small to read


def with_outcome(shot: ShotSpec, story: Story) -> ShotSpec:
    """The shot, with the closing caption, note and table."""
    count = len(story.comparison.corners)
    return replace(
        shot,
        caption=f"{story.heading}: {_outcome(story)}",
        note=f"{MAX_TABLE_CORNERS} of {count} turns" if count > MAX_TABLE_CORNERS else "",
        table=_corner_table(story) if count else _lap_table(story),
    )


def _outcome(story: Story) -> str:
    """The lap's gap, or why it has none; or its time, if it is alone."""
    lap, reference = story.lap.lap, story.comparison.entries[0].lap
    if not story.index:
        return formatting.lap_time(lap.time)
    return lap.reason or f"{formatting.gap(lap.time - reference.time)} s"


def _corner_table(story: Story) -> TableSpec:
    """The visited corners stand out. Of very many, it has those and the others that gain or lose most."""
    headings, *rows = corner_table(story.results, story.difference, story.speed_unit)
    visited = {chapter.corner.number - 1 for chapter in story.chapters if chapter.corner}

    def weight(index: int) -> tuple[bool, float]:
        seconds = story.difference["corners"][index]["seconds"] if story.difference else 0
        return index in visited, abs(seconds or 0)

    kept = sorted(sorted(range(len(rows)), key=weight, reverse=True)[:MAX_TABLE_CORNERS])
    return TableSpec(
        rows=(tuple(headings), *(tuple(rows[index]) for index in kept)),
        bright=tuple(number for number, index in enumerate(kept, 1) if index in visited),
    )


def _lap_table(story: Story) -> TableSpec:
    """For a course with no corner: the laps that were shown, with their first sectors."""
    headings, *rows = lap_table(story.results)
    shown = [[entry.run.name, str(entry.lap.number)] for entry in story.entries]
    kept = [headings, *(row for row in rows if row[:2] in shown)]
    return TableSpec(rows=tuple(tuple(map(shortened, row[:MAX_TABLE_COLUMNS])) for row in kept))
