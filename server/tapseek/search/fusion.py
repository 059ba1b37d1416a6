"""MinMax normalisation and weighted CombSUM (Fox and Shaw, 1994)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.search.sources.source import Source
from tapseek.search.sources.text import TextSource
from tapseek.search.sources.visual import EmbeddingSource

# What a list gives a keyframe that it cannot judge, as when sound alone meets a visual list.
NEUTRAL = 0.35


def min_max(scores: Scores, low: float, high: float) -> Scores:
    """(score - low) / (high - low). A list whose scores are all equal gives 1."""
    scaled = (scores - low) / np.float32(high - low) if high > low else scores - low + 1
    return np.nan_to_num(scaled, nan=NEUTRAL)


class Fusion:
    """The lists of one step of a query. Their normalisation is fixed once, so that paging never reshuffles."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        self._worded = [source for source in sources if isinstance(source, TextSource)]
        self._scales: list[tuple[float, float, float]] = []

    def candidates(self, allowed: Mask, depth: int) -> Ids:
        return np.concatenate([self.by_words(allowed, depth), self.by_pictures(allowed, depth)])

    def by_words(self, allowed: Mask, depth: int) -> Ids:
        return np.concatenate([np.empty(0, np.intp), *(source.best(allowed, depth) for source in self._worded)])

    def matches_in(self, items: Mask, most: int) -> Ids:
        """The keyframes of these items at which some of the words are said or shown."""
        return np.concatenate([np.empty(0, np.intp), *(source.matches_in(items, most) for source in self._worded)])

    def by_pictures(self, allowed: Mask, depth: int) -> Ids:
        """The other lists' best, and the best of the embedding lists' sum, which need not be among the best of any."""
        others = [source for source in self.sources if source not in self._worded]
        linear = [source for source in others if isinstance(source, EmbeddingSource)]
        found = [source.best(allowed, depth) for source in others if len(linear) < 2 or source not in linear]
        if len(linear) > 1:
            summed = np.sum([source.gradient() for source in linear], axis=0)
            scanner = min(linear, key=lambda source: source.method == "annoy")
            found.append(scanner.best(allowed, depth, np.stack([summed, *(source.probe for source in linear)])))
        return np.concatenate([np.empty(0, np.intp), *found])

    def parts(self, keyframes: Ids) -> NDArray[np.float32]:
        """Each list's weighted, normalised scores, a row each. CombSUM is their sum.

        The first call sets each list's bounds, so it must include the best keyframes and a fair sample of the rest.
        """
        scores = [source.scores(keyframes) for source in self.sources]
        self._scales = self._scales or [_scale(*pair) for pair in zip(self.sources, scores, strict=True)]
        rows = [weight * min_max(row, low, high) for row, (low, high, weight) in zip(scores, self._scales, strict=True)]
        return np.array(rows, np.float32).reshape(len(rows), len(keyframes))


def _scale(source: Source, scores: Scores) -> tuple[float, float, float]:
    judged = scores[~np.isnan(scores)]
    low, high = source.bounds(judged) if len(judged) else (0, 0)
    return low, high, source.weight(low, high)
