"""What a participant did during one task, read from its events."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from tapseek.study.records import Event

TYPING_SECONDS = 3.0

QUERY_FEATURES = {
    "text": "text",
    "concepts": "concepts",
    "similar_to": "similarity",
    "like": "feedback",
    "unlike": "feedback",
    "then": "sequences",
    "pictures": "pictures",
    "filters": "filters",
    "hide": "hide",
    "taught": "concepts",
    "instances": "objects",
    "sketch": "sketch",
    "same_look": "sketch",
}
EVENT_FEATURES = {
    "play": "playback",
    "suggestion": "suggestions",
    "shortlist": "shortlist",
    "history": "history",
    "layout": "grid",
    "save": "save",
    "day": "timeline",
    "map": "map",
}
FEATURES = list(dict.fromkeys([*QUERY_FEATURES.values(), *EVENT_FEATURES.values()]))


@dataclass(frozen=True)
class Behaviour:
    queries: int
    rewordings: int
    features: tuple[str, ...]
    first_rank: int | None  # of the target, for the first query
    best_rank: int | None
    seen_seconds: float | None  # when the target was first on screen


def behaviour(events: Sequence[Event], target_ids: Collection[int]) -> Behaviour:
    queries = settled_queries(events)
    texts = [words for query in queries if (words := _words(query))]
    ranks = {event.data["search_id"]: event.data["target_rank"] for event in events if event.type == "results"}
    used = {QUERY_FEATURES.get(field) for query in queries for field in query.data["query"]}
    used |= {EVENT_FEATURES.get(event.type) for event in events}
    return Behaviour(
        queries=len(queries),
        rewordings=max(0, len(list(groupby(texts))) - 1),
        features=tuple(feature for feature in FEATURES if feature in used),
        first_rank=ranks.get(queries[0].data["search_id"]) if queries else None,
        best_rank=min(filter(None, ranks.values()), default=None),
        seen_seconds=next((event.seconds for event in events if _shows(event, target_ids)), None),
    )


def settled_queries(events: Sequence[Event]) -> list[Event]:
    """The queries without further pages, repeats, and the steps of search-as-you-type."""
    asked = [event for event in events if event.type == "query" and not event.data["query"].get("offset")]
    settled = [query for query, later in zip_longest(asked, asked[1:]) if not (later and _still_typing(query, later))]
    return [next(run) for asking, run in groupby(settled, _asking) if any(asking)]


def _asking(query: Event) -> tuple[str, dict[str, object]]:
    fields = query.data["query"]
    return _words(query), {field: fields[field] for field in QUERY_FEATURES if field in fields and field != "text"}


def _still_typing(query: Event, later: Event) -> bool:
    shorter, longer = sorted([_words(query), _words(later)], key=len)
    edited = shorter != longer and longer.startswith(shorter) and _asking(query)[1] == _asking(later)[1]
    return edited and later.seconds - query.seconds < TYPING_SECONDS


def _words(query: Event) -> str:
    return " ".join(query.data["query"].get("text", "").casefold().split())


def _shows(event: Event, target_ids: Collection[int]) -> bool:
    items = event.data.get("items")  # from a tablet, so it may be anything
    return event.type == "seen" and isinstance(items, list) and any(target in items for target in target_ids)
