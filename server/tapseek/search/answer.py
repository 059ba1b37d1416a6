"""The whole answer to one query."""

import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from tapseek.collection.arrays import Mask
from tapseek.search.lifelog.gaps import GapSource
from tapseek.search.ranking import Hit, Ranking
from tapseek.search.reply import Understood
from tapseek.search.sources.source import Source
from tapseek.search.timings import Timings


@dataclass
class Answer:
    """Filters that were read from words may be wrong. So `rest` ranks what lies outside them, to follow the others."""

    first: Ranking
    steps: list[str]
    understood: Sequence[Understood] = ()
    rest: Callable[[], Ranking] | None = None
    rest_total: int = 0
    confirmed: Mask | None = None  # the keyframes that are known to be inside
    _rest: Ranking | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def sources(self) -> Sequence[Source]:
        return self.first.sources

    @property
    def total(self) -> int:
        return self.first.total + (self._rest.total if self._rest else self.rest_total)

    def page(self, offset: int, limit: int, timings: Timings) -> list[Hit]:
        hits = self.first.page(offset, limit, timings)
        if self.confirmed is not None:
            hits = [hit if self.confirmed[hit.keyframe] else replace(hit, unconfirmed=True) for hit in hits]
        if len(hits) < limit and (rest := self._outside()):
            further = rest.page(max(0, offset - self.first.total), limit - len(hits), timings)
            (last,) = self.first.page(self.first.total - 1, 1, timings)
            hits += [replace(hit, score=min(hit.score, last.score), outside=True) for hit in further]
        return [_with_gap_steps(hit) for hit in hits] if len(self.steps) > 1 else hits

    def rank_of(self, items: Collection[int], deepest: int) -> int | None:
        rank = self.first.rank_of(items, deepest)
        if rank or self.first.total >= deepest or not (rest := self._outside()):
            return rank
        rank = rest.rank_of(items, deepest - self.first.total)
        return rank and rank + self.first.total

    def _outside(self) -> Ranking | None:
        with self._lock:
            if self.rest and not self._rest:
                self._rest = self.rest()
            return self._rest


def _with_gap_steps(hit: Hit) -> Hit:
    matches = [source.match(hit.keyframe) for source in hit.sources if isinstance(source, GapSource)]
    return replace(hit, steps=[*(hit.steps or [hit.keyframe]), *matches])
