"""What a file says about itself: its kind, shown size, length, time and place."""

import re
from datetime import UTC
from pathlib import Path

import av
from av.container import InputContainer

from tapseek.errors import UnreadableError
from tapseek.media import container as recordings
from tapseek.media.capture import make_capture, parse_moment
from tapseek.media.file_types import PHOTOS
from tapseek.media.photo import probe_photo
from tapseek.media.picture import Display
from tapseek.media.playable import plays_as_it_is
from tapseek.media.records import Capture, Facts

_ISO_6709 = re.compile(r"([+-]\d{1,2}(?:\.\d+)?)([+-]\d{1,3}(?:\.\d+)?)(?![\d.])")
_UNSET_CLOCK_YEARS = (1904, 1970)  # where MP4 and Unix start to count


def probe(path: Path) -> Facts:
    if path.suffix.lower() in PHOTOS:
        return probe_photo(path)
    with recordings.open_recording(path) as container:
        video, audio = recordings.video_stream(container), recordings.audio_stream(container)
        main = video or audio
        if main is None:
            raise UnreadableError("it holds neither pictures nor sound")
        _, first = recordings.first_frame(recordings.decode(container, main))
        display = Display(video, first) if video else None
        width, height = display.size if display else (None, None)
        return Facts(
            kind="video" if video else "audio",
            width=width,
            height=height,
            duration=round(_duration(path, container), 3),
            capture=_capture(container),
            has_sound=audio is not None,
            playable=plays_as_it_is(path, container, display),
        )


def _duration(path: Path, container: InputContainer) -> float:
    """Where the last packet ends. Headers are wrong in cut-off, streamed and variable-rate files."""
    stated = (container.duration or 0) / av.time_base
    if recordings.may_restart(container):
        return _measured_length(path)
    end = _last_packet_end(path, stated - 1) if recordings.has_index(container) else 0.0
    end = end or _last_packet_end(path, 0) or stated
    # A header that agrees is the more exact, since it knows about edit lists and padding.
    return min(stated if abs(stated - end) <= 1 and stated else end, recordings.MAX_SECONDS)


def _last_packet_end(path: Path, start: float) -> float:
    with recordings.open_recording(path) as container:
        streams = [s for s in (recordings.video_stream(container), recordings.audio_stream(container)) if s]
        try:
            recordings.seek(container, streams[0], start)
        except av.FFmpegError:
            return 0.0
        ends = (
            float((packet.pts + (packet.duration or 0)) * packet.time_base) - recordings.origin(container)
            for packet in recordings.packets(container, *streams)
            if packet.pts is not None and not packet.is_discard
        )
        return max(ends, default=0.0)


def _measured_length(path: Path) -> float:
    """The length of a stream whose clock may restart, as in recordings joined end to end."""
    with recordings.open_recording(path) as container:
        stream = recordings.video_stream(container) or recordings.audio_stream(container)
        assert stream and stream.time_base
        last, length, step = recordings.origin(container), 0.0, 0.0
        first = None if stream.start_time is None else float(stream.start_time * stream.time_base)
        for packet in recordings.packets(container, stream):
            if packet.dts is None:
                continue
            time, step = float(packet.dts * stream.time_base), float((packet.duration or 0) * stream.time_base)
            if first is not None:  # decoding times run ahead of display times
                length, last, first = first - last, time, None
            length += time - last if -0.5 < time - last < recordings.MAX_JUMP else step
            last = time
        return length + step


def _capture(container: InputContainer) -> Capture:
    tags = {key.lower(): value for key, value in container.metadata.items()}
    # Apple's own tag is the start of the recording, with its zone; creation_time may be when it was exported.
    moment = parse_moment(tags.get("com.apple.quicktime.creationdate", ""))
    if moment is None and (moment := parse_moment(tags.get("creation_time", ""))):
        if moment.year in _UNSET_CLOCK_YEARS:
            moment = None
        elif moment.tzinfo is None and container.format.name != "avi":  # cameras write their own clock into AVI
            moment = moment.replace(tzinfo=UTC)
    position = _ISO_6709.match(tags.get("com.apple.quicktime.location.iso6709") or tags.get("location", ""))
    return make_capture(moment, float(position[1]), float(position[2])) if position else make_capture(moment)
