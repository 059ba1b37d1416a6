"""Chooses the lists for what a query shows: keyframes, pictures, circled objects and a sketch."""

import numpy as np

from tapseek.collection.generation import Generation
from tapseek.collection.looks import describe
from tapseek.collection.settings import Settings
from tapseek.errors import TapseekError
from tapseek.models.encoder import Vectors, unit
from tapseek.search.encoders import image_encoder
from tapseek.search.instances import instance_probe, outline_mask, views
from tapseek.search.pictures import Pictures
from tapseek.search.query import Instance, Query
from tapseek.search.sources.look import same_look_source, sketch_source
from tapseek.search.sources.regions import RegionSource
from tapseek.search.sources.source import Source
from tapseek.search.sources.visual import VectorSource, keyframe_vectors
from tapseek.search.stills import keyframe_picture


class Examples:
    def __init__(self, generation: Generation, pictures: Pictures) -> None:
        self.generation, self.pictures = generation, pictures

    def sources(self, query: Query, settings: Settings) -> list[Source]:
        found = [self._similar(query, settings)] if query.similar_to is not None or query.pictures else []
        if query.instances:
            shown = np.concatenate([self._embedded(instance) for instance in query.instances])
            probe = instance_probe(self.generation, shown, query)
            found.append(
                RegionSource("instance", self.generation, probe, settings.weights.instance, settings.text_vectors)
            )
        if query.sketch:
            found.append(sketch_source(self.generation.looks, query.sketch, settings.weights.sketch))
        return found

    def _similar(self, query: Query, settings: Settings) -> Source:
        keyframes = [] if query.similar_to is None else [query.similar_to]
        vectors, weight = keyframe_vectors(self.generation, keyframes), settings.weights.similar
        if keyframes and not vectors.any():
            raise TapseekError("That moment is sound alone, so it has no picture to compare.")
        if query.same_look:
            looks = self.generation.looks
            uploaded = [describe(self.pictures.image(picture))[0] for picture in query.pictures]
            return same_look_source(looks, [*looks[keyframes], *uploaded], weight)
        centre = unit(np.concatenate([vectors, *map(self._embedded, query.pictures)]).mean(axis=0))
        return VectorSource("similar", self.generation, np.append(centre, 0), weight, method=settings.vectors)

    def _embedded(self, example: Instance | str) -> Vectors:
        assert self.generation.model
        return self.pictures.remembered((self.generation.model.name, example), lambda: self._embed(example))

    def _embed(self, example: Instance | str) -> Vectors:
        assert self.generation.model
        encoder = image_encoder(self.generation.model.name)
        if isinstance(example, str):
            return encoder.embed([self.pictures.image(example)])
        if example.keyframe is None:
            picture = self.pictures.image(example.picture or "")
        else:
            picture = keyframe_picture(self.generation, example.keyframe)
        mask = self.pictures.image(example.mask) if example.mask else outline_mask(picture.size, example.outline)
        return encoder.embed(views(picture, mask))
