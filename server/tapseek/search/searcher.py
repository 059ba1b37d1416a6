"""The one way in to searching, for the command line, Python and HTTP alike."""

import os
import threading
from collections import OrderedDict
from collections.abc import Collection as Many
from collections.abc import Iterable
from typing import Any

import numpy as np

from tapseek.collection.generation import Generation
from tapseek.collection.records import Item
from tapseek.collection.settings import Settings
from tapseek.collection.store import Collection
from tapseek.search.pictures import Pictures
from tapseek.search.planning import Planner, steps_of
from tapseek.search.query import Query
from tapseek.search.ranking import Ranking
from tapseek.search.reasons import reasons
from tapseek.search.reply import Details, Reply, Suggestion, Summary
from tapseek.search.suggestions import suggestions
from tapseek.search.timings import Timings
from tapseek.search.views import Views

PAGE, SIMILARITY_PAGE = 100, 50
RANKINGS_KEPT = 32


class Searcher:
    """Follows the collection's newest generation and settings, unless it is given ones to keep. Thread-safe."""

    def __init__(
        self, collection: Collection, generation: Generation | None = None, settings: Settings | None = None
    ) -> None:
        self.collection = collection
        self._generation, self._settings = generation, settings
        self._pictures = Pictures()
        self._rankings: OrderedDict[tuple[int, str, str], Ranking] = OrderedDict()
        self._lock = threading.Lock()

    @property
    def generation(self) -> Generation:
        return self._generation or self.collection.current()

    @property
    def settings(self) -> Settings:
        return self._settings or self.collection.settings()

    @property
    def text_engine(self) -> str:
        return self.generation.text.engine(self.settings)

    def search(self, query: Query | str = "", **fields: Any) -> Reply:
        """Takes a `Query`, or its text and its other fields by name."""
        query = query if isinstance(query, Query) else Query(**{"text": query, **fields})
        generation, timings = self.generation, Timings()
        with timings.stage("total"):
            ranking = self.ranking(query, generation, timings)
            limit = query.limit or (PAGE if query.similar_to is None else SIMILARITY_PAGE)
            hits = ranking.page(query.offset, limit, timings)
            with timings.stage("results"):
                why = reasons(generation, ranking.sources, hits)
                results = Views(generation).results(hits, why, alone=query.group == "shot")
        return {
            "results": results,
            "total": ranking.total,
            "offset": query.offset,
            "steps": steps_of(query),
            "generation": generation.number,
            "timings": dict(timings),
        }

    def ranking(self, query: Query, generation: Generation, timings: Timings) -> Ranking:
        """Recent rankings are kept, so the next page costs almost nothing."""
        settings = self.settings
        key = generation.number, repr(settings), repr(query.model_copy(update={"limit": None, "offset": 0}))
        with self._lock:
            ranking = self._rankings.get(key)
        ranking = ranking or Planner(generation, settings, self._pictures, timings).plan(query)
        with self._lock:
            self._rankings[key] = ranking
            self._rankings.move_to_end(key)
            # A ranking holds on to its generation, so those of older ones go first.
            while len(self._rankings) > RANKINGS_KEPT or next(iter(self._rankings))[0] != generation.number:
                self._rankings.popitem(last=False)
        return ranking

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
            "concepts": list(settings.concepts),
            "examples": list(settings.examples),
        }

    def items(self) -> list[Item]:
        return self.generation.items()

    def details(self, item_id: int) -> Details:
        generation = self.generation
        return Views(generation).details(generation.item(item_id))

    def suggest(self, text: str) -> list[Suggestion]:
        return suggestions(text, self.generation.text, self.settings.concepts)

    def add_picture(self, content: bytes) -> str:
        """Hold an example picture, and give the id to put in a query's `pictures`."""
        return self._pictures.add(content)

    def picture(self, picture_id: str) -> bytes:
        return self._pictures.thumbnail(picture_id)

    def forget_pictures(self, picture_ids: Iterable[str]) -> None:
        self._pictures.forget(picture_ids)

    def warm_up(self) -> None:
        """Load the models and indexes now, so that the first searcher does not wait for them."""
        self.search(" ".join(["warm", *self.generation.text.completions("", 5)]), limit=1)


def open(collection: str | os.PathLike[str]) -> Searcher:
    """A searcher for the collection in a folder."""
    return Searcher(Collection(collection))
