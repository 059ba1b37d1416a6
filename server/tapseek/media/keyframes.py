"""Chooses the instants that stand for a recording, in one pass and in bounded memory.

Each shot is divided into stretches of a few seconds. A stretch gives its steadiest frame near the middle,
unless that is black or shows the same as the shot's last keyframe.
"""

import bisect
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import av
import numpy as np
from PIL.Image import Image

from tapseek.media import container as recordings
from tapseek.media.photo import open_photo
from tapseek.media.picture import Display
from tapseek.media.records import Facts, Keyframe
from tapseek.media.shots import Look, looks, with_detected_cuts

# Seconds between keyframes, by the recording's length in seconds; lengths in between are interpolated.
SPACING_BY_LENGTH = {0: 0.5, 3: 1.0, 8: 2.5, 30: 2.5, 120: 4.0, 600: 5.0}
MAX_SPACING = 15.0  # even a still or black picture gets keyframes, for what is said over it
SOUND_SPACING = 10.0
CANDIDATES = 6  # frames held for each stretch
MIN_TAIL = 0.4  # the end of a shot needs this share of the spacing to get a keyframe of its own
SAME_PIXEL = 12  # brightness or colour difference, out of 255
SAME_PICTURE = 0.02  # share of pixels that may differ
OFF_CENTRE_COST = 100.0  # a frame at a stretch's edge must be steadier by half of this to win
SAME_TIME = 0.002  # seconds; stored times are rounded
SEEK_BEYOND = 5.0  # seconds; over a shorter way, decoding on is quicker than seeking
MIN_RATE_TO_SKIP = 20  # frames a second


@dataclass
class _Stretch:
    shot_start: float
    start: float
    end: float
    candidates: list[Look] = field(default_factory=list)


def keyframes(
    path: Path,
    facts: Facts,
    *,
    min_side: int,
    shot_starts: Sequence[float] = (),
    on_progress: Callable[[float], None] | None = None,
) -> Iterator[Keyframe]:
    """At least one keyframe, in time order. Given `shot_starts` replace shot detection."""
    if facts.kind == "photo":
        yield Keyframe(0.0, 0.0, open_photo(path, min_side=min_side))
    elif facts.kind == "audio":
        count = max(1, round((facts.duration or 0) / SOUND_SPACING))
        yield from (Keyframe(number * SOUND_SPACING, number * SOUND_SPACING, None) for number in range(count))
    else:
        with recordings.open_recording(path) as container:
            stream = recordings.required_video(container)
            if not shot_starts:
                _skip_unreferenced_frames(container, stream)
            display, frames = _start(container, stream)
            frames = _reporting(frames, on_progress)
            spacing = float(np.interp(facts.duration or 0, list(SPACING_BY_LENGTH), list(SPACING_BY_LENGTH.values())))
            seen = looks(frames, every=0) if shot_starts else with_detected_cuts(looks(frames))
            stretches = _stretches(seen, spacing, sorted(shot_starts))
            for look, shot_start in _chosen(stretches, spacing, keep_black_shots=bool(shot_starts)):
                yield Keyframe(_rounded(look.time), _rounded(shot_start), display.image(look.frame, min_side))


def frames_at(path: Path, facts: Facts, times: Iterable[float], *, min_side: int) -> Iterator[Image]:
    """The picture shown at each of the rising `times`. For a keyframe's time it is that keyframe's picture."""
    if facts.kind == "photo":
        yield from (open_photo(path, min_side=min_side) for _ in times)
        return
    with recordings.open_recording(path) as container:
        stream = recordings.required_video(container)
        display, frames = _start(container, stream)
        shown, coming = next(frames), next(frames, None)
        for time in times:
            if coming and time - coming[0] > SEEK_BEYOND and _keyframe_between(container, stream, coming[0], time):
                recordings.seek(container, stream, time - recordings.SEEK_MARGIN)
                frames = recordings.decode(container, stream)
                coming = next(frames, None)
            while coming and coming[0] <= time + SAME_TIME:
                shown, coming = coming, next(frames, None)
            yield display.image(shown[1], min_side)


def _keyframe_between(container: av.container.InputContainer, stream: av.VideoStream, start: float, end: float) -> bool:
    """Whether the encoder left a place to start from, so that seeking saves work."""
    if not (recordings.has_index(container) and stream.time_base):
        return False
    index = stream.index_entries
    found = index.search_timestamp(
        int((end - recordings.SEEK_MARGIN + recordings.origin(container)) / stream.time_base)
    )
    return found >= 0 and index[found].timestamp * stream.time_base - recordings.origin(container) > start


def _start(
    container: av.container.InputContainer, stream: av.VideoStream
) -> tuple[Display, Iterator[tuple[float, av.VideoFrame]]]:
    frames = recordings.decode(container, stream)
    first = recordings.first_frame(frames)
    return Display(stream, first[1]), itertools.chain([first], frames)


def _skip_unreferenced_frames(container: av.container.InputContainer, stream: av.VideoStream) -> None:
    """Most B-frames need not be decoded at all, and a cut is then placed a few frames late at worst."""
    codec = stream.codec_context
    is_safe = codec is not None and codec.name == "h264" and recordings.has_index(container)
    if is_safe and (stream.guessed_rate or 0) >= MIN_RATE_TO_SKIP:
        codec.skip_frame = "NONREF"


def _reporting(
    frames: Iterator[tuple[float, av.VideoFrame]], on_progress: Callable[[float], None] | None
) -> Iterator[tuple[float, av.VideoFrame]]:
    reported = -math.inf
    for time, frame in frames:
        if on_progress and time - reported >= 0.5:
            on_progress(reported := max(time, 0.0))
        yield time, frame


def _stretches(seen: Iterable[Look], spacing: float, given_starts: list[float]) -> Iterator[_Stretch]:
    stretch = None
    for look in seen:
        shot_start = look.time if look.starts_shot else stretch.shot_start if stretch else 0.0
        if passed := bisect.bisect(given_starts, look.time + SAME_TIME):
            shot_start = given_starts[passed - 1] if passed > 1 or given_starts[0] >= 0.5 else 0.0
        if stretch is None or shot_start != stretch.shot_start or look.time - stretch.start >= spacing:
            if stretch:
                stretch.end = look.time
                yield stretch
            stretch = _Stretch(shot_start, look.time, look.time)
        stretch.end = look.time
        if not stretch.candidates or look.time - stretch.candidates[-1].time >= spacing / CANDIDATES:
            stretch.candidates.append(look)
    if stretch:
        yield stretch


def _chosen(stretches: Iterable[_Stretch], spacing: float, *, keep_black_shots: bool) -> Iterator[tuple[Look, float]]:
    last: Look | None = None
    last_shot = None
    for stretch in stretches:
        look = min(stretch.candidates, key=lambda candidate: _cost(candidate, stretch))
        if look.time - (last.time if last else 0) >= MAX_SPACING - spacing / 2:
            wanted = True
        elif last is None or stretch.shot_start != last_shot:
            wanted = keep_black_shots or not look.is_black
        else:
            long_enough = stretch.end - stretch.start >= MIN_TAIL * spacing
            wanted = long_enough and not look.is_black and not _alike(look, last)
        if wanted:
            # A black opening belongs to the first shot that shows something.
            if stretch.shot_start != last_shot:
                start = min(stretch.shot_start, look.time) if last else 0.0
            yield look, start
            last, last_shot = look, stretch.shot_start
    if last is None:
        yield look, 0.0


def _cost(look: Look, stretch: _Stretch) -> tuple[bool, bool, float]:
    """The first frame comes last: after a cut it may still be blended, and its motion is unknown."""
    off_centre = abs(look.time - (stretch.start + stretch.end) / 2) / max(stretch.end - stretch.start, SAME_TIME)
    return look.is_black, look.time == stretch.start, look.change + OFF_CENTRE_COST * off_centre


def _alike(look: Look, other: Look) -> bool:
    return bool((np.abs(look.tiny - other.tiny).max(axis=0) > SAME_PIXEL).mean() < SAME_PICTURE)


def _rounded(time: float) -> float:
    """Up to the next millisecond, because a player sent to a slightly earlier time shows the frame before."""
    return max(0.0, math.ceil(time * 1000 - 1e-6) / 1000)
