"""Lists from the joint text-image embeddings: a description, a concept, or an example picture."""

import numpy as np

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.collection.generation import Generation
from tapseek.collection.layout import AUDIO
from tapseek.collection.vectors import dot
from tapseek.models.encoder import Vectors
from tapseek.search.sources.source import Source

# The most that a keyframe loses for being unlike its stretch, so that one shot in a long video is still found.
CONTEXT_PENALTY = 0.015


class VectorSource(Source):
    """Cosine to `vector`, less a share of hubness, blended with the same score for the keyframe's stretch."""

    def __init__(
        self,
        name: str,
        generation: Generation,
        vector: Vectors,
        weight: float,
        *,
        method: str,
        hubness: float = 0,
        context: float = 0,
        label: str = "",
    ) -> None:
        self.name, self.label = name, label
        self._generation, self._weight, self._method, self._context = generation, weight, method, context
        self._probe = np.append(vector, -hubness).astype(np.float32)

    def best(self, allowed: Mask, depth: int) -> Ids:
        return self._generation.vectors.nearest(self._probe, depth, allowed, self._method)

    def scores(self, keyframes: Ids) -> Scores:
        generation = self._generation
        scores = dot(generation.vectors.rows, self._probe, keyframes)
        if self._context:
            stretches, member = np.unique(generation.layout.stretch[keyframes], return_inverse=True)
            around = dot(generation.stretch_rows, self._probe, stretches)[member]
            scores += np.maximum(self._context * (around - scores), -CONTEXT_PENALTY)
        return neutral_for_sound(generation, keyframes, scores)

    def weight(self, low: float, high: float) -> float:
        return self._weight


def keyframe_vectors(generation: Generation, keyframes: list[int]) -> Vectors:
    for keyframe in keyframes:
        generation.locate(keyframe)
    return generation.vectors.rows[keyframes, :-1].astype(np.float32)


def neutral_for_sound(generation: Generation, keyframes: Ids, scores: Scores) -> Scores:
    """Sound alone has no picture, and so no score: fusion counts that as a middling one."""
    scores[generation.layout.kind[generation.layout.item[keyframes]] == AUDIO] = np.nan
    return scores
