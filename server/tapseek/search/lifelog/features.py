"""The evidence from which an event is learned. Each kind is fitted to marked photos, and then scores any keyframe."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.collection.generation import Generation
from tapseek.collection.vectors import dot
from tapseek.models.encoder import Vectors
from tapseek.search.encoders import text_encoder
from tapseek.search.lifelog.vocabulary import FAMILIES, concept_probes

# A concept is relevant, or to be avoided, if it differs by this share of the most that any does. Above 1 none is.
RELEVANT, AVOID = (0.3, 0.5, 0.7, 0.9), (0.3, 0.6, 0.9, 2.0)
MOST_PEOPLE = 5  # more are a crowd
HOUR_SPREAD = 1.0


@dataclass(frozen=True)
class Fitted:
    """Either a `probe` for embeddings, which the vector index can search by, or a `look_up`."""

    probe: Vectors | None = None
    look_up: Callable[[Ids], NDArray] | None = None
    about: dict[str, list[str]] = field(default_factory=dict)

    def scores(self, generation: Generation, keyframes: Ids) -> Scores:
        if self.probe is not None:
            return dot(generation.vectors.rows, self.probe, keyframes)
        assert self.look_up
        return self.look_up(keyframes).astype(np.float32)


@dataclass(frozen=True)
class Feature:
    """`fit` takes marked keyframes, which of them show the event, and one of `choices`."""

    fit: Callable[[Ids, Mask, Any], Fitted]
    choices: tuple[Any, ...] = (None,)


def features_of(generation: Generation, name: str) -> dict[str, Feature]:
    """Those that the collection has the data for."""
    assert generation.model
    item, diary, places, detected = generation.layout.item, generation.diary, generation.places, generation.detections
    words = Fitted(np.append(text_encoder(generation.model.name).embed(name), np.float32(0)))
    features = {"name": Feature(lambda *_: words)} | {family: _concepts(generation, family) for family in FAMILIES}
    if detected.names:
        features["detections"] = _detections(generation)
        features["people"] = _categories(
            lambda k: np.minimum(detected.count_of("person", k), MOST_PEOPLE), MOST_PEOPLE + 1
        )
    if len(places.names) > 1:
        features["place"] = _categories(lambda k: places.place[item[k]], len(places.names))
    if len(diary.dates):
        apart = np.abs(np.arange(24)[:, None] - np.arange(24))
        nearness = np.exp(-0.5 * (np.minimum(apart, 24 - apart) / HOUR_SPREAD) ** 2)
        features["time"] = _categories(lambda k: diary.minute[item[k]] // 60, 24, nearness / nearness.sum(axis=1))
    return features


def _chosen(activations: NDArray, shows: Mask, names: Any, shares: tuple[float, float]) -> tuple[NDArray, dict]:
    """Weights that average the relevant concepts' standard scores, less the average of those to avoid."""
    spread = activations[:, ~shows].std(axis=1) + 0.1 * activations.std() + 1e-6
    lift = (activations[:, shows].mean(axis=1) - activations[:, ~shows].mean(axis=1)) / spread
    relevant = (lift > 0) & (lift >= shares[0] * lift.max())
    avoid = (lift < 0) & (lift <= shares[1] * lift.min())
    about = {
        "relevant": [names[at] for at in np.argsort(-lift) if relevant[at]],
        "avoid": [names[at] for at in np.argsort(lift) if avoid[at]],
    }
    return (relevant / max(relevant.sum(), 1) - avoid / max(avoid.sum(), 1)) / spread, about


def _concepts(generation: Generation, family: str) -> Feature:
    assert generation.model
    probes = concept_probes(generation.model.name, family)
    # Some pictures lie near all text, so a concept counts by how far it stands above the rest of its family.
    probes = probes - probes.mean(axis=0)
    activations: dict[bytes, NDArray] = {}

    def fit(keyframes: Ids, shows: Mask, shares: tuple[float, float]) -> Fitted:
        if (key := keyframes.tobytes()) not in activations:
            activations[key] = dot(generation.vectors.rows, probes, keyframes)
        weights, about = _chosen(activations[key], shows, FAMILIES[family], shares)
        return Fitted((weights @ probes).astype(np.float32), about=about)

    return Feature(fit, tuple((relevant, avoid) for relevant in RELEVANT for avoid in AVOID))


def _detections(generation: Generation) -> Feature:
    detected = generation.detections

    def fit(keyframes: Ids, shows: Mask, shares: tuple[float, float]) -> Fitted:
        weights, about = _chosen(
            (detected.counts[keyframes] > 0).toarray().T.astype(float), shows, detected.names, shares
        )
        return Fitted(look_up=lambda wanted: (detected.counts[wanted] > 0) @ weights, about=about)

    return Feature(fit, tuple((relevant, avoid) for relevant in RELEVANT for avoid in AVOID))


def _categories(category_of: Callable[[Ids], NDArray], count: int, nearness: NDArray | None = None) -> Feature:
    """Scores a category by how much likelier it is among the examples than among the rest. -1 is unknown."""

    def shares(categories: NDArray) -> NDArray:
        counts = np.bincount(categories[categories >= 0], minlength=count) / max(len(categories), 1)
        return counts if nearness is None else counts @ nearness

    def fit(keyframes: Ids, shows: Mask, _: None) -> Fitted:
        categories = category_of(keyframes)
        among_examples, among_rest = shares(categories[shows]), shares(categories[~shows])
        table = np.append((among_examples - among_rest) / (among_examples + among_rest + 0.02), 0)
        return Fitted(look_up=lambda wanted: table[category_of(wanted)])

    return Feature(fit)
