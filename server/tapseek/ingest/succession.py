"""Retires the items that others have replaced: old versions of edited files, and imported videos' stand-ins."""

import os
from pathlib import Path

import numpy as np

from tapseek.collection.annotations import Example
from tapseek.collection.store import Collection
from tapseek.collection.writer import Writer
from tapseek.ingest.removal import remove_items_without_files

# A cosine. Below it a name has been given to another picture, as when a camera's numbers start again.
SAME_PICTURE = 0.8

_EDITED = """SELECT old.id, files.item FROM items AS old JOIN files ON files.path = old.path
WHERE NOT old.removed AND files.item != old.id AND NOT EXISTS (SELECT 1 FROM files WHERE item = old.id)"""
_STAND_INS = """SELECT old.id, new.id, files.path FROM files JOIN items AS old ON old.id = files.item
JOIN items AS new ON (new.stem, new.kind) = (old.stem, old.kind) AND new.modified_ns WHERE NOT files.size"""


def retire_replaced(writer: Writer, by_name_alone: bool = False) -> None:
    """What was taught passes to the successor. A stand-in's must show the same, unless `by_name_alone`."""
    stand_ins = [
        (old, new, path)
        for old, new, path in writer.rows(_STAND_INS)
        if old != new and (by_name_alone or _shows_the_same(writer, old, new))
    ]
    _hand_on_examples(writer, [*writer.rows(_EDITED), *((old, new) for old, new, _ in stand_ins)])
    if stand_ins:
        with writer.transaction():
            for *_, path in stand_ins:
                writer.forget_file(Path(os.fsdecode(path)))
    remove_items_without_files(writer)


def _shows_the_same(writer: Writer, old: int, new: int) -> bool:
    """Most keyframes must be found again, since two videos may share a title card."""
    return bool(np.median((writer.vectors(old) @ writer.vectors(new).T).max(axis=1)) >= SAME_PICTURE)


def _hand_on_examples(writer: Writer, successions: list[tuple[int, int]]) -> None:
    """Each goes to the keyframe that is most like its own, since an edit may have shifted a video's times."""
    if not successions:
        return
    store = Collection(writer.path).annotations
    taught, examples = store.current(), dict[str, set[Example]]()
    for lesson in (*taught.events.values(), *taught.concepts.values()):
        for example in lesson:
            examples.setdefault(example.hash, set()).add(example)
    moves = {}
    for old, new in successions:
        old_hash, new_hash = (writer.rows("SELECT hash FROM items WHERE id = ?", item)[0][0] for item in (old, new))
        for example in examples.get(old_hash, ()):
            gaps = [abs(time - example.time) for (time,) in writer.keyframe_rows(old, "time")]
            likeness = writer.vectors(new) @ writer.vectors(old)[gaps.index(min(gaps))]
            if likeness.max() >= SAME_PICTURE:
                (time,) = writer.keyframe_rows(new, "time")[likeness.argmax()]
                moves[example] = Example(hash=new_hash, time=time, positive=example.positive)
    if moves:
        store.move_examples(moves)
