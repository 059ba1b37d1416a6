"""How hard a topic is likely to be, from where its own text ranks its target."""

import math
from dataclasses import dataclass
from typing import Literal

from tapseek.search.query import Query
from tapseek.search.searcher import Searcher
from tapseek.study.records import Plan
from tapseek.study.topics import Topic

Level = Literal["easy", "medium", "hard", "unrated"]

EASY_RANK = 5  # on the first screen
MEDIUM_RANK = 100  # on the first page


@dataclass(frozen=True)
class Rating:
    topic: str
    level: Level
    rank: int | None  # for the text at the start
    rank_with_hints: int | None
    text: str
    used: bool  # by the study as it is designed now


def rate(topic: Topic, searcher: Searcher, plan: Plan) -> Rating:
    """The level goes by the first text. A topic without text or without a target is unrated."""
    targets = [searcher.generation.item_named(target.item).id for target in topic.targets]
    used = any(other.id == topic.id for other in plan.topics)
    whole = topic.text_at(math.inf)
    first = topic.text or whole
    if not (targets and first):
        return Rating(topic.id, "unrated", None, None, first, used)
    rank, rank_with_hints = (searcher.rank_of(Query(text=text[:2000]), targets) for text in (first, whole))
    level: Level = "hard" if rank is None or rank > MEDIUM_RANK else "medium" if rank > EASY_RANK else "easy"
    return Rating(topic.id, level, rank, rank_with_hints, first, used)
