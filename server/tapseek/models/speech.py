"""What is said in a recording, by Whisper. It only hears the stretches in which a voice was detected."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tapseek.media.cues import cues_from_words
from tapseek.media.records import Cue
from tapseek.media.sound import mono_samples
from tapseek.models.onnx import silence_onnx_runtime
from tapseek.models.whisper_files import whisper_folder

RATE = 16_000
BLOCK_SECONDS = 300  # of sound in memory at a time
PAUSE_SEARCH_SECONDS = 10  # a block ends at the quietest moment this near to its end
VOICE_OPTIONS: dict[str, Any] = {"min_speech_duration_ms": 250, "min_silence_duration_ms": 1000, "speech_pad_ms": 300}
MIN_LOG_PROBABILITY = -1.0  # of a window's tokens on average; below it Whisper is guessing
MAX_NO_SPEECH = 0.6
MIN_WORD_PROBABILITY = 0.5  # on average, for a segment that Whisper itself doubts to be speech
MAX_REPEATS = 3
MAX_LOOP_WORDS = 12

# Whisper learnt from subtitles, and answers noise with their credits and their notes on sounds.
_INVENTED = re.compile(
    r"\W*(you|thanks? (you )?(so much |very much )?for watching.*|(please )?(like and )?subscribe.*"
    r"|(subtitles?|captions?|transcri\w+) by.*|.*amara\.org.*|music|applause|[\[(*♪].*[\])*♪])?\W*",
    re.IGNORECASE,
)


class Transcriber:
    def __init__(self, threads: int = 0) -> None:
        """With 0 `threads`, CTranslate2 chooses."""
        self._threads = threads

    def transcribe(self, path: Path, on_progress: Callable[[float], None] | None = None) -> list[Cue]:
        """Cues of a few seconds each, in the language spoken. `on_progress` gets the seconds reached."""
        report = on_progress or (lambda seconds: None)
        cues: list[Cue] = []
        for start, block in blocks(mono_samples(path, RATE)):
            for segment in self._segments(block):
                report(start + float(segment.end))
                if _is_credible(segment):
                    words = [Cue(start + float(w.start), start + float(w.end), w.word) for w in segment.words]
                    # Whisper's words bring their own spaces, in the languages that have them.
                    cues += cues_from_words(without_loops(words), separator="")
            report(start + len(block) / RATE)
        return without_loops(cues)

    def _segments(self, block: np.ndarray) -> Iterable[Any]:
        if not block.any():
            return ()
        silence_onnx_runtime()
        from faster_whisper.transcribe import restore_speech_timestamps
        from faster_whisper.vad import VadOptions, get_speech_timestamps

        voiced = get_speech_timestamps(block, VadOptions(**VOICE_OPTIONS))
        if not voiced:
            return ()
        voice = np.concatenate([block[stretch["start"] : stretch["end"]] for stretch in voiced])
        return restore_speech_timestamps(self._whisper.hear(voice), voiced, RATE)

    @cached_property
    def _whisper(self) -> Any:
        from tapseek.models.whisper_model import Whisper

        return Whisper(str(whisper_folder()), "cpu", compute_type="int8", cpu_threads=self._threads)


def blocks(pieces: Iterable[np.ndarray], seconds: float = BLOCK_SECONDS) -> Iterator[tuple[float, np.ndarray]]:
    """The samples in blocks that end in a pause, each with its starting time."""
    held: list[np.ndarray] = []
    start = length = 0
    for piece in pieces:
        held.append(piece)
        length += len(piece)
        if length >= seconds * RATE:
            samples = np.concatenate(held)
            cut = _quietest(samples)
            yield start / RATE, samples[:cut]
            held, start, length = [samples[cut:].copy()], start + cut, length - cut
    if length:
        yield start / RATE, np.concatenate(held)


def _quietest(samples: np.ndarray) -> int:
    step = RATE // 5
    steps = min(PAUSE_SEARCH_SECONDS * RATE, len(samples) // 2) // step
    loudness = np.square(samples[-steps * step :]).reshape(steps, step).sum(axis=1)
    return len(samples) - (steps - int(loudness.argmin())) * step + step // 2


def _is_credible(segment: Any) -> bool:
    if not segment.words or segment.avg_logprob < MIN_LOG_PROBABILITY or _INVENTED.fullmatch(segment.text):
        return False
    confidence = float(np.mean([word.probability for word in segment.words]))
    return segment.no_speech_prob <= MAX_NO_SPEECH or confidence >= MIN_WORD_PROBABILITY


def without_loops(cues: list[Cue]) -> list[Cue]:
    """Keeps the first few rounds of words or cues that repeat without end."""
    kept: list[Cue] = []
    texts: list[str] = []
    for cue in cues:
        kept.append(cue)
        texts.append(re.sub(r"\W", "", cue.text.lower()))
        for period in range(1, MAX_LOOP_WORDS + 1):
            if texts[-period * (MAX_REPEATS + 1) :] == texts[-period:] * (MAX_REPEATS + 1):
                del kept[-period:], texts[-period:]
                break
    return kept
