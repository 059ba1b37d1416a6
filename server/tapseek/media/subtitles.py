"""Subtitle files and the text tracks inside a video, as cues of plain words."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pysubs2
from av.container import InputContainer
from av.stream import Discard, Disposition
from pysubs2.formats.subrip import SubripFormat

from tapseek.errors import UnreadableError
from tapseek.media import container as recordings
from tapseek.media.records import Cue
from tapseek.media.text_files import plain_text, read_text

MAX_TRACKS = 4  # a download can come with a hundred machine translations
TEXT_CODECS = ("ass", "mov_text", "srt", "ssa", "subrip", "text", "webvtt")
ROLL_GAP = 0.05  # seconds between a rolling caption and the one that repeats it

_STAMP = r"(?:\d{1,3}:)?\d{1,3}:\d{1,3}(?:[.,:]\d{1,3})?"
_FILLER = re.compile(r"\W*(music|applause|laughter|silence)?\W*", re.IGNORECASE)


class _LenientFormat(SubripFormat):
    """SRT and WebVTT. pysubs2's own pattern drops cues without hours, and takes word times for a new cue."""

    TIMESTAMP = re.compile(rf"^\s*({_STAMP})(?=\s*--?>)|--?>\s*({_STAMP})")

    @staticmethod
    def timestamp_to_ms(groups: Sequence[str]) -> int:
        clock, _, fraction = re.sub(r"[.,]|(?<=\d:\d\d:\d\d):", " ", "".join(groups)).partition(" ")
        seconds = sum(int(part) * 60**power for power, part in enumerate(reversed(clock.split(":"))))
        return seconds * 1000 + int(fraction.ljust(3, "0"))


def read_subtitles(path: Path) -> list[Cue]:
    """The cues of an SRT, WebVTT or SubStation file in time order, with rolling captions counted once."""
    text = read_text(path)
    events = pysubs2.SSAFile()
    if "[events]" in text.lower() and "-->" not in text:
        try:
            events = pysubs2.SSAFile.from_string(text, format_="ass")
        except (pysubs2.Pysubs2Error, ValueError, IndexError) as error:
            raise UnreadableError(f"it is not valid SubStation ({error}); save it as SRT") from error
    else:
        _LenientFormat.from_file(events, io.StringIO(text), "srt", keep_html_tags=True)
    is_webvtt = text.lstrip().startswith("WEBVTT")
    if not events and text.strip() and not is_webvtt:
        raise UnreadableError("it has no line of times such as 00:00:01,000 --> 00:00:04,000; save it as SRT")
    return _spoken_once(
        Cue(event.start / 1000, event.end / 1000, _payload(event.plaintext) if is_webvtt else event.plaintext)
        for event in events
        if event.is_text
    )


def embedded_subtitles(container: InputContainer) -> list[Cue]:
    """The cues of a recording's text tracks. Tracks of pictures (DVD, Blu-ray) are not read."""
    tracks = [
        stream
        for stream in container.streams.subtitles
        if stream.codec_context and stream.codec_context.name in TEXT_CODECS
    ]
    tracks.sort(key=lambda stream: not stream.disposition & Disposition.default)
    cues: dict[int, list[Cue]] = {stream.index: [] for stream in tracks[:MAX_TRACKS]}
    if not cues:
        return []
    for stream in container.streams:
        if stream.index not in cues:
            stream.discard = Discard.all
    for packet in recordings.packets(container, *tracks[:MAX_TRACKS]):
        start = float((packet.pts or 0) * packet.time_base) - recordings.origin(container)
        end = start + float((packet.duration or 0) * packet.time_base)
        cues[packet.stream.index].append(Cue(start, end, _packet_text(bytes(packet), packet.stream.codec_context.name)))
    return [cue for track in cues.values() for cue in _spoken_once(track)]


def _packet_text(data: bytes, codec: str) -> str:
    if codec == "mov_text":  # a length, the text, then styles
        data = data[2 : 2 + int.from_bytes(data[:2], "big")]
    elif codec in ("ass", "ssa"):  # eight fields come before the text
        data = data.split(b",", 8)[-1]
    return pysubs2.SSAEvent(text=data.decode(errors="replace")).plaintext


def _payload(text: str) -> str:
    """In WebVTT, what follows an empty line is a note or the next cue's name."""
    return "" if re.match(r"NOTE\s", text) else re.split(r"\n\s*\n", text)[0]


def _spoken_once(cues: Iterable[Cue]) -> list[Cue]:
    """Drops markup, fillers, and the lines that a cue carries over from the one just before."""
    spoken: list[Cue] = []
    shown: list[str] = []
    shown_until = -1.0
    for cue in sorted(cues, key=lambda cue: cue.start):
        lines = [line for line in map(plain_text, cue.text.split("\n")) if line]
        carried = 0
        if cue.start - shown_until <= ROLL_GAP:
            carried = max(count for count in range(len(lines) + 1) if not count or lines[:count] == shown[-count:])
        text = " ".join(lines[carried:])
        if not _FILLER.fullmatch(text):
            spoken.append(Cue(max(cue.start, 0.0), max(cue.start, cue.end, 0.0), text))
        shown, shown_until = lines, cue.end
    return spoken
