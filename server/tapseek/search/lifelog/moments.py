"""Keyword search over moments: minutes described by their time, place, words, concepts and labels, ranked by BM25."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from tapseek.collection import terms
from tapseek.collection.arrays import Ids, Mask, Scores, ranges, top
from tapseek.collection.generation import Generation
from tapseek.collection.passages import WHOLE_ITEM
from tapseek.collection.postings import bm25
from tapseek.collection.vectors import dot
from tapseek.search.filters import calendar_of, in_hours
from tapseek.search.lifelog.labels import Labelled, stems
from tapseek.search.lifelog.phrases import MONTHS, TIMES_OF_DAY, WEEKDAYS
from tapseek.search.lifelog.vocabulary import FAMILIES, concept_probes
from tapseek.search.sources.source import Source

CONCEPTS_KEPT = {"objects": 3, "scenes": 2}
_CHUNK = 16_384


class Facet:
    """One short phrase for each keyframe, out of a few. The number -1 stands for none."""

    def __init__(self, phrases: Sequence[str], numbers: NDArray) -> None:
        self._stems, self._numbers = [*map(stems, phrases), frozenset[str]()], numbers

    def lengths(self) -> NDArray:
        return np.array([len(held) for held in self._stems])[self._numbers]

    def holding(self, term: str) -> Ids:
        holds = np.array([term in held for held in self._stems])
        return np.flatnonzero(holds[self._numbers]) if holds.any() else np.empty(0, np.intp)


class Moments:
    """`number` gives each keyframe's moment: a minute of a day or of a video, or an undated photo."""

    def __init__(self, generation: Generation) -> None:
        self._generation, layout = generation, generation.layout
        opens = (np.diff(layout.timeline, prepend=-1) != 0) | (np.diff(layout.clock // 60, prepend=-1) != 0)
        self.count = int(np.count_nonzero(opens))
        self.number = np.where(generation.present, (np.cumsum(opens) - 1)[layout.place], self.count)
        self._context = list(self._context_facets())
        self._context_lengths = self._summed(np.sum([facet.lengths() for facet in self._context], axis=0))

    def scores(self, text: str, automatic: bool, labelled: Labelled | None) -> NDArray:
        """BM25 for each moment. Time and place always describe it; concepts and words, or labels, are added."""
        facets = self._context + (self._concepts if automatic else [])
        lengths = self._context_lengths + (self._automatic_lengths if automatic else 0)
        labels = {name: labelled.photos(name, self._generation.diary) for name in labelled.terms} if labelled else {}
        for photos in labels.values():
            lengths = lengths + 2 * self._counted(photos)  # an activity's other words are one meaning, not more text
        relative = lengths / max(lengths.mean(), 1e-9)
        query = Counter(terms.stem(word) for word in terms.words(text) if word not in terms.STOP_WORDS)
        scores = np.zeros(self.count + 1, np.float32)
        for term, repeats in query.items():
            found = [facet.holding(term) for facet in facets] + (self._in_words(term) if automatic else [])
            found += [photos for name, photos in labels.items() if labelled and term in labelled.terms[name]]
            counts = self._counted(np.concatenate(found))
            if len(held := np.flatnonzero(counts)):
                # BM25 counts a word that is in most moments, such as "home", against them.
                scores[held] += np.maximum(
                    bm25(repeats / max(query.values()), counts[held], relative[held], self.count), 0.01
                )
        return scores

    def _counted(self, keyframes: Ids) -> NDArray:
        return np.bincount(self.number[keyframes], minlength=self.count + 1)[:-1]

    def _summed(self, values: NDArray) -> NDArray:
        return np.bincount(self.number, values, self.count + 1)[:-1]

    def _context_facets(self) -> Iterator[Facet]:
        diary, places, item = self._generation.diary, self._generation.places, self._generation.layout.item
        years, months, _, weekdays = (part.tolist() for part in calendar_of(diary.dates))
        dates = [f"{WEEKDAYS[w - 1]} {MONTHS[m - 1]} {y}" for y, m, w in zip(years, months, weekdays, strict=True)]
        yield Facet(dates, diary.date[item])
        periods = {name: in_hours([hours])[:-1:30] for name, hours in TIMES_OF_DAY.items()}
        half_hours = [" ".join(name for name, held in periods.items() if held[half]) for half in range(48)]
        yield Facet(half_hours, diary.minute[item] // 30)
        yield Facet([place.label for place in places.names], places.place[item])

    @cached_property
    def _concepts(self) -> list[Facet]:
        """Each keyframe's likeliest objects and scenes. This reads every embedding, once for a generation."""
        generation, facets = self._generation, []
        assert generation.model
        rows = generation.vectors.rows
        for family, kept in CONCEPTS_KEPT.items():
            probes = concept_probes(generation.model.name, family)
            chunks = (dot(rows[start : start + _CHUNK], probes) for start in range(0, len(rows), _CHUNK))
            best = [np.where(chunk.any(axis=0), np.argpartition(chunk, -kept, axis=0)[-kept:], -1) for chunk in chunks]
            facets += [Facet(FAMILIES[family], numbers) for numbers in np.hstack(best).astype(np.int16)]
        return facets

    @cached_property
    def _automatic_lengths(self) -> NDArray:
        lengths = np.sum([facet.lengths() for facet in self._concepts], axis=0, dtype=float)
        for name in ("metadata", "speech"):
            index = self._generation.text.by_name[name]
            keyframes, counts = self._keyframes_of(name, np.arange(len(index.item)))
            # About half of a passage's terms are pairs of words.
            np.add.at(lengths, keyframes, np.repeat(index.postings.lengths / 2, counts))
        return self._summed(lengths)

    def _in_words(self, term: str) -> list[Ids]:
        by_name = self._generation.text.by_name
        return [self._keyframes_of(name, by_name[name].postings.of(term)[0])[0] for name in ("metadata", "speech")]

    def _keyframes_of(self, name: str, documents: Ids) -> tuple[Ids, NDArray]:
        """The keyframes that these passages describe, and how many each has."""
        layout, index = self._generation.layout, self._generation.text.by_name[name]
        item, keyframe = index.item[documents], index.keyframe[documents]
        counts = np.where(keyframe == WHOLE_ITEM, layout.keyframe_count[item], 1)
        return ranges(np.where(keyframe == WHOLE_ITEM, layout.first_keyframe[item], keyframe), counts), counts


@lru_cache(maxsize=1)
def moments_of(generation: Generation) -> Moments:
    return Moments(generation)


class KeywordSource(Source):
    name = "keyword"

    def __init__(self, generation: Generation, text: str, automatic: bool, labelled: Labelled | None) -> None:
        moments = moments_of(generation)
        self._scores = moments.scores(text, automatic, labelled)[moments.number]
        self.matching = self._scores > 0

    def best(self, allowed: Mask, depth: int) -> Ids:
        found = np.flatnonzero(allowed & self.matching)
        return found[top(self._scores[found], depth)]

    def scores(self, keyframes: Ids) -> Scores:
        return self._scores[keyframes]

    def bounds(self, scores: Scores) -> tuple[float, float]:
        return 0, max(float(scores.max()), 1e-6)

    def weight(self, low: float, high: float) -> float:
        return 1
