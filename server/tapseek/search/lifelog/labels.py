"""Activity labels as evidence for a query, and tables of them to import."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from tapseek.collection import terms
from tapseek.collection.annotations import ACTIVITIES, Label
from tapseek.collection.arrays import Ids, Mask, Scores, ranges
from tapseek.collection.diary import Diary
from tapseek.errors import UnreadableError, explain
from tapseek.media.capture import parse_moment
from tapseek.media.columns import named_rows, naming
from tapseek.media.tables import read_sheets
from tapseek.search.sources import wording
from tapseek.search.sources.source import Source

HEADINGS = {"start": "start from begin starttime", "end": "end to until endtime", "activity": "activity label name"}


class Labelled:
    """Each activity's index terms, and the times at which its labels start and end."""

    def __init__(self, labels: Sequence[Label]) -> None:
        spans: dict[str, list[tuple[datetime, datetime]]] = {}
        for label in labels:
            spans.setdefault(label.activity, []).append((label.start, label.end))
        self._seconds = {name: np.array(times, "datetime64[s]").astype(float) for name, times in spans.items()}
        self.terms = {name: stems(f"{name} {ACTIVITIES.get(name, '')}") for name in spans}

    def photos(self, activity: str, diary: Diary) -> Ids:
        spans = diary.seconds.searchsorted(self._seconds[activity] + [0, 1])  # a label includes its last second
        return diary.photos[ranges(spans[:, 0], spans[:, 1] - spans[:, 0])]


class LabelSource(Source):
    """The photos under one activity's labels. It counts for as much of the query as the activity's words match."""

    name = "label"

    def __init__(self, activity: str, photos: Ids, keyframes: int, weight: float) -> None:
        self.label, self._photos, self._weight = activity, photos, weight
        self._holds: NDArray[np.bool_] = np.zeros(keyframes, bool)
        self._holds[photos] = True

    def best(self, allowed: Mask, depth: int) -> Ids:
        photos = self._photos[allowed[self._photos]]
        return photos[:: 1 + len(photos) // depth]

    def scores(self, keyframes: Ids) -> Scores:
        return self._holds[keyframes].astype(np.float32)

    def bounds(self, scores: Scores) -> tuple[float, float]:
        return 0, 1

    def weight(self, low: float, high: float) -> float:
        return self._weight


def label_sources(labelled: Labelled, diary: Diary, text: str, weight: float) -> list[Source]:
    clues = wording.exact(text).clues if labelled.terms and weight else []
    shares = {name: sum(c.share for c in clues if c.terms[0] in held) for name, held in labelled.terms.items()}
    return [
        LabelSource(name, labelled.photos(name, diary), len(diary.position), weight * share)
        for name, share in shares.items()
        if share
    ]


@lru_cache(maxsize=100_000)
def stems(text: str) -> frozenset[str]:
    return frozenset(terms.stem(word) for word in terms.words(text) if word not in terms.STOP_WORDS)


def read_labels(path: Path) -> list[Label]:
    """From a table with the columns start, end and activity. A time is on the clock of its place."""
    labels = []
    with naming(path):
        for row in named_rows(read_sheets(path), HEADINGS, [tuple(HEADINGS)]):
            cells = ", ".join(row.values())
            start, end = (parse_moment(row.get(name, "")) for name in ("start", "end"))
            if not (start and end):
                raise UnreadableError(f"the row “{cells}” needs a start and an end written like 2024-05-18 09:30")
            if len(row["end"]) <= len("2024-05-18"):  # a date alone means all of that day
                end = end.replace(hour=23, minute=59, second=59)
            try:
                times = {"start": start.replace(tzinfo=None), "end": end.replace(tzinfo=None)}
                labels.append(Label(activity=row.get("activity", ""), **times))
            except ValidationError as error:
                raise UnreadableError(f"the row “{cells}”: {explain(error)}") from None
        if not labels:
            raise UnreadableError("it has no labels; give it the columns start, end and activity")
    return labels
