import os
import sys
from datetime import datetime
from itertools import pairwise

import av
import numpy as np
import pytest
from av.video.reformatter import ColorTrc
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from support.media import difference, panning, scene, still, tone, write_shots, write_video
from tapseek.errors import UnreadableError
from tapseek.media.bars import without_bars
from tapseek.media.keyframes import MAX_SPACING, frames_at, keyframes
from tapseek.media.probe import probe
from tapseek.media.records import Capture
from tapseek.media.tables import read_table
from tapseek.media.tone import tone_curve

BLACK = Image.new("RGB", (160, 120))


def chosen(path, **options):
    return list(keyframes(path, probe(path), min_side=64, **options))


def shot_starts(frames):
    return sorted({frame.shot_start for frame in frames})


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.mp4", {"fps": 3}),
        ("a.mp4", {"fps": 30}),
        ("a.mp4", {"start": 10}),
        ("a.mkv", {}),
        ("a.ts", {"start": 100}),
        ("a.avi", {"fps": 25}),
        ("a.avi", {"codec": "mpeg4"}),
        ("a.mpg", {"codec": "mpeg2video", "fps": 25}),
    ],
)
def test_each_shot_gets_its_own_picture_and_can_be_fetched_again(tmp_path, name, settings):
    path = write_shots(tmp_path / name, **settings)
    facts, frames = probe(path), chosen(path)
    assert facts.duration == pytest.approx(6, abs=0.11)
    assert shot_starts(frames) == pytest.approx([0, 2, 4], abs=0.15)
    assert all(difference(frame.image, scene(seed)) < 6 for frame, seed in zip(frames, (1, 2, 3), strict=True))
    again = frames_at(path, facts, [frame.time for frame in frames], min_side=64)
    assert [image.tobytes() for image in again] == [frame.image.tobytes() for frame in frames]


def test_fetching_far_apart_frames_gives_the_same_pictures(tmp_path):
    path = write_video(tmp_path / "a.mp4", panning(1, 60), options={"g": "20", "preset": "veryfast"})
    wanted = chosen(path)[::5]
    again = frames_at(path, probe(path), [frame.time for frame in wanted], min_side=64)
    assert [image.tobytes() for image in again] == [frame.image.tobytes() for frame in wanted]


def test_motion_is_covered_densely_and_a_still_picture_sparsely(tmp_path):
    moving = chosen(write_video(tmp_path / "a.mp4", panning(1, 12)))
    unmoving = chosen(write_video(tmp_path / "b.mp4", still(scene(1), 60, 2), fps=2))
    assert shot_starts(moving) == shot_starts(unmoving) == [0]
    assert len(moving) == 5
    assert 3 <= len(unmoving) <= 5
    assert max(b.time - a.time for a, b in pairwise(unmoving)) < MAX_SPACING + 2


def test_black_frames_are_used_only_when_there_is_nothing_else(tmp_path):
    frames = chosen(write_video(tmp_path / "a.mp4", still(BLACK, 2) + still(scene(1), 2) + still(BLACK, 2)))
    assert [(frame.shot_start, 2 < frame.time < 4) for frame in frames] == [(0, True)]
    assert len(chosen(write_video(tmp_path / "b.mp4", still(BLACK, 3)))) == 1


def test_a_flash_is_no_cut(tmp_path):
    frames = still(scene(1), 4)
    frames[20] = Image.new("RGB", BLACK.size, "white")
    assert shot_starts(chosen(write_video(tmp_path / "a.mp4", frames))) == [0]


def test_master_shots_replace_detection_and_progress_is_reported(tmp_path):
    reached = []
    frames = chosen(write_shots(tmp_path / "a.mp4"), shot_starts=(0.083, 1, 5), on_progress=reached.append)
    assert shot_starts(frames) == [0, 1, 5]
    assert reached == sorted(reached)
    assert reached[-1] > 5


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("rotation", [0, 90, 180, -90])
def test_rotation_and_mirroring_are_applied(tmp_path, rotation, mirrored):
    path = write_shots(tmp_path / "a.mp4", [1], 0.5, rotation=rotation, mirrored=mirrored)
    shown = scene(1).rotate(rotation, expand=True)
    shown = shown.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else shown
    facts = probe(path)
    assert (facts.width, facts.height, facts.playable) == (*shown.size, not mirrored)
    assert difference(chosen(path)[0].image, shown) < 6


def test_sound_alone_gives_keyframes_without_pictures_even_with_cover_art(tmp_path):
    with av.open(str(tmp_path / "a.mp3"), "w") as container:
        audio, cover = container.add_stream("libmp3lame", 16_000, layout="mono"), container.add_stream("png")
        cover.width, cover.height, cover.pix_fmt = 160, 120, "rgb24"
        container.mux(cover.encode(av.VideoFrame.from_image(scene(1))) + cover.encode(None))
        frame = av.AudioFrame.from_ndarray(tone(31)[None], "fltp", "mono")
        frame.sample_rate = 16_000
        container.mux(audio.encode(frame) + audio.encode(None))
    assert probe(tmp_path / "a.mp3").kind == "audio"
    assert [(frame.time, frame.image) for frame in chosen(tmp_path / "a.mp3")] == [(0, None), (10, None), (20, None)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
def test_a_cut_off_video_gives_what_is_there(tmp_path, name):
    options = {"movflags": "faststart"} if name == "a.mp4" else {}
    path = write_video(tmp_path / name, panning(1, 30), container_options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    duration = probe(path).duration
    assert 8 < duration < 22
    assert duration - 4 < chosen(path)[-1].time <= duration


def test_streams_joined_end_to_end_have_one_clock(tmp_path):
    parts = [write_shots(tmp_path / f"{seed}.ts", [seed], 3).read_bytes() for seed in (1, 2)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    assert probe(tmp_path / "joined.ts").duration == pytest.approx(6, abs=0.2)
    assert shot_starts(chosen(tmp_path / "joined.ts")) == pytest.approx([0, 3], abs=0.2)


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:6,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
)
def test_a_playlist_cannot_bring_in_another_file(tmp_path, playlist):
    write_shots(tmp_path / "other.ts")
    (tmp_path / "a.mp4").write_text(playlist)
    with pytest.raises(UnreadableError):
        probe(tmp_path / "a.mp4")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_any_bytes_can_be_in_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    odd = write_shots(tmp_path / "a.mp4").rename(os.fsdecode(b"concat:caf\xe9 %d?#.mp4"))
    assert len(chosen(odd)) == 3


@pytest.fixture(scope="module")
def whole_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    return [write_shots(folder / f"a.{suffix}", [1, 2], 1, sound=tone(2)) for suffix in ("mp4", "mkv", "ts", "avi")]


@settings(max_examples=120)
@given(which=st.integers(0, 3), seed=st.integers(0, 10**6), count=st.integers(1, 200))
def test_a_damaged_video_gives_ordered_keyframes_or_is_refused(whole_files, which, seed, count):
    data = np.fromfile(whole_files[which], np.uint8)
    random = np.random.default_rng(seed)
    data[random.integers(0, len(data), count)] = random.integers(0, 256, count)
    path = whole_files[which].with_stem("damaged")
    data.tofile(path)
    try:
        frames = chosen(path)
    except UnreadableError:
        return
    assert frames
    assert all(0 <= frame.shot_start <= frame.time for frame in frames)
    assert all(a.time <= b.time and a.shot_start <= b.shot_start for a, b in pairwise(frames))


@pytest.mark.parametrize(
    ("tags", "capture"),
    [
        ({"location": "+35.68+139.69/"}, Capture(datetime(2020, 1, 2, 5), 540, 35.68, 139.69)),
        ({"location": "+00.00+000.00/"}, Capture(datetime(2020, 1, 1, 20), 0, zone_unknown=True)),
    ],
)
def test_a_time_in_utc_moves_to_the_clock_of_the_place(tmp_path, tags, capture):
    path = write_shots(tmp_path / "a.mkv", [1], 0.5, tags={"creation_time": "2020-01-01T20:00:00Z"} | tags)
    assert probe(path).capture == capture


def test_real_videos_give_their_expected_size_length_and_position(shared):
    header, *rows = read_table(shared / "formats/video/expected.tsv")
    true_lengths = {"sample_fragmented.mp4": 1.07, "bbb_800x640_768kbps_30fps_avc_2b_firstpts_10_sec.mp4": 4}
    for row in (dict(zip(header, row, strict=False)) for row in rows):
        facts = probe(shared / "formats/video" / row["file"])
        assert facts.duration == pytest.approx(true_lengths.get(row["file"], float(row["duration_s"])), abs=0.05)
        assert (facts.capture.lat is not None) == bool(row.get("location"))
        if row["coded"]:
            (width, height), (wide, high) = (
                map(int, row["coded"].split("x")),
                map(int, (row["sar"] or "1:1").split(":")),
            )
            size = (width * wide // high, height)
            assert (facts.width, facts.height) == (size[::-1] if row["rotation"] else size)


def test_an_iphone_clip_has_its_local_time_and_is_not_washed_out(shared):
    path = shared / "formats/video/dolbyVision-hdr.MOV"
    assert probe(path).capture == Capture(datetime(2023, 5, 9, 12, 41, 46), 60, 51.5334, -0.1255)
    with av.open(str(path)) as container:
        untouched = np.asarray(next(container.decode(video=0)).to_image())
    shown = np.asarray(chosen(path)[0].image)
    assert np.median(shown) > np.median(untouched)
    assert (shown == 255).mean() < 0.01


@pytest.mark.parametrize(("transfer", "white"), [(ColorTrc.SMPTE2084, 148), (ColorTrc.ARIB_STD_B67, 191)])
def test_hdr_white_becomes_bright_and_leaves_room_for_highlights(transfer, white):
    greys = Image.linear_gradient("L").convert("RGB").filter(tone_curve(transfer))
    levels = np.asarray(greys)[:, 0, 1].astype(int)
    assert (np.diff(levels) >= 0).all()
    assert levels[0] == 0
    assert 210 < levels[white] < 225 < 245 < levels[255]


def test_the_cuts_of_a_real_film_are_found(shared):
    starts = shot_starts(chosen(shared / "data/clips/media/tears-of-steel-battle-clip-medium.webm"))
    by_pyscenedetect = [2.17, 6.58, 9.21, 12.88, 29.79, 32.83, 36.33, 46.96, 50.12, 51.42, 53.5, 56.04, 57.42, 65.46]
    assert all(min(abs(start - cut) for start in starts) < 0.1 for cut in by_pyscenedetect)
    assert len(starts) <= 22


def test_only_paired_black_bars_are_removed():
    def framed(box):
        picture = Image.new("RGB", (200, 100))
        picture.paste("grey", box)
        return without_bars(picture).size

    assert framed((50, 0, 150, 100)) == (100, 100)
    assert framed((0, 60, 200, 100)) == framed((95, 45, 105, 55)) == framed((0, 0, 0, 0)) == (200, 100)
