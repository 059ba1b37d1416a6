"""The query and result logs that competitions ask for, sent off the path of a search."""

import queue
import threading
from collections.abc import Callable, Iterable
from typing import Any, Literal

from tapseek.errors import NotFoundError
from tapseek.search.query import Query
from tapseek.study.dres.client import DresClient, DresError, NoReplyError
from tapseek.study.log import now

BACKLOG = 1000
TRIES = 3
RETRY_SECONDS = 1.0

Json = dict[str, Any]
Kind = Literal["query", "result"]

CATEGORIES = {
    **dict.fromkeys(["tap", "double_tap", "long_press", "scroll", "swipe", "zoom", "back"], "BROWSING"),
    **dict.fromkeys(["play", "pause", "seek", "close_player", "shortlist", "history", "layout"], "BROWSING"),
    **dict.fromkeys(["day", "jump", "detail", "map", "map_pin"], "BROWSING"),
    **dict.fromkeys(["like", "unlike", "picture", "similar", "circle"], "IMAGE"),
    "sketch": "SKETCH",
    **dict.fromkeys(["concept", "suggestion", "step"], "TEXT"),
    **dict.fromkeys(["hide", "filter"], "FILTER"),
}


def now_ms() -> int:
    return round(now())


def event(timestamp: int, category: str, kind: str, value: object) -> Json:
    return {"timestamp": timestamp, "category": category, "type": kind, "value": str(value)}


def query_events(query: Query, timestamp: int) -> list[Json]:
    """One event for each part of the query that was used."""
    filters = query.filters.model_dump_json(exclude_defaults=True)
    parts: list[tuple[str, str, Iterable[object]]] = [
        ("TEXT", "text", [query.text] if query.text else []),
        ("TEXT", "then", query.then),
        ("TEXT", "concept", [*query.concepts, *query.taught]),
        ("IMAGE", "similar", [] if query.similar_to is None else [query.similar_to]),
        ("IMAGE", "picture", query.pictures),
        ("IMAGE", "instance", [view.picture or view.keyframe for view in query.instances]),
        ("SKETCH", "colour", ["painted"] if query.sketch else []),
        ("IMAGE", "like", query.like),
        ("IMAGE", "unlike", query.unlike),
        ("FILTER", "filters", [] if filters == "{}" else [filters]),
    ]
    return [event(timestamp, category, kind, value) for category, kind, values in parts for value in values]


def result_log(query: Query, answers: Iterable[Json], timestamp: int) -> Json:
    return {
        "timestamp": timestamp,
        "sortType": "score",
        "resultSetAvailability": "top",
        "results": [{"answer": answer, "rank": rank} for rank, answer in enumerate(answers, query.offset + 1)],
        "events": query_events(query, timestamp),
    }


class LogSender:
    """Sends logs in order on a thread of its own, and counts those that it had to give up on."""

    def __init__(self, client: DresClient, on_loss: Callable[[], None]) -> None:
        self.lost = 0
        self._client = client
        self._on_loss = on_loss
        self._backlog: queue.Queue[tuple[str, Kind, Callable[[], Json]] | None] = queue.Queue()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="dres-logs", daemon=True)
        self._thread.start()

    def send(self, evaluation: str, kind: Kind, make_body: Callable[[], Json]) -> None:
        if self._backlog.qsize() < BACKLOG:
            self._backlog.put((evaluation, kind, make_body))
        else:
            self._lose()

    def close(self, seconds: float = 5) -> None:
        """Give the backlog a moment to go out."""
        self._closing.set()
        self._backlog.put(None)
        self._thread.join(seconds)

    def _run(self) -> None:
        while entry := self._backlog.get():
            if not self._deliver(*entry):
                self._lose()

    def _deliver(self, evaluation: str, kind: Kind, make_body: Callable[[], Json]) -> bool:
        try:
            body = make_body()
        except NotFoundError:
            return False  # a result has left the collection since the search
        for attempt in range(TRIES):
            self._closing.wait(attempt * RETRY_SECONDS)
            try:
                self._client.log(evaluation, kind, body)
            except NoReplyError:
                return False  # it may be stored, and a second copy would distort the organisers' analysis
            except DresError:
                continue
            return True
        return False

    def _lose(self) -> None:
        self.lost += 1
        self._on_loss()
