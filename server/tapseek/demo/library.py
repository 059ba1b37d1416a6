"""Laying out the demo library in a folder."""

import hashlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from tapseek.demo import contents
from tapseek.demo.pans import write_pans
from tapseek.demo.recipes import Video, recipes
from tapseek.errors import TapseekError


def write_library(folder: Path) -> None:
    """Write the demo's photos, videos, sidecars and credits. Files that are already right are not touched."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in _files(folder):
            _write_if_changed(folder / name, data)
    except OSError as error:
        raise TapseekError(
            f"Cannot write the demo library to {folder}: {error.strerror}. Choose a folder that you can write to."
        ) from error


def _files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """Sidecars come before their media, so that an indexer watching the folder never sees a file without them."""
    yield "CREDITS.txt", contents.credits_text()
    for photo in recipes().photos:
        yield f"{photo.name}.info.json", contents.info_json(photo)
        yield f"{photo.name}.jpg", contents.photo_jpeg(photo)
    for video in recipes().videos:
        yield f"{video.name}.info.json", contents.info_json(video)
        yield f"{video.name}.{video.subtitle_format}", contents.subtitles(video)
        if video.clip:
            yield f"{video.name}.mp4", recipes().sources[video.clip].path().read_bytes()
        else:
            yield from _pan_files(video, folder)


def _pan_files(video: Video, folder: Path) -> Iterator[tuple[str, bytes]]:
    """Encoding is the slow part, so a hidden stamp records that a file was made from today's recipe."""
    name, stamp_name = f"{video.name}.mp4", f".{video.name}.stamp"
    if _read(folder / stamp_name) == _stamp(video, _read(folder / name)):
        return
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, name)
        write_pans(video.pans, path)
        data = path.read_bytes()
    yield name, data
    yield stamp_name, _stamp(video, data)


def _stamp(video: Video, data: bytes) -> bytes:
    return hashlib.sha256(video.model_dump_json(include={"pans"}).encode() + data).hexdigest().encode()


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def _write_if_changed(path: Path, data: bytes) -> None:
    if _read(path) == data:
        return
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        partial = Path(scratch, "partial")
        partial.write_bytes(data)
        partial.replace(path)
