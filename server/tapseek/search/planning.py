"""Chooses the lists that answer a query. The searcher never picks a mode."""

from collections.abc import Sequence

import numpy as np

from tapseek.collection.generation import Generation
from tapseek.collection.settings import Settings
from tapseek.errors import TapseekError
from tapseek.models.encoder import Vectors, unit
from tapseek.search.encoders import image_encoder, text_encoder
from tapseek.search.filters import allowed_keyframes
from tapseek.search.fusion import Fusion
from tapseek.search.pictures import Pictures
from tapseek.search.query import Query
from tapseek.search.ranking import Ranking
from tapseek.search.sequence import read_steps
from tapseek.search.sources.feedback import FeedbackSource
from tapseek.search.sources.source import Source
from tapseek.search.sources.text import text_sources
from tapseek.search.sources.visual import VectorSource, keyframe_vectors
from tapseek.search.timings import Timings


def steps_of(query: Query) -> list[str]:
    typed = read_steps(query.text) if query.sequences else [query.text.strip()]
    return [step for text in [*typed, *query.then] if (step := text.strip())]


class Planner:
    def __init__(self, generation: Generation, settings: Settings, pictures: Pictures, timings: Timings) -> None:
        self._generation, self._settings, self._pictures, self._timings = generation, settings, pictures, timings
        self._model = generation.model.name if generation.model else ""
        # Annoy finds too few of a text's neighbours, so it serves similarity alone.
        self._text_method = "auto" if settings.vectors == "annoy" else settings.vectors

    def plan(self, query: Query) -> Ranking:
        layout = self._generation.layout
        self._allowed = allowed_keyframes(self._generation, query)
        overall: list[Source] = []
        steps: list[Fusion] = []
        if self._allowed.any():
            overall = [*self._concepts(query.concepts), *self._examples(query), *self._feedback(query)]
            texts = steps_of(query)
            if len(texts) == 1:
                overall += [*self._words(texts[0]), *self._description(texts[0], self._settings.context)]
            elif texts:
                # Context would blur the very order that is asked for.
                steps = [Fusion([*self._words(text), *self._description(text, context=0)]) for text in texts]
                if query.text.strip() != texts[0]:
                    overall += self._words(query.text)  # "then" may be part of a title or a quotation
        unit_of = layout.shot if query.group == "shot" else layout.item
        return Ranking(layout, self._allowed, unit_of, Fusion(overall), steps)

    def _words(self, text: str) -> list[Source]:
        with self._timings.stage("text"):
            return text_sources(self._generation, text, self._allowed, self._settings)

    def _description(self, text: str, context: float) -> list[Source]:
        weight = self._settings.weights.visual
        return [self._described("visual", text, weight, context)] if weight else []

    def _concepts(self, names: Sequence[str]) -> list[Source]:
        known = {name.casefold(): name for name in self._settings.concepts}
        if unknown := [name for name in names if name.casefold() not in known]:
            raise TapseekError(f"There is no concept {unknown[0]!r}. The concepts are: {', '.join(known.values())}.")
        chosen = list(dict.fromkeys(known[name.casefold()] for name in names))
        weight = self._settings.weights.concept / max(len(chosen), 1) ** 0.5
        return [self._described("concept", self._settings.concepts[name], weight, 0, name) for name in chosen]

    def _described(self, name: str, text: str, weight: float, context: float, label: str = "") -> Source:
        with self._timings.stage("encode"):
            vector = text_encoder(self._model).embed(text)
        options = {"method": self._text_method, "label": label}
        return VectorSource(
            name, self._generation, vector, weight, hubness=self._settings.hubness, context=context, **options
        )

    def _examples(self, query: Query) -> list[Source]:
        vectors: list[Vectors] = []
        if query.similar_to is not None:
            vectors.append(keyframe_vectors(self._generation, [query.similar_to]))
            if not vectors[0].any():
                raise TapseekError("That moment is sound alone, so it has no picture to compare.")
        if query.pictures:
            with self._timings.stage("encode"):
                vectors.append(image_encoder(self._model).embed(map(self._pictures.image, query.pictures)))
        if not vectors:
            return []
        centre, weight = unit(np.concatenate(vectors).mean(axis=0)), self._settings.weights.similar
        return [VectorSource("similar", self._generation, centre, weight, method=self._settings.vectors)]

    def _feedback(self, query: Query) -> list[Source]:
        if not (query.like or query.unlike):
            return []
        return [FeedbackSource(self._generation, query, self._settings.weights.feedback, self._settings.vectors)]
