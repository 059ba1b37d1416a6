"""Lists from the text indexes. A list counts for as much of the query as it matched."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores, top
from tapseek.collection.generation import Generation
from tapseek.collection.passages import WHOLE_ITEM
from tapseek.collection.settings import Settings
from tapseek.search.sources import wording
from tapseek.search.sources.source import Source
from tapseek.search.sources.wording import SHORTEST_QUOTATION, Wording

# MinMax lifts a list's best hit to 1 even if it is junk. A steep curve keeps chance matches of a word or two small,
# and it is steeper still for a description of a picture, which the visual list answers better than any part of it.
STEEPNESS, STEEPEST = 2.5, 10.0
# Speech is misheard. So where some of the words were heard in their order, the curve is this share as steep.
MISHEARD = 0.15
_SAMPLES_OF_AN_ITEM = 4


class TextSource(Source):
    def __init__(
        self, name: str, generation: Generation, words: Wording, allowed: Mask, settings: Settings, steepness: float
    ) -> None:
        self.name, self.wording = name, words
        self._layout, self._index = generation.layout, generation.text.by_name[name]
        self._weight = getattr(settings.weights, name)
        engine = generation.text.engine(settings)
        documents, scores = self._index.retrieve(Counter(words.terms), settings, engine)
        keep = allowed[self._layout.first_keyframe[self._index.item[documents]]]
        self._documents, scores = documents[keep], scores[keep]
        if not len(self._documents):
            return
        match = self._match(steepness)
        # BM25 and PL2 can give a match less than the zero of a passage without one.
        self._scores = ((scores - min(scores.min(), 0) + 1e-3) * match).astype(np.float32)
        self._best_match = float(match[self._scores == self._scores.max()].max())
        self._items, self._keyframes = self._index.item[self._documents], self._index.keyframe[self._documents]
        whole = self._keyframes == WHOLE_ITEM
        self._by_item = _spread(len(self._layout.kind), self._items[whole], self._scores[whole])
        self._by_keyframe = _spread(len(self._layout.item), self._keyframes[~whole], self._scores[~whole])

    def __bool__(self) -> bool:
        return bool(len(self._documents)) and self._weight * self._best_match > 1e-3

    def best(self, allowed: Mask, depth: int) -> Ids:
        chosen = top(self._scores, depth // 4)
        keyframes, items = self._keyframes[chosen], self._items[chosen]
        items = items[keyframes == WHOLE_ITEM, None]
        through = (np.arange(_SAMPLES_OF_AN_ITEM) + 0.5) / _SAMPLES_OF_AN_ITEM
        samples = self._layout.first_keyframe[items] + (through * self._layout.keyframe_count[items]).astype(int)
        return np.concatenate([keyframes[keyframes != WHOLE_ITEM], samples.ravel()])

    def matches_in(self, items: Mask, most: int) -> Ids:
        among = np.flatnonzero(items[self._items] & (self._keyframes != WHOLE_ITEM))
        return self._keyframes[among[top(self._scores[among], most)]]

    def scores(self, keyframes: Ids) -> Scores:
        return np.maximum(self._by_item[self._layout.item[keyframes]], self._by_keyframe[keyframes])

    def bounds(self, scores: Scores) -> tuple[float, float]:
        return 0, float(self._scores.max())

    def weight(self, low: float, high: float) -> float:
        return self._weight * self._best_match

    def passages(self, keyframes: Ids) -> dict[int, int]:
        """For the item of each keyframe: the passage that matched at that keyframe, or else its best."""
        among = np.flatnonzero(np.isin(self._items, self._layout.item[keyframes]))
        rising = among[np.lexsort((self._scores[among], np.isin(self._keyframes[among], keyframes)))]
        return dict(
            zip(self._items[rising].tolist(), self._index.passage[self._documents[rising]].tolist(), strict=True)
        )

    def _match(self, steepness: float) -> NDArray:
        """From 0 to 1 by the share of the query that each passage holds, and up to 3 for a quotation."""
        postings = self._index.postings
        everything = len(self._layout.kind if self.name == "metadata" else self._layout.item)

        def held(terms: tuple[str, ...] | list[str]) -> NDArray:
            counts = np.zeros(len(postings.lengths), np.float32)
            for term in terms:
                documents, _ = postings.of(term)
                counts[documents] += (
                    1 - min((len(documents) - 1) / everything, 1) ** 3
                )  # a word in everything says nothing
            return counts[self._documents] / len(terms)

        share = sum(clue.share * held(clue.terms) ** 2 for clue in self.wording.clues)
        pairs = list(dict.fromkeys(self.wording.pairs))
        quoted = held(pairs) if len(pairs) >= SHORTEST_QUOTATION - 1 else np.zeros(len(self._documents))
        forgiven = (quoted > 0) & (self.name == "speech" and steepness == STEEPNESS)
        return np.maximum(share, quoted**2) ** (steepness * np.where(forgiven, MISHEARD, 1)) + 2 * quoted**6


def text_sources(generation: Generation, text: str, allowed: Mask, settings: Settings) -> list[Source]:
    """The lists that have something to say."""
    indexes = generation.text.by_name

    def is_indexed(term: str) -> bool:
        return any(len(indexes[name].postings.of(term)[0]) for name in ("metadata", "speech"))

    exact = wording.exact(text)
    readings = {
        "metadata": exact,
        "speech": exact,
        "phonetic": wording.phonetic(text, is_indexed),
        "screen": wording.on_screen(text),
    }
    steepness = min(STEEPEST, STEEPNESS * max(1, wording.descriptiveness(text)))
    used = {name: words for name, words in readings.items() if getattr(settings.weights, name) and words.terms}
    return [
        source
        for name, words in used.items()
        if (source := TextSource(name, generation, words, allowed, settings, steepness))
    ]


def _spread(size: int, positions: NDArray, scores: Scores) -> Scores:
    spread = np.zeros(size, np.float32)
    np.maximum.at(spread, positions, scores)
    return spread
