"""Enforces a study's conditions, whatever the client shows.

live_search, shortlist, history and preview only arrange what the searcher has anyway, so they are the client's matter.
"""

from collections.abc import Sequence

from werkzeug.exceptions import Forbidden

from tapseek.search.query import Filters, Query
from tapseek.search.reply import Details, Reply


def require(feature: str, disabled: Sequence[str]) -> None:
    if feature in disabled:
        raise Forbidden(f"This task is done without the feature “{feature}”.")


def restrict_query(query: Query, disabled: Sequence[str]) -> Query:
    conditions = [query.filters, *query.filters.any_of, *query.filters.none_of]
    used = {
        "text": query.text or query.then,
        "concepts": query.concepts or query.taught,
        "similarity": query.similar_to is not None or any(one.same_scene is not None for one in conditions),
        "feedback": query.like or query.unlike,
        "sequences": query.then,
        "pictures": query.pictures or any(view.picture or view.mask for view in query.instances),
        "objects": query.instances,
        "sketch": query.sketch or query.same_look,
        "filters": query.filters != Filters(),
        "hide": query.hide,
        "grid": query.group == "shot",
    }
    for feature, in_use in used.items():
        if in_use:
            require(feature, disabled)
    # These two can also be asked for in plain words, which then stay plain words.
    in_words = {"sequences": "sequences", "filters": "read_filters"}
    changes: dict[str, object] = {field: False for feature, field in in_words.items() if feature in disabled}
    if "events" in disabled and query.group == "auto":
        changes["group"] = "item"
    return query.model_copy(update=changes)


def restrict_reply(reply: Reply, disabled: Sequence[str]) -> Reply:
    if "why" not in disabled:
        return reply
    return {**reply, "results": [{**result, "why": []} for result in reply["results"]]}


def restrict_details(details: Details, disabled: Sequence[str]) -> Details:
    details = details.copy()
    if "transcript" in disabled:
        details["transcript"] = []
    if "filmstrip" in disabled:
        details["keyframes"] = details["keyframes"][:1]
    return details
