import io
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest
from drives import Drive, assert_damage_is_refused_or_harmless, columns_of, positions_of, saved

import trainview as tv
from trainview.formats.logs import kml as reader
from trainview.formats.logs.kml import read_kml

DRIVE = Drive.from_seed(0)
LINK = "<NetworkLink><Link><href>files/a.kml</href></Link></NetworkLink>"


def shape(tag, fixes, comma=","):
    text = "\n\t".join(comma.join(map(str, fix[:3])) for fix in fixes)
    return f"<{tag}><coordinates>\n{text} </coordinates></{tag}>"


def track(fixes, **arrays):
    times = "".join(f"<when>{fix[3]}</when>" for fix in fixes)
    positions = "".join(f"<gx:coord>{lon} {lat} {height}</gx:coord>" for lon, lat, height, _ in fixes)
    data = ""
    for name, values in arrays.items():
        cells = "".join(f"<gx:value>{value}</gx:value>" for value in values)
        data += f'<gx:SimpleArrayData name="{name}">{cells}</gx:SimpleArrayData>'
    return (
        f"<gx:Track>{times}{positions}<ExtendedData><SchemaData>{data}</SchemaData></ExtendedData></gx:Track>"
    )


def pins(fixes):
    return [f"<TimeStamp><when>{fix[3]}</when></TimeStamp>{shape('Point', [fix])}" for fix in fixes]


def kml(*placemarks, more=""):
    body = "".join(f"<Placemark><name>n{n}</name>{text}</Placemark>" for n, text in enumerate(placemarks))
    return f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>{body}</Folder>{more}</Document></kml>'


def kmz(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, method)
    return content.getvalue()


@pytest.mark.parametrize("seed", range(5))
def test_a_drive_is_read_back_with_its_breaks_and_arrays(tmp_path, seed):
    drive = Drive.from_seed(seed)
    first, second = drive.fixes[: 9 + seed], drive.fixes[9 + seed :]
    text = kml(f"<gx:MultiTrack>{track(first)}{track(second, power=range(len(second)))}</gx:MultiTrack>")
    (record,) = read_kml(text)
    drive.assert_is(record)
    assert list(record.breaks) == [len(first)]
    power = columns_of(record)["power"].values
    np.testing.assert_array_equal(power, [*[np.nan] * len(first), *range(len(second))])
    drive.assert_replays(saved(tmp_path / "a.kml", text))


def test_damage_is_refused_or_harmless(tmp_path):
    text = kml(track(DRIVE.fixes))
    assert_damage_is_refused_or_harmless(tmp_path / "a.kml", text.encode())
    content = kmz({"icon.png": np.random.default_rng(0).bytes(1000), "doc.kml": text})
    assert_damage_is_refused_or_harmless(tmp_path / "a.kmz", content, 150)


@pytest.mark.parametrize(
    "placemarks",
    [
        [shape("LineString", DRIVE.fixes, " , ")],
        [shape("LinearRing", DRIVE.fixes)],
        [
            f"<MultiGeometry>{shape('Point', DRIVE.fixes[:1])}{shape('LinearRing', DRIVE.fixes)}</MultiGeometry>"
        ],
        [
            f"<Polygon><outerBoundaryIs>{shape('LinearRing', DRIVE.fixes)}</outerBoundaryIs>"
            f"<innerBoundaryIs>{shape('LinearRing', DRIVE.fixes[:4])}</innerBoundaryIs></Polygon>"
        ],
        [shape("LineString", pair) for pair in zip(DRIVE.fixes, DRIVE.fixes[1:])],
        [*pins([DRIVE.fixes[0], DRIVE.fixes[20], DRIVE.fixes[-1]]), shape("LineString", DRIVE.fixes)],
    ],
    ids=["spaces", "ring", "multi", "polygon", "pieces", "pins"],
)
def test_each_way_to_draw_a_line_gives_that_line(placemarks):
    (record,) = read_kml(kml(*placemarks))
    np.testing.assert_array_equal(positions_of(record), DRIVE.positions)


@pytest.mark.parametrize(
    "placemarks",
    [
        pins(DRIVE.fixes),
        [*pins(DRIVE.fixes), shape("LineString", DRIVE.fixes)],
        [*pins(DRIVE.fixes), track(DRIVE.fixes), shape("LineString", DRIVE.fixes)],
        [shape("LineString", np.round(DRIVE.positions[::2], 6)), track(DRIVE.fixes)],
        [*pins(DRIVE.fixes[:1]), track(DRIVE.fixes), *pins(DRIVE.fixes[-1:])],
    ],
    ids=["points", "points and path", "all three", "thinned path", "pins"],
)
def test_a_path_that_is_written_twice_is_one_timed_line(placemarks):
    DRIVE.assert_is(*read_kml(kml(*placemarks)))


def test_a_line_beside_a_track_is_no_copy_of_it():
    beside = np.add(DRIVE.positions, [0, 1e-5, 0])
    records = read_kml(kml(shape("LineString", beside), track(DRIVE.fixes)))
    assert [record.name for record in records] == ["n0", "n1"]


def test_an_array_of_the_wrong_length_is_left_out_and_named():
    (record,) = read_kml(kml(track(DRIVE.fixes, power=[1, 2])))
    assert "power" not in columns_of(record) and "power" in record.remarks[0]


def test_a_kmz_is_read_from_the_files_within_it(tmp_path):
    members = {"doc.kml": kml(more=LINK), "files/a.kml": kml(track(DRIVE.fixes)), "__MACOSX/._doc.kml": "\0"}
    (path := tmp_path / "a.kmz").write_bytes(kmz(members))
    DRIVE.assert_replays(path)


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "files").mkdir()
    saved(tmp_path / "files" / "a.kml", kml(track(DRIVE.fixes)))
    with pytest.raises(tv.InputError, match="NetworkLink"):
        tv.load_track(saved(tmp_path / "doc.kml", kml(more=LINK)))


@pytest.mark.parametrize("declared", [None, 100, 2**31])
def test_a_zip_bomb_is_not_unpacked_whatever_size_it_declares(tmp_path, monkeypatch, declared):
    monkeypatch.setattr(reader, "MAX_MARKUP_BYTES", 100_000)
    content = bytearray(kmz({"doc.kml": " " * 10_000_000}))
    if declared:
        struct.pack_into("<I", content, content.rindex(b"PK\1\2") + 24, declared)
    (path := tmp_path / "a.kmz").write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(tv.InputError, match=r"larger than|not valid KMZ"):
            reader.read_kmz(path)
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.kml", kml(track(DRIVE.fixes).replace("<when>", "<when/><when>", 1)).encode(), "times for"),
        ("a.kml", kml(shape("LineString", [("139,5", "35,5")])).encode(), "'139,5,35,5'"),
        ("a.kml", kml(*pins(DRIVE.fixes[:1])).encode(), "no line"),
        ("a.kmz", kmz({"a.txt": "a"}), "no KML file"),
        ("a.kmz", kmz({"doc.kml": kml()}, zipfile.ZIP_BZIP2), "not compressed as KMZ is"),
    ],
    ids=["times", "commas", "pin", "empty", "bzip2"],
)
def test_bad_files_are_refused_by_cause(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(tv.InputError, match=words):
        tv.load_track(tmp_path / name)
