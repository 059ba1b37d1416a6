"""Reads the catalog: the SQLite record of items, their files, keyframes and words."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from tapseek.collection.records import Item
from tapseek.media.records import Cue

CUES = "SELECT start, end, text FROM cues WHERE item = ? AND origin = ? ORDER BY start"
_ITEM_COLUMNS = [field.name for field in fields(Item)]
_PATH = _ITEM_COLUMNS.index("path")


class Reader:
    """A read-only connection that any thread may use."""

    def __init__(self, path: Path) -> None:
        self._connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, check_same_thread=False)
        self._connection.execute(f"PRAGMA mmap_size = {2**31}")  # a page of results reads rows from all over
        self._lock = threading.Lock()

    def rows(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()


class Catalog(Reader):
    def items(self, where: str = "NOT removed", parameters: Sequence[Any] = ()) -> list[Item]:
        rows = self.rows(f"SELECT {', '.join(_ITEM_COLUMNS)} FROM items WHERE {where} ORDER BY name", parameters)
        return [Item(*row[:_PATH], Path(os.fsdecode(row[_PATH])), *row[_PATH + 1 :]) for row in rows]  # type: ignore[call-arg]

    def items_by_id(self, ids: Iterable[int]) -> dict[int, Item]:
        items = self.items("id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))])
        return {item.id: item for item in items}

    def names(self, ids: Iterable[int]) -> dict[int, str]:
        sql = "SELECT value, name FROM json_each(?) CROSS JOIN items ON items.id = value"
        return dict(self.rows(sql, [json.dumps(list(ids))]))

    def passages(self, ids: Iterable[int]) -> dict[int, str]:
        sql = "SELECT id, text FROM passages WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self.rows(sql, [json.dumps(list(ids))]))

    def transcript(self, item: int) -> list[Cue]:
        """Subtitles if the item has any, and else recognised speech."""
        return self.cues(item, "subtitles") or self.cues(item, "speech")

    def cues(self, item: int, origin: str) -> list[Cue]:
        return [Cue(*row) for row in self.rows(CUES, [item, origin])]
