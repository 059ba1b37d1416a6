"""The first stage: new and changed files become items with keyframes and embeddings."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tapseek.collection.catalog import Catalog
from tapseek.collection.records import readable
from tapseek.collection.writer import Writer, embedding_stage
from tapseek.errors import UnreadableError
from tapseek.ingest import jobs
from tapseek.ingest.estimate import Estimate
from tapseek.ingest.runner import Runner, Task
from tapseek.media.discover import content_hash
from tapseek.media.file_types import PHOTOS
from tapseek.media.records import Description, MediaFile
from tapseek.models.encoder import prepare
from tapseek.models.record import full_name

LARGEST_BATCH = 32  # of photos; one at a time would leave a GPU idle

logger = logging.getLogger(__name__)


def changed_files(writer: Writer, files: Sequence[MediaFile]) -> list[MediaFile]:
    """The files that differ from the catalog's record of them, newest first."""
    known = set(writer.rows("SELECT path, size, modified_ns, sidecar_stamp FROM files"))
    changed = [f for f in files if (os.fsencode(f.path), f.size, f.modified_ns, f.sidecar_stamp) not in known]
    return sorted(changed, key=lambda file: (-file.modified_ns, file.path))


def change_model(runner: Runner, model: str) -> None:
    """Embed every keyframe with another model. The old one serves searches until the last is done."""
    runner.writer.use_model(prepare(model))
    _embed_again(runner, model, "Changing model")


def add_second_model(runner: Runner, model: str) -> None:
    writer = runner.writer
    second = writer.manifest.second
    if not model or not writer.model or (name := full_name(model)) == writer.model.name:
        writer.drop_second_model()
        return
    with writer.second_model(second.model if second and second.model.name == name else prepare(name)):
        _embed_again(runner, name, "Second model")


def _embed_again(runner: Runner, model: str, title: str) -> None:
    writer = runner.writer
    where = "NOT removed AND id NOT IN (SELECT item FROM done WHERE stage = ?)"
    items = Catalog(writer.path / "catalog.db").items(where, [embedding_stage(model)])

    def refuse(path: Path, reason: str) -> None:
        raise UnreadableError(f"{readable(path)}: {reason}. Remove it with `tapseek remove` to use this model.")

    tasks = (
        Task(
            item.path,
            item.keyframes,
            jobs.embed_again,
            (item, [time for (time,) in writer.keyframe_rows(item.id, "time")], model, writer.path),
            partial(writer.set_embeddings, item.id),
            partial(refuse, item.path),
        )
        for item in items
    )
    runner.run(title, tasks, len(items), sum(item.keyframes for item in items), publish=False)
    for item in Catalog(writer.path / "catalog.db").items(where, [embedding_stage(model)]):
        refuse(item.path, "it could not be embedded")


@dataclass
class VisualStage:
    runner: Runner
    model: str
    estimate: Estimate
    added: int = 0
    _begun: set[str] = field(default_factory=set)

    def run(self, files: Sequence[MediaFile], title: str = "Pictures", batched: bool = True) -> None:
        later: list[MediaFile] = []
        tasks = self._tasks(files, later, batched)
        self.runner.run(title, tasks, len(files), sum(map(self.estimate.keyframes_in, files)))
        if later:
            self._begun.clear()
            self.run(later, "The rest", batched=False)

    def is_known(self, file: MediaFile) -> bool:
        with suppress(UnreadableError):
            return self.runner.writer.item_with_hash(content_hash(file.path)) is not None
        return False

    def _tasks(self, files: Sequence[MediaFile], later: list[MediaFile], batched: bool) -> Iterator[Task]:
        """Content that is known needs only its new name and sidecars. Content that is under way waits in `later`."""
        writer = self.runner.writer
        photos: dict[str, MediaFile] = {}
        for number, file in enumerate(files):
            try:
                identity = content_hash(file.path)
            except UnreadableError as error:
                logger.warning("Skipped %s: %s", readable(file.path), error)
                continue
            if (item := writer.item_with_hash(identity)) is not None:
                store, skip = partial(self._store_file, file, item), partial(writer.skip_file, file)
                yield Task(file.path, self.estimate.keyframes_in(file), jobs.describe_file, (file,), store, skip)
            elif identity in self._begun:
                later.append(file)
            else:
                if not self._begun:
                    prepare(self.model)  # here, since a download would look like a hang in a worker
                self._begun.add(identity)
                if batched and file.path.suffix.lower() in PHOTOS:
                    photos[identity] = file
                else:
                    yield self._analysis({identity: file}, later)
            # Batches shrink towards the end, so that the workers finish together.
            if photos and len(photos) >= min(LARGEST_BATCH, (len(files) - number) // LARGEST_BATCH):
                yield self._analysis(photos, later)
                photos = {}
        if photos:
            yield self._analysis(photos, later)

    def _analysis(self, by_identity: dict[str, MediaFile], later: list[MediaFile]) -> Task:
        """If a batch fails, its files go singly `later`, so that only the faulty one is skipped."""
        files, writer = list(by_identity.values()), self.runner.writer

        def store(analyses: list[jobs.Analysis]) -> None:
            for (identity, file), (facts, description, keyframes) in zip(by_identity.items(), analyses, strict=True):
                self._store_file(file, writer.add_item(identity, facts, keyframes), description)
                self.added += 1

        def skip(reason: str) -> None:
            if len(files) > 1:
                later.extend(files)
            else:
                writer.skip_file(files[0], reason)

        cost = sum(map(self.estimate.keyframes_in, files))
        return Task(files[0].path, cost, jobs.analyse, (files, self.model), store, skip, len(files))

    def _store_file(self, file: MediaFile, item: int, description: Description) -> None:
        writer = self.runner.writer
        for path, reason in description.problems:
            logger.warning("Skipped %s: %s", readable(path), reason)
        # The same content has turned up here, so a path that is gone was a move or a rename.
        for (path,) in writer.rows("SELECT path FROM files WHERE item = ?", item):
            if not Path(os.fsdecode(path)).exists():
                writer.forget_file(Path(os.fsdecode(path)))
        writer.add_file(file, item, description)
