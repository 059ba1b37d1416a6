"""The only writer of a collection. It holds a lock, so two runs cannot harm each other's work."""

import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout
from pydantic import TypeAdapter
from sqlite_utils import Database

from tapseek.collection.arrays import replace_file
from tapseek.collection.catalog import CUES
from tapseek.collection.embeddings import EmbeddingWriter, embeddings_folder, map_rows, stretches
from tapseek.collection.manifest import Manifest, Second, read_manifest
from tapseek.collection.passages import WHOLE_ITEM, align, metadata_passage
from tapseek.collection.patches import PatchSet, patch_count, write_patches
from tapseek.collection.publish import publish
from tapseek.collection.records import Keyframes, readable
from tapseek.collection.schema import migrations
from tapseek.collection.settings import TEMPLATE
from tapseek.collection.vectors import update_codes
from tapseek.errors import TapseekError
from tapseek.media.records import Cue, Description, Facts, MediaFile
from tapseek.models.encoder import Vectors
from tapseek.models.record import ModelRecord

_DESCRIPTION = TypeAdapter(Description)


def embedding_stage(model: str) -> str:
    return f"embed {model}"


@contextmanager
def open_writer(path: Path) -> Iterator["Writer"]:
    """Create the collection if need be, and lock it."""
    is_ours = any((path / name).exists() for name in ("manifest.json", "writer.lock"))
    if path.is_file() or (path.is_dir() and any(path.iterdir()) and not is_ours):
        raise TapseekError(f"{path} holds other files. Give -c a new or empty folder for the collection.")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(path / "writer.lock").acquire(timeout=1)
    except Timeout:
        raise TapseekError(f"Another run is changing {path}. Wait for it to end, or stop it.") from None
    with lock:
        writer = Writer(path)
        try:
            yield writer
        finally:
            writer.db.close()
            writer.thumbnails.close()


class Writer:
    def __init__(self, path: Path) -> None:
        self.path = path
        is_new = not (path / "manifest.json").exists()
        self.manifest = Manifest(uid=secrets.token_hex(6)) if is_new else read_manifest(path / "manifest.json")
        self.db, self.thumbnails = Database(path / "catalog.db"), Database(path / "thumbnails.db")
        self.db.enable_wal()
        self.thumbnails.enable_wal()
        migrations.apply(self.db)
        self.thumbnails.execute("CREATE TABLE IF NOT EXISTS thumbnails (keyframe INTEGER PRIMARY KEY, jpeg BLOB)")
        if not (path / "settings.toml").exists():
            replace_file(path / "settings.toml", TEMPLATE.read_bytes())
        self.model, self._second = self.manifest.model, self.manifest.second
        self._embeddings = EmbeddingWriter(path, self.model) if self.model else None
        if is_new:
            self.publish(finished=False)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        return self.db.conn.execute(sql, parameters).fetchall()

    def use_model(self, model: ModelRecord) -> None:
        """Write this model's embeddings from now on. Searches use them once every item has some."""
        self.model, self._embeddings = model, EmbeddingWriter(self.path, model)

    @contextmanager
    def second_model(self, model: ModelRecord) -> Iterator[None]:
        """Embeddings that are written meanwhile are this model's, and then make a further list."""
        assert self.model
        first, old = self.model, self._second
        self.use_model(model)
        try:
            yield
            assert self._embeddings
            self._embeddings.reserve(*self._next_ids())
        finally:
            self.use_model(first)
        folder, (count, _) = embeddings_folder(self.path, model), self._next_ids()
        rows = map_rows(folder, "keyframes", count, model)
        codes = update_codes(folder, rows, old.codes if old and old.model.name == model.name else ())
        self._second = Second(model=model, keyframes=count, codes=tuple(codes))

    def drop_second_model(self) -> None:
        self._second = None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The catalog commits last, so whatever it mentions is on disk."""
        with self.db.atomic(), self.thumbnails.atomic():
            yield
            self.rows("UPDATE state SET revision = revision + 1")
            if self._embeddings:
                self._embeddings.sync()

    def publish(self, finished: bool) -> None:
        if self._embeddings:
            self._embeddings.reserve(*self._next_ids())
        self.manifest = publish(self.path, self.db.conn, self.manifest, self.model, self._second, finished)

    def item_with_hash(self, content_hash: str) -> int | None:
        return next((item for (item,) in self.rows("SELECT id FROM items WHERE hash = ?", content_hash)), None)

    def add_item(self, content_hash: str, facts: Facts, keyframes: Keyframes) -> int:
        """Call `add_file` for the new item in the same transaction."""
        ((item,),) = self.rows("SELECT ifnull(max(id) + 1, 0) FROM items")
        first, first_stretch = self._next_ids()
        ids = range(first, first + len(keyframes.times))
        self.rows(
            """INSERT INTO items (id, hash, kind, width, height, duration, has_sound, playable, first_keyframe,
            keyframes, shots, flaw, turn) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            *(item, content_hash, facts.kind, facts.width, facts.height, facts.duration, facts.has_sound),
            *(facts.playable, first, len(ids), len(set(keyframes.shot_starts)), keyframes.flaw, keyframes.turn),
        )
        stretch = (stretches(np.array(keyframes.times)) + first_stretch).tolist()
        rows = zip(ids, [item] * len(ids), keyframes.times, keyframes.shot_starts, stretch, strict=True)
        self.db.conn.executemany("INSERT INTO keyframes VALUES (?, ?, ?, ?, ?)", rows)
        # An interrupted run can leave pictures under ids that the catalog never took.
        self.thumbnails.conn.execute("DELETE FROM thumbnails WHERE keyframe >= ?", [first])
        pictures = zip(ids, keyframes.thumbnails, strict=False)
        self.thumbnails.conn.executemany("INSERT INTO thumbnails VALUES (?, ?)", pictures)
        self.set_embeddings(item, keyframes.vectors)
        return item

    def set_embeddings(self, item: int, vectors: Vectors) -> None:
        assert self.model
        assert self._embeddings
        ids, stretch = np.array(self.keyframe_rows(item, "id, stretch")).T
        self._embeddings.write(int(ids[0]), vectors, stretch)
        self.mark_done(embedding_stage(self.model.name), item)

    def add_patches(self, item: int, patches: PatchSet) -> None:
        assert self.model
        first = patch_count(self.db.conn, self.model)
        write_patches(self.path, self.model, first, patches)
        self.rows("INSERT OR REPLACE INTO patches VALUES (?, ?)", self.model.name, first + len(patches.boxes))

    def add_file(self, file: MediaFile, item: int, description: Description) -> None:
        problems = "; ".join(f"{readable(path.name)}: {reason}" for path, reason in description.problems)
        stored = _DESCRIPTION.dump_json(replace(description, shot_starts=(), problems=()))
        self._put_file(file, item, stored, problems or None)
        self._describe(item)

    def skip_file(self, file: MediaFile, problem: str) -> None:
        self._put_file(file, None, None, problem)

    def forget_file(self, path: Path) -> None:
        for (item,) in self.rows("DELETE FROM files WHERE path = ? RETURNING item", os.fsencode(path)):
            self._describe(item)

    def roots(self) -> list[Path]:
        return [Path(os.fsdecode(path)) for (path,) in self.rows("SELECT path FROM roots")]

    def forget_root(self, root: Path) -> None:
        self.rows("DELETE FROM roots WHERE path = ?", os.fsencode(root))

    def files_in(self, folder: Path, where: str = "TRUE") -> list[Path]:
        """The recorded paths at or below `folder`."""
        below = os.fsencode(folder / "_")[:-1]  # it ends in one separator, even for a drive's root
        sql = f"SELECT path FROM files WHERE (path = ? OR path BETWEEN ? AND ?) AND {where}"
        return [Path(os.fsdecode(path)) for (path,) in self.rows(sql, os.fsencode(folder), below, below + b"\xff" * 8)]

    def set_cues(self, item: int, origin: str, cues: Iterable[Cue]) -> None:
        """Store subtitles, recognised `speech` or `screen` text, or `objects`. Subtitles replace recognised speech."""
        self.rows("DELETE FROM cues WHERE item = ? AND origin = ?", item, origin)
        self.db.conn.executemany("INSERT INTO cues VALUES (?, ?, ?, ?, ?)", [(item, origin, *astuple(c)) for c in cues])
        if origin == "objects":
            self._describe(item)
            return
        if origin == "screen":
            field, separator, heard = "screen", "\n", self._cues(item, "screen")
        else:
            field, separator, heard = "speech", " ", self._cues(item, "subtitles") or self._cues(item, "speech")
        self._set_passages(item, field, self._aligned(item, heard, separator))

    def mark_done(self, stage: str, item: int, problem: str | None = None) -> None:
        self.rows("INSERT OR REPLACE INTO done VALUES (?, ?, ?)", stage, item, problem)

    def keyframe_rows(self, item: int, columns: str) -> list[Any]:
        ((first, count),) = self.rows("SELECT first_keyframe, keyframes FROM items WHERE id = ?", item)
        return self.rows(f"SELECT {columns} FROM keyframes WHERE id >= ? AND id < ?", first, first + count)

    def vectors(self, item: int) -> Vectors:
        assert self.model
        ids = [keyframe for (keyframe,) in self.keyframe_rows(item, "id")]
        rows = map_rows(embeddings_folder(self.path, self.model), "keyframes", ids[-1] + 1, self.model)
        return rows[ids, :-1].astype(np.float32)

    def _next_ids(self) -> tuple[int, int]:
        """Of keyframes and of stretches."""
        last = self.rows("SELECT id + 1, stretch + 1 FROM keyframes ORDER BY id DESC LIMIT 1")
        return last[0] if last else (0, 0)

    def _put_file(self, file: MediaFile, item: int | None, description: bytes | None, problem: str | None) -> None:
        self.forget_file(file.path)
        self.rows(
            "INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(os.fsencode(file.path), os.fsencode(file.root), file.size, file.modified_ns, file.sidecar_stamp),
            *(item, description, problem),
        )

    def _describe(self, item: int | None) -> None:
        """Derive an item's name, words and time from all its copies, whatever the order in which they were met."""
        sql = "SELECT path, root, modified_ns, description FROM files WHERE item = ? ORDER BY length(path), path"
        if item is None or not (files := self.rows(sql, item)):
            return
        paths = [Path(readable(path)).relative_to(readable(root)).as_posix() for path, root, _, _ in files]
        descriptions = [_DESCRIPTION.validate_json(description) for *_, description in files]
        dated = next((d.capture for d in descriptions if d.capture.taken_at), descriptions[0].capture)
        placed = next((d.capture for d in descriptions if d.capture.lat is not None), dated)
        self.rows(
            """UPDATE items SET name = ?1, stem = ?1, path = ?2, relative_path = ?3, modified_ns = ?4, title = ?5,
            description = ?6, taken_at = ?7, utc_offset = ?8, lat = ?9, lon = ?10, place = ?12 WHERE id = ?11""",
            *(Path(paths[0]).stem, files[0][0], paths[0], files[0][2]),
            next((d.title for d in descriptions if d.title), ""),
            next((d.description for d in descriptions if d.description), ""),
            dated.taken_at.isoformat(timespec="seconds") if dated.taken_at else None,
            *(dated.utc_offset, placed.lat, placed.lon, item),
            next((d.place for d in descriptions if d.place), ""),
        )
        objects = self._aligned(item, list(dict.fromkeys(self._cues(item, "objects"))), ", ")
        self._set_passages(item, "metadata", {WHOLE_ITEM: metadata_passage(paths, descriptions), **objects})
        self.set_cues(item, "subtitles", next((d.cues for d in descriptions if d.cues), ()))

    def _aligned(self, item: int, cues: Sequence[Cue], separator: str) -> dict[int, str]:
        """The cues' words for each keyframe."""
        if not cues:
            return {}
        ids, times, shot_starts = np.array(self.keyframe_rows(item, "id, time, shot_start")).T
        return {int(ids[at]): text for at, text in align(cues, times, shot_starts, separator).items()}

    def _cues(self, item: int, origin: str) -> list[Cue]:
        return [Cue(*row) for row in self.rows(CUES, item, origin)]

    def _set_passages(self, item: int, field: str, texts: dict[int, str]) -> None:
        # Unchanged passages keep their ids, so their segment need not be built again.
        if dict(self.rows("SELECT keyframe, text FROM passages WHERE item = ? AND field = ?", item, field)) != texts:
            self.rows("DELETE FROM passages WHERE item = ? AND field = ?", item, field)
            rows = [(item, field, keyframe, text) for keyframe, text in texts.items()]
            self.db.conn.executemany("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", rows)
