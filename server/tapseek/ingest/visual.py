"""The first stage: new and changed files become items with keyframes and embeddings."""

import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tapseek.collection.catalog import Catalog
from tapseek.collection.records import Keyframes, readable
from tapseek.collection.writer import Writer, embedding_stage
from tapseek.errors import UnreadableError
from tapseek.ingest import jobs
from tapseek.ingest.estimate import Estimate
from tapseek.ingest.runner import Runner, Task
from tapseek.media.discover import content_hash
from tapseek.media.records import Description, Facts, MediaFile
from tapseek.models.encoder import prepare
from tapseek.models.record import full_name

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

    def run(self, files: Sequence[MediaFile], title: str = "Pictures") -> None:
        copies: list[MediaFile] = []
        self.runner.run(title, self._tasks(files, copies), len(files), sum(map(self.estimate.keyframes_in, files)))
        if copies:
            self._begun.clear()
            self.run(copies, "Copies")

    def is_known(self, file: MediaFile) -> bool:
        with suppress(UnreadableError):
            return self.runner.writer.item_with_hash(content_hash(file.path)) is not None
        return False

    def _tasks(self, files: Sequence[MediaFile], copies: list[MediaFile]) -> Iterator[Task]:
        """Content that is known needs only its new name and sidecars. Content that is under way waits in `copies`."""
        writer = self.runner.writer
        for file in files:
            try:
                identity = content_hash(file.path)
            except UnreadableError as error:
                logger.warning("Skipped %s: %s", readable(file.path), error)
                continue
            task = partial(Task, file.path, self.estimate.keyframes_in(file), skip=partial(writer.skip_file, file))
            if (item := writer.item_with_hash(identity)) is not None:
                yield task(jobs.describe_file, (file,), partial(self._store_file, file, item))
            elif identity in self._begun:
                copies.append(file)
            else:
                if not self._begun:
                    prepare(self.model)  # here, since a download would look like a hang in a worker
                self._begun.add(identity)
                yield task(jobs.analyse, (file, self.model), partial(self._store_item, file, identity))

    def _store_item(self, file: MediaFile, identity: str, analysis: tuple[Facts, Description, Keyframes]) -> None:
        facts, description, keyframes = analysis
        self._store_file(file, self.runner.writer.add_item(identity, facts, keyframes), description)
        self.added += 1

    def _store_file(self, file: MediaFile, item: int, description: Description) -> None:
        writer = self.runner.writer
        for path, reason in description.problems:
            logger.warning("Skipped %s: %s", readable(path), reason)
        # The same content has turned up here, so a path that is gone was a move or a rename.
        for (path,) in writer.rows("SELECT path FROM files WHERE item = ?", item):
            if not Path(os.fsdecode(path)).exists():
                writer.forget_file(Path(os.fsdecode(path)))
        writer.add_file(file, item, description)
