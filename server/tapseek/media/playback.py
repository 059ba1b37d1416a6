"""Copies that a tablet can show, of files that it cannot. They carry no time, place or other metadata."""

import hashlib
import os
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from tapseek.errors import TapseekError, UnreadableError
from tapseek.media.records import Kind

STILL_SHORT_SIDE = 2048
STILL_QUALITY = 88
ABANDONED_SECONDS = 24 * 3600  # an unfinished copy this old was left by a process that was killed


class PlaybackCache:
    """A folder of copies. Past `max_bytes` those unused for longest are removed; with None all are kept."""

    def __init__(self, folder: Path, max_bytes: int | None) -> None:
        self._folder, self._max_bytes = folder, max_bytes
        self._guard = threading.Lock()
        self._making: WeakValueDictionary[Path, threading.Lock] = WeakValueDictionary()

    def copy_of(self, path: Path, key: str, kind: Kind, turn: int = 0) -> Path:
        """An MP4, or a JPEG for a photo, made now unless it exists. `key` stands for the file's content."""
        copy = self._place(key, kind, turn)
        with self._guard:
            making = self._making.setdefault(copy, threading.Lock())
        with making:
            if not self._mark_used(copy):
                if kind == "photo":
                    write_still(path, copy, turn)
                else:
                    from tapseek.media.transcode import write_copy

                    with _replacing(copy) as unfinished:
                        write_copy(path, unfinished)
                self._mark_used(copy)
                self._make_room(keep=copy)
        return copy

    def forget(self, key: str, kind: Kind, turn: int) -> None:
        self._place(key, kind, turn).unlink(missing_ok=True)

    def _place(self, key: str, kind: Kind, turn: int) -> Path:
        name = hashlib.sha256(os.fsencode(f"{key} {turn}")).hexdigest()[:32]
        return self._folder / (name + (".jpg" if kind == "photo" else ".mp4"))

    def _mark_used(self, copy: Path) -> bool:
        try:
            status = copy.stat()
        except FileNotFoundError:
            return False
        # Only the access time: browsers resume a download by the modification time.
        with suppress(OSError):
            os.utime(copy, ns=(time.time_ns(), status.st_mtime_ns))
        return True

    def _make_room(self, keep: Path) -> None:
        copies = []
        for file in self._folder.iterdir():
            with suppress(OSError):  # another process may be tidying too
                status = file.stat()
                if file.suffix == ".part" and time.time() - status.st_mtime > ABANDONED_SECONDS:
                    file.unlink()
                elif file.suffix in (".jpg", ".mp4"):
                    copies.append((status.st_atime_ns, status.st_size, file))
        total = sum(size for _, size, _ in copies)
        for _, size, file in sorted(copies):
            if self._max_bytes is not None and total > self._max_bytes and file != keep:
                with suppress(OSError):  # Windows refuses while the file is being sent
                    file.unlink()
                    total -= size


def write_clip(path: Path, out: Path, start: float, end: float) -> None:
    """The part of a recording between two times, encoded afresh so that nothing outside it comes along."""
    from tapseek.media.transcode import write_part

    if not 0 <= start < end:
        raise TapseekError(f"a clip cannot run from {start:g} to {end:g} seconds; it must end after it starts")
    with _replacing(out) as unfinished:
        write_part(path, unfinished, start, end)


def write_still(path: Path, out: Path, turn: int = 0) -> None:
    """A photo as an upright JPEG, large enough to fill a tablet's screen. `turn` is in degrees anticlockwise."""
    from tapseek.media.photo import open_photo

    image = open_photo(path, min_side=STILL_SHORT_SIDE).rotate(turn, expand=True)
    with _replacing(out) as unfinished:
        image.save(unfinished, "JPEG", quality=STILL_QUALITY)


@contextmanager
def _replacing(out: Path) -> Iterator[Path]:
    """A path to write to, which becomes `out` only once it is complete."""
    import av

    unfinished = out.with_name(f"{uuid.uuid4().hex}.part")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        yield unfinished
        unfinished.replace(out)
    except OSError as error:
        raise TapseekError(f"a copy cannot be written to {out.parent}: {error.strerror or error}") from error
    except av.FFmpegError as error:
        raise UnreadableError(f"it cannot be converted: {error.strerror}") from error
    finally:
        with suppress(OSError):
            unfinished.unlink()
