"""Runs Whisper, without most of the padding that it adds to short sound when that does no harm."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.transcribe import Segment

MAX_SHORT_SAMPLES = 20 * 16_000
# In spectrogram frames, a hundred to the second. Whisper was trained on padded windows, so some padding stays.
MIN_FRAMES = 1500
PADDING_FRAMES = 400
SURE_LOG_PROBABILITY = -0.6
LOOP_COMPRESSION = 2.4


class Whisper(WhisperModel):
    """For one thread at a time."""

    _trimming = False

    def hear(self, samples: np.ndarray) -> Iterable[Segment]:
        """Encoding a whole window of 30 seconds is most of the work for a clip of five, so that is tried last."""
        if len(samples) <= MAX_SHORT_SAMPLES:
            segments = list(self._segments(samples, trimming=True))
            if segments and all(map(_is_sure, segments)):
                return segments
        return self._segments(samples, trimming=False)

    def _segments(self, samples: np.ndarray, *, trimming: bool) -> Iterable[Segment]:
        self._trimming = trimming
        segments, _ = self.transcribe(
            samples,
            # The language is then detected in each window, without the extra encoder pass that None costs.
            language="en",
            multilingual=True,
            beam_size=1,
            temperature=0,  # sampling after a failure is slow, and would make two runs differ
            condition_on_previous_text=False,
            word_timestamps=True,
        )
        return segments

    def encode(self, features: np.ndarray) -> Any:
        if self._trimming:
            used = int(np.flatnonzero(features.any(axis=-2)).max(initial=0))
            features = np.ascontiguousarray(features[..., : max(MIN_FRAMES, used + used % 2 + PADDING_FRAMES)])
        return super().encode(features)


def _is_sure(segment: Segment) -> bool:
    return segment.avg_logprob >= SURE_LOG_PROBABILITY and segment.compression_ratio < LOOP_COMPRESSION
