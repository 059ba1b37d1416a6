"""Makes a large collection for timing: python experiments/synthetic.py N DIR

Keyframes are random mixtures of real embeddings, and text is drawn by the real frequencies of English words. Four in
five keyframes belong to videos and the rest to days of photos, all with times and places. Running it again with a
larger N adds to the collection. There are no media files behind it, so nothing plays.
"""

import secrets
from datetime import datetime, timedelta
from pathlib import Path

import click
import numpy as np
import wordfreq
from rich.console import Console
from rich.progress import Progress

from tapseek import demo
from tapseek.collection.records import Keyframes
from tapseek.collection.store import Collection
from tapseek.collection.thumbnail import thumbnail
from tapseek.collection.writer import Writer, open_writer
from tapseek.media.records import Capture, Cue, Description, Facts, MediaFile
from tapseek.models.encoder import ImageEncoder, Vectors, unit

PLACES = [(53.35, -6.26), (59.91, 10.75), (41.39, 2.17), (35.68, 139.69), (40.71, -74.01), (37.98, 23.73)]
MOST_WITH_REAL_THUMBNAILS = 300_000  # they take ten times the disk of the embeddings
SECONDS_APART = 4.0
PHOTOS_IN_A_DAY, VIDEOS_FOR_EACH_DAY = 600, 40


class Maker:
    def __init__(self, writer: Writer, real: Vectors, seed: int, small_thumbnails: bool) -> None:
        self.writer, self.real, self.random = writer, real, np.random.default_rng(seed)
        frequencies = {w: f for w, f in wordfreq.get_frequency_dict("en", "small").items() if w.isalpha()}
        self.vocabulary, self.shares = np.array(list(frequencies), object), np.cumsum(list(frequencies.values()))
        self.thumbnails = [
            thumbnail(p.resize((32, 18)) if small_thumbnails else p) for p in demo.calibration_pictures()
        ]

    def words(self, count: int) -> str:
        return " ".join(self.vocabulary[self.shares.searchsorted(self.random.random(count) * self.shares[-1])])

    def vectors(self, count: int) -> Vectors:
        """Neighbours share a theme, as the shots of one video do."""
        parts = self.random.integers(len(self.real), size=(count, 4))
        parts[:, 0] = parts[0, 0]
        weights = self.random.dirichlet([1.5, 1, 0.6, 0.4], count).astype(np.float32)
        noise = self.random.standard_normal((count, self.real.shape[1]), np.float32) * 0.004
        return unit(np.einsum("kp,kpd->kd", weights, self.real[parts]) + noise)

    def capture(self) -> Capture:
        taken_at = datetime(2015, 1, 1, 7) + timedelta(days=int(self.random.integers(3650)))
        lat, lon = PLACES[self.random.integers(len(PLACES))] + self.random.normal(0, 0.05, 2)
        return Capture(taken_at, None, lat, lon)

    def video(self, count: int) -> None:
        times = np.arange(count) * SECONDS_APART
        spoken = self.random.random() < 0.3
        cues = tuple(Cue(time, time + 1, self.words(9)) for time in times.tolist()) if spoken else ()
        description = Description(self.words(5), self.words(40), capture=self.capture(), cues=cues)
        facts = Facts("video", 1280, 720, count * SECONDS_APART, playable=True)
        self.add(".mp4", facts, description, times.tolist(), self.vectors(count))

    def day(self, count: int) -> None:
        start = self.capture()
        assert start.taken_at
        vectors = np.concatenate([self.vectors(30) for _ in range(0, count, 30)])
        for number in range(count):
            capture = Capture(start.taken_at + timedelta(seconds=80 * number), None, start.lat, start.lon)
            facts = Facts("photo", 1024, 768, playable=True)
            self.add(".jpg", facts, Description(capture=capture), [0.0], vectors[number : number + 1])

    def add(self, suffix: str, facts: Facts, description: Description, times: list[float], vectors: Vectors) -> None:
        identity = secrets.token_hex(16)
        pictures = [self.thumbnails[n] for n in self.random.integers(len(self.thumbnails), size=len(times))]
        item = self.writer.add_item(identity, facts, Keyframes(times, times, pictures, vectors))
        root = self.writer.path / "synthetic"
        self.writer.add_file(MediaFile(root / f"{item:08}{suffix}", root, 0, 0), item, description)
        for stage in ("speech", "ocr"):
            self.writer.mark_done(stage, item)


def demo_embeddings(encoder: ImageEncoder) -> Vectors:
    """The demo's pictures and their quarters."""
    pictures = demo.calibration_pictures()
    corners = [(x, y) for x in (0, 0.5) for y in (0, 0.5)]
    quarters = [
        p.crop((x * p.width, y * p.height, (x + 0.5) * p.width, (y + 0.5) * p.height))
        for p in pictures
        for x, y in corners
    ]
    return encoder.embed([*pictures, *quarters])


@click.command()
@click.argument("keyframes", type=click.IntRange(1))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--model", default="default", show_default=True)
@click.option("--like", type=click.Path(path_type=Path), help="Mix this collection's embeddings, not the demo's.")
def main(keyframes: int, folder: Path, model: str, like: Path | None) -> None:
    if like:
        source = Collection(like).current()
        assert source.model
        record, real = source.model, source.vectors.rows[source.layout.order, :-1].astype(np.float32)
    else:
        encoder = ImageEncoder(model)
        record, real = encoder.record, demo_embeddings(encoder)
    with open_writer(folder) as writer, Progress(console=Console(stderr=True)) as progress:
        writer.use_model(record)
        ((made,),) = writer.rows("SELECT count(*) FROM keyframes")
        maker = Maker(writer, real, seed=made, small_thumbnails=keyframes > MOST_WITH_REAL_THUMBNAILS)
        bar = progress.add_task("Keyframes", total=keyframes)
        while made < keyframes:
            with writer.transaction():
                for is_day in [False] * VIDEOS_FOR_EACH_DAY + [True]:
                    size = PHOTOS_IN_A_DAY if is_day else int(maker.random.integers(4, 117))
                    if size := min(size, keyframes - made):
                        (maker.day if is_day else maker.video)(size)
                        made += size
            progress.update(bar, completed=made)
        writer.publish(finished=True)


if __name__ == "__main__":
    main()
