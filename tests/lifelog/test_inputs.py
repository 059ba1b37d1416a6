"""GPX tracks, LSC tables, place names, and events on a real day."""

import shutil
from datetime import datetime

import numpy as np
import pytest
from PIL import Image

from tapseek.collection.gazetteer import gazetteer
from tapseek.collection.segmentation import event_starts
from tapseek.media.discover import discover
from tapseek.media.probe import probe
from tapseek.media.sidecars import describe
from tapseek.media.tracks import read_tracks

TRACK = """<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1"><trk><trkseg>
<trkpt lat="37.90" lon="23.70"><time>2019-05-11T07:00:00Z</time></trkpt>
<trkpt lat="38.00" lon="23.80"><time>2019-05-11T10:10:00+03:00</time></trkpt>
</trkseg></trk></gpx>"""


def described(folder, name, files):
    (folder / "photos").mkdir(parents=True)
    Image.new("RGB", (8, 8)).save(folder / "photos" / name, "JPEG")
    for path, content in files.items():
        (folder / path).parent.mkdir(exist_ok=True)
        (folder / path).write_text(content, encoding="utf-8")
    (file,) = discover([folder]).files
    return describe(file, probe(file.path))


@pytest.mark.parametrize("name", ["IMG_20190511_100500.jpg", "20190511_070500_000.jpg"])
def test_a_track_places_a_photo_whether_its_time_is_local_or_utc(tmp_path, name):
    capture = described(tmp_path, name, {"tracks/walk.gpx": TRACK}).capture
    assert (capture.taken_at, capture.lat, capture.lon) == (datetime(2019, 5, 11, 10, 5), 37.95, 23.75)


def test_a_photo_far_in_time_from_the_track_stays_unplaced_and_a_broken_track_is_named(tmp_path):
    description = described(tmp_path, "IMG_20190511_120000.jpg", {"walk.gpx": TRACK, "cut.gpx": TRACK[:99]})
    assert description.capture.lat is None
    assert [(path.name, "export it again" in reason) for path, reason in description.problems] == [("cut.gpx", True)]


def test_real_tracks_are_read_or_refused_with_a_reason(shared, tmp_path):
    paths = tuple(sorted(shutil.copytree(shared / "formats" / "gpx", tmp_path / "gpx").glob("*.gpx")))
    tracks = read_tracks(paths, "")
    assert len(tracks.by_utc) > 300
    assert {"route.gpx", "Mojstrovka.gpx"} <= {path.name for path, _ in tracks.problems}
    assert all("no track points with times" in reason for _, reason in tracks.problems)


def test_the_tables_of_2020_are_joined_by_minute(tmp_path):
    tables = {
        "metadata.csv": "minute_id,utc_time,local_time,timezone,lat,lon,semantic_name,activity_type\n"
        '20150312_2333,UTC_2015-03-12_23:33,2015-03-13_07:33,Asia/Shanghai,NULL,NULL,"Hotel, lobby",walking\n',
        "concepts.csv": "minute_id,utc_time,image_path,category_top01,category_top01_score,concept_class_top01\n"
        "20150312_2333,x,DATASETS/2015-03-13/b00000198_21i6bq_20150313_073345e.jpg,coffee_shop,0.5,cup\n",
    }
    description = described(tmp_path, "b00000198_21i6bq_20150313_073345e.jpg", tables)
    assert (description.capture.taken_at, description.capture.utc_offset) == (datetime(2015, 3, 13, 7, 33, 45), 480)
    assert (description.place, set(description.tags)) == ("Hotel, lobby", {"coffee shop", "cup", "walking"})


def test_the_tables_of_2022_list_images_and_may_lack_cells(tmp_path):
    tables = {
        "lsc22_metadata.csv": "\ufeff,minute_id,local_time,latitude,longitude,semantic_name,time_zone,ImageID\n"
        "0,20191011_0528,,,,,,\n"
        "1,20191011_0529,,13.75,100.5,,Asia/Bangkok,\"['20191011_052901_000.jpg', '20191011_052933_000.jpg']\"\n",
        "lsc22_visual_concepts.csv": 'ImageID,Tags,OCR,Caption\n20191011_052933_000.jpg,"statue,gold",EXIT,a shrine\n',
    }
    description = described(tmp_path, "20191011_052933_000.jpg", tables)
    assert (description.capture.taken_at, description.capture.lat) == (datetime(2019, 10, 11, 12, 29, 33), 13.75)
    assert (description.description, description.tags) == ("EXIT a shrine", ("statue", "gold"))
    before = described(tmp_path / "again", "20191011_052810_000.jpg", tables).capture
    assert (before.taken_at, before.lat) == (datetime(2019, 10, 11, 12, 28, 10), 13.75)


def test_districts_belong_to_their_city_and_borders_are_kept():
    positions = [(35.66, 139.70), (53.385, -6.257), (48.573, 7.78), (48.573, 7.82), (-40, -130)]
    assert gazetteer().names(*np.array(positions).T) == [
        ("Japan", "Tokyo"),
        ("Ireland", "Dublin"),
        ("France", "Strasbourg"),
        ("Germany", "Kehl"),
        ("", ""),
    ]


def test_events_on_a_real_day(shared, monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath / "experiments" / "lifelog")
    import segmentation

    vectors, seconds, true = segmentation.real_day()
    assert segmentation.judge(seconds[event_starts(vectors, seconds)][1:], true)[2] >= 0.7
