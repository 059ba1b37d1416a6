"""What a collection holds, as its readers see it."""

from dataclasses import dataclass
from pathlib import Path

from tapseek.media.records import Kind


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
