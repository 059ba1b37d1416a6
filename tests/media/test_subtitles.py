import av
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.media import described, scene
from tapseek.errors import UnreadableError
from tapseek.media.records import Cue
from tapseek.media.subtitles import read_subtitles

SRT = (
    "1\n00:00:01,000 --> 00:00:02,500\n<i>Déjà vu</i> at the café,\n"
    "{\\an8}señor\n\n2\n00:03 --> 00:04\n10:30 to 11:30\n"
)
CUES = [Cue(1, 2.5, "Déjà vu at the café, señor"), Cue(3, 4, "10:30 to 11:30")]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("subtitles") / "a.srt"

    def read(text, encoding="utf-8"):
        path.write_bytes(text.encode(encoding))
        return read_subtitles(path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_make_no_difference(read, encoding, newline):
    assert read(SRT.replace("\n", newline), encoding) == CUES


@pytest.mark.parametrize(
    ("line", "encoding"), [("Привет, как твои дела сегодня", "cp1251"), ("今日はいい天気ですね", "shift_jis")]
)
def test_other_old_encodings_are_told_from_enough_text(read, line, encoding):
    text = "".join(f"00:{second}0 --> 00:{second}5\n{line}\n\n" for second in range(6))
    assert {cue.text for cue in read(text, encoding)} == {line}


def test_webvtt_notes_names_and_fillers_are_not_speech(read):
    text = (
        "WEBVTT\n\nNOTE first\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ann>Fish &amp; chips\n\n"
        "NOTE second\n\nnext\n00:03.000 --> 00:04.000\n[Music]\n"
    )
    assert read(text) == [Cue(1, 2, "Fish & chips")]


def test_rolling_captions_count_once(read):
    text = (
        "WEBVTT\n\n00:00.000 --> 00:01.990\n \none<00:00:00.500><c> two</c><00:00:01.000><c> three</c>\n\n"
        "00:01.990 --> 00:02.000\none two three\n \n\n00:02.000 --> 00:03.000\none two three\nfour\n\n"
        "00:09.000 --> 00:10.000\nfour\n"
    )
    assert [(cue.start, cue.text) for cue in read(text)] == [(0, "one two three"), (2, "four"), (9, "four")]


def test_substation_is_read(read):
    text = "[Script Info]\nScriptType: v4.00+\n[Events]\nDialogue: 0,0:00:01.00,0:00:02.00,A,,0,0,0,,{\\b1}Hi,\\Nall\n"
    assert read(text) == [Cue(1, 2, "Hi, all")]


def test_text_without_times_is_refused(read):
    with pytest.raises(UnreadableError, match="line of times"):
        read("just a transcript")


@given(st.lists(st.sampled_from([*SRT.split("\n"), "", "WEBVTT", "-->", "1:2 --> 99:99:99:9", "<", "NOTE", "é"])))
def test_any_jumble_gives_ordered_cues_or_a_reason(read, lines):
    try:
        cues = read("\n".join(lines))
    except UnreadableError:
        return
    assert all(cue.text and 0 <= cue.start <= cue.end for cue in cues)
    assert cues == sorted(cues, key=lambda cue: cue.start)


def test_embedded_subtitles_share_the_pictures_clock(tmp_path):
    (tmp_path / "source.txt").write_text("1\n00:00:11,000 --> 00:00:11,500\n<b>Hello</b>\n")
    with av.open(str(tmp_path / "source.txt")) as source, av.open(str(tmp_path / "a.mkv"), "w") as target:
        video, text = target.add_stream("mpeg4", 1), target.add_stream_from_template(source.streams[0])
        for second in (10, 11, 12):
            frame = av.VideoFrame.from_image(scene(1))
            frame.pts = second
            target.mux(video.encode(frame))
        target.mux(video.encode(None))
        packet = next(source.demux())
        packet.stream = text
        target.mux(packet)
    assert described(tmp_path / "a.mkv").cues == (Cue(1, 1.5, "Hello"),)


def test_real_subtitles_give_plain_words(shared):
    folder = shared / "formats/subtitles"
    for path in [*folder.glob("*.srt"), *folder.glob("*.vtt")]:
        cues = read_subtitles(path)
        assert cues, path
        assert not any(mark in cue.text for cue in cues for mark in ("-->", "<c", "</i>", "{\\an", "NOTE")), path
    rolling = " ".join(cue.text for cue in read_subtitles(folder / "youtube_rolling.en.vtt"))
    assert rolling.count("We tested for 167 days") == 1
    assert "ÉVÉNEMENTS" in read_subtitles(folder / "windows-1252.srt")[1].text
    assert len(read_subtitles(folder / "typical_no_hours_and_millis.srt")) == 3
    assert described(shared / "formats/video/sample_with_srt.mkv").cues
