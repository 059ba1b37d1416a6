"""What a collection holds, as it is read and as it is handed to the writer."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tapseek.media.flaws import CLEAR
from tapseek.media.records import Kind
from tapseek.models.encoder import Vectors


@dataclass(frozen=True)
class Item:
    """A video, recording or photo. Its identity is its content, so copies are one item."""

    id: int
    hash: str
    name: str
    kind: Kind
    path: Path
    relative_path: str  # below the folder that was indexed
    title: str
    description: str
    width: int | None
    height: int | None
    duration: float | None
    taken_at: str | None  # ISO 8601 on the clock of the place of capture
    utc_offset: int | None  # minutes
    lat: float | None
    lon: float | None
    has_sound: bool
    playable: bool
    shots: int
    first_keyframe: int
    keyframes: int  # their ids run on from the first, in time order
    turn: int  # the degrees anticlockwise that stand a sideways photo upright


@dataclass(frozen=True)
class Keyframes:
    """One item's keyframes, in time order."""

    times: Sequence[float]
    shot_starts: Sequence[float]
    thumbnails: Sequence[bytes]  # none for sound alone
    vectors: Vectors
    flaw: int = CLEAR  # of a photo
    turn: int = 0  # the degrees anticlockwise by which a photo was stood upright


def readable(path: str | bytes | Path) -> str:
    """A path as text, even if its bytes are not UTF-8."""
    return os.fsencode(path).decode(errors="replace")
