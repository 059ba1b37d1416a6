"""What is read from a file. Times in a recording are seconds from its first instant, as a player shows them."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from PIL.Image import Image

Kind = Literal["video", "photo", "audio"]


@dataclass(frozen=True)
class MediaFile:
    """A file that looks like media, found under `root`."""

    path: Path
    root: Path
    size: int
    modified_ns: int
    sidecars: tuple[Path, ...] = ()
    sidecar_stamp: str = ""  # changes when a sidecar is added, edited or removed
    tracks: tuple[Path, ...] = ()  # every GPX file under `root`
    tracks_stamp: str = ""


@dataclass(frozen=True)
class Capture:
    """When and where something was recorded."""

    taken_at: datetime | None = None  # naive, on the clock of the place of capture
    utc_offset: int | None = None  # minutes east of UTC
    lat: float | None = None
    lon: float | None = None
    zone_unknown: bool = False  # only the instant is known, so taken_at is UTC


@dataclass(frozen=True)
class Facts:
    """What a file says about itself. Sizes are those shown, after rotation."""

    kind: Kind
    width: int | None = None
    height: int | None = None
    duration: float | None = None
    capture: Capture = Capture()
    has_sound: bool = False
    playable: bool = False  # tablets show the file as it is, with the right times


@dataclass(frozen=True)
class Cue:
    """Words with the stretch of time in which they are said or shown."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Description:
    """What sidecars and embedded tags add to a file."""

    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    capture: Capture = Capture()  # the file's own, completed from its sidecars and name
    cues: tuple[Cue, ...] = ()
    shot_starts: tuple[float, ...] = ()  # master shots, which replace shot detection
    problems: tuple[tuple[Path, str], ...] = ()  # sidecars that could not be read, with the reason
    place: str = ""  # the user's own name for it, such as "Home"


@dataclass(frozen=True)
class Keyframe:
    """An instant that can be found. Its shot lasts until the next shot starts."""

    time: float
    shot_start: float
    image: Image | None  # upright RGB with square pixels; None for sound alone
