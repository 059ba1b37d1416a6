"""Activity labels as evidence for a query."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tapseek.collection import terms
from tapseek.collection.annotations import ACTIVITIES, Label
from tapseek.collection.arrays import Ids, Mask, Scores, ranges
from tapseek.collection.diary import Diary
from tapseek.search.sources import wording
from tapseek.search.sources.source import Source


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
