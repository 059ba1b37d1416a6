"""Learns an event from a few marked photos, after Lin et al. (VCI2R at NTCIR-13).

Thresholds, weights and the width of smoothing are all judged on examples that were held out from fitting. Non-negative
ridge regression gives the weights, where the paper has a conditional random field.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.collection.diary import Diary
from tapseek.collection.generation import Generation
from tapseek.collection.segmentation import BREAK_SECONDS
from tapseek.media.flaws import CLEAR
from tapseek.search.lessons import occasion_of, training_set
from tapseek.search.lifelog.features import Feature, Fitted, features_of
from tapseek.search.sources.source import Source
from tapseek.search.sources.visual import neutral_for_sound

WIDTHS = (0, 1, 2, 4, 8)  # photos on each side
FOLDS = 3
# With a few examples every feature can look perfect, so weights are drawn towards these shares.
PRIOR = {"name": 2, "objects": 2, "scenes": 2, "detections": 1, "people": 0.5, "place": 1, "time": 1}
PRIOR_STRENGTH = 2.0


@dataclass(frozen=True)
class Model:
    features: dict[str, Fitted]
    weights: dict[str, float]  # of standard scores; they add up to 1
    spreads: dict[str, float]
    width: int = 0

    def probe(self) -> NDArray:
        """The features that are linear in an embedding, summed."""
        parts = [f.probe * self._scale(name) for name, f in self.features.items() if f.probe is not None]
        return np.array(parts, np.float32).sum(axis=0)

    def scores(self, generation: Generation, keyframes: Ids) -> Scores:
        around, shares = _window(generation.diary, keyframes, self.width)
        distinct, number = np.unique(around, return_inverse=True)
        scores = Fitted(self.probe()).scores(generation, distinct)
        for name, feature in self.features.items():
            if feature.probe is None:
                scores += np.float32(self._scale(name)) * feature.scores(generation, distinct)
        return (scores[number] * shares).sum(axis=1, dtype=np.float32)

    def _scale(self, name: str) -> float:
        return self.weights[name] / self.spreads[name]


class TaughtSource(Source):
    name = "taught"

    def __init__(self, generation: Generation, label: str, model: Model, weight: float, method: str) -> None:
        self.label, self._generation, self._model, self._weight, self._method = label, generation, model, weight, method

    def best(self, allowed: Mask, depth: int) -> Ids:
        return self._generation.vectors.nearest(self._model.probe(), depth, allowed, self._method)

    def scores(self, keyframes: Ids) -> Scores:
        return neutral_for_sound(self._generation, keyframes, self._model.scores(self._generation, keyframes))

    def weight(self, low: float, high: float) -> float:
        return self._weight


def learn(
    generation: Generation,
    name: str,
    marked: Ids,
    shows: Mask,
    *,
    unmarked: Ids | None = None,
    without: Collection[str] = (),
) -> Model:
    """`without` names features to leave out, or "thresholds" or "smoothing" to leave those unfitted."""
    keyframes, shows = training_set(generation, name, marked, shows, unmarked)
    features = {key: feature for key, feature in features_of(generation, name).items() if key not in without}
    if "thresholds" in without:
        features = {key: replace(f, choices=(f.choices[len(f.choices) // 3],)) for key, f in features.items()}

    folds = _folds(generation, keyframes, shows)
    chosen = {key: _choose(generation, feature, keyframes, shows, folds) for key, feature in features.items()}
    held_out = np.column_stack([scores for _, _, scores in chosen.values()])
    spreads = held_out.std(axis=0) + 1e-6
    weights = _weights((held_out - held_out.mean(axis=0)) / spreads, shows, np.array([PRIOR[key] for key in features]))
    fitted = {key: features[key].fit(keyframes, shows, choice) for key, (choice, _, _) in chosen.items()}
    model = Model(fitted, dict(zip(features, weights.tolist(), strict=True)), dict(zip(features, spreads, strict=True)))

    def quality(width: int) -> float:
        scores = np.zeros(len(keyframes))
        for number, (_, test) in enumerate(folds):
            fold = replace(model, features={key: each[number] for key, (_, each, _) in chosen.items()}, width=width)
            scores[test] = fold.scores(generation, keyframes[test])
        return _quality(scores, shows)

    return model if "smoothing" in without else replace(model, width=max(WIDTHS, key=quality))


def _folds(generation: Generation, keyframes: Ids, shows: Mask) -> list[tuple[Mask, Mask]]:
    """What to fit on and what to judge on. Photos of one occasion are too alike to test each other."""
    _, occasion = np.unique(occasion_of(generation, keyframes[shows]), return_inverse=True)
    count = min(FOLDS, occasion.max() + 1, np.count_nonzero(~shows))
    if count == 1:
        return [(np.ones(len(shows), bool),) * 2]
    fold = np.cumsum(~shows) % count
    fold[shows] = occasion % count
    return [(fold != number, fold == number) for number in range(count)]


def _choose(
    generation: Generation, feature: Feature, keyframes: Ids, shows: Mask, folds: list[tuple[Mask, Mask]]
) -> tuple[Any, list[Fitted], NDArray]:
    """The feature's best choice of thresholds, with its fit for each fold and its scores for what was held out."""
    trials = []
    for choice in feature.choices:
        fits, scores = [feature.fit(keyframes[train], shows[train], choice) for train, _ in folds], np.zeros(len(shows))
        for fit, (_, test) in zip(fits, folds, strict=True):
            scores[test] = fit.scores(generation, keyframes[test])
        trials.append((choice, fits, scores))
    return max(trials, key=lambda trial: _quality(trial[2], shows))


def _quality(scores: NDArray, shows: Mask) -> float:
    """How far the examples stand above the rest, in standard deviations. Unlike precision, it never ties at perfect."""
    return float(
        (scores[shows].mean() - scores[~shows].mean()) / np.sqrt(scores[shows].var() + scores[~shows].var() + 1e-9)
    )


def _weights(scores: NDArray, shows: Mask, prior: NDArray) -> NDArray:
    from scipy.optimize import nnls

    balance = np.sqrt(np.where(shows, 0.5 / shows.sum(), 0.5 / (~shows).sum()))
    centred = (scores - balance**2 @ scores) * balance[:, None]
    target, prior = np.where(shows, 1.0, -1.0) * balance, prior / prior.sum()
    along_prior = centred @ prior
    prior = prior * max(along_prior @ target / (along_prior @ along_prior + 1e-9), 0.05)
    ridge = np.sqrt(PRIOR_STRENGTH) * np.eye(len(prior))
    weights, _ = nnls(np.vstack([centred, ridge]), np.append(target, ridge @ prior))
    return weights / weights.sum() if weights.any() else prior / prior.sum()


def _window(diary: Diary, keyframes: Ids, width: int) -> tuple[NDArray, NDArray]:
    """Each keyframe's neighbours, and their shares under a triangle. Breaks and flawed photos are left out."""
    if not (width and len(diary.photos)):
        return keyframes[:, None], np.ones((len(keyframes), 1), np.float32)
    offsets, position = np.arange(-width, width + 1), diary.position[keyframes][:, None]
    beside = np.clip(position + offsets, 0, len(diary.photos) - 1)
    near = (position >= 0) & (beside == position + offsets) & (diary.flaw[beside] == CLEAR)
    near &= np.abs(diary.seconds[beside] - diary.seconds[position]) <= BREAK_SECONDS
    shares = (near | (offsets == 0)) * (width + 1 - np.abs(offsets))
    return np.where(near, diary.photos[beside], keyframes[:, None]), shares / shares.sum(axis=1, keepdims=True)
