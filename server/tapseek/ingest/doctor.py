"""Checks the installation and a collection, and says how to mend what is wrong."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from tapseek.collection import terrier
from tapseek.collection.catalog import Reader
from tapseek.collection.layout import AUDIO
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.ingest.status import status
from tapseek.models.cache import cache_folder
from tapseek.models.encoder import cores, has_cuda, prepared_models

LITTLE_DISK = 2_000_000_000
SAMPLED_KEYFRAMES = 2000
_REBUILD = "Index the media into a new folder, and copy settings.toml, annotations.db and log.db to it."


@dataclass(frozen=True)
class Finding:
    subject: str
    level: str  # ok, note or fault
    detail: str


class _Note(Exception):
    """Worth knowing, but nothing is broken."""


def examine(collection: Collection | None) -> Iterator[Finding]:
    for subject, check in {"Client": _client, "Media": _media, "Terrier": _terrier, "Models": _models}.items():
        yield _finding(subject, check)
    if collection:
        for subject, inspect in {"Databases": _databases, "Index": _index, "Files": _files, "Disk": _disk}.items():
            yield _finding(subject, inspect, collection)


def _finding(subject: str, check: Callable[..., str], *arguments: Collection) -> Finding:
    try:
        return Finding(subject, "ok", check(*arguments))
    except _Note as note:
        return Finding(subject, "note", str(note))
    except TapseekError as error:
        return Finding(subject, "fault", str(error))
    except Exception as error:  # finding out what is broken is the whole job
        remedy = _REBUILD if arguments else "Install Tapseek again."
        return Finding(subject, "fault", f"{type(error).__name__}: {error}. {remedy}")


def _client() -> str:
    if not (files("tapseek") / "web" / "static" / "index.html").is_file():
        raise TapseekError("The tablet client is not built. Run `make install`.")
    return "built"


def _media() -> str:
    import av
    import pillow_heif

    for codec, mode in (("h264", "r"), ("hevc", "r"), ("libx264", "w"), ("aac", "w")):
        av.Codec(codec, mode)  # type: ignore[arg-type]
    return f"FFmpeg {av.ffmpeg_version_info} with H.264, HEVC and AAC; libheif {pillow_heif.libheif_version()}"


def _terrier() -> str:
    if not terrier.has_java():
        raise _Note("Java was not found, so the built-in engine ranks text, with the same results.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        terrier.build_index(Path(folder), [{"one": 1}, {"two": 1}])
        if terrier.TerrierIndex([Path(folder)]).retrieve({"two": 1}, "TF_IDF")[0].tolist() != [1]:
            raise TapseekError('It gives wrong answers. Set text_engine = "builtin" in settings.toml.')
    return f"{terrier.VERSION} indexes and retrieves"


def _models() -> str:
    device = "CUDA" if has_cuda() else f"{cores()} CPU cores"
    if not (names := prepared_models()):
        raise _Note(f"None is in {cache_folder()} yet. The first `tapseek index` needs the internet.")
    return f"{', '.join(names)} in {cache_folder()}, on {device}"


def _databases(collection: Collection) -> str:
    paths = sorted(collection.path.glob("*.db"))
    for path in paths:
        try:
            (verdict,), *_ = Reader(path).rows("PRAGMA quick_check")
        except sqlite3.DatabaseError as error:
            verdict = str(error)
        if verdict != "ok":
            raise TapseekError(f"{path.name} is damaged ({verdict}). Restore it from a backup. {_REBUILD}")
    return f"{', '.join(path.name for path in paths)} are sound"


def _index(collection: Collection) -> str:
    generation = collection.current()
    layout, engine = generation.layout, generation.text.engine(collection.settings())
    sample = layout.order[:: max(1, len(layout.order) // SAMPLED_KEYFRAMES)]
    if len(pictured := sample[layout.kind[layout.item[sample]] != AUDIO]):
        lengths = np.linalg.norm(generation.vectors.rows[pictured, :-1].astype(np.float32), axis=1)
        if not np.allclose(lengths, 1, atol=0.01):
            raise TapseekError(f"Some embeddings are damaged. {_REBUILD}")
        for keyframe in pictured.tolist():
            generation.thumbnail(keyframe)
    if not generation.finished:
        raise _Note("Indexing has not finished. If it is not running, `tapseek index` carries on.")
    return f"generation {generation.number}, {len(layout.order):,} keyframes, text by {engine}"


def _files(collection: Collection) -> str:
    state = status(collection)
    if state["missing"] or state["skipped"]:
        raise _Note(f"{len(state['missing'])} are missing and {len(state['skipped'])} skipped; see `tapseek status`.")
    return "all are there"


def _disk(collection: Collection) -> str:
    free = shutil.disk_usage(collection.path).free
    if free < LITTLE_DISK:
        raise _Note(f"Only {free / 1e9:.1f} GB is free.")
    return f"{free / 1e9:,.0f} GB free"
