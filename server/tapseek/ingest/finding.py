"""Finds a run's files, and keeps the catalog's record of its folders and of what was passed over."""

import logging
import os
from pathlib import Path

from tapseek.collection.records import readable
from tapseek.collection.writer import Writer
from tapseek.errors import TapseekError
from tapseek.media.discover import Discovery, discover
from tapseek.media.records import MediaFile

logger = logging.getLogger(__name__)


def find_files(writer: Writer, roots: list[Path]) -> list[MediaFile]:
    """With no `roots`, those of earlier runs are looked at again."""
    if roots:
        with writer.db.atomic():
            writer.db.conn.executemany("INSERT OR IGNORE INTO roots VALUES (?)", [[os.fsencode(r)] for r in roots])
    else:
        known = writer.roots()
        if not known and not writer.model:
            raise TapseekError("Name a folder of videos or photos to index.")
        roots = [root for root in known if root.exists()]
        for root in sorted(set(known) - set(roots)):
            logger.warning(
                "%s is not there now. Its items are kept; if it has moved, name its new place.", readable(root)
            )
    discovery = discover(roots)
    _record_skipped(writer, roots, discovery)
    if discovery.companions:
        logger.info("Moving parts of Live Photos and thumbnails of downloads left out: %d.", discovery.companions)
    # A collection may lie inside the folder that it indexes, and its playback copies are not the user's media.
    own = f"{writer.path}{os.sep}cache{os.sep}"
    return [file for file in discovery.files if not str(file.path).startswith(own)]


def forget_moved_roots(writer: Writer) -> None:
    """Those that are gone and whose items have all turned up elsewhere. An unplugged drive still has its items."""
    for root in writer.roots():
        if not root.exists() and not writer.files_in(root, "item IS NOT NULL LIMIT 1"):
            with writer.db.atomic():
                for path in writer.files_in(root):
                    writer.forget_file(path)
                writer.forget_root(root)


def _record_skipped(writer: Writer, roots: list[Path], discovery: Discovery) -> None:
    """So that `status` can say why, and each is announced once. An item whose file has gone bad stays as it is."""
    failed = {path for root in roots for path in writer.files_in(root, "item IS NULL")}
    reasons = dict(discovery.skipped)
    with writer.db.atomic():
        for path in failed and failed - reasons.keys() - {file.path for file in discovery.files}:
            writer.forget_file(path)
        for path in sorted(reasons.keys() - failed):
            logger.warning("Skipped %s: %s", readable(path), reasons[path])
            if not writer.rows("SELECT 1 FROM files WHERE path = ?", os.fsencode(path)):
                writer.skip_file(MediaFile(path, path.parent, 0, 0), reasons[path])
