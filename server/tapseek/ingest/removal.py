"""Takes items out of a collection. Media files are never touched."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tapseek.collection.store import Collection
from tapseek.collection.writer import Writer, open_writer
from tapseek.media.playback import PlaybackCache

# A video that was imported as keyframes alone never had one, so it is not missing.
HAD_A_FILE = "(size OR modified_ns OR item IS NULL)"


def remove(collection: Collection, paths: Sequence[Path] = (), missing: bool = False) -> int:
    """Remove files at or below `paths`, or only those of them that are gone. Returns the number of items removed."""
    below = [Path(path).expanduser().resolve() for path in paths]

    def is_meant(path: Path) -> bool:
        is_named = any(map(path.is_relative_to, below)) if below else missing
        return is_named and not (missing and path.exists())

    with open_writer(collection.path) as writer:
        sql = f"SELECT path FROM files WHERE {HAD_A_FILE if missing else 'TRUE'}"
        files = [file for (path,) in writer.rows(sql) if is_meant(file := Path(os.fsdecode(path)))]
        if files:
            with writer.transaction():
                for file in files:
                    writer.forget_file(file)
        with writer.db.atomic():
            for root in filter(is_meant, writer.roots()):
                writer.forget_root(root)  # or the next update would bring its files back
        removed = remove_items_without_files(writer)
        writer.publish(writer.manifest.finished)
    return removed


def remove_items_without_files(writer: Writer) -> int:
    """Their ids stay taken. Their words and pictures go, except the pictures that a pinned generation shows."""
    orphans = writer.rows(
        """SELECT id, first_keyframe, keyframes, hash, kind, turn FROM items
        WHERE NOT removed AND NOT EXISTS (SELECT 1 FROM files WHERE item = items.id)"""
    )
    if not orphans:
        return 0
    collection = Collection(writer.path)
    pinned = {item for n in collection.pinned() for item in np.flatnonzero(collection.generation(n).layout.present)}
    with writer.transaction():
        for item, *_ in orphans:
            for table in ("cues", "passages", "done"):
                writer.rows(f"DELETE FROM {table} WHERE item = ?", item)
            writer.rows(
                """UPDATE items SET removed = 1, hash = NULL, name = '', stem = '', path = x'', relative_path = '',
                title = '', description = '', taken_at = NULL, lat = NULL, lon = NULL, place = '' WHERE id = ?""",
                item,
            )
    with writer.thumbnails.atomic():
        spans = [(first, first + count) for item, first, count, *_ in orphans if item not in pinned]
        writer.thumbnails.conn.executemany("DELETE FROM thumbnails WHERE keyframe >= ? AND keyframe < ?", spans)
    for *_, content_hash, kind, turn in orphans:
        PlaybackCache(collection.cache / "playback", None).forget(content_hash, kind, turn)
    return len(orphans)
