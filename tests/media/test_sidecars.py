import json
import shutil
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.media import described, write_photo, write_shots
from tapseek.media.capture import capture_in_name
from tapseek.media.records import Capture, Cue

TAKEOUT = {
    "title": "a.jpg",
    "description": "Picnic",
    "photoTakenTime": {"timestamp": "1600000000"},  # 12:26:40 UTC on 13 September 2020
    "geoData": {"latitude": 0.0, "longitude": 0.0},
    "geoDataExif": {"latitude": -36.85, "longitude": 174.76},
    "people": [{"name": "Grandma"}],
}


@pytest.fixture
def video(tmp_path):
    return write_shots(tmp_path / "00007.mp4", tags={"title": "Embedded"})


def beside(video, suffix, text, encoding="utf-8"):
    video.with_suffix(suffix).write_text(text, encoding=encoding)
    return described(video)


def test_a_table_beats_a_download_which_beats_the_files_own_title(video):
    assert described(video).title == "Embedded"
    record = {"id": "x", "title": "Talk", "tags": None, "channel": "TV", "chapters": [{"title": "Intro"}]}
    description = beside(video, ".info.json", json.dumps(record))
    assert (description.title, description.tags) == ("Talk", ("TV", "Intro"))
    assert beside(video, ".csv", "file,title\n00007.mp4,Mine\n").title == "Mine"


def test_v3c_gives_metadata_master_shots_and_their_words(tmp_path):
    video = write_shots(tmp_path / "videos/00007/00007.mp4")
    record = {"v3cId": "00007", "title": "Le café d'été à Genève", "description": "<p>One</p><p>two &amp; three</p>"}
    for name, text in {
        "info/00007.json": json.dumps(record | {"categories": ["/categories/food"]}, ensure_ascii=False),
        "msb/00007.tsv": "startframe\tstarttime\tendframe\tendtime\n0\t0\t0\t0\n0\t0\t24\t2.4\n25\t2.5\t59\t5.9\n",
        "asr/00007.json": '{"3": "later", "2": "sooner"}',
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text, encoding="cp1252")
    description = described(video, tmp_path)
    assert (description.title, description.description) == (record["title"], "One two & three")
    assert (description.tags, description.shot_starts) == (("food",), (0, 2.5))
    assert description.cues == (Cue(0, 2.5, "sooner"), Cue(2.5, 6, "later"))


def test_an_archive_record_is_read_without_the_uploaders_address(video):
    record = "<metadata><title>Moon</title><subject>nasa; space</subject><uploader>a@example.org</uploader></metadata>"
    video.with_name("00007_meta.xml").write_text(record)
    assert (described(video).title, described(video).tags) == ("Moon", ("nasa", "space"))


def test_mpeg7_shots_leave_out_subshots(video):
    def segment(point, inner=""):
        return f"<VideoSegment><MediaTime><MediaTimePoint>{point}</MediaTimePoint></MediaTime>{inner}</VideoSegment>"

    subshot = f"<TemporalDecomposition>{segment('T00:00:01:0F30')}</TemporalDecomposition>"
    shots = segment("T00:00:00:0F30", subshot) + segment("T00:00:02:15000F30000")
    text = f'<Mpeg7 xmlns="urn:mpeg"><Video><TemporalDecomposition>{shots}</TemporalDecomposition></Video></Mpeg7>'
    assert beside(video, ".mp7.xml", text).shot_starts == (0, 2.5)


def test_frame_numbers_become_times(video):
    assert beside(video, ".msb", "a heading\n0 14\n15 59\n").shot_starts == (0, 1.5)


def test_a_limsi_transcript_becomes_cues(video):
    words = [(0.5, "bon"), (1, "{fw}"), (1.5, "été"), (4, "merci")]
    inner = "".join(f'<Word stime="{start}" dur="0.5"> {word} </Word>' for start, word in words)
    text = f'<?xml version="1.0" encoding="ISO-8859-1"?><AudioDoc><SpeechSegment>{inner}</SpeechSegment></AudioDoc>'
    assert beside(video, ".xml", text, "latin-1").cues == (Cue(0.5, 2, "bon été"), Cue(4, 4.5, "merci"))


def test_one_track_in_two_formats_counts_once_and_ends_with_the_video(video):
    beside(video, ".srt", "00:00:05,000 --> 00:00:09,000\nHello\n")
    assert beside(video, ".vtt", "WEBVTT\n\n00:05.010 --> 00:09.000\nHello\n").cues == (Cue(5, 6, "Hello"),)


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".json", '{"title": '),
        (".json", "[" * 100_000),
        (".xml", '<!DOCTYPE m [<!ENTITY a "aaaa">]><metadata><title>&a;</title></metadata>'),
        (".msb", "nothing"),
        (".tsv", "startframe\tstarttime\n0\tsoon\n"),
    ],
    ids=["cut off", "too deep", "entities", "no frames", "no time"],
)
def test_a_broken_sidecar_is_named_and_costs_nothing_else(video, suffix, text):
    description = beside(video, suffix, text)
    assert (description.title, [path.suffix for path, _ in description.problems]) == ("Embedded", [suffix])


def test_takeout_puts_a_photo_on_its_local_day_unless_the_camera_knew_better(tmp_path):
    (tmp_path / "a.jpg.json").write_text(json.dumps(TAKEOUT))
    description = described(write_photo(tmp_path / "a.jpg"))
    assert (description.title, description.description, description.tags) == ("", "Picnic", ("Grandma",))
    assert description.capture == Capture(datetime(2020, 9, 14, 0, 26, 40), 720, -36.85, 174.76)
    own = datetime(2020, 1, 1, 9)
    assert described(write_photo(tmp_path / "a.jpg", taken_at=own)).capture == Capture(own, 780, -36.85, 174.76)


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    return write_photo(tmp_path_factory.mktemp("photo") / "a.jpg")


KEYS = st.sampled_from([*TAKEOUT, "timestamp", "latitude", "longitude", "name", "tags", "chapters", "v3cId", "1"])
VALUES = st.none() | st.floats() | st.integers() | st.text(st.characters(), max_size=4)


@given(st.dictionaries(KEYS, st.recursive(VALUES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner))))
def test_json_of_any_shape_gives_storable_text(photo, record):
    description = beside(photo, ".jpg.json", json.dumps(record))
    assert b"\0" not in "".join([description.title, description.description, *description.tags]).encode()


@pytest.mark.parametrize(
    ("stem", "taken_at"),
    [
        ("IMG_20230509_124146", datetime(2023, 5, 9, 12, 41, 46)),
        ("PXL_20230509_124146123", datetime(2023, 5, 9, 12, 41, 46)),
        ("Screenshot 2023-05-09 at 1.41.46\u202fPM", datetime(2023, 5, 9, 13, 41, 46)),
        ("b00000198_21i6bq_20150313_073345e", datetime(2015, 3, 13, 7, 33, 45)),
        ("IMG-20230509-WA0001", datetime(2023, 5, 9, 12)),
        ("20231345_124146", None),
        ("000000201901", None),
    ],
)
def test_a_name_can_give_the_time(stem, taken_at):
    assert capture_in_name(stem).taken_at == taken_at


def test_a_name_gives_the_zone_of_a_video_that_knows_only_utc(tmp_path):
    path = write_shots(tmp_path / "VID_20200102_013000.mp4", [1], tags={"creation_time": "2020-01-01T20:00:02Z"})
    assert described(path).capture == Capture(datetime(2020, 1, 2, 1, 30), 330)


def test_real_sidecars_are_read(shared, video):
    def with_sample(sample, name):
        copy = shutil.copyfile(shared / "formats" / sample, video.with_name(name))
        description = described(video)
        copy.unlink()
        assert not description.problems
        return description

    download = json.loads((shared / "formats/ytdlp/example.info.json").read_bytes())
    assert with_sample("ytdlp/example.info.json", "00007.info.json").title == download["title"]
    assert with_sample("trecvid/nasa_meta.xml", "00007_meta.xml").description == "Search NASA Images: Advanced Search"
    assert with_sample("takeout/DSC_0238.JPG.json", "00007.mp4.json").capture.taken_at == datetime(2023, 10, 6, 8, 30)
    assert "lemon drops" in with_sample("vbs/v3c1_asr_00004.json", "00007.json").cues[0].text
