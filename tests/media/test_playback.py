import io
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import av
import numpy as np
import pytest
from PIL import Image

from support.browser import chromium
from support.media import SAMPLE_RATE, difference, scene, silence, tone, write_photo, write_shots, write_video
from tapseek.errors import TapseekError, UnreadableError
from tapseek.media.discover import discover
from tapseek.media.keyframes import frames_at, keyframes
from tapseek.media.playback import PlaybackCache, write_clip, write_still
from tapseek.media.probe import probe
from tapseek.media.records import Capture
from tapseek.media.sound import mono_samples

SEEK = """async time => {
    const video = document.querySelector("video");
    const event = name => new Promise((resolve, reject) => {
        video.addEventListener(name, resolve, {once: true});
        video.addEventListener("error", () => reject(video.error.message), {once: true});
    });
    if (video.error) throw video.error.message;
    if (video.readyState < 2) await event("loadeddata");
    video.currentTime = time;
    await event("seeked");
    await new Promise(resolve => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return video.videoWidth / video.videoHeight;
}"""


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page(viewport={"width": 128, "height": 128})


def assert_player_shows_keyframes(page, path, folder, most=3):
    facts = probe(path)
    source = path if facts.playable else PlaybackCache(folder, None).copy_of(path, str(path), facts.kind)
    assert probe(source).playable, path
    html = folder / "player.html"
    style = "position: fixed; inset: 0; width: 128px; height: 128px; object-fit: fill"
    html.write_text(f'<video muted style="{style}" src="{source.as_uri()}"></video>')
    page.goto(html.as_uri())
    for frame, _ in zip(keyframes(path, facts, min_side=128), range(most), strict=False):
        aspect = page.evaluate(SEEK, frame.time)
        if frame.image:
            assert aspect == pytest.approx(facts.width / facts.height, rel=0.02), path
            # The allowance is for colour: browsers guess another matrix than FFmpeg when a file names none.
            assert difference(Image.open(io.BytesIO(page.screenshot())), frame.image) < 12, (path, frame.time)


def test_chromium_shows_each_real_sample_as_its_keyframes(page, shared, tmp_path):
    files = discover([shared / "formats/video"]).files
    assert files
    for file in files:
        assert_player_shows_keyframes(page, file.path, tmp_path, most=1 if "long" in file.path.name else 3)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("a.mp4", {"rotation": 90}),
        ("a.mp4", {"rotation": 90, "mirrored": True}),
        ("a.mp4", {"start": 7}),
        ("a.mp4", {"start": 1, "sound": tone(3), "sound_start": 0}),
        ("a.3gp", {"rotation": -90}),
        ("a.mkv", {"sound": tone(2), "sound_codec": "ac3"}),
        ("a.ts", {"start": 50, "sound": tone(2)}),
        ("a.avi", {}),
    ],
)
def test_chromium_shows_the_very_frame_of_a_keyframe(page, tmp_path, name, settings):
    every_frame_differs = [scene(seed) for seed in range(20)]
    assert_player_shows_keyframes(page, write_video(tmp_path / name, every_frame_differs, **settings), tmp_path)


def packets(path):
    with av.open(str(path)) as container:
        return [bytes(packet) for packet in container.demux(video=0)]


def test_a_picture_that_tablets_play_is_copied_without_encoding(tmp_path):
    path = write_shots(tmp_path / "a.mkv", sound=tone(6), sound_codec="flac", tags={"location": "+10.0+010.0/"})
    copy = PlaybackCache(tmp_path / "copies", None).copy_of(path, "a", "video")
    assert packets(copy) == packets(path)
    assert (probe(copy).has_sound, probe(copy).capture) == (True, Capture())


def test_streams_joined_end_to_end_play_through(tmp_path):
    parts = [write_shots(tmp_path / f"{seed}.ts", [seed], 3).read_bytes() for seed in (1, 2)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    copy = PlaybackCache(tmp_path, None).copy_of(tmp_path / "joined.ts", "a", "video")
    assert difference(next(frames_at(copy, probe(copy), [4], min_side=64)), scene(2)) < 6


def onset(path):
    return np.argmax(np.abs(np.concatenate(list(mono_samples(path, SAMPLE_RATE)))) > 0.1) / SAMPLE_RATE


@pytest.mark.parametrize("name", ["a.mkv", "a.ts", "a.mp4"])
def test_sound_keeps_its_time_in_copies_and_clips(tmp_path, name):
    path = write_shots(tmp_path / name, start=20, sound=np.hstack([silence(2), tone(2)]), sound_start=21)
    write_clip(path, tmp_path / "clip.mp4", 2.5, 5)
    copy = PlaybackCache(tmp_path / "copies", None).copy_of(path, "a", "video")
    assert [onset(path), onset(copy), onset(tmp_path / "clip.mp4")] == pytest.approx([3, 3, 0.5], abs=0.05)


def test_a_clip_holds_its_stretch_and_nothing_that_names_the_source(tmp_path):
    path = write_shots(tmp_path / "a.mp4", sound=tone(6), tags={"title": "secret"})
    write_clip(path, tmp_path / "clip.mp4", 2.05, 4)
    facts = probe(tmp_path / "clip.mp4")
    assert facts.duration == pytest.approx(1.95, abs=0.05)
    assert all(
        difference(image, scene(2)) < 6 for image in frames_at(tmp_path / "clip.mp4", facts, [0, 9], min_side=64)
    )
    assert b"secret" not in (tmp_path / "clip.mp4").read_bytes()


@pytest.mark.parametrize(("start", "end"), [(3, 3), (-1, 2), (60, 70)])
def test_an_impossible_clip_is_refused_and_leaves_no_file(tmp_path, start, end):
    with pytest.raises(TapseekError):
        write_clip(write_shots(tmp_path / "a.mp4"), tmp_path / "clip.mp4", start, end)
    assert [file.name for file in tmp_path.iterdir()] == ["a.mp4"]


def test_a_still_is_an_upright_jpeg_without_time_or_place(tmp_path):
    path = write_photo(tmp_path / "a.heic", orientation=6, taken_at=datetime(2020, 1, 1), position=(1, 2))
    write_still(path, tmp_path / "out.jpg")
    facts = probe(tmp_path / "out.jpg")
    assert (facts.width, facts.height, facts.capture, facts.playable) == (120, 160, Capture(), True)


def test_the_copy_unused_for_longest_makes_room(tmp_path):
    photo = write_photo(tmp_path / "a.tiff")
    size = PlaybackCache(tmp_path / "measure", None).copy_of(photo, "a", "photo").stat().st_size
    cache = PlaybackCache(tmp_path / "copies", 2 * size)
    first, second = cache.copy_of(photo, "1", "photo"), cache.copy_of(photo, "2", "photo")
    made = first.stat().st_mtime_ns
    cache.copy_of(photo, "1", "photo")
    third = cache.copy_of(photo, "../3", "photo")
    assert set((tmp_path / "copies").iterdir()) == {first, third} != {second}
    assert first.stat().st_mtime_ns == made
    assert PlaybackCache(tmp_path / "tiny", 1).copy_of(photo, "a", "photo").exists()


def test_threads_that_want_one_copy_share_it(tmp_path):
    path, cache = write_shots(tmp_path / "a.avi"), PlaybackCache(tmp_path / "copies", None)
    together = threading.Barrier(4)

    def fetch(_):
        together.wait()
        return cache.copy_of(path, "a", "video").stat().st_ino

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(fetch, range(4)))) == 1


def test_a_failed_copy_leaves_nothing(tmp_path):
    (tmp_path / "a.mp4").write_text("no video")
    with pytest.raises(UnreadableError):
        PlaybackCache(tmp_path / "copies", None).copy_of(tmp_path / "a.mp4", "a", "video")
    assert not list((tmp_path / "copies").iterdir())


@pytest.mark.parametrize(
    ("name", "codec", "playable"),
    [("a.wav", "pcm_s16le", True), ("a.m4a", "aac", True), ("a.mp3", "libmp3lame", True), ("a.opus", "libopus", False)],
)
def test_sound_files_play_or_get_a_copy(page, tmp_path, name, codec, playable):
    path = write_video(tmp_path / name, sound=tone(2), sound_codec=codec)
    assert probe(path).playable == playable
    assert_player_shows_keyframes(page, path, tmp_path)
