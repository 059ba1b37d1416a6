"""Lists from the joint text-image embeddings: a description, a concept, or an example picture."""

from abc import abstractmethod

import numpy as np

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.collection.generation import Generation
from tapseek.collection.layout import AUDIO
from tapseek.collection.vectors import dot
from tapseek.models.encoder import Vectors
from tapseek.search.sources.source import Source

# The most that a keyframe loses for being unlike its stretch, so that one shot in a long video is still found.
CONTEXT_PENALTY = 0.02
SAMPLE = 512
DEVIATIONS_IN_A_RANGE = 6.5  # from a list's lowest score to its highest, typically


class SampledSource(Source):
    _generation: Generation

    def bounds(self, scores: Scores) -> tuple[float, float]:
        """The floor of a long list comes from a fixed sample, so it does not depend on how many are scored."""
        low, high = super().bounds(scores)
        if len(scores) > SAMPLE:
            floor = float(np.fmin.reduce(self.scores(sample_of(self._generation))))
            low = floor if floor < high else low
        return low, high


class EmbeddingSource(SampledSource):
    """A list whose best keyframes lie nearest to `probe`, so that one scan of the index serves several lists."""

    def __init__(self, generation: Generation, probe: Vectors, method: str) -> None:
        self._generation, self.probe, self.method = generation, probe.astype(np.float32), method

    @abstractmethod
    def gradient(self) -> Vectors:
        """Roughly how its part of a fused score rises with a keyframe's embedding."""

    def best(self, allowed: Mask, depth: int, probes: Vectors | None = None) -> Ids:
        return self._generation.vectors.nearest(self.probe if probes is None else probes, depth, allowed, self.method)


class VectorSource(EmbeddingSource):
    """The dot product with `probe`, blended with the same score for the keyframe's stretch."""

    def __init__(
        self,
        name: str,
        generation: Generation,
        probe: Vectors,
        weight: float,
        *,
        method: str,
        context: float = 0,
        label: str = "",
    ) -> None:
        self.name, self.label = name, label
        self._weight, self._context = weight, context
        super().__init__(generation, probe, method)

    def gradient(self) -> Vectors:
        sample = dot(self._generation.vectors.rows, self.probe, sample_of(self._generation))
        return self.probe * np.float32(self._weight / (DEVIATIONS_IN_A_RANGE * sample.std() + 1e-6))

    def scores(self, keyframes: Ids) -> Scores:
        generation = self._generation
        scores = dot(generation.vectors.rows, self.probe, keyframes)
        if self._context:
            around = stretch_scores(generation, self.probe, keyframes)
            scores += np.maximum(self._context * (around - scores), -CONTEXT_PENALTY)
        return neutral_for_sound(generation, keyframes, scores)

    def weight(self, low: float, high: float) -> float:
        return self._weight


def stretch_scores(generation: Generation, probes: Vectors, keyframes: Ids) -> Scores:
    stretches, member = np.unique(generation.layout.stretch[keyframes], return_inverse=True)
    return dot(generation.stretch_rows, probes, stretches)[..., member]


def sample_of(generation: Generation) -> Ids:
    """The same few keyframes each time, from all over the collection."""
    order = generation.layout.order
    return order[:: max(1, len(order) // SAMPLE)]


def keyframe_vectors(generation: Generation, keyframes: list[int]) -> Vectors:
    for keyframe in keyframes:
        generation.locate(keyframe)
    return generation.vectors.rows[keyframes, :-1].astype(np.float32)


def neutral_for_sound(generation: Generation, keyframes: Ids, scores: Scores) -> Scores:
    """Sound alone has no picture, and so no score: fusion counts that as a middling one."""
    scores[generation.layout.kind[generation.layout.item[keyframes]] == AUDIO] = np.nan
    return scores
