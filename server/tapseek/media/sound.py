"""Sound as samples whose position is their time: gaps are filled with silence and overlaps dropped."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np

from tapseek.media import container as recordings

MAX_DRIFT = 0.04  # seconds; timestamps are rounded, so smaller gaps are not real
MAX_GAP = 3600  # seconds; a longer one is a damaged timestamp


class SoundTrack:
    """Resamples frames to float32 arrays of channels by samples, the first of which belongs to time `start`."""

    def __init__(self, rate: int, layout: str, start: float = 0.0) -> None:
        self._rate, self._layout, self._start = rate, layout, start
        self._resampler: av.AudioResampler | None = None
        self._source: tuple[str, str, int] | None = None
        self._position = 0

    def add(self, time: float, frame: av.AudioFrame) -> Iterator[np.ndarray]:
        source = frame.format.name, frame.layout.name, frame.sample_rate
        if self._resampler is None or source != self._source:  # broadcasts switch between stereo and surround
            self._resampler, self._source = av.AudioResampler("fltp", self._layout, self._rate), source
        frame.pts = None
        late = round((time - self._start) * self._rate) - self._position
        if (abs(late) < MAX_DRIFT * self._rate and self._position) or late > MAX_GAP * self._rate:
            late = 0
        for resampled in self._resampler.resample(frame):
            samples = resampled.to_ndarray()
            pieces = [
                np.zeros((len(samples), min(self._rate, late - at)), np.float32) for at in range(0, late, self._rate)
            ]
            for piece in (*pieces, samples[:, max(0, -late) :]):
                if piece.size:
                    self._position += piece.shape[1]
                    yield piece
            late = min(0, late + samples.shape[1]) if late < 0 else 0


def mono_samples(path: Path, rate: int) -> Iterator[np.ndarray]:
    """The recording's sound from time 0, in small pieces. Nothing if it has none."""
    with recordings.open_recording(path) as container:
        stream = recordings.audio_stream(container)
        if stream is not None:
            track = SoundTrack(rate, "mono")
            for time, frame in recordings.decode(container, stream):
                yield from (samples[0] for samples in track.add(time, frame))
