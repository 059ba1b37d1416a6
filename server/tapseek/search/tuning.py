"""Fits the weighting model and the fusion weights to training topics, as Foley et al. did for TRECVID 2010."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.settings import Settings, WeightingModel, Weights
from tapseek.errors import TapseekError
from tapseek.search.evaluation import Qrels
from tapseek.search.query import Query
from tapseek.search.searcher import Searcher
from tapseek.search.timings import Timings

LISTS = ("visual", "metadata", "speech", "phonetic", "screen")  # the first keeps its weight, which sets the scale
GRID = (0, 0.25, 0.5, 0.75, 1.1, 1.5, 2.25, 3.5)
FOLDS = 5
FEWEST_TOPICS = 2 * FOLDS
CANDIDATES = 200
OUTSIDE = 1000  # more than any score, as what fails a filter that was read from the words comes last
# A change must win this many topics' worth of reciprocal rank, or it is probably chance.
SMALLEST_GAIN = 0.75


@dataclass(frozen=True)
class Tuning:
    weighting_model: WeightingModel
    weights: dict[str, float]
    topics: int
    before: float  # mean reciprocal rank with the present settings
    after: float  # the same for topics that were held out of each fit


@dataclass(frozen=True)
class _Evidence:
    """Each list's score at weight 1 for each topic's candidates. CombSUM is linear, so a search serves all weights."""

    parts: NDArray  # topic, candidate, list
    relevant: NDArray  # topic, candidate

    def reciprocal_ranks(self, weights: NDArray) -> NDArray:
        scores = self.parts @ weights
        best = np.where(self.relevant, scores, -np.inf).max(axis=1, keepdims=True)
        ahead = ((scores >= best) & ~self.relevant).sum(axis=1)
        return np.where(self.relevant.any(axis=1), 1 / (1 + ahead), 0)


Choice = tuple[WeightingModel, NDArray]


def tune(
    searcher: Searcher, texts: Mapping[str, str], qrels: Qrels, track: Callable[[list[str]], Iterable[str]] = iter
) -> Tuning:
    topics = [topic for topic in texts if topic in qrels]
    if len(topics) < FEWEST_TOPICS:
        raise TapseekError(
            f"Tuning needs at least {FEWEST_TOPICS} topics with judgements, and there are {len(topics)}."
        )
    settings = searcher.settings
    evidence = _gather(searcher, [(texts[topic], qrels[topic]) for topic in topics], track(topics))
    start: Choice = settings.weighting_model, np.array([getattr(settings.weights, name) for name in LISTS])

    fold = np.random.default_rng(0).permutation(len(topics)) % FOLDS
    held_out = np.zeros(len(topics))
    for number in range(FOLDS):
        model, weights = _fit(evidence, start, fold != number)
        held_out[fold == number] = evidence[model].reciprocal_ranks(weights)[fold == number]
    model, weights = _fit(evidence, start, np.ones(len(topics), bool))
    before = evidence[start[0]].reciprocal_ranks(start[1]).mean()
    return Tuning(model, dict(zip(LISTS, weights.tolist(), strict=True)), len(topics), before, held_out.mean())


def _fit(evidence: Mapping[WeightingModel, _Evidence], start: Choice, training: NDArray) -> Choice:
    """Coordinate ascent: take the best single change until none is worth taking."""

    def worth(choice: Choice) -> float:
        return evidence[choice[0]].reciprocal_ranks(choice[1])[training].sum()

    choice = start
    while True:
        model, weights = choice
        changes = [(other, weights) for other in evidence]
        changes += [
            (model, np.where(np.arange(len(LISTS)) == at, w, weights)) for at in range(1, len(LISTS)) for w in GRID
        ]
        best = max(changes, key=worth)
        if worth(best) < worth(choice) + SMALLEST_GAIN:
            return choice
        choice = best


def _gather(
    searcher: Searcher, topics: list[tuple[str, Mapping[str, int]]], ticks: Iterable[str]
) -> dict[WeightingModel, _Evidence]:
    generation = searcher.generation
    names = generation.names
    shape = len(topics), min(CANDIDATES, len(names))
    evidence = {m: _Evidence(np.zeros((*shape, len(LISTS))), np.zeros(shape, bool)) for m in get_args(WeightingModel)}
    searchers = {
        model: Searcher(searcher.collection, generation, _even(searcher.settings, model)) for model in evidence
    }
    for number, (_, (text, judged)) in enumerate(zip(ticks, topics, strict=True)):
        for model, found in evidence.items():
            query = Query(text=text, sequences=False, group="item")
            ranking = searchers[model].ranking(query, generation, Timings())
            hits = ranking.page(0, CANDIDATES, Timings())
            items = generation.layout.item[[hit.keyframe for hit in hits]].tolist()
            found.relevant[number] = [judged.get(names[item], 0) > 0 for item in items]
            for rank, hit in enumerate(hits):
                found.parts[number, rank, 0] = -OUTSIDE * hit.outside
                for source, part in zip(hit.sources, hit.parts, strict=True):
                    # Any further list, such as that of regions, counts as part of the visual one.
                    found.parts[number, rank, LISTS.index(source.name) if source.name in LISTS else 0] += part
    return evidence


def _even(settings: Settings, model: WeightingModel) -> Settings:
    weights = Weights.model_validate(settings.weights.model_dump() | dict.fromkeys(LISTS, 1))
    return settings.model_copy(update={"weighting_model": model, "weights": weights})
