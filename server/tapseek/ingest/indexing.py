"""Creates or updates a collection from folders of media."""

import errno
import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from tapseek.collection.catalog import Catalog
from tapseek.collection.records import readable
from tapseek.collection.settings import change_settings, read_settings
from tapseek.collection.writer import Writer, open_writer
from tapseek.errors import TapseekError
from tapseek.ingest.estimate import estimate
from tapseek.ingest.finding import find_files, forget_moved_roots
from tapseek.ingest.runner import Runner
from tapseek.ingest.stages import LATER_STAGES
from tapseek.ingest.succession import retire_replaced
from tapseek.ingest.visual import VisualStage, add_second_model, change_model, changed_files
from tapseek.models.encoder import prepare
from tapseek.models.record import full_name

STAGES = ("visual", *(stage.name for stage in LATER_STAGES))

logger = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Outcome:
    items: int
    added: int
    skipped: list[tuple[str, str]]  # path and reason, from this run and earlier ones


def index(
    media: PathLike | Iterable[PathLike],
    collection: PathLike,
    *,
    model: str | None = None,
    second_model: str | None = None,
    stages: Sequence[str] | None = None,
    vectors: str | None = None,
    retry: bool = False,
    scheduler: str | None = None,
    console: Console | None = None,
) -> Outcome:
    """Do whatever is new or changed. With no media, the folders of earlier runs are looked at again.

    The stages are visual, speech and ocr by default, and any other that the collection has had before.
    """
    if unknown := set(stages or ()) - set(STAGES):
        raise TapseekError(f"There is no stage {min(unknown)!r}. The stages are {', '.join(STAGES)}.")
    wanted_model = full_name(model) if model else None
    roots = existing_paths([media] if isinstance(media, str | os.PathLike) else media)
    with _disk_errors(), open_writer(Path(collection).expanduser().resolve()) as writer:
        runner = Runner(writer, console or Console(stderr=True), scheduler)
        if stages is None:
            catalog = Catalog(writer.path / "catalog.db")
            stages = ["visual", *(later.name for later in LATER_STAGES if later.is_default(catalog))]
        if vectors:
            change_settings(writer.path / "settings.toml", vectors=vectors)
        if second_model:
            chosen = "" if second_model == "none" else prepare(second_model).name
            change_settings(writer.path / "settings.toml", second_model=chosen)
        if retry:
            _forget_failures(writer)
        files = changed_files(writer, find_files(writer, roots) if "visual" in stages else [])
        name = wanted_model or (writer.model.name if writer.model else full_name("default"))
        stage = VisualStage(runner, name, estimate(runner, files))
        if stage.estimate.is_long:
            logger.info("%s", stage.estimate.wording(files, stages, name))
        if (writer.model.name != name) if writer.model else files:
            if writer.model:  # files that have moved must be found before they are read again
                stage.run([file for file in files if stage.is_known(file)], "Moved files")
            change_model(runner, name)
            writer.publish(finished=False)  # so the catalog never holds items of a model that the manifest lacks
        stage.run(changed_files(writer, files))
        retire_replaced(writer)
        forget_moved_roots(writer)
        add_second_model(runner, read_settings(writer.path / "settings.toml").second_model)
        for later in LATER_STAGES:
            if later.name in stages:
                later.run(runner, name)
        writer.publish(finished=True)
        ((items,),) = writer.rows("SELECT count(*) FROM items WHERE NOT removed")
        failed = writer.rows("SELECT path, problem FROM files WHERE item IS NULL ORDER BY path")
        return Outcome(items, stage.added, [(readable(path), reason) for path, reason in failed])


def existing_paths(media: Iterable[PathLike]) -> list[Path]:
    paths = [Path(path).expanduser().resolve() for path in media]
    for path in paths:
        if not path.exists():
            raise TapseekError(f"There is no file or folder {readable(path)}. If it is on a drive, plug that in.")
    return paths


def _forget_failures(writer: Writer) -> None:
    with writer.transaction():
        writer.rows("DELETE FROM files WHERE item IS NULL")
        writer.rows("DELETE FROM done WHERE problem IS NOT NULL")


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        full = getattr(error, "errno", None) == errno.ENOSPC or "full" in str(error)
        cause = "The disk is full" if full else f"The collection could not be written ({error})"
        raise TapseekError(f"{cause}. Finished work is kept: put that right and run the same command again.") from error
