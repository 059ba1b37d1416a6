"""Bayesian relevance feedback, after SOMHunter (Kratochvíl et al., 2020)."""

import numpy as np

from tapseek.collection.arrays import Ids, Scores
from tapseek.collection.generation import Generation
from tapseek.collection.vectors import dot
from tapseek.models.encoder import Vectors, unit
from tapseek.search.query import Query
from tapseek.search.sources.visual import EmbeddingSource, keyframe_vectors, neutral_for_sound, stretch_scores

TEMPERATURE = 0.04
# A mark speaks of the scene more than of the frame, so likeness is mostly that of the two keyframes' stretches.
CONTEXT = 0.75
MOST_PASSED_OVER, FEWEST_PASSED_OVER = 64, 8
# A nat of evidence against the whole range of a text's list, which is about six standard deviations.
WEIGHT_OF_A_NAT = 0.09


class FeedbackSource(EmbeddingSource):
    """The log likelihood of the searcher's marks, were a keyframe the target.

    With k(i, x) = exp(cos(i, x) / s), a like l has the chance k(i, l) / (k(i, l) + P), where P sums k(i, n) over the
    keyframes that were passed over. An unlike u has the chance of not being picked, P / (k(i, u) + P).
    """

    name = "feedback"

    def __init__(self, generation: Generation, query: Query, weight: float, method: str) -> None:
        self._weight = weight
        item, order = generation.layout.item, generation.layout.order
        liked, unliked = keyframe_vectors(generation, query.like), keyframe_vectors(generation, query.unlike)
        # The rest of a marked item was not passed over in any useful sense.
        marked = set(item[query.like + query.unlike].tolist())
        passed = [
            k for k in dict.fromkeys(query.seen) if k < len(item) and generation.present[k] and item[k] not in marked
        ]
        passed = passed[-MOST_PASSED_OVER:]
        if len(passed) < FEWEST_PASSED_OVER:
            spread = order[np.linspace(0, len(order) - 1, 2 * FEWEST_PASSED_OVER).astype(int)].tolist()
            passed += [k for k in spread if item[k] not in marked] or spread
        self._likes, self._unlikes = len(liked), len(unliked)
        stretches = generation.layout.stretch[[*query.like, *query.unlike, *passed]]
        self._frames = _probes(np.concatenate([liked, unliked, keyframe_vectors(generation, passed)]))
        self._stretches = _probes(generation.stretch_rows[stretches, :-1].astype(np.float32))
        probes = (1 - CONTEXT) * self._frames + CONTEXT * self._stretches
        self._direction = probes[: self._likes].sum(axis=0) - self._likes * probes[self._likes :].mean(axis=0)
        if not self._likes:
            self._direction = probes[self._unlikes :].mean(axis=0) - probes[: self._unlikes].mean(axis=0)
        super().__init__(generation, unit(self._direction), method)

    def gradient(self) -> Vectors:
        return self._direction * np.float32(self._weight * WEIGHT_OF_A_NAT / TEMPERATURE)

    def scores(self, keyframes: Ids) -> Scores:
        frames = dot(self._generation.vectors.rows, self._frames, keyframes)
        cosines = frames + CONTEXT * (stretch_scores(self._generation, self._stretches, keyframes) - frames)
        kernel = np.exp((cosines - 1) / TEMPERATURE, dtype=float)
        liked, unliked, passed = np.split(kernel, [self._likes, self._likes + self._unlikes])
        others = passed.sum(axis=0)
        evidence = -np.log1p((others + unliked.sum(axis=0)) / liked).sum(axis=0) - np.log1p(unliked / others).sum(
            axis=0
        )
        return neutral_for_sound(self._generation, keyframes, evidence.astype(np.float32))

    def weight(self, low: float, high: float) -> float:
        # This undoes MinMax: more marks are more evidence, and should count for more.
        return self._weight * WEIGHT_OF_A_NAT * (high - low)


def _probes(vectors: Vectors) -> Vectors:
    return np.pad(vectors, [(0, 0), (0, 1)])
