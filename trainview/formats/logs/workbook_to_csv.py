"""A script that prints a workbook's sheets as CSV texts, in JSON. It takes the path and a limit on cells.

It imports nothing from trainview, so that it starts quickly.
"""

import csv
import json
import sys
from datetime import date, datetime, time, timedelta
from io import StringIO

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

MAX_MEMORY_BYTES = 4_000_000_000  # several times what the largest accepted workbook needs
MAX_TEXT_LENGTH = 10_000  # characters of one cell: far more than any heading or list of lap ends
DAY_ZERO = datetime(1899, 12, 31)  # Excel's


def cell_text(cell: object) -> str:
    """As a CSV file would have it, but with every digit."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, date):
        # A time at exactly midnight comes as a date, and a time of day that ran past midnight as one in 1900.
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        return str(moment - DAY_ZERO if moment.year == 1900 else moment)
    if isinstance(cell, time | timedelta):
        return str(cell)
    return " ".join(str(cell)[:MAX_TEXT_LENGTH].split())


def sheet_text(sheet: CalamineSheet) -> str:
    text = StringIO()
    rows = sheet.to_python(preserve_errors=True)
    if (
        sheet.width == 1
    ):  # a table with another separator than the spreadsheet expected has a row in each cell
        return "".join(f"{str(cell)[:MAX_TEXT_LENGTH]}\n" for (cell,) in rows)
    csv.writer(text).writerows(map(cell_text, row) for row in rows)
    return text.getvalue()


def convert(path: str, max_cells: int) -> dict[str, object]:
    """Either `sheets`, the text of each visible sheet that is not empty by its name, or a `refusal`."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (given a file, calamine goes by content and not by suffix)
            workbook = CalamineWorkbook.from_filelike(file)
    except PasswordError:
        return {"refusal": "it is protected by a password. Save a copy without one."}
    sheets = {}
    cells = 0
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        cells += sheet.height * sheet.width
        if cells > max_cells:
            return {"refusal": f"it has more than {max_cells:,} cells. Save the log's sheet as CSV."}
        if sheet.height:
            sheets[about.name] = sheet_text(sheet)
    return {"sheets": sheets}


if __name__ == "__main__":
    if sys.platform == "linux":  # other systems lack these limits, or do not keep to them
        import resource

        _, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
        if hard_limit == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, hard_limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.stdout.write(json.dumps(convert(sys.argv[1], int(sys.argv[2]))))
