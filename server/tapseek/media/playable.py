"""What both iPad Safari and Chromium play, at the times and in the orientation that indexing saw."""

from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer

from tapseek.media import container as recordings
from tapseek.media.picture import Display

H264_PROFILES = ("Constrained Baseline", "Baseline", "Main", "High")
MAX_PLAYED_PIXELS = 4096 * 2304
MP3_FRAMES_CHECKED = 2000
MAX_START_OFFSET = 0.1  # seconds; players disagree on what a later first timestamp means


def plays_as_it_is(path: Path, container: InputContainer, display: Display | None) -> bool:
    video, audio = recordings.video_stream(container), recordings.audio_stream(container)
    if abs(recordings.origin(container)) > MAX_START_OFFSET:
        return False
    if video is None or display is None:
        return audio is not None and _sound_file_plays(path, container, audio)
    return (
        _is_mp4(path, container)
        and len(container.streams.video) == 1
        and picture_plays(video, display)
        and starts_at_once(container, video)
        and (audio is None or sound_plays(audio))
    )


def picture_plays(stream: av.VideoStream, display: Display) -> bool:
    codec = stream.codec_context
    return (
        codec.name == "h264"
        and codec.profile in H264_PROFILES
        and codec.pix_fmt in ("yuv420p", "yuvj420p")
        and codec.width * codec.height <= MAX_PLAYED_PIXELS
        and not (display.is_hdr or display.is_mirrored or display.is_interlaced)
    )


def sound_plays(stream: av.AudioStream) -> bool:
    return stream.codec_context.name == "aac" and stream.codec_context.profile in ("LC", "HE-AAC", "HE-AACv2")


def starts_at_once(container: InputContainer, stream: av.VideoStream) -> bool:
    start = float((stream.start_time or 0) * (stream.time_base or 0))
    return start - recordings.origin(container) <= MAX_START_OFFSET


def _sound_file_plays(path: Path, container: InputContainer, audio: av.AudioStream) -> bool:
    if path.suffix.lower() != f".{container.format.name}":
        return _is_mp4(path, container) and sound_plays(audio)
    if container.format.name == "mp3":
        # Players find a time in MP3 by arithmetic, which is many seconds out when the bit rate varies.
        sizes = [packet.size for packet in islice(recordings.packets(container, audio), MP3_FRAMES_CHECKED)][:-1]
        return max(sizes, default=0) - min(sizes, default=0) <= 1
    return container.format.name == "wav" and audio.codec_context.name == "pcm_s16le"


def _is_mp4(path: Path, container: InputContainer) -> bool:
    # The suffix matters too, since it decides the media type that the server announces.
    return container.format.name.startswith("mov") and path.suffix.lower() in (".mp4", ".m4v", ".m4a", ".mov")
