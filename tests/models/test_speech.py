import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.media import silence, tone, write_shots, write_video
from tapseek.errors import TapseekError
from tapseek.media.cues import MAX_CUE_SECONDS
from tapseek.media.records import Cue
from tapseek.media.sound import mono_samples
from tapseek.models import speech
from tapseek.models.speech import RATE, Transcriber, blocks, without_loops
from tapseek.models.whisper_files import whisper_folder


def test_words_are_heard_at_their_time_in_a_late_starting_track(shared, tmp_path, monkeypatch):
    whisper_folder()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr(speech, "blocks", lambda pieces: blocks(pieces, seconds=10))
    voice = np.concatenate(list(mono_samples(shared / "formats/speech/1089-134686-0001.flac", RATE)))
    sound = np.hstack([silence(12), voice, tone(5)])
    path = write_shots(tmp_path / "a.mkv", seconds=8, start=100, sound=sound, sound_start=102)
    reached = []
    cues = Transcriber(threads=2).transcribe(path, reached.append)
    assert "his belly" in " ".join(cue.text for cue in cues).lower()
    assert all(13.5 < cue.start <= cue.end < 14.5 + len(voice) / RATE for cue in cues)
    assert all(cue.end - cue.start <= MAX_CUE_SECONDS for cue in cues)
    assert reached == sorted(reached)


def test_a_short_noisy_clip_is_heard_again_when_the_quick_pass_loops(shared):
    cues = Transcriber(threads=2).transcribe(shared / "data/clips/media/friday.mp4")
    assert "stolen the crown" in " ".join(cue.text for cue in cues)


def test_sound_without_a_voice_gives_no_words_and_loads_no_model(tmp_path, monkeypatch):
    monkeypatch.setattr(speech, "whisper_folder", lambda: pytest.fail("Whisper was loaded"))
    noise = np.random.default_rng(0).normal(0, 0.1, 5 * RATE).astype(np.float32)
    tune = np.hstack([tone(0.4, pitch) + tone(0.4, pitch * 1.5) for pitch in (262, 330, 392, 523) * 4])
    for sound in (None, silence(5), noise, tune):
        assert Transcriber().transcribe(write_shots(tmp_path / "a.mp4", sound=sound)) == []
    assert Transcriber().transcribe(write_video(tmp_path / "a.wav", sound=tone(0.001), sound_codec="pcm_s16le")) == []


def test_a_model_that_cannot_be_prepared_is_explained_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TAPSEEK_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(TapseekError, match="needs the network"):
        whisper_folder("nobody/nothing")
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]


@given(st.lists(st.integers(1, 3 * RATE), max_size=8))
def test_blocks_keep_every_sample_at_its_time(lengths):
    samples = np.arange(sum(lengths), dtype=np.float32)
    found = list(blocks(np.split(samples, np.cumsum(lengths)[:-1]), seconds=2))
    assert all(block[0] == round(start * RATE) for start, block in found)
    assert sum(len(block) for _, block in found) == len(samples)


def test_a_block_ends_in_a_pause():
    (_, first), _ = blocks([tone(7), silence(0.5), tone(2.5)], seconds=10)
    assert 7 < len(first) / RATE < 7.5


@pytest.mark.parametrize(
    ("heard", "kept"),
    [("no no no way", "no no no way"), ("so " + "I go " * 30 + "home", "so I go I go I go home")],
)
def test_loops_are_cut_short(heard, kept):
    words = [Cue(number, number + 1, word) for number, word in enumerate(heard.split())]
    assert " ".join(word.text for word in without_loops(words)) == kept
