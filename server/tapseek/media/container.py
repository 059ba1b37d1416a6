"""Opens recordings with FFmpeg, and decodes them on one clock that starts at the container's first instant."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from tapseek.errors import UnreadableError

# Playlist formats (HLS, DASH, concat) are left out: they would make FFmpeg open other files and addresses.
DEMUXERS = "aac,ac3,aiff,amr,asf,avi,caf,dv,flac,flv,gif,matroska,mov,mp3,mpeg,mpegts,mpegvideo,mxf,ogg,rm,w64,wav"
MAX_FRAME_PIXELS = 8192 * 8192
MAX_SECONDS = 7 * 24 * 3600
MAX_JUMP = 10.0  # seconds; in a broadcast or camcorder stream a longer gap is a restarted clock
SEEK_MARGIN = 1.0  # seconds; seeking goes by decoding times, which run a little ahead of the times shown
MAX_BAD_PACKETS = 1000  # in a row


@contextmanager
def open_recording(path: Path) -> Iterator[InputContainer]:
    options = {"format_whitelist": DEMUXERS, "protocol_whitelist": "file"}
    try:
        container = av.open(f"file:{path}", container_options=options, metadata_errors="replace")
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise UnreadableError(error.strerror or str(error)) from error
    except av.FFmpegError as error:
        raise UnreadableError("it is not a video or sound file, or it is damaged or unfinished") from error
    with container:
        yield container


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The main moving picture. Cover art and chapter pictures do not count."""
    stills = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & stills]
    return max(streams, key=_preference, default=None)


def required_video(container: InputContainer) -> av.VideoStream:
    stream = video_stream(container)
    if stream is None:
        raise UnreadableError("it holds no pictures")
    return stream


def audio_stream(container: InputContainer) -> av.AudioStream | None:
    streams = [stream for stream in container.streams.audio if stream.codec_context and stream.codec_context.channels]
    return max(streams, key=_preference, default=None)


def _preference(stream: Stream) -> tuple[bool, bool]:
    return stream.codec_context is not None, bool(stream.disposition & Disposition.default)


def origin(container: InputContainer) -> float:
    """The timestamp, in seconds, that counts as time 0."""
    return (container.start_time or 0) / av.time_base


def seek(container: InputContainer, stream: Stream, time: float) -> None:
    """Goes to a place from which decoding reaches `time`. Without a trusty index it stays where it is."""
    if time > 0 and stream.time_base and has_index(container):
        container.seek(int((time + origin(container)) / stream.time_base), stream=stream)


def has_index(container: InputContainer) -> bool:
    return container.format.name.startswith(("mov", "matroska"))


def may_restart(container: InputContainer) -> bool:
    return container.format.name in ("mpeg", "mpegts")


def packets(container: InputContainer, *streams: Stream) -> Iterator[av.Packet]:
    """The streams' packets, as far as the file can be read."""
    try:
        yield from (packet for packet in container.demux(*streams) if packet.size)
    except (av.InvalidDataError, av.EOFError, IndexError):  # PyAV raises the last when a stream appears midway
        return
    except av.FFmpegError as error:
        raise UnreadableError(f"reading stopped: {error.strerror}") from error


class Decoder:
    """Turns one stream's packets into frames with rising times. Damaged packets are passed over."""

    def __init__(self, container: InputContainer, stream: Stream) -> None:
        if stream.codec_context is None:
            raise UnreadableError("its codec is not supported; convert it to H.264")
        self._codec: Any = stream.codec_context
        self._is_video = stream.type == "video"
        if self._is_video and not self._codec.is_open:
            self._codec.thread_type = "AUTO"
            self._codec.options = {"max_pixels": str(MAX_FRAME_PIXELS)}
        self._tick = float(stream.time_base or 0)
        self._shift = -origin(container)
        self._may_restart = may_restart(container)
        # AVI stores no display times, and those that FFmpeg makes up are out of order when there are B-frames.
        self._uses_dts = self._is_video and container.format.name == "avi"
        self._step = 1 / float(getattr(stream, "guessed_rate", None) or 25)
        self._last: float | None = None
        self._failures = 0

    def decode(self, packet: av.Packet | None) -> Iterator[tuple[float, Any]]:
        """The frames that are ready, with their times. None asks for the last ones."""
        try:
            frames = self._codec.decode(packet) if self._failures < MAX_BAD_PACKETS else []
            self._failures = 0 if frames else self._failures
        except av.FFmpegError:
            self._failures += 1
            return
        for frame in frames:
            time = self._time(frame.dts if self._uses_dts else frame.pts)
            if not self._is_video:
                self._step = frame.samples / frame.sample_rate
            if (self._last is None or time > self._last) and time < MAX_SECONDS:
                self._last = time
                yield time, frame

    def _time(self, stamp: int | None) -> float:
        expected = 0.0 if self._last is None else self._last + self._step
        if stamp is None:
            return expected
        time = stamp * self._tick + self._shift
        if self._may_restart and self._last is not None and not -0.5 < time - expected < MAX_JUMP:
            self._shift += expected - time
            return expected
        return time


def decode(container: InputContainer, stream: Stream) -> Iterator[tuple[float, Any]]:
    """Every frame of the stream from the present position, with its time."""
    decoder = Decoder(container, stream)
    for packet in packets(container, stream):
        yield from decoder.decode(packet)
    yield from decoder.decode(None)


def first_frame(frames: Iterator[tuple[float, Any]]) -> tuple[float, Any]:
    first = next(frames, None)
    if first is None:
        raise UnreadableError("none of it can be decoded; it is damaged or copy-protected")
    return first
