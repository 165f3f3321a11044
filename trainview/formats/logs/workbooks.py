"""Excel and OpenDocument workbooks. Each sheet becomes CSV text, and is read as any other table is."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from trainview.errors import InputError
from trainview.formats.logs.dialects import record_from_table
from trainview.formats.logs.names import meaning_of
from trainview.formats.logs.record import Record
from trainview.formats.logs.tables import read_table
from trainview.formats.logs.workbook_limits import DAMAGED, MAX_RANGE_CELLS, require_modest_size

CONVERTER = Path(__file__).with_name("workbook_to_csv.py")


def read_workbook(path: Path) -> list[Record]:
    """A record for each sheet that holds a log. Where there are several, each has its sheet's name."""
    require_modest_size(path)
    sheets = _sheets_as_csv(path)
    records = []
    refusals = {}
    for name, text in sheets.items():
        try:
            records.append(replace(record_from_table(read_table(text)), name=name))
        except InputError as refusal:
            refusals[name] = refusal
    if not sheets:
        raise InputError("all its sheets are empty or hidden. Give a workbook with a table of numbers.")
    if not records:
        largest = max(sheets, key=lambda name: len(sheets[name]))
        raise InputError(f"sheet {largest!r}: {refusals[largest]}")
    logs = _logs_among(records)
    if len(logs) > 1:
        return logs
    remarks = [f"the sheet {logs[0].name!r} was read"] if len(sheets) > 1 else []
    return [replace(logs[0], name="", remarks=[*remarks, *logs[0].remarks])]


def _sheets_as_csv(path: Path) -> dict[str, str]:
    """Calamine runs in a process of its own, because a damaged file can make it abort."""
    # -P keeps this package's modules from hiding the standard ones of the same names.
    command = [sys.executable, "-P", str(CONVERTER), str(path), str(MAX_RANGE_CELLS)]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode:
        raise InputError(DAMAGED)
    answer = json.loads(result.stdout)
    if "refusal" in answer:
        raise InputError(answer["refusal"])
    return answer["sheets"]


def _logs_among(records: list[Record]) -> list[Record]:
    """The sheets with positions; or else those with two known columns; or else the longest.

    Thus a sheet of lap times or of settings is not taken for a log, beside one that is.
    """
    roles = [_roles(record) for record in records]
    placed = [
        record for record, found in zip(records, roles) if found >= {"x", "y"} or found >= {"lat", "lon"}
    ]
    named = [record for record, found in zip(records, roles) if len(found - {"lap", "date"}) >= 2]
    return placed or named or [max(records, key=lambda record: len(record.columns[0].values))]


def _roles(record: Record) -> set[str]:
    by_format = {column.role for column in record.columns if column.role}
    meanings = (meaning_of(column.name) for column in record.columns if column.role is None)
    return by_format | {meaning.role for meaning in meanings if meaning}
