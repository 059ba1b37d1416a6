import json
import re
import shutil
import subprocess
import sys

import av
import jellyfish
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from tapseek.demo import EXAMPLES, calibration_pictures, write_library
from tapseek.demo.pans import HEIGHT, WIDTH, render_view
from tapseek.demo.recipes import recipes
from tapseek.errors import TapseekError


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo") / "not yet" / "vidéos"
    write_library(folder)
    return folder


def modification_times(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.iterdir()}


def items_saying(folder, word, suffixes):
    """The items with a word of the same sound in their files of these kinds."""
    return {
        path.name.split(".")[0]
        for path in folder.iterdir()
        if path.suffix in suffixes
        and jellyfish.nysiis(word) in map(jellyfish.nysiis, re.findall(r"[^\W\d_]+", path.read_text(encoding="utf-8")))
    }


def test_every_photo_and_video_has_a_title_and_a_credit(folder):
    media = [*folder.glob("*.jpg"), *folder.glob("*.mp4")]
    credits = (folder / "CREDITS.txt").read_text(encoding="utf-8")
    assert len(media) == 21
    for path in media:
        assert json.loads(path.with_suffix(".info.json").read_bytes())["title"]
        assert f"\n{path.name}\n  " in credits
    for source in recipes().sources.values():
        assert f"{source.author}\n    {source.licence}" in credits
    assert "made up for the demo" in credits


def test_photos_carry_their_time_and_place(folder):
    with Image.open(folder / "IMG_20220211_1802.jpg") as image:
        exif = image.getexif()
    times, place = exif.get_ifd(IFD.Exif), exif.get_ifd(IFD.GPSInfo)
    assert (times[Base.DateTimeOriginal], times[Base.OffsetTimeOriginal]) == ("2022:02:11 18:02:00", "-05:00")
    assert (place[GPS.GPSLatitudeRef], place[GPS.GPSLongitudeRef]) == ("N", "W")
    assert [float(part) for part in place[GPS.GPSLatitude]] == pytest.approx([28, 33, 43.56])
    assert [float(part) for part in place[GPS.GPSLongitude]] == pytest.approx([80, 34, 37.92])


@pytest.mark.parametrize("video", recipes().videos, ids=lambda video: video.name)
def test_videos_are_h264_and_outlast_their_subtitles(folder, video):
    with av.open(folder / f"{video.name}.mp4") as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")
        last_frame = max(frame.time for frame in container.decode(video=0))
    with av.open(folder / f"{video.name}.{video.subtitle_format}") as container:
        cues = [
            (packet.pts / 1000, (packet.pts + packet.duration) / 1000, bytes(packet).decode())
            for packet in container.demux()
            if packet.size
        ]
    assert cues == video.cues
    assert cues[-1][1] <= last_frame


def test_writing_again_touches_nothing(folder):
    before = modification_times(folder)
    write_library(folder)
    assert modification_times(folder) == before


def test_damaged_and_missing_files_are_restored_and_others_are_left_alone(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "holiday_reel.mp4").write_bytes(b"cut short")
    (copy / "IMG_20240518_0740.jpg").unlink()
    (copy / "mine.txt").write_text("kept")
    write_library(copy)
    assert (copy / "mine.txt").read_text() == "kept"
    assert [path.name for path in folder.iterdir() if path.read_bytes() != (copy / path.name).read_bytes()] == []


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(TapseekError, match=r"Cannot write the demo library to .*taken"):
        write_library(tmp_path / "taken")


@pytest.mark.parametrize("missing", [{"package": "not-installed"}, {"file": "skimage/data/gone.png"}])
def test_missing_media_says_what_to_install(missing):
    source = recipes().sources["cat"].model_copy(update=missing)
    with pytest.raises(TapseekError, match=f"pip install .*{source.package}"):
        source.path()


def test_each_example_rests_on_the_evidence_that_it_names(folder):
    visual, title, spoken, misspelt, sequence = EXAMPLES
    subtitles, sidecars = {".srt", ".vtt"}, {".json"}
    for word in visual.text.split():
        assert items_saying(folder, word, subtitles | sidecars) == set()
    assert items_saying(folder, title.text, sidecars) == {title.item}
    for example in (spoken, misspelt):
        assert items_saying(folder, example.text, subtitles) == {example.item}
        assert items_saying(folder, example.text, sidecars) == set()
    speech = (folder / f"{spoken.item}.srt").read_text(encoding="utf-8")
    assert spoken.text in speech
    assert misspelt.text not in speech
    assert [video.sources for video in recipes().videos if video.name == sequence.item] == [["motorcycle", "coffee"]]


def test_calibration_pictures_differ_from_each_other_and_not_between_calls():
    pictures = calibration_pictures()
    pixels = [picture.tobytes() for picture in pictures]
    assert {picture.mode for picture in pictures} == {"RGB"}
    assert len(set(pixels)) == 32
    assert [picture.tobytes() for picture in calibration_pictures()] == pixels


def test_the_packages_that_carry_the_media_are_not_imported():
    script = "import sys, tapseek.demo; tapseek.demo.calibration_pictures(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, text=True).stdout.split()
    assert "tapseek.demo" in modules
    assert not {"skimage", "sklearn", "skvideo"} & set(modules)


@given(x=st.floats(0, 1), y=st.floats(0, 1), share=st.floats(0.1, 1), height=st.integers(300, 700))
def test_a_view_anywhere_is_filled_by_the_picture(x, y, share, height):
    frame = render_view(Image.new("RGB", (512, height), "white"), (x, y, share))
    assert frame.getcolors() == [(WIDTH * HEIGHT, (255, 255, 255))]
