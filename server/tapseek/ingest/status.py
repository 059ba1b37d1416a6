"""What is indexed, what waits, and what was skipped and why."""

import os
from pathlib import Path
from typing import TypedDict

from filelock import FileLock, Timeout

from tapseek.collection.catalog import Catalog
from tapseek.collection.records import readable
from tapseek.collection.store import Collection
from tapseek.ingest.removal import HAD_A_FILE
from tapseek.ingest.stages import LATER_STAGES


class Problem(TypedDict):
    path: str
    reason: str


class Status(TypedDict):
    collection: str
    generation: int
    finished: bool
    running: bool
    model: str | None
    text_engine: str
    items: dict[str, int]  # by kind
    keyframes: int
    copies: int
    waiting: dict[str, int]  # items, by stage
    folders: list[str]
    missing: list[str]
    skipped: list[Problem]
    problems: list[Problem]  # of files that were indexed all the same


def status(collection: Collection) -> Status:
    generation, catalog = collection.current(), Catalog(collection.path / "catalog.db")
    files = catalog.rows(f"SELECT path, {HAD_A_FILE} FROM files WHERE item IS NOT NULL ORDER BY path")
    kinds = dict(catalog.rows("SELECT kind, count(*) FROM items WHERE NOT removed GROUP BY kind"))
    model = generation.model.name if generation.model else None

    def problems(sql: str) -> list[Problem]:
        return [{"path": readable(path), "reason": reason} for path, reason in catalog.rows(f"{sql} ORDER BY 1")]

    return {
        "collection": readable(collection.path),
        "generation": generation.number,
        "finished": generation.finished,
        "running": _is_locked(collection.path),
        "model": model,
        "text_engine": generation.text.engine(collection.settings()),
        "items": kinds,
        "keyframes": len(generation.layout.order),
        "copies": len(files) - sum(kinds.values()),
        "waiting": {s.name: len(s.waiting(catalog, model or "")) for s in LATER_STAGES if s.is_default(catalog)},
        "folders": [readable(path) for (path,) in catalog.rows("SELECT path FROM roots")],
        "missing": [readable(path) for path, real in files if real and not os.access(path, os.F_OK)],
        "skipped": problems("SELECT path, problem FROM files WHERE item IS NULL"),
        "problems": problems(
            """SELECT path, problem FROM files WHERE item IS NOT NULL AND problem IS NOT NULL UNION
            SELECT path, stage || ': ' || problem FROM done JOIN items ON id = item WHERE problem IS NOT NULL"""
        ),
    }


def _is_locked(folder: Path) -> bool:
    try:
        with FileLock(folder / "writer.lock", timeout=0):
            return False
    except Timeout:
        return True
