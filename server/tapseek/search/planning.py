"""Chooses the lists that answer a query. The searcher never picks a mode."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tapseek.collection.arrays import Mask
from tapseek.collection.generation import Generation
from tapseek.collection.settings import Settings
from tapseek.errors import TapseekError
from tapseek.models.encoder import Vectors
from tapseek.search.answer import Answer
from tapseek.search.boolean import FormulaSource, read_formula
from tapseek.search.encoders import text_encoder
from tapseek.search.examples import Examples
from tapseek.search.filters import allowed_keyframes
from tapseek.search.fusion import Fusion
from tapseek.search.knowledge import Knowledge
from tapseek.search.lifelog.events import Events
from tapseek.search.lifelog.gaps import GapSource, read_gap, split_at_gaps
from tapseek.search.lifelog.labels import label_sources
from tapseek.search.lifelog.moments import KeywordSource
from tapseek.search.lifelog.scope import Scope, ScopeSource, keyword_lift, read_scope
from tapseek.search.lifelog.teaching import TaughtSource
from tapseek.search.pictures import Pictures
from tapseek.search.query import Query
from tapseek.search.ranking import Ranking
from tapseek.search.sequence import MOST_STEPS, read_steps
from tapseek.search.sources.feedback import FeedbackSource
from tapseek.search.sources.regions import RegionSource, region_share
from tapseek.search.sources.second import SecondSource
from tapseek.search.sources.source import Source
from tapseek.search.sources.text import text_sources
from tapseek.search.sources.visual import VectorSource
from tapseek.search.strategies import highlighted, shortlist
from tapseek.search.timings import Timings


def steps_of(query: Query, generation: Generation) -> tuple[list[str], list[str]]:
    """The steps that follow one another, and those that give their own gap from the first."""
    typed = [query.text]
    if query.sequences and query.strategy == "fusion":
        typed = read_steps(query.text)
        if generation.has_diary:  # elsewhere "ten years later" is likelier to be a title
            typed = [*split_at_gaps(typed[0]), *typed[1:]]
    first, *later = [step for text in [*typed, *query.then] if (step := text.strip())] or [""]
    if len(later) >= MOST_STEPS:
        raise TapseekError(f"A query can have {MOST_STEPS} steps. Use fewer.")
    return [first] * bool(first) + [step for step in later if not read_gap(step)], list(filter(read_gap, later))


class Planner:
    def __init__(self, knowledge: Knowledge, settings: Settings, pictures: Pictures, timings: Timings) -> None:
        self._generation, self._knowledge = knowledge.generation, knowledge
        self._settings, self._pictures, self._timings = settings, pictures, timings
        self._model = self._generation.model.name if self._generation.model else ""
        self._text_method = settings.text_vectors

    def plan(self, query: Query) -> Answer:
        texts, gaps = steps_of(query, self._generation)
        with self._timings.stage("filters"):
            allowed, scope = allowed_keyframes(self._generation, query), Scope("", [])
            lift: list[Source] = []
            if texts and query.read_filters and query.strategy == "fusion":
                scope = read_scope(self._generation, texts[0], allowed, query.literal)
                if not (scope.understood or query.literal or read_formula(texts[0])):
                    lift = keyword_lift(self._generation, texts[0])
        if scope.confirmed is None or scope.possible is None:
            return Answer(self._rank(query, allowed, texts, gaps, lift), texts + gaps, scope.understood)
        # With no other words there is nothing to rank the uncertain by.
        inside = scope.possible if scope.text else scope.confirmed
        lift = [ScopeSource(scope.confirmed)] if not np.array_equal(inside, scope.confirmed) else []
        rest = [scope.text or texts[0], *texts[1:]] if scope.text or len(texts) > 1 else []
        outside = allowed & ~inside
        first = self._rank(query, inside, rest, gaps, lift)
        others = partial(self._rank, query, outside, texts, gaps)
        total = self._ranking(query, outside, [], []).total
        return Answer(first, texts + gaps, scope.understood, others, total, scope.confirmed)

    def _rank(
        self, query: Query, allowed: Mask, texts: list[str], gaps: list[str], lift: Sequence[Source] = ()
    ) -> Ranking:
        if not allowed.any():
            return self._ranking(query, allowed, [], [])
        overall = [*self._concepts(query.concepts), *self._examples(query), *self._feedback(query), *lift]
        overall += [*self._taught(query.taught), *(self._gap(query, step) for step in gaps)]
        steps: list[Fusion] = []
        if texts and query.strategy != "fusion":
            allowed, sources = self._by_strategy(query, " ".join(texts), allowed)
            overall += sources
        elif len(texts) == 1:
            overall += self._text(query, allowed, self._settings.context, texts[0])
        elif texts:
            # Context would blur the very order that is asked for.
            steps = [Fusion(self._text(query, allowed, 0, text)) for text in texts]
            if query.text.strip() != texts[0]:
                overall += self._words(query.text, allowed)  # "then" may be part of a title or a quotation
        return self._ranking(query, allowed, overall, steps)

    def _ranking(self, query: Query, allowed: Mask, overall: list[Source], steps: list[Fusion]) -> Ranking:
        layout, diary = self._generation.layout, self._generation.diary
        events = (
            Events(diary, allowed, self._settings.event_cut) if query.group == "auto" and len(diary.photos) else None
        )
        unit_of = layout.shot if query.group == "shot" else layout.item
        return Ranking(self._generation, allowed, unit_of, Fusion(overall), steps, events)

    def _text(self, query: Query, allowed: Mask, context: float, text: str) -> list[Source]:
        def plain(text: str) -> list[Source]:
            seen = highlighted(text) if self._settings.highlight else text
            labels = self._settings.weights.label * (query.annotations != "automatic")
            return [
                *self._words(text, allowed),
                *self._description(seen, context),
                *label_sources(self._knowledge.labelled, self._generation.diary, text, labels),
            ]

        formula = read_formula(text)
        return [FormulaSource(formula, lambda part: Fusion(plain(part)))] if formula else plain(text)

    def _by_strategy(self, query: Query, text: str, allowed: Mask) -> tuple[Mask, list[Source]]:
        """The strategies that EAGLE compared. Some rank only a shortlist of what is allowed."""

        def embedding(text: str) -> Source:
            return self._described("visual", text, 1, self._settings.context)

        if query.strategy in ("embedding", "highlight"):
            return allowed, [embedding(highlighted(text) if query.strategy == "highlight" else text)]
        with self._timings.stage("text"):
            labelled = None if query.annotations == "automatic" else self._knowledge.labelled
            keyword = KeywordSource(self._generation, text, query.annotations != "manual", labelled)
        if query.strategy == "keyword":
            return allowed & keyword.matching, [keyword]
        if query.strategy == "rerank":
            return shortlist(keyword, allowed), [embedding(text)]
        visual = embedding(text)
        return shortlist(keyword, allowed) & shortlist(visual, allowed), [keyword, visual]

    def _gap(self, query: Query, step: str) -> Source:
        gap = read_gap(step)
        assert gap
        lists = Fusion(self._text(query, self._generation.present, 0, gap.text))
        with self._timings.stage("candidates"):
            return GapSource(self._generation, gap, lists, step)

    def _taught(self, names: Sequence[str]) -> list[Source]:
        models, weight = dict(map(self._knowledge.taught, names)), self._settings.weights.taught
        return [TaughtSource(self._generation, *taught, weight, self._text_method) for taught in models.items()]

    def _words(self, text: str, allowed: Mask) -> list[Source]:
        with self._timings.stage("text"):
            return text_sources(self._generation, text, allowed, self._settings)

    def _description(self, text: str, context: float) -> list[Source]:
        """Patches and a second model share the visual list's weight. Added to it, they would bury matching words."""
        generation, weights, method = self._generation, self._settings.weights, self._text_method
        second_model = generation.manifest.second
        region = weights.region * region_share(text) if generation.patches else 0
        second = weights.second if second_model else 0
        scale = weights.visual / (weights.visual + region + second) if weights.visual else 1
        whole = self._described("visual", text, scale * weights.visual, context)
        sources: list[Source] = [whole] if weights.visual else []
        if region:
            sources.append(RegionSource("region", generation, whole.probe, scale * region, method))
        if second_model and second:
            sources.append(SecondSource(generation, self._probe(second_model.model.name, text), scale * second, method))
        return sources

    def _concepts(self, names: Sequence[str]) -> list[Source]:
        known = {name.casefold(): name for name in self._knowledge.concept_names(self._settings.concepts)}
        if unknown := [name for name in names if name.casefold() not in known]:
            raise TapseekError(f"There is no concept {unknown[0]!r}. The concepts are: {', '.join(known.values())}.")
        chosen = list(dict.fromkeys(known[name.casefold()] for name in names))
        return [self._concept(name, self._settings.weights.concept / len(chosen) ** 0.5) for name in chosen]

    def _concept(self, name: str, weight: float) -> Source:
        if name not in self._knowledge.annotations.concepts:
            return self._described("concept", self._settings.concepts[name], weight, 0, name)
        probe = self._knowledge.concept(name, self._settings.hubness)
        return VectorSource("concept", self._generation, probe, weight, method=self._text_method, label=name)

    def _described(self, name: str, text: str, weight: float, context: float, label: str = "") -> VectorSource:
        probe, method = self._probe(self._model, text), self._text_method
        return VectorSource(name, self._generation, probe, weight, method=method, context=context, label=label)

    def _probe(self, model: str, text: str) -> Vectors:
        with self._timings.stage("encode"):
            return np.append(text_encoder(model).embed(text), np.float32(-self._settings.hubness))

    def _examples(self, query: Query) -> list[Source]:
        with self._timings.stage("examples"):
            return Examples(self._generation, self._pictures).sources(query, self._settings)

    def _feedback(self, query: Query) -> list[Source]:
        if query.instances or not (query.like or query.unlike):  # an object's classifier learns from the marks
            return []
        return [FeedbackSource(self._generation, query, self._settings.weights.feedback, self._settings.vectors)]
