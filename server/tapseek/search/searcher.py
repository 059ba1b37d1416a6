"""The one way in to searching, for the command line, Python and HTTP alike."""

import os
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from collections.abc import Collection as Many
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
from PIL.Image import Image

from tapseek.collection.annotations import Annotations
from tapseek.collection.generation import Generation
from tapseek.collection.layout import AUDIO
from tapseek.collection.records import Item
from tapseek.collection.settings import Settings
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.search.answer import Answer
from tapseek.search.fetching import Fetcher
from tapseek.search.image_search import Found, find_examples
from tapseek.search.knowledge import Knowledge
from tapseek.search.lifelog import atlas, days
from tapseek.search.pictures import Pictures
from tapseek.search.planning import Planner
from tapseek.search.query import Query
from tapseek.search.reasons import reasons
from tapseek.search.reply import Day, Details, MapPoint, PlaceCount, Reply, Suggestion, Summary, Taught
from tapseek.search.suggestions import suggestions
from tapseek.search.timings import Timings
from tapseek.search.views import Views

PAGE, SIMILARITY_PAGE = 100, 50
RANKINGS_KEPT = 32
RESULTS_ON_THE_MAP = 100


class Searcher:
    """Follows the collection's newest generation, settings and annotations, unless given ones to keep. Thread-safe."""

    def __init__(
        self,
        collection: Collection,
        generation: Generation | None = None,
        settings: Settings | None = None,
        annotations: Annotations | None = None,
    ) -> None:
        self.collection = collection
        self._generation, self._settings, self._annotations = generation, settings, annotations
        self._knowledge: Knowledge | None = None
        self._pictures, self.fetcher = Pictures(), Fetcher()
        self._rankings: OrderedDict[tuple[int, int, str, str], Answer] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def generation(self) -> Generation:
        return self._generation or self.collection.current()

    @property
    def settings(self) -> Settings:
        return self._settings or self.collection.settings()

    @property
    def annotations(self) -> Annotations:
        return self._annotations or self.collection.annotations.current()

    @property
    def concepts(self) -> list[str]:
        return self.knowledge(self.generation).concept_names(self.settings.concepts)

    def search(self, query: Query | str = "", **fields: Any) -> Reply:
        """Takes a `Query`, or its text and its other fields by name."""
        if fields or isinstance(query, str):
            query = Query(**({"text": query} if isinstance(query, str) else dict(query)) | fields)
        generation, timings = self.generation, Timings()
        with timings.stage("total"):
            ranking = self.ranking(query, generation, timings)
            limit = query.limit or (PAGE if query.similar_to is None else SIMILARITY_PAGE)
            hits = ranking.page(query.offset, limit, timings)
            with timings.stage("results"):
                why = reasons(generation, hits)
                results = Views(generation).results(hits, why, alone=query.group == "shot")
        return {
            "results": results,
            "total": ranking.total,
            "inside": ranking.first.total,
            "offset": query.offset,
            "steps": ranking.steps,
            "understood": list(ranking.understood),
            "generation": generation.number,
            "timings": dict(timings),
        }

    def ranking(self, query: Query, generation: Generation, timings: Timings) -> Answer:
        """Recent rankings are kept, so the next page costs almost nothing."""
        settings, knowledge = self.settings, self.knowledge(generation)
        asked = repr(query.model_copy(update={"limit": None, "offset": 0}))
        key = generation.number, knowledge.annotations.revision, repr(settings), asked
        with self._lock:
            ranking = self._rankings.get(key)
        ranking = ranking or Planner(knowledge, settings, self._pictures, timings).plan(query)
        with self._lock:
            self._rankings[key] = ranking
            self._rankings.move_to_end(key)
            # A ranking holds on to its generation, so those of older ones go first.
            while len(self._rankings) > RANKINGS_KEPT or next(iter(self._rankings))[0] != generation.number:
                self._rankings.popitem(last=False)
        return ranking

    def knowledge(self, generation: Generation) -> Knowledge:
        known, annotations = self._knowledge, self.annotations
        if not known or known.generation is not generation or known.annotations.revision != annotations.revision:
            known = self._knowledge = Knowledge(generation, annotations)
        return known

    def rank_of(self, query: Query, item_ids: Many[int], deepest: int = 1000) -> int | None:
        return self.ranking(query, self.generation, Timings()).rank_of(item_ids, deepest)

    def summary(self) -> Summary:
        generation, settings = self.generation, self.settings
        return {
            "name": self.collection.name,
            "uid": self.collection.uid,
            "generation": generation.number,
            "finished": generation.finished,
            "items": int(np.count_nonzero(generation.layout.present)),
            "keyframes": len(generation.layout.order),
            "concepts": self.concepts,
            "taught_concepts": list(self.annotations.concepts),
            "image_search": settings.image_search,
            "examples": list(settings.examples),
            "days": len(generation.diary.signature),
            "placed": bool(np.isfinite(generation.places.lat).any()),
            "taught": list(self.annotations.events),
            "map_tiles": settings.map_tiles,
        }

    def items(self) -> list[Item]:
        return self.generation.items()

    def details(self, item_id: int) -> Details:
        generation = self.generation
        return Views(generation).details(generation.item(item_id))

    def day(self, keyframe: int | None = None, date: date | None = None, shift: float = 0) -> Day:
        """The day of a keyframe or a date, or the newest. `shift` first jumps by that many seconds."""
        generation = self.generation
        return days.day_view(generation, self.annotations.labels, days.focus_of(generation, keyframe, date, shift))

    def places(self) -> list[PlaceCount]:
        return atlas.place_counts(self.generation)

    def map(self, query: Query) -> list[MapPoint]:
        """Where the leading results are; or, if the query only filters, where everything that passes is."""
        generation = self.generation
        ranking, layout = self.ranking(query, generation, Timings()).first, generation.layout
        if ranking.sources:
            keyframes = np.array([hit.keyframe for hit in ranking.page(0, RESULTS_ON_THE_MAP, Timings())], np.int32)
        else:
            keyframes = layout.first_keyframe[ranking.allowed[layout.first_keyframe]]
        return atlas.map_points(generation, keyframes)

    def teach(self, name: str, examples: Sequence[int], others: Sequence[int] = ()) -> Taught:
        """Add keyframes that show an event, and some that do not. The event can then be asked for as `taught`."""
        store = self.collection.annotations
        return self.taught(self.knowledge(self.generation).teach(store, "event", name, examples, others))

    def teach_concept(self, name: str, examples: Sequence[int], others: Sequence[int] = ()) -> str:
        """The same for a concept, which can then be asked for in `concepts`. Returns its name as first spelt."""
        return self.knowledge(self.generation).teach(self.collection.annotations, "concept", name, examples, others)

    def taught(self, name: str) -> Taught:
        name, model = self.knowledge(self.generation).taught(name)
        concepts = {feature: fitted.about for feature, fitted in model.features.items() if fitted.about}
        return {"name": name, "weights": model.weights, "concepts": concepts, "width": model.width}

    def suggest(self, text: str) -> list[Suggestion]:
        return suggestions(text, self.generation.text, self.concepts)

    def add_picture(self, content: bytes) -> str:
        """Hold an example picture, and give the id to put in a query's `pictures`."""
        return self._pictures.add(content)

    def fetch_picture(self, address: str) -> str:
        """The same for a picture on the public web."""
        return self.add_picture(self.fetcher.fetch(address))

    def look_up(self, words: str, hold: Callable[[bytes], str] | None = None) -> list[Found]:
        """Example pictures from the outside image search, if the settings name one."""
        fetcher = replace(self.fetcher, contact=self.settings.image_search_contact)
        return find_examples(self.settings.image_search, words, fetcher, hold or self.add_picture)

    def picture(self, picture_id: str) -> Image:
        return self._pictures.image(picture_id)

    def forget_pictures(self, picture_ids: Iterable[str]) -> None:
        self._pictures.forget(picture_ids)

    def warm_up(self) -> None:
        """Load the models and indexes now, so that the first searcher does not wait for them."""
        self.search(" ".join(["warm", *self.generation.text.completions("", 5)]), limit=1)

    def warm_up_examples(self) -> None:
        """The same for what only pictures, objects and taught things need, which costs memory as well."""
        annotations, layout = self.annotations, self.generation.layout
        for keyframe in layout.order[layout.kind[layout.item[layout.order]] != AUDIO][:1].tolist():
            self.search(instances=[{"keyframe": keyframe}], limit=1)
        for field, names in (("concepts", annotations.concepts), ("taught", annotations.events)):
            for name in names:
                with suppress(TapseekError):  # its examples may have gone
                    self.search(Query.model_validate({field: [name], "limit": 1}))


def open(collection: str | os.PathLike[str]) -> Searcher:
    """A searcher for the collection in a folder."""
    return Searcher(Collection(collection))
