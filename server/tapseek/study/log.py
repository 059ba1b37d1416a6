"""The interaction log: a SQLite database of its own, because an index can be rebuilt and a log cannot."""

import queue
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
from pydantic_core import to_jsonable_python
from sqlite_utils import Database, Migrations

from tapseek.errors import TapseekError

FORMAT = 1

Change = Callable[[sqlite3.Connection], object]

migrations = Migrations("log")


@migrations()
def create_tables(db: Database) -> None:
    db.execute(
        """CREATE TABLE events (
            seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, type TEXT NOT NULL, server_time REAL NOT NULL,
            client_time REAL, device TEXT, who TEXT, attempt TEXT, data TEXT NOT NULL)"""
    )
    db.execute("CREATE INDEX events_by_attempt ON events (attempt) WHERE attempt IS NOT NULL")
    # Everything else that is worth keeping (settings, participants, attempts, checks ...) as JSON, by kind.
    db.execute(
        """CREATE TABLE records (
            seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, id TEXT NOT NULL, who TEXT, data TEXT NOT NULL,
            UNIQUE (kind, id))"""
    )
    db.execute(f"PRAGMA user_version = {FORMAT}")


def now() -> float:
    """Milliseconds since 1970, the unit of every moment in the log."""
    return time.time() * 1000


def new_id() -> str:
    return secrets.token_hex(12)


@dataclass(frozen=True)
class Entry:
    """One event on its way into the log."""

    type: str
    data: dict[str, Any]
    id: str = field(default_factory=new_id)
    server_time: float = field(default_factory=now)
    client_time: float | None = None
    device: str | None = None
    who: str | None = None
    attempt: str | None = None


class Log:
    """One thread writes. Changes that arrive during a commit share the next one, so many tablets cost one sync."""

    def __init__(self, path: Path) -> None:
        self.path = path
        path.touch(mode=0o600)
        self._connection = _connect(path, "rw")
        # Power cuts must not lose a commit, and what is erased must not linger in free pages.
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
            self._connection.execute(f"PRAGMA {pragma}")
        migrations.apply(Database(self._connection))
        self._turn = threading.Lock()
        self._waiting: queue.SimpleQueue[tuple[Change, Future[None]] | None] = queue.SimpleQueue()
        self._writer = threading.Thread(target=self._write_until_closed, name="log", daemon=True)
        self._writer.start()

    def write(self, *changes: Change) -> None:
        """Apply all of the changes or none, and return when they are on disk."""
        if not self._writer.is_alive():
            raise TapseekError("The server is stopping. Try again when it is back.")
        done: Future[None] = Future()
        self._waiting.put((lambda connection: [change(connection) for change in changes], done))
        done.result()

    def append(self, entries: Iterable[Entry]) -> None:
        self.write(add_events(entries))

    def scrub(self) -> None:
        """Empty the write-ahead file, which still holds the old pages of deleted rows."""
        with self._turn:
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self._waiting.put(None)
        self._writer.join()
        self._connection.close()

    def _write_until_closed(self) -> None:
        while True:
            batch = [self._waiting.get()]
            while not self._waiting.empty():
                batch.append(self._waiting.get())
            with self._turn:
                self._commit([job for job in batch if job])
            if None in batch:
                return

    def _commit(self, jobs: list[tuple[Change, Future[None]]]) -> None:
        try:
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                for change, _ in jobs:
                    change(self._connection)
        except Exception as error:
            if len(jobs) == 1:
                jobs[0][1].set_exception(error)
            else:
                for job in jobs:  # singly, so that only the faulty one fails
                    self._commit([job])
        else:
            for _, done in jobs:
                done.set_result(None)


def add_events(entries: Iterable[Entry]) -> Change:
    """An id that is already there is passed over, and so is an event of an attempt that has been erased."""
    rows = [{**vars(entry), "data": as_json(entry.data)} for entry in entries]
    return lambda connection: connection.executemany(
        """INSERT OR IGNORE INTO events (id, type, server_time, client_time, device, who, attempt, data)
           SELECT :id, :type, :server_time, :client_time, :device, :who, :attempt, :data
           WHERE :attempt IS NULL OR EXISTS (SELECT 1 FROM records WHERE kind = 'attempt' AND id = :attempt)""",
        rows,
    )


def put_record(kind: str, id: str, data: object, who: str | None = None) -> Change:
    row = (kind, id, who, as_json(data))
    return lambda connection: connection.execute(
        "INSERT INTO records (kind, id, who, data) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data",
        row,
    )


def get_records(connection: sqlite3.Connection, kind: str) -> list[Any]:
    """All records of a kind, in the order in which they were first put."""
    rows = connection.execute("SELECT data FROM records WHERE kind = ? ORDER BY seq", (kind,))
    return [orjson.loads(data) for (data,) in rows]


def as_json(data: object) -> str:
    return orjson.dumps(data, default=to_jsonable_python, option=orjson.OPT_SERIALIZE_NUMPY).decode()


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of a log, which may be in use."""
    with closing(_connect(path, "ro")) as connection:
        connection.row_factory = sqlite3.Row
        connection.execute("BEGIN")
        yield connection


def copy_log(path: Path, to: Path) -> None:
    """Copy a log, which may be in use, to a new file."""
    with closing(_connect(path, "ro")) as connection:
        connection.execute("VACUUM INTO ?", (str(to),))


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    try:
        address = f"{path.absolute().as_uri()}?mode={mode}"
        connection = sqlite3.connect(address, uri=True, timeout=30, isolation_level=None, check_same_thread=False)
        (found,) = connection.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise TapseekError(f"Cannot open the log {path}: {error}. Restore it from a backup, or move it away.") from None
    if found > FORMAT:
        connection.close()
        raise TapseekError(f"{path} has format {found}, and this Tapseek reads up to {FORMAT}. Upgrade Tapseek.")
    return connection
