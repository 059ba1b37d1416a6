"""The tables of the catalog and of people's annotations.

A migration is known by its function's name, so released ones are never renamed or edited.
"""

from sqlite_utils import Database, Migrations

migrations = Migrations("catalog")

_FIRST_TABLES = """
CREATE TABLE state (revision INTEGER NOT NULL);
INSERT INTO state VALUES (0);
CREATE TABLE items (
    id INTEGER PRIMARY KEY, hash TEXT UNIQUE, kind TEXT NOT NULL, removed INTEGER NOT NULL DEFAULT 0,
    width INTEGER, height INTEGER, duration REAL, has_sound INTEGER NOT NULL, playable INTEGER NOT NULL,
    first_keyframe INTEGER NOT NULL, keyframes INTEGER NOT NULL, shots INTEGER NOT NULL,
    name TEXT, stem TEXT, path BLOB, relative_path TEXT, modified_ns INTEGER, title TEXT, description TEXT,
    taken_at TEXT, utc_offset INTEGER, lat REAL, lon REAL, place TEXT NOT NULL DEFAULT '',
    flaw INTEGER NOT NULL, turn INTEGER NOT NULL
);
CREATE INDEX items_name ON items (name);
CREATE INDEX items_stem ON items (stem);
CREATE TABLE keyframes (
    id INTEGER PRIMARY KEY, item INTEGER NOT NULL, time REAL NOT NULL, shot_start REAL NOT NULL,
    stretch INTEGER NOT NULL
);
CREATE TABLE files (
    path BLOB PRIMARY KEY, root BLOB NOT NULL, size INTEGER NOT NULL, modified_ns INTEGER NOT NULL,
    sidecar_stamp TEXT NOT NULL, item INTEGER, description TEXT, problem TEXT
);
CREATE INDEX files_item ON files (item);
CREATE TABLE roots (path BLOB PRIMARY KEY);
CREATE TABLE cues (item INTEGER NOT NULL, origin TEXT NOT NULL, start REAL NOT NULL, end REAL NOT NULL, text TEXT);
CREATE INDEX cues_item ON cues (item, origin, start);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY AUTOINCREMENT, item INTEGER NOT NULL, field TEXT NOT NULL, keyframe INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX passages_item ON passages (item, field);
CREATE TABLE patches (model TEXT PRIMARY KEY, count INTEGER NOT NULL);
CREATE TABLE done (stage TEXT, item INTEGER, problem TEXT, PRIMARY KEY (stage, item)) WITHOUT ROWID
"""


@migrations()
def first_tables(db: Database) -> None:
    for statement in _FIRST_TABLES.split(";"):
        db.execute(statement)


annotation_migrations = Migrations("annotations")


@annotation_migrations()
def first_annotation_tables(db: Database) -> None:
    db.table("state").insert({"revision": 0})
    db.table("labels").create({"activity": str, "start": str, "end": str}, pk=("start", "end", "activity"))
    columns = {"kind": str, "name": str, "hash": str, "time": float, "positive": bool}
    db.table("examples").create(columns, pk=("kind", "name", "hash", "time"))
