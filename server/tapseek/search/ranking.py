"""Ranks the items, shots or events of a generation for one query, only as deep as it is read."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores, top
from tapseek.collection.generation import Generation
from tapseek.media.flaws import CLEAR
from tapseek.search.fusion import Fusion
from tapseek.search.lifelog.events import Event, Events, Folded
from tapseek.search.sequence import Chains, neighbours
from tapseek.search.sources.source import Source
from tapseek.search.sources.text import TextSource
from tapseek.search.sources.visual import sample_of
from tapseek.search.timings import Timings

# Each list nominates this many keyframes at first, and the best eighth as many results are taken from their pool.
DEPTH = 1000
# A pool is not worth making among fewer keyframes than this many depths.
SCORE_ALL_BELOW = 8
# What a video that only its words have nominated may yet gain from its best picture.
UNSEEN_PICTURES = 0.3
# The share of its score that a blurred or covered photo keeps. Words count in full, so its title still finds it.
SET_ASIDE = 0.5
# How many results there are without a filter, for each way of grouping them.
_UNFILTERED: WeakKeyDictionary[Generation, dict[tuple[bool, bool], int]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Hit:
    """One result: its best keyframe, its score, and each list's part in that."""

    keyframe: int
    score: float
    parts: Sequence[float] = ()
    steps: Sequence[int | None] = ()
    sources: Sequence[Source] = ()  # one for each part
    event: Event | None = None
    outside: bool = False  # of the filters that were read from the query's words
    unconfirmed: bool = False  # neither known to be inside those filters nor outside


@dataclass(frozen=True)
class _Round:
    """What one pool adds to the ranking, best first."""

    keyframes: Ids
    scores: Scores
    parts: NDArray | None = None  # a row for each list
    chains: Chains | None = None
    positions: Ids | None = None  # of `keyframes` in the pool
    spans: NDArray | None = None  # of each event in the diary
    taken_in: int = 0
    folded: Folded | None = None

    def hit(self, rank: int, sources: Sequence[Source], events: Events | None) -> Hit:
        keyframe, event = int(self.keyframes[rank]), None
        steps = self.chains.follow(self.positions[rank]) if self.chains and self.positions is not None else ()
        parts = () if self.parts is None else self.parts[:, rank].tolist()
        if events and self.spans is not None and self.spans[rank, 1]:
            event = events.describe(self.spans[rank], self.taken_in, keyframe, self.folded)
        return Hit(keyframe, float(self.scores[rank]), parts, steps, sources, event)


class Ranking:
    """`unit` numbers each keyframe by the item or shot that makes one result.

    `overall` holds the lists that judge a result as a whole, and `steps` those of each step of a sequence. With
    `events`, dated photos are folded into those.
    """

    def __init__(
        self,
        generation: Generation,
        allowed: Mask,
        unit: NDArray,
        overall: Fusion,
        steps: Sequence[Fusion],
        events: Events | None = None,
    ) -> None:
        self._layout, self._diary, self._events = generation.layout, generation.diary, events
        self.allowed, self._unit, self._sample = allowed, unit, sample_of(generation)
        self._generation, self._overall, self._steps = generation, overall, steps
        self.sources = [source for fusion in (overall, *steps) for source in fusion.sources]
        self._rounds: list[_Round] = []
        self._depth = DEPTH
        self._complete = False
        self._lock = threading.Lock()

    @property
    def total(self) -> int:
        """Events are cut as they are ranked, so until the last is, the diary's own stand in for them."""
        ranked = sum(len(one.keyframes) for one in self._rounds)
        if self._complete:
            return ranked
        return max(self._units, ranked + 1) if self._events and self._units else self._units

    @cached_property
    def _units(self) -> int:
        if self.allowed is not self._generation.present:
            return self._count_units()
        known, key = _UNFILTERED.setdefault(self._generation, {}), (self._unit is self._layout.shot, bool(self._events))
        if key not in known:
            known[key] = self._count_units()
        return known[key]

    def _count_units(self) -> int:
        leaders = self._events.leaders if self._events else self.allowed
        return int(np.count_nonzero(np.diff(self._unit[leaders], prepend=-1)))

    def page(self, offset: int, limit: int, timings: Timings) -> list[Hit]:
        self._reach(offset + limit, timings)
        hits: list[Hit] = []
        for ranked in self._rounds:
            ranks = range(offset, min(len(ranked.keyframes), offset + limit - len(hits)))
            hits += [ranked.hit(rank, self.sources, self._events) for rank in ranks]
            offset = max(0, offset - len(ranked.keyframes))
        return hits

    def rank_of(self, items: Collection[int], deepest: int) -> int | None:
        """The first rank, from 1, at which one of `items` stands or is a member, if it is within `deepest`."""
        self._reach(deepest, Timings())
        rounds, wanted = list(self._rounds), np.array([i for i in items if i < len(self._layout.kind)], np.intp)
        found = np.isin(self._layout.item[np.concatenate([one.keyframes for one in rounds])], wanted)
        if self._events:
            spans = np.concatenate([one.spans for one in rounds if one.spans is not None])
            found |= self._events.holding(spans, self._layout.first_keyframe[wanted])
        ranks = np.flatnonzero(found[:deepest])
        return int(ranks[0]) + 1 if len(ranks) else None

    def _ranked(self) -> Ids:
        return np.concatenate([np.empty(0, np.intp), *(ranked.keyframes for ranked in self._rounds)])

    def _reach(self, count: int, timings: Timings) -> None:
        with self._lock:
            while not self._complete and len(self._ranked()) < count:
                self._rounds.append(
                    self._rank_deeper(timings) if self.sources and self.allowed.any() else self._browse()
                )
                self._depth *= 4

    def _browse(self) -> _Round:
        """With nothing asked, the newest come first."""
        order = self._layout.order[(self._events.leaders if self._events else self.allowed)[self._layout.order]]
        # A day's photos are stored from morning to night.
        place = self._layout.place[order]
        item = self._layout.item[order]
        order = order[np.lexsort((place, -np.nan_to_num(self._layout.taken_at[item]), self._layout.timeline[place]))]
        first = order[np.diff(self._unit[order], prepend=-1) != 0]
        ranked = _Round(first, np.zeros(len(first), np.float32))
        self._complete = True
        if not self._events:
            return ranked
        spans = self._events.spans_around(first)
        return replace(ranked, spans=spans, taken_in=self._events.take(spans))

    def _rank_deeper(self, timings: Timings) -> _Round:
        everything = int(np.count_nonzero(self.allowed)) <= SCORE_ALL_BELOW * self._depth
        with timings.stage("candidates"):
            pool = np.flatnonzero(self.allowed) if everything else self._pool()
        with timings.stage("fusion"):
            scores, parts, chains, best = self._score(pool)
            folded = self._fold(pool[best], scores, parts)
            kept = folded.kept if folded else np.arange(len(best))
            fresh = np.flatnonzero(~np.isin(self._unit[pool[best[kept]]], self._unit[self._ranked()]))
            # Rounding hides differences in the last bits, so equal results are ordered alike on every machine.
            fresh = fresh[np.lexsort((self._layout.place[pool[best[kept[fresh]]]], -scores[kept[fresh]].round(5)))]
            if not everything:
                # A few long events can fill the pool, and what is left below them may be beaten from outside it.
                trusted = scores[top(scores, self._depth)].min(initial=np.inf)
                fresh = fresh[scores[kept[fresh]] >= trusted][: self._depth // 8]
            if earlier := [ranked.scores[-1] for ranked in self._rounds if len(ranked.scores)]:
                scores = np.minimum(scores, earlier[-1])
            order = kept[fresh]
            ranked = _Round(pool[best[order]], scores[order].round(5), parts[:, order], chains, best[order])
        self._complete = everything
        if not (self._events and folded):
            return ranked
        return replace(
            ranked, spans=folded.spans[fresh], taken_in=self._events.take(folded.spans[fresh]), folded=folded
        )

    def _parts(self, fusion: Fusion, keyframes: Ids) -> NDArray:
        parts, position = fusion.parts(keyframes), self._diary.position[keyframes]
        photos = np.flatnonzero(position >= 0)
        by_picture = [row for row, source in enumerate(fusion.sources) if not isinstance(source, TextSource)]
        parts[np.ix_(by_picture, photos[self._diary.flaw[position[photos]] != CLEAR])] *= SET_ASIDE
        return parts

    def _fold(self, keyframes: Ids, scores: Scores, parts: NDArray) -> Folded | None:
        if not self._events:
            return None
        cutting = np.array([source.cuts_events for source in self.sources])
        shaped = scores - parts[~cutting].sum(axis=0)
        if not self._rounds:
            # A sequence's score needs a keyframe's neighbours, which a sample lacks.
            self._events.calibrate(
                shaped if self._steps else self._overall.parts(self._events.sample)[cutting].sum(axis=0)
            )
        return self._events.fold(keyframes, scores, shaped)

    def _pool(self) -> Ids:
        """Every list's best keyframes, and whatever else the leading results need to be scored in full."""
        pool = self._pool_for_steps() if self._steps else self._pool_for_items()
        return pool[self.allowed[pool]]

    def _pool_for_steps(self) -> Ids:
        fusions = (self._overall, *self._steps)
        nominated = _distinct(*(fusion.candidates(self.allowed, self._depth) for fusion in fusions))
        _, *steps = (self._first_look(fusion, nominated).sum(axis=0) for fusion in fusions)
        leading = (nominated[top(scores, self._depth // 12)] for scores in steps)
        return _distinct(nominated, *(neighbours(self._layout, keyframes) for keyframes in leading))

    def _pool_for_items(self) -> Ids:
        """A video's words and its best picture may be minutes apart, so it is items that compete to be scored."""
        layout, fusion, depth = self._layout, self._overall, self._depth
        pictured, worded = fusion.by_pictures(self.allowed, depth), fusion.by_words(self.allowed, depth)
        has_picture, has_words = np.zeros((2, len(layout.kind)), bool)
        has_picture[layout.item[pictured]] = has_words[layout.item[worded]] = True
        nominated = _distinct(pictured, worded, fusion.matches_in(has_picture | has_words, 2 * depth))
        parts = self._first_look(fusion, nominated)
        items, starts = np.unique(layout.item[nominated], return_index=True)
        hopes = np.maximum.reduceat(parts, starts, axis=1).sum(axis=0)
        hopes += UNSEEN_PICTURES * (~has_picture[items] & (layout.keyframe_count[items] > 1))
        items = items[np.argsort(-hopes)[: depth // 8]]
        around = [layout.keyframes_of(items[np.cumsum(layout.keyframe_count[items]) <= 6 * depth])]
        if self._events:
            leading = nominated[np.argsort(-parts.sum(axis=0))[: depth // 4]]
            around.append(self._events.surroundings(leading, 2 * depth))
        return _distinct(nominated, *around)

    def _first_look(self, fusion: Fusion, keyframes: Ids) -> NDArray:
        """A sample from all over the collection gives each list its floor."""
        return fusion.parts(np.concatenate([keyframes, self._sample]))[:, : len(keyframes)]

    def _score(self, pool: Ids) -> tuple[Scores, NDArray, Chains | None, Ids]:
        """For each unit in the pool: its score, each list's part, and the position of its best keyframe."""
        opens = np.diff(self._unit[pool], prepend=-1) != 0
        starts = np.flatnonzero(opens)
        overall, steps = self._parts(self._overall, pool), [self._parts(step, pool) for step in self._steps]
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
