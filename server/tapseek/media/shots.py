"""Finds cuts by comparing tiny copies of the frames.

A cut is a change that stands out from the changes around it, so that steady fast motion is none.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import av
import numpy as np
from av.video.reformatter import VideoReformatter

TINY_SIZE = (64, 36)
LOOKS_PER_SECOND = 16  # frames in between are decoded but not compared
NEIGHBOURS = 2  # on each side
MIN_SHOT_SECONDS = 0.5
MIN_CHANGE = 18.0  # mean difference of a pixel, summed over Y, U and V
CHANGE_RATIO = 3.0  # times the neighbours' change
# Amid fast motion, or at a few frames a second, all pixels change anyway. Then the colours tell.
MIN_RECOLOURING = 0.25  # share of pixels that left their colour's bin
RECOLOURING_RATIO = 3.0
CHANGE_RATIO_IF_RECOLOURED = 2.0
FLASH_RETURN = 0.4  # a change is a flash if the picture soon comes back to within this share of it
BLACK_LEVEL = 26  # video black is 16


@dataclass
class Look:
    """A frame with what was measured on its tiny copy."""

    time: float
    frame: av.VideoFrame
    tiny: np.ndarray  # Y, U and V planes, as int16
    is_black: bool
    change: float = 0.0
    recolouring: float = 0.0
    starts_shot: bool = False


def looks(frames: Iterable[tuple[float, av.VideoFrame]], *, every: float = 1 / LOOKS_PER_SECOND) -> Iterator[Look]:
    reformatter = VideoReformatter()
    previous, previous_colours = None, np.zeros(2048, np.intp)
    for time, frame in frames:
        if previous and time - previous.time < every:
            continue
        width, height = TINY_SIZE
        # Picking pixels costs far less than averaging them all; averaging four picks then calms the noise.
        picks = reformatter.reformat(frame, 2 * width, 2 * height, "yuv444p", interpolation="POINT", threads=1)
        planes = picks.to_ndarray().astype(np.int16)
        rows = planes[:, ::2] + planes[:, 1::2]
        tiny = (rows[:, :, ::2] + rows[:, :, 1::2]) >> 2
        bins = (tiny[0] >> 5 << 8) | (tiny[1] >> 4 << 4) | (tiny[2] >> 4)
        colours = np.bincount(bins.ravel(), minlength=2048)
        look = Look(time, frame, tiny, is_black=bool(tiny[0].max() < BLACK_LEVEL))
        if previous:
            look.change = _distance(look, previous)
            look.recolouring = float(np.abs(colours - previous_colours).sum()) / (2 * bins.size)
        yield look
        previous, previous_colours = look, colours


def with_detected_cuts(all_looks: Iterable[Look]) -> Iterator[Look]:
    """The same looks, with `starts_shot` set. Each comes out once those after it have been seen."""
    before: deque[Look] = deque(maxlen=NEIGHBOURS)
    last_cut = 0.0
    for look, after in _with_following(all_looks):
        if before and look.time - last_cut >= MIN_SHOT_SECONDS:
            fades_in = before[-1].is_black and not look.is_black
            if fades_in or (_stands_out(look, [*before, *after]) and not _is_flash(look, before, after)):
                look.starts_shot, last_cut = True, look.time
        before.append(look)
        yield look


def _with_following(all_looks: Iterable[Look]) -> Iterator[tuple[Look, Sequence[Look]]]:
    waiting: deque[Look] = deque()
    for look in all_looks:
        waiting.append(look)
        if len(waiting) > NEIGHBOURS:
            yield waiting.popleft(), waiting
    while waiting:
        yield waiting.popleft(), waiting


def _stands_out(look: Look, neighbours: list[Look]) -> bool:
    if look.change < MIN_CHANGE:
        return False
    change = sum(neighbour.change for neighbour in neighbours) / len(neighbours)
    recolouring = sum(neighbour.recolouring for neighbour in neighbours) / len(neighbours)
    recoloured = look.recolouring >= max(MIN_RECOLOURING, RECOLOURING_RATIO * recolouring)
    return look.change >= (CHANGE_RATIO_IF_RECOLOURED if recoloured else CHANGE_RATIO) * change


def _is_flash(look: Look, before: Sequence[Look], after: Sequence[Look]) -> bool:
    """Whether the look begins or ends a brief departure from the same picture."""
    pairs = [*((before[-1], later) for later in after), *((earlier, look) for earlier in before)]
    return any(
        last.time - first.time <= MIN_SHOT_SECONDS and _distance(first, last) < FLASH_RETURN * look.change
        for first, last in pairs
    )


def _distance(look: Look, other: Look) -> float:
    return float(np.abs(look.tiny - other.tiny).sum()) / look.tiny[0].size
