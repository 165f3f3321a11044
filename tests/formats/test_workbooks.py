import csv
import struct
from io import StringIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest

import trainview as tv
from trainview.errors import InputError
from trainview.formats.logs import workbook_limits
from trainview.formats.logs.dialects import record_from_table
from trainview.formats.logs.tables import read_table
from trainview.formats.logs.workbooks import read_workbook

DATE_TIME, TIME, DURATION = 1, 2, 3  # cell styles
STYLES = "".join(f'<xf numFmtId="{number}"/>' for number in (0, 22, 21, 46))
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
T = np.arange(40) * 0.25
LOG = [["t", "x", "y"], *np.c_[T, 3 * T, T**2 / 10].tolist()]


def zipped(path, parts):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def xlsx_cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if value else "<c/>"
    number, style = value if isinstance(value, tuple) else (value, 0)
    return f'<c s="{style}"><v>{number}</v></c>'


def xlsx(path, sheets, last_row=""):
    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in enumerate(sheets, 1))
    links = "".join(
        f'<Relationship Id="r{n}" Type="{RELATIONS}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in range(1, len(sheets) + 1)
    )
    root = f'<Relationship Id="r" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>'
    parts = {
        "_rels/.rels": f"<Relationships>{root}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": f"<styleSheet><cellXfs>{STYLES}</cellXfs></styleSheet>",
    }
    for n, rows in enumerate(sheets.values(), 1):
        data = "".join(f"<row>{''.join(map(xlsx_cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/sheet{n}.xml"] = (
            f"<worksheet><sheetData>{data}{last_row}</sheetData></worksheet>"
        )
    return zipped(path, parts)


def ods_cell(value):
    if isinstance(value, str):
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value}"/>'


def ods(path, sheets, last_row=""):
    tables = ""
    for name, rows in sheets.items():
        data = "".join(f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows)
        tables += f'<table:table table:name="{name}">{data}{last_row}</table:table>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{tables}</office:document-content>",
    }
    return zipped(path, parts)


@pytest.mark.parametrize("write", [xlsx, ods])
@pytest.mark.parametrize("seed", range(3))
def test_a_random_sheet_is_read_as_its_csv_is(tmp_path, write, seed):
    random = np.random.default_rng(seed)
    values = np.c_[T, random.normal(size=(len(T), 3)) * 10.0 ** random.integers(-6, 6, 3)]
    top = [[], [["走行ログ, 3回目"]], [["Format", "AiM CSV File"], ["Beacon Markers", 2.5, 7.25]]][seed]
    rows = [*top, ["Time", "X", "Y", "Oil"], ["s", "mm", "mm", "bar"], *values.tolist()]
    text = StringIO()
    csv.writer(text).writerows(rows)
    expected = record_from_table(read_table(text.getvalue()))
    (record,) = read_workbook(write(tmp_path / f"a.{write.__name__}", {"Log": rows}))
    np.testing.assert_array_equal(np.array([column.values for column in record.columns]).T, values)
    assert [column.unit for column in record.columns] == ["s", "mm", "mm", "bar"]
    assert (record.logger, record.lap_marks) == (expected.logger, expected.lap_marks)


@pytest.mark.parametrize(("style", "midnight"), [(DATE_TIME, 46_000), (TIME, 1), (DURATION, 1)])
def test_time_cells_keep_their_fractions_across_midnight(tmp_path, style, midnight):
    rows = [LOG[0], *([(midnight + (t - 5) / 86_400, style), x, y] for t, x, y in LOG[1:])]
    run = tv.load_run(xlsx(tmp_path / "a.xlsx", {"Log": rows}))
    assert run.duration == pytest.approx(T[-1])
    np.testing.assert_allclose(run.position(T)[:, 0], 3 * T, atol=1e-3)


def test_only_the_sheets_that_hold_logs_are_read(tmp_path):
    others = {"Notes": [["Dry"]], "Empty": [], "Laps": [["Lap", "Time", "Speed"], [1, 60, 80], [2, 59, 81]]}
    (record,) = read_workbook(xlsx(tmp_path / "a.xlsx", {**others, "Log": LOG}))
    assert record.remarks == ["the sheet 'Log' was read"]
    records = read_workbook(xlsx(tmp_path / "b.xlsx", {"午前": LOG, **others, "午後": LOG}))
    assert [record.name for record in records] == ["午前", "午後"]


def test_a_workbook_with_no_table_is_refused(tmp_path):
    with pytest.raises(InputError, match="sheet 'Notes': it has no rows of numbers"):
        read_workbook(xlsx(tmp_path / "a.xlsx", {"Notes": [["Dry"]]}))


def far_ods_row(cell):
    gap = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    return f'{gap}<table:table-row><table:table-cell table:number-columns-repeated="999"/>{cell}</table:table-row>'


def test_a_far_value_is_refused(tmp_path):
    binary = struct.pack("<BBI", 0, 4, 1_048_575) + struct.pack("<BBIId", 5, 16, 16_383, 0, 1.0)
    for path in (
        xlsx(tmp_path / "a.xlsx", {"Log": LOG}, '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'),
        ods(tmp_path / "a.ods", {"Log": LOG}, far_ods_row(ods_cell(1))),
        zipped(tmp_path / "a.xlsb", {"xl/worksheets/sheet1.bin": binary}),
    ):
        with pytest.raises(InputError, match="reaches row 1,048,"):
            read_workbook(path)


def test_a_far_cell_with_no_value_does_no_harm(tmp_path):
    for path in (
        xlsx(tmp_path / "a.xlsx", {"Log": LOG}, '<row r="1048576"><c r="XFD1048576" s="1"/></row>'),
        ods(tmp_path / "a.ods", {"Log": LOG}, far_ods_row("<table:table-cell/>")),
    ):
        assert tv.load_run(path).duration == T[-1]


def test_a_zip_bomb_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_limits, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_workbook(xlsx(tmp_path / "a.xlsx", {"Log": LOG}, " " * 10**6))


def test_random_damage_is_refused_or_changes_nothing(tmp_path):
    random = np.random.default_rng(0)
    whole = xlsx(tmp_path / "a.xlsx", {"Log": LOG}).read_bytes()
    refused = 0
    for _ in range(20):
        data = bytearray(whole)
        data[random.integers(len(data))] ^= int(random.integers(1, 256))
        (tmp_path / "a.xlsx").write_bytes(data)
        try:
            (record,) = read_workbook(tmp_path / "a.xlsx")
        except InputError:
            refused += 1
        else:
            np.testing.assert_array_equal(record.columns[1].values, 3 * T)
    assert 0 < refused < 20


def test_a_table_that_a_spreadsheet_left_in_one_column_is_read(tmp_path):
    rows = [[",".join(map(str, row))] for row in LOG]
    (record,) = read_workbook(xlsx(tmp_path / "a.xlsx", {"log": rows}))
    np.testing.assert_array_equal(record.columns[1].values, 3 * T)


def test_a_hidden_sheet_is_passed_over(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", {"old": LOG[:20], "log": LOG})
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b'name="old"', b'name="old" state="hidden"')
    (record,) = read_workbook(zipped(path, parts))
    np.testing.assert_array_equal(record.columns[0].values, T)
