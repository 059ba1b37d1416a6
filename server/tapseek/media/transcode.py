"""Writes a recording, or a part of it, as an MP4 with H.264 and AAC that starts at time 0 and has no metadata."""

import math
from fractions import Fraction
from pathlib import Path
from typing import Protocol

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.stream import Stream
from av.video.frame import PictureType
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from tapseek.errors import UnreadableError
from tapseek.media import container as recordings
from tapseek.media.picture import Display
from tapseek.media.playable import picture_plays, sound_plays, starts_at_once
from tapseek.media.sound import SoundTrack

SHORT_SIDE = 720
X264_OPTIONS = {"preset": "superfast", "crf": "24"}
RESTART_SECONDS = 2.0  # between the encoder's keyframes, so that seeking is quick
CLOCK = Fraction(1, 90_000)
SAMPLE_RATE = 48_000
MAX_REORDERED_FRAMES = 16
BT709_MATRIX = 1


class _Track(Protocol):
    finished: bool

    def add(self, packet: av.Packet | None) -> None:
        """Takes the next packet, or None after the last."""


class _UncopyableError(Exception):
    """The packets' times do not suit an MP4."""


def write_copy(path: Path, out: Path) -> None:
    """The whole recording. Streams that tablets play already are copied, which is far quicker."""
    try:
        _write(path, out, 0.0, math.inf, may_copy=True)
    except _UncopyableError:
        _write(path, out, 0.0, math.inf, may_copy=False)


def write_part(path: Path, out: Path, start: float, end: float) -> None:
    _write(path, out, start, end, may_copy=False)


def _write(path: Path, out: Path, start: float, end: float, *, may_copy: bool) -> None:
    with (
        recordings.open_recording(path) as source,
        av.open(f"file:{out}", "w", format="mp4", container_options={"movflags": "faststart"}) as target,
    ):
        video, audio = recordings.video_stream(source), recordings.audio_stream(source)
        may_copy = may_copy and source.format.name != "avi"  # which has no display times
        tracks: dict[Stream, _Track] = {}
        if video:
            display = _display(path)
            if may_copy and picture_plays(video, display) and starts_at_once(source, video):
                tracks[video] = _CopiedTrack(source, video, target)
            else:
                tracks[video] = _EncodedVideo(source, video, target, display, start, end)
        if audio:
            if may_copy and sound_plays(audio) and source.format.name.startswith(("mov", "matroska", "flv")):
                tracks[audio] = _CopiedTrack(source, audio, target)
            else:
                tracks[audio] = _EncodedSound(source, audio, target, start, end)
        if not tracks:
            raise UnreadableError("it holds neither pictures nor sound")
        target.start_encoding()
        recordings.seek(source, next(iter(tracks)), start - recordings.SEEK_MARGIN)
        for packet in recordings.packets(source, *tracks):
            if not tracks[packet.stream].finished:
                tracks[packet.stream].add(packet)
            elif all(track.finished for track in tracks.values()):
                break
        for track in tracks.values():
            track.add(None)


def _display(path: Path) -> Display:
    with recordings.open_recording(path) as container:
        stream = recordings.required_video(container)
        return Display(stream, recordings.first_frame(recordings.decode(container, stream))[1])


class _CopiedTrack:
    finished = False

    def __init__(self, source: InputContainer, stream: Stream, target: OutputContainer) -> None:
        self._target = target
        self._stream = target.add_stream_from_template(stream)
        self._tick = float(stream.time_base or 1)
        self._origin = round(recordings.origin(source) / self._tick)
        self._max_gap = recordings.MAX_JUMP / self._tick if recordings.may_restart(source) else math.inf
        self._last_dts: int | None = None

    def add(self, packet: av.Packet | None) -> None:
        if packet is None:
            return
        if packet.pts is None:
            raise _UncopyableError
        packet.pts -= self._origin
        if packet.dts is not None:
            packet.dts -= self._origin
        else:  # Matroska stores no decoding times, and FFmpeg cannot work out the first few
            packet.dts = packet.pts - MAX_REORDERED_FRAMES if self._last_dts is None else self._last_dts + 1
        if packet.pts < packet.dts or (
            self._last_dts is not None and not 0 < packet.dts - self._last_dts < self._max_gap
        ):
            raise _UncopyableError
        self._last_dts = packet.dts
        packet.stream = self._stream
        try:
            self._target.mux(packet)
        except ValueError as error:
            raise _UncopyableError from error


class _EncodedVideo:
    def __init__(
        self,
        source: InputContainer,
        stream: av.VideoStream,
        target: OutputContainer,
        display: Display,
        start: float,
        end: float,
    ) -> None:
        self.finished = False
        self._decoder = recordings.Decoder(source, stream)
        self._target, self._display, self._start, self._end = target, display, start, end
        rate = min(Fraction(stream.guessed_rate or 25).limit_denominator(1001), Fraction(60))
        self._stream = target.add_stream("libx264", rate, X264_OPTIONS, time_base=CLOCK)
        codec = self._stream.codec_context
        codec.width, codec.height = display.even_size(SHORT_SIDE)
        codec.pix_fmt, codec.time_base, codec.thread_type = "yuv420p", CLOCK, "AUTO"
        codec.colorspace, codec.color_range = BT709_MATRIX, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        codec.max_b_frames = 0  # so that each packet's duration can be given
        self._step = 1 / float(rate)
        self._held: tuple[float, av.VideoFrame] | None = None  # waits for the next frame, which ends it
        self._durations: dict[int, int] = {}
        self._written = 0
        self._restarted = 0

    def add(self, packet: av.Packet | None) -> None:
        for time, frame in self._decoder.decode(packet):
            self._write_held(until=time)
            self._held = time, frame
            self.finished = time >= self._end
        if packet is None:
            if self._held:
                self._write_held(until=self._held[0] + self._step)
            if not self._written:
                raise UnreadableError(f"it has no picture after {self._start:g} seconds")
            self._encode(None)

    def _write_held(self, until: float) -> None:
        # Rounding down keeps each frame on screen at the time that indexing gave it.
        end = math.floor((min(until, self._end) - self._start) / CLOCK + 1e-3)
        if self._held is None or end <= self._written:
            return
        frame = self._display.yuv(self._held[1], SHORT_SIDE)
        restarts = (self._written - self._restarted) * CLOCK >= RESTART_SECONDS
        self._restarted = self._written if restarts else self._restarted
        frame.pts, frame.time_base = self._written, CLOCK
        frame.pict_type = PictureType.I if restarts else PictureType.NONE
        self._durations[self._written], self._written = end - self._written, end
        self._encode(frame)

    def _encode(self, frame: av.VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._durations.pop(packet.pts or 0)
            self._target.mux(packet)


class _EncodedSound:
    def __init__(
        self, source: InputContainer, stream: av.AudioStream, target: OutputContainer, start: float, end: float
    ) -> None:
        self.finished = False
        self._decoder = recordings.Decoder(source, stream)
        self._layout = "mono" if stream.codec_context.channels == 1 else "stereo"
        self._track = SoundTrack(SAMPLE_RATE, self._layout, start)
        self._target = target
        self._stream = target.add_stream("aac", SAMPLE_RATE, {"aac_coder": "fast"}, layout=self._layout)
        self._wanted = (end - start) * SAMPLE_RATE
        self._written = 0

    def add(self, packet: av.Packet | None) -> None:
        for time, decoded in self._decoder.decode(packet):
            for samples in self._track.add(time, decoded):
                room = int(min(samples.shape[1], self._wanted - self._written))
                self.finished = room < samples.shape[1]
                if room > 0:
                    kept = np.ascontiguousarray(np.nan_to_num(samples[:, :room]))
                    frame = av.AudioFrame.from_ndarray(kept, "fltp", self._layout)
                    frame.sample_rate, frame.pts, frame.time_base = SAMPLE_RATE, self._written, Fraction(1, SAMPLE_RATE)
                    self._written += room
                    self._target.mux(self._stream.encode(frame))
        if packet is None:
            self._target.mux(self._stream.encode(None))
