"""Takes keyframes, times and embeddings that a team already has."""

import hashlib
import math
import os
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rich.console import Console

from tapseek.collection.records import Keyframes
from tapseek.collection.thumbnail import THUMBNAIL_SIDE, thumbnail
from tapseek.collection.writer import Writer, open_writer
from tapseek.errors import TapseekError, UnreadableError
from tapseek.ingest import jobs
from tapseek.ingest.runner import Runner, Task
from tapseek.ingest.succession import retire_replaced
from tapseek.ingest.workers import Job
from tapseek.media.columns import named_rows, naming, quoted
from tapseek.media.discover import content_hash, discover
from tapseek.media.file_types import MEDIA, split_name
from tapseek.media.photo import open_photo
from tapseek.media.records import Description, Facts, MediaFile
from tapseek.media.tables import read_sheets
from tapseek.models.encoder import ImageEncoder, Vectors, unit

HEADINGS = {
    "keyframe": "keyframe image picture file filename path frame",
    "video": "video videoid item",
    "time": "time seconds timestamp",
    "start": "start shotstart starttime",
}
CHECKED_KEYFRAMES = 12
# The same model at another precision gives about 0.98, and neighbouring keyframes about 0.8.
SAME_MODEL = 0.9


@dataclass(frozen=True)
class _Row:
    time: float
    start: float
    image: Path
    number: int  # of its embedding


def import_keyframes(
    table: Path,
    embeddings: Path,
    model: str,
    collection: Path,
    media: Path | None = None,
    console: Console | None = None,
) -> int:
    """Returns the number of new items. Row n of `embeddings` belongs to row n of `table`."""
    with naming(table):
        videos, photos = _read_rows(table)
    rows = [*photos, *(row for video in videos.values() for row in video)]
    vectors = _read_embeddings(embeddings, len(rows))
    encoder = ImageEncoder(model)
    _check_model(encoder, rows, vectors)
    roots = [media.resolve()] if media else []
    found = {file.path.stem: file for file in discover(roots).files} if videos else {}
    described = {file.path: file for file in discover([table.resolve().parent]).files} if photos else {}

    with open_writer(collection) as writer:
        if writer.model and writer.model.name != encoder.record.name:
            raise TapseekError(f"{collection} holds embeddings of {writer.model.name}. Import into another folder.")
        writer.use_model(encoder.record)
        writer.publish(finished=False)
        known = {path for (path,) in writer.rows("SELECT path FROM files WHERE item IS NOT NULL")}
        # A video that is not at hand stands under the name that it would have beside the table.
        stand_ins = {name: table.resolve().with_name(f"{name}.mp4") for name in videos}
        items = [(found.get(name) or _absent(stand_ins[name]), frames) for name, frames in videos.items()]
        items += [(described.get(row.image) or _absent(row.image), [row]) for row in photos]
        # One that was imported with its file needs no stand-in, wherever that is now.
        real = {stem for (stem,) in writer.rows("SELECT stem FROM items WHERE modified_ns AND kind != 'photo'")}
        items = [
            (file, frames)
            for file, frames in items
            if os.fsencode(file.path) not in known and (file.modified_ns or file.path.stem not in real)
        ]
        added: list[int] = []
        tasks = (
            Task(
                file.path,
                len(frames),
                _read_item,
                (file, frames, unit(vectors[[row.number for row in frames]].astype(np.float32))),
                partial(_store, writer, file, added),
                partial(writer.skip_file, file),
            )
            for file, frames in items
        )
        runner = Runner(writer, console or Console(stderr=True))
        runner.run("Importing", tasks, len(items), sum(len(frames) for _, frames in items))
        retire_replaced(writer, by_name_alone=True)
        writer.publish(finished=True)
    return len(added)


def _read_rows(table: Path) -> tuple[dict[str, list[_Row]], list[_Row]]:
    videos: dict[str, list[_Row]] = defaultdict(list)
    photos: list[_Row] = []
    folder = table.resolve().parent
    for number, cells in enumerate(named_rows(read_sheets(table), HEADINGS, [("keyframe",)])):
        if "keyframe" not in cells or ("video" in cells) != ("time" in cells):
            raise UnreadableError(f"the row {quoted(cells)} needs a keyframe, and both a video and a time or neither")
        try:
            time, start = (float(cells.get(key, cells.get("time", 0))) for key in ("time", "start"))
        except ValueError:
            time = start = math.nan
        if not 0 <= start <= time < math.inf:
            raise UnreadableError(f"the row {quoted(cells)} needs times in seconds, as 12.5, with start before time")
        row = _Row(time, start, Path(os.path.normpath(folder / cells["keyframe"].replace("\\", "/"))), number)
        stem, suffix = split_name(name := Path(cells.get("video", "")).name)
        (videos[stem if suffix in MEDIA else name] if name else photos).append(row)
    return {name: sorted(rows, key=lambda row: row.time) for name, rows in videos.items()}, photos


def _read_embeddings(path: Path, rows: int) -> NDArray:
    try:
        vectors = np.lib.format.open_memmap(path, "r")
    except ValueError:
        raise TapseekError(f"{path} is not one array of numbers. Write it with numpy.save, as .npy.") from None
    if vectors.ndim != 2 or len(vectors) != rows or not rows:
        raise TapseekError(f"{path} has the shape {vectors.shape}, but needs a row for each of {rows:,} keyframes.")
    return vectors


def _check_model(encoder: ImageEncoder, rows: list[_Row], vectors: NDArray) -> None:
    name, dimensions = encoder.record.name, encoder.record.dimensions
    if vectors.shape[1] != dimensions:
        raise TapseekError(f"The embeddings have {vectors.shape[1]} dimensions, and those of {name} have {dimensions}.")
    sample = rows[:: -(-len(rows) // CHECKED_KEYFRAMES)]
    pictures = []
    for row in sample:
        with naming(row.image):
            pictures.append(open_photo(row.image, min_side=2 * THUMBNAIL_SIDE))
    given = unit(vectors[[row.number for row in sample]].astype(np.float32))
    if not (agreement := np.sum(encoder.embed(pictures) * given, axis=1).mean()) >= SAME_MODEL:
        raise TapseekError(
            f"The embeddings are not what {name} gives for these keyframes (mean cosine {agreement:.2f}). "
            "Check the model's name, and that the rows are in the table's order."
        )


def _absent(path: Path) -> MediaFile:
    return MediaFile(path, path.parent, 0, 0)


def _read_item(
    job: Job, file: MediaFile, rows: list[_Row], vectors: Vectors
) -> tuple[str, Facts, Description, Keyframes]:
    if not np.isfinite(vectors).all():
        raise UnreadableError("its embeddings are not all numbers")
    thumbnails = []
    for number, row in enumerate(rows):
        job.progress(number / len(rows))
        try:
            thumbnails.append(thumbnail(open_photo(row.image, min_side=THUMBNAIL_SIDE)))
        except UnreadableError as error:
            raise UnreadableError(f"{row.image.name}: {error}") from error
    keyframes = Keyframes([row.time for row in rows], [row.start for row in rows], thumbnails, vectors)
    if file.path.exists():
        return content_hash(file.path), jobs.measure(job, file.path), jobs.describe_file(job, file), keyframes
    identity = hashlib.sha256(b"".join([os.fsencode(file.path.name), *thumbnails])).hexdigest()[:32]
    return identity, Facts("video", duration=rows[-1].time + 1), Description(), keyframes


def _store(writer: Writer, file: MediaFile, added: list[int], read: tuple[str, Facts, Description, Keyframes]) -> None:
    identity, facts, description, keyframes = read
    if (item := writer.item_with_hash(identity)) is None:
        added.append(item := writer.add_item(identity, facts, keyframes))
    writer.add_file(file, item, description)
