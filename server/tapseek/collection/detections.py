"""What the object detector found in photos, as a sparse matrix of counts."""

import json
import sqlite3
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids


class Detections:
    def __init__(self, folder: Path, keyframes: int) -> None:
        self.names: list[str] = json.loads((folder / "names.json").read_bytes())
        self._found, self._keyframes = np.load(folder / "found.npy", mmap_mode="r"), keyframes

    @cached_property
    def counts(self) -> Any:
        """A row for each keyframe and a column for each of `names`."""
        from scipy import sparse

        ones = np.ones(len(self._found), np.int16)
        return sparse.csr_array((ones, tuple(self._found.T)), (self._keyframes, len(self.names)))

    def count_of(self, name: str, keyframes: Ids) -> NDArray:
        return self.counts[keyframes] @ np.array([known == name for known in self.names], np.intp)


def write_detections(folder: Path, catalog: sqlite3.Connection) -> None:
    names: dict[str, int] = {}
    rows = catalog.execute(
        "SELECT first_keyframe, text FROM cues JOIN items ON item = id WHERE origin = 'objects' AND kind = 'photo'"
    )
    found = ((keyframe, names.setdefault(name, len(names))) for keyframe, name in rows)
    folder.mkdir()
    np.save(folder / "found.npy", np.fromiter(found, np.dtype((np.int32, 2))))
    (folder / "names.json").write_text(json.dumps(list(names)), encoding="ascii")
