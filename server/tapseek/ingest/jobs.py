"""What a worker does with one file. Models load on first use and stay loaded."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from tapseek.collection.catalog import Reader
from tapseek.collection.patches import PatchSet, informative_patches
from tapseek.collection.records import Item, Keyframes
from tapseek.collection.thumbnail import THUMBNAIL_SIDE, thumbnail
from tapseek.errors import UnreadableError, blaming_the_model
from tapseek.ingest.workers import Job
from tapseek.media.bars import without_bars
from tapseek.media.flaws import CLEAR, flaw_of
from tapseek.media.records import Cue, Description, Facts, MediaFile
from tapseek.models import detector
from tapseek.models.encoder import ImageEncoder, Vectors, has_cuda
from tapseek.models.upright import Uprighter

if TYPE_CHECKING:
    from tapseek.models.ocr import ScreenReader
    from tapseek.models.speech import Transcriber

# Small print is lost below this height, and reading costs more above it.
READING_SIDE = 720

Analysis = tuple[Facts, Description, Keyframes]


def measure(job: Job, path: Path) -> Facts:
    from tapseek.media.probe import probe

    return probe(path)


def describe_file(job: Job, file: MediaFile) -> Description:
    from tapseek.media.sidecars import describe

    return describe(file, measure(job, file.path))


def analyse(job: Job, files: Sequence[MediaFile], model: str) -> list[Analysis]:
    """Decode each file once into shots, keyframes, thumbnails and embeddings. Photos are embedded together."""
    from tapseek.media.photo import open_photo
    from tapseek.media.sidecars import describe

    facts = {file: measure(job, file.path) for file in files}
    descriptions = {file: describe(file, facts[file]) for file in files}
    encoder = _encoder(model, job.threads)
    # All are read before any is embedded, so a damaged one wastes little.
    photos = {file: open_photo(file.path, min_side=_side(encoder)) for file in files if facts[file].kind == "photo"}
    vectors = dict(zip(photos, encoder.embed(_reported(job, photos.values(), len(photos))), strict=True))
    return [
        _analyse_photo(job, file.path, facts[file], descriptions[file], model, photos[file], vectors[file])
        if file in photos
        else _analyse_recording(job, file.path, facts[file], descriptions[file], encoder)
        for file in files
    ]


def _analyse_recording(job: Job, path: Path, facts: Facts, description: Description, encoder: ImageEncoder) -> Analysis:
    from tapseek.media.keyframes import keyframes

    times, shot_starts, thumbnails = [], [], []

    def pictures() -> Iterator[Image.Image]:
        for keyframe in keyframes(
            path,
            facts,
            min_side=_side(encoder),
            shot_starts=description.shot_starts,
            on_progress=lambda seconds: job.progress(seconds / (facts.duration or 1)),
        ):
            times.append(keyframe.time)
            shot_starts.append(keyframe.shot_start)
            if keyframe.image:
                thumbnails.append(thumbnail(keyframe.image))
                yield without_bars(keyframe.image)

    vectors = encoder.embed(pictures())
    if not times:
        raise UnreadableError("it has no pictures or sound")
    if not thumbnails:
        vectors = np.zeros((len(times), encoder.record.dimensions), np.float32)
    return facts, description, Keyframes(times, shot_starts, thumbnails, vectors)


def _analyse_photo(
    job: Job, path: Path, facts: Facts, description: Description, model: str, photo: Image.Image, vector: Vectors
) -> Analysis:
    from tapseek.media.photo import has_orientation

    vectors, flaw, turn = vector[None], flaw_of(photo), 0
    # A camera that writes the orientation knows better. A picture without a time may be a drawing or a scan.
    if description.capture.taken_at and flaw == CLEAR and not has_orientation(path):
        turn = _uprighter(model, job.threads).turn_of(photo, vector)
    if turn:
        photo, facts = (
            photo.rotate(turn, expand=True),
            replace(facts, width=facts.height, height=facts.width, playable=False),
        )
        vectors = _encoder(model, job.threads).embed([photo])
    return facts, description, Keyframes([0.0], [0.0], [thumbnail(photo)], vectors, flaw, turn)


def embed_again(job: Job, item: Item, times: Sequence[float], model: str, collection: Path) -> Vectors:
    encoder = _encoder(model, job.threads)
    if item.kind == "audio":
        return np.zeros((len(times), encoder.record.dimensions), np.float32)

    def embed(pictures: Iterator[Image.Image]) -> Vectors:
        return encoder.embed(map(without_bars, pictures) if item.kind == "video" else pictures)

    try:
        return embed(pictures_at(job, item, times, _side(encoder)))
    except UnreadableError:
        # Two models are never mixed, so a file that is out of reach is embedded from its thumbnails.
        return embed(_stored_pictures(item, collection))


def embed_patches(job: Job, item: Item, times: Sequence[float], model: str) -> PatchSet:
    encoder, keyframes, boxes = _encoder(model, job.threads), [], []

    def patches() -> Iterator[Image.Image]:
        # The smallest patch is a third of the short side.
        for keyframe, picture in enumerate(pictures_at(job, item, times, 3 * _side(encoder)), item.first_keyframe):
            for box, patch in informative_patches(picture).items():
                keyframes.append(keyframe)
                boxes.append(box)
                yield patch

    vectors = encoder.embed(patches())
    return PatchSet(np.array(keyframes), np.array(boxes), vectors)


def transcribe(job: Job, item: Item, times: Sequence[float]) -> list[Cue]:
    return _transcriber(job.threads).transcribe(item.path, lambda seconds: job.progress(seconds / (item.duration or 1)))


def read_screen(job: Job, item: Item, times: Sequence[float]) -> list[Cue]:
    texts = map(_screen_reader(job.threads).read, pictures_at(job, item, times, READING_SIDE))
    return [Cue(time, time, text) for time, text in zip(times, texts, strict=True) if text]


def detect(job: Job, item: Item, times: Sequence[float]) -> list[Cue]:
    found = map(_detector(job.threads).detect, pictures_at(job, item, times, detector.SHORT_SIDE))
    return [Cue(time, time, name) for time, names in zip(times, found, strict=True) for name in names]


def pictures_at(job: Job, item: Item, times: Sequence[float], min_side: int) -> Iterator[Image.Image]:
    from tapseek.media.keyframes import frames_at

    for picture in _reported(job, frames_at(item.path, measure(job, item.path), times, min_side=min_side), len(times)):
        yield picture.rotate(item.turn, expand=True) if item.turn else picture


def _reported(job: Job, pictures: Iterable[Image.Image], count: int) -> Iterator[Image.Image]:
    for number, picture in enumerate(pictures):
        job.progress(number / count)
        yield picture


def _stored_pictures(item: Item, collection: Path) -> Iterator[Image.Image]:
    sql = "SELECT jpeg FROM thumbnails WHERE keyframe >= ? AND keyframe < ?"
    rows = Reader(collection / "thumbnails.db").rows(sql, [item.first_keyframe, item.first_keyframe + item.keyframes])
    return (Image.open(io.BytesIO(jpeg)) for (jpeg,) in rows)


def _side(encoder: ImageEncoder) -> int:
    return max(THUMBNAIL_SIDE, *encoder.record.preprocessing.size)


@cache
@blaming_the_model()
def _encoder(model: str, threads: int) -> ImageEncoder:
    return ImageEncoder(model, threads, has_cuda())


@cache
@blaming_the_model()
def _uprighter(model: str, threads: int) -> Uprighter:
    return Uprighter(_encoder(model, threads))


@cache
@blaming_the_model()
def _detector(threads: int) -> detector.Detector:
    return detector.Detector(threads, has_cuda())


@cache
@blaming_the_model()
def _transcriber(threads: int) -> "Transcriber":
    from tapseek.models.speech import Transcriber

    return Transcriber(threads=threads)


@cache
@blaming_the_model()
def _screen_reader(threads: int) -> "ScreenReader":
    from tapseek.models.ocr import ScreenReader

    return ScreenReader(threads=threads)
