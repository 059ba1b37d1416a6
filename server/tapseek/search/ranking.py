"""Ranks the items or shots of a generation for one query, only as deep as it is read."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores, top
from tapseek.collection.layout import Layout
from tapseek.search.fusion import Fusion
from tapseek.search.sequence import Chains, neighbours
from tapseek.search.timings import Timings

# Each list nominates this many keyframes at first, and the best eighth as many results are taken from their pool.
DEPTH = 1600
# A pool is not worth making among fewer keyframes than this many depths.
SCORE_ALL_BELOW = 5
_SAMPLE = 512


@dataclass(frozen=True)
class Hit:
    """One result: its best keyframe, its score, and each list's part in that."""

    keyframe: int
    score: float
    parts: Sequence[float] = ()
    steps: Sequence[int | None] = ()


@dataclass(frozen=True)
class _Round:
    """What one pool adds to the ranking, best first."""

    keyframes: Ids
    scores: Scores
    parts: NDArray | None = None  # a row for each list
    chains: Chains | None = None
    positions: Ids | None = None  # of `keyframes` in the pool

    def hit(self, rank: int) -> Hit:
        steps = self.chains.follow(self.positions[rank]) if self.chains and self.positions is not None else ()
        parts = () if self.parts is None else self.parts[:, rank].tolist()
        return Hit(int(self.keyframes[rank]), float(self.scores[rank]), parts, steps)


class Ranking:
    """`unit` numbers each keyframe by the item or shot that makes one result.

    `overall` holds the lists that judge a result as a whole, and `steps` those of each step of a sequence.
    """

    def __init__(self, layout: Layout, allowed: Mask, unit: NDArray, overall: Fusion, steps: Sequence[Fusion]) -> None:
        self._layout, self._allowed, self._unit = layout, allowed, unit
        self._overall, self._steps = overall, steps
        self.sources = [source for fusion in (overall, *steps) for source in fusion.sources]
        self._rounds: list[_Round] = []
        self._depth = DEPTH
        self._complete = False
        self._lock = threading.Lock()

    @cached_property
    def total(self) -> int:
        # Filters take or leave whole items, so a unit is allowed if its first keyframe is.
        return int(
            np.count_nonzero(self._allowed[:1])
            + np.count_nonzero(self._allowed[1:] & (self._unit[1:] != self._unit[:-1]))
        )

    def page(self, offset: int, limit: int, timings: Timings) -> list[Hit]:
        self._reach(offset + limit, timings)
        hits: list[Hit] = []
        for ranked in self._rounds:
            hits += map(ranked.hit, range(offset, min(len(ranked.keyframes), offset + limit - len(hits))))
            offset = max(0, offset - len(ranked.keyframes))
        return hits

    def rank_of(self, items: Collection[int], deepest: int) -> int | None:
        """The first rank, from 1, at which one of `items` stands, if it is within `deepest`."""
        self._reach(deepest, Timings())
        ranks = np.flatnonzero(np.isin(self._layout.item[self._ranked()[:deepest]], list(items)))
        return int(ranks[0]) + 1 if len(ranks) else None

    def _ranked(self) -> Ids:
        return np.concatenate([np.empty(0, np.intp), *(ranked.keyframes for ranked in self._rounds)])

    def _reach(self, count: int, timings: Timings) -> None:
        with self._lock:
            while not self._complete and len(self._ranked()) < count:
                self._rounds.append(self._rank_deeper(timings) if self.sources and self.total else self._browse())
                self._depth *= 4

    def _browse(self) -> _Round:
        """With nothing asked, the newest come first."""
        order = self._layout.order[self._allowed[self._layout.order]]
        # A day's photos are stored from morning to night.
        place = self._layout.place[order]
        item = self._layout.item[order]
        order = order[np.lexsort((place, -np.nan_to_num(self._layout.taken_at[item]), self._layout.timeline[place]))]
        first = order[np.diff(self._unit[order], prepend=-1) != 0]
        self._complete = True
        return _Round(first, np.zeros(len(first), np.float32))

    def _rank_deeper(self, timings: Timings) -> _Round:
        everything = int(np.count_nonzero(self._allowed)) <= SCORE_ALL_BELOW * self._depth
        with timings.stage("candidates"):
            pool = np.flatnonzero(self._allowed) if everything else self._pool()
        with timings.stage("fusion"):
            scores, parts, chains, best = self._score(pool)
            fresh = np.flatnonzero(~np.isin(self._unit[pool[best]], self._unit[self._ranked()]))
            # Rounding hides differences in the last bits, so equal results are ordered alike on every machine.
            order = fresh[np.lexsort((self._layout.place[pool[best[fresh]]], -scores[fresh].round(5)))]
            if not everything:
                order = order[: self._depth // 8]
            if earlier := [ranked.scores[-1] for ranked in self._rounds if len(ranked.scores)]:
                scores = np.minimum(scores, earlier[-1])
        self._complete = everything
        return _Round(pool[best[order]], scores[order].round(5), parts[:, order], chains, best[order])

    def _pool(self) -> Ids:
        """Every list's best keyframes, and whatever else the leading results need to be scored in full."""
        layout, fusions = self._layout, (self._overall, *self._steps)
        nominated = _distinct(*(fusion.candidates(self._allowed, self._depth) for fusion in fusions))
        # A sample from all over the collection gives each list its floor.
        sample = layout.order[:: max(1, len(layout.order) // _SAMPLE)]
        fused = [fusion.parts(np.concatenate([nominated, sample])).sum(axis=0)[: len(nominated)] for fusion in fusions]
        if self._steps:
            around = [neighbours(layout, nominated[top(scores, self._depth // 12)]) for scores in fused[1:]]
        else:
            leading = nominated[np.argsort(-fused[0])[: self._depth // 4]]
            items = np.array(list(dict.fromkeys(layout.item[leading].tolist())), np.intp)
            around = [layout.keyframes_of(items[np.cumsum(layout.keyframe_count[items]) <= 6 * self._depth])]
        pool = _distinct(nominated, *around)
        return pool[self._allowed[pool]]

    def _score(self, pool: Ids) -> tuple[Scores, NDArray, Chains | None, Ids]:
        """For each unit in the pool: its score, each list's part, and the position of its best keyframe."""
        opens = np.diff(self._unit[pool], prepend=-1) != 0
        starts = np.flatnonzero(opens)
        overall, steps = self._overall.parts(pool), [step.parts(pool) for step in self._steps]
        # Each list is aggregated to the unit before the lists meet, so they need not agree on the moment.
        parts = np.maximum.reduceat(np.concatenate([overall, *(step / len(steps) for step in steps)]), starts, axis=1)
        scores, moments, chains = parts[: len(overall)].sum(axis=0), overall.sum(axis=0), None
        if steps:
            chains = Chains(self._layout, pool, [step.sum(axis=0) for step in steps])
            moments = chains.scores
            scores += np.maximum.reduceat(moments, starts)
        peaks = np.flatnonzero(moments == np.maximum.reduceat(moments, starts)[np.cumsum(opens) - 1])
        return scores, parts, chains, peaks[peaks.searchsorted(starts)]


def _distinct(*keyframes: Ids) -> Ids:
    ids = np.sort(np.concatenate(keyframes))
    return ids[np.diff(ids, prepend=-1) != 0]
