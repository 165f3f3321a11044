import numpy as np
import pytest
from drives import Drive, assert_damage_is_refused_or_harmless, columns_of, saved

import trainview as tv
from trainview.formats.logs.tcx import read_tcx

DRIVE = Drive.from_seed(0)
UNPLACED = "<Trackpoint><Time>2027-01-31T23:59:29Z</Time><Cadence>80</Cadence></Trackpoint>"


def track(fixes, more=""):
    points = "".join(
        f"<Trackpoint><Time>{time}</Time><Position><LatitudeDegrees>{lat}</LatitudeDegrees>"
        f"<LongitudeDegrees>{lon}</LongitudeDegrees></Position><AltitudeMeters>{height}</AltitudeMeters>"
        f"{more}</Trackpoint>"
        for lon, lat, height, time in fixes
    )
    return f"<Track>{points}</Track>"


def activity(*laps):
    body = "".join(f"<Lap><DistanceMeters>1000</DistanceMeters>{lap}</Lap>" for lap in laps)
    return f"<Activities><Activity><Id>morning</Id>{body}</Activity></Activities>"


def tcx(body):
    space = "http://www.garmin.com/xmlschemas/TrainingCenterDatabase/v2"
    return f'<TrainingCenterDatabase xmlns="{space}">{body}</TrainingCenterDatabase>'


@pytest.mark.parametrize("seed", range(5))
def test_a_drive_is_read_back_and_a_pause_is_a_break_but_a_lap_is_nothing(tmp_path, seed):
    drive = Drive.from_seed(seed)
    fixes = drive.fixes
    text = tcx(activity(track(fixes[:9]), track(fixes[9 : 20 + seed]) + track(fixes[20 + seed :])))
    (record,) = read_tcx(text)
    drive.assert_is(record)
    assert list(record.breaks) == [20 + seed] and not record.lap_marks
    drive.assert_replays(saved(tmp_path / "a.tcx", text))


def test_damage_is_refused_or_harmless(tmp_path):
    assert_damage_is_refused_or_harmless(tmp_path / "a.tcx", tcx(activity(track(DRIVE.fixes))).encode())


def test_every_value_has_its_unit():
    more = (
        "<DistanceMeters>7</DistanceMeters><HeartRateBpm><Value>140</Value></HeartRateBpm>"
        "<Cadence>85</Cadence><SensorState>Present</SensorState>"
        "<Extensions><ns3:TPX><ns3:Speed>4.5</ns3:Speed><ns3:Watts>210</ns3:Watts></ns3:TPX></Extensions>"
    )
    (record,) = read_tcx(tcx(activity(track(DRIVE.fixes, more))))
    assert {column.name: (column.values[0], column.unit) for column in record.columns[4:]} == {
        "Distance": (7, "m"),
        "HeartRate": (140, "bpm"),
        "Cadence": (85, "rpm"),
        "Speed": (4.5, "m/s"),
        "Power": (210, "W"),
    }


def test_each_activity_and_course_is_a_record():
    course = f"<Courses><Course><Name>plan</Name><Lap/>{track(DRIVE.fixes)}</Course></Courses>"
    records = read_tcx(tcx(activity(track(DRIVE.fixes)) + course))
    assert [record.name for record in records] == ["morning", "plan"]
    DRIVE.assert_is(records[1])


def test_a_point_before_the_first_fix_has_no_position(tmp_path):
    text = tcx(activity(f"<Track>{UNPLACED}</Track>", track(DRIVE.fixes)))
    assert np.isnan(columns_of(*read_tcx(text))["lat"].values[0])
    DRIVE.assert_replays(saved(tmp_path / "a.tcx", text))


def test_an_indoor_activity_is_refused_by_cause(tmp_path):
    with pytest.raises(tv.InputError, match="no positions"):
        tv.load_run(saved(tmp_path / "a.tcx", tcx(activity(f"<Track>{UNPLACED * 5}</Track>"))))
