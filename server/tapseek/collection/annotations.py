"""What people have said about a collection. It names times and content, never ids, so it outlives any index."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, NaiveDatetime, StringConstraints, model_validator

from tapseek.errors import NotFoundError, TapseekError

if TYPE_CHECKING:
    from sqlite_utils import Database

MOST_EXAMPLES = 2000
MOST_TAUGHT = 200
LONGEST_LABEL = timedelta(days=31)

# The activities of the query-time segmentation paper, with other words that people use for each.
ACTIVITIES = {
    "commuting to work": "commute bus train",
    "travelling": "traveling driving flying flight journey",
    "preparing meals": "cooking baking",
    "eating or drinking": "ate meal breakfast lunch dinner coffee",
    "taking care of children": "childcare kids baby",
    "praying": "worship",
    "socialising": "socializing chatting conversation talking friends",
    "reading": "book",
    "gardening": "",
    "shopping": "buying",
    "work meeting": "",
    "watching TV": "television",
    "playing computer games": "gaming video",
    "using a computer": "working laptop desktop",
    "using a phone or tablet": "mobile texting",
    "physical activity": "exercise sport walking running cycling",
    "sleeping": "asleep nap",
    "relaxing": "resting",
    "organising things": "organizing tidying",
    "packing": "",
    "cleaning": "housework",
    "hygiene and make-up": "washing shaving brushing",
    "writing on paper": "",
    "searching for information": "seeking",
}

Lesson = Literal["event", "concept"]  # what can be taught
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80, pattern=r"^[^\x00-\x1f]*$")]


def _as_listed(activity: str) -> str:
    return next((listed for listed in ACTIVITIES if listed.casefold() == activity.casefold()), activity)


class _Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)


class Label(_Record):
    """What was going on from `start` to `end`, both included, on the clock of the place."""

    activity: Annotated[Name, AfterValidator(_as_listed)]
    start: NaiveDatetime
    end: NaiveDatetime

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not timedelta(0) <= self.end - self.start <= LONGEST_LABEL:
            raise ValueError(f"a label ends at or after its start, and within {LONGEST_LABEL.days} days")
        return self


class Example(_Record):
    hash: str
    time: float = 0
    positive: bool = True


class Annotations(_Record):
    """Everything at one instant. A study keeps a copy, so that later work cannot change its rankings."""

    revision: int = 0
    labels: tuple[Label, ...] = ()
    events: dict[str, tuple[Example, ...]] = {}
    concepts: dict[str, tuple[Example, ...]] = {}


class AnnotationStore:
    """The file is made by the first write, so a collection that nobody annotates can stay read-only."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        self._read: tuple[bytes, Annotations] = b"", Annotations()

    def current(self) -> Annotations:
        with self._lock:
            if not self._path.exists():
                return Annotations()
            with self._path.open("rb") as file:
                header = file.read(100)  # holds SQLite's count of changes, whichever process made them
            if header != self._read[0]:
                with self._open() as db, db.atomic():
                    self._read = header, _load(db)
            return self._read[1]

    def add_labels(self, labels: Sequence[Label]) -> None:
        with self._writing() as db:
            db.table("labels").insert_all((label.model_dump(mode="json") for label in labels), ignore=True)

    def remove_label(self, label: Label) -> None:
        with self._writing() as db:
            where = "activity = :activity AND start = :start AND end = :end"
            if not db.execute(f"DELETE FROM labels WHERE {where}", label.model_dump(mode="json")).rowcount:
                raise NotFoundError(f"There is no label “{label.activity}” from {label.start} to {label.end}.")

    def teach(self, kind: Lesson, name: str, examples: Sequence[Example]) -> str:
        """Add examples to an event or a concept, new or not. Returns its name as it was first spelt."""
        with self._writing() as db:
            name = _spelt(db, kind, name)
            rows = ({"kind": kind, "name": name, **example.model_dump()} for example in examples)
            db.table("examples").insert_all(rows, replace=True)
            taught = _taught(db, kind)
            if not any(example.positive for example in taught.get(name, ())):
                raise TapseekError(f"“{name}” needs at least one picture that shows it.")
            if len(taught[name]) > MOST_EXAMPLES or len(taught) > MOST_TAUGHT:
                raise TapseekError(f"There can be {MOST_TAUGHT} taught {kind}s, with {MOST_EXAMPLES:,} examples each.")
        return name

    def move_examples(self, moves: Mapping[Example, Example]) -> None:
        """Put each example's successor in its place, in every event and concept."""
        with self._writing() as db:
            db.conn.executemany(
                "UPDATE OR REPLACE examples SET hash = ?, time = ? WHERE hash = ? AND time = ?",
                [(new.hash, new.time, old.hash, old.time) for old, new in moves.items()],
            )

    def forget(self, kind: Lesson, name: str) -> None:
        with self._writing() as db:
            if not db.execute(
                "DELETE FROM examples WHERE kind = ? AND name = ?", [kind, _spelt(db, kind, name)]
            ).rowcount:
                raise NotFoundError(f"No {kind} called “{name}” has been taught.")

    @contextmanager
    def _writing(self) -> Iterator["Database"]:
        from tapseek.collection.schema import annotation_migrations

        with self._lock, self._open() as db:
            annotation_migrations.apply(db)
            with db.atomic():
                db.execute("UPDATE state SET revision = revision + 1")
                yield db

    def _open(self) -> "Database":
        from sqlite_utils import Database  # it imports pandas, which most searches never need

        return Database(self._path)


def _load(db: "Database") -> Annotations:
    if not db.table("examples").exists():  # another process is just making the file
        return Annotations()
    labels = tuple(Label(**row) for row in db.query("SELECT * FROM labels ORDER BY start, end, activity"))
    events, concepts = _taught(db, "event"), _taught(db, "concept")
    return Annotations(
        revision=next(db.table("state").rows)["revision"], labels=labels, events=events, concepts=concepts
    )


def _taught(db: "Database", kind: Lesson) -> dict[str, tuple[Example, ...]]:
    taught: dict[str, list[Example]] = {}
    for row in db.query("SELECT name, hash, time, positive FROM examples WHERE kind = ? ORDER BY name, hash", [kind]):
        taught.setdefault(row.pop("name"), []).append(Example(**row))
    return {name: tuple(examples) for name, examples in taught.items()}


def _spelt(db: "Database", kind: Lesson, name: str) -> str:
    names = db.execute("SELECT DISTINCT name FROM examples WHERE kind = ?", [kind])
    return next((known for (known,) in names.fetchall() if known.casefold() == name.casefold()), name)
