"""Cuts a day's photos into events at query time, so that one result stands for a whole stretch."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores, ranges
from tapseek.collection.diary import Diary
from tapseek.collection.segmentation import PAUSE_SECONDS, pauses_before
from tapseek.media.flaws import CLEAR

MOST_SHOWN = 10
STEADY = 3  # photos on each side, whose mean must match too, so that a passing glance makes no event
_SAMPLE = 512


def cut(diary: Diary, positions: Ids, scores: Scores, mean: float, margin: float) -> tuple[Mask, Mask]:
    """Which of these photos open an event, and which lie in one that matches. `margin` is K standard deviations.

    A moment is a minute, and it matches if it scores above mean + margin. Within each of the diary's events, the
    stretch from the first such moment to the last is cut out. Stretches that touch and differ by less than the margin
    are joined, so the query decides whether a walk and the picnic after it are one event or two.
    """
    seconds, opens_event = diary.seconds[positions], np.diff(diary.event[positions], prepend=-1) != 0
    opens_moment = opens_event | (np.diff(seconds // 60, prepend=-1) != 0)
    moments, at = _each(np.maximum, scores, opens_moment), np.arange(len(positions))
    start = np.maximum(at - STEADY, _each(np.minimum, at, opens_event))
    stop, sums = (
        np.minimum(at + STEADY, _each(np.maximum, at, opens_event)) + 1,
        np.append(0, np.cumsum(moments, dtype=float)),
    )
    high = np.minimum(moments, (sums[stop] - sums[start]) / (stop - start)) > mean + margin
    first = _each(np.minimum, np.where(high, at, len(at)), opens_event)
    matching = (first <= at) & (at <= _each(np.maximum, np.where(high, at, -1), opens_event))
    opens = opens_event | np.diff(matching, prepend=False)

    level = _each(np.add, moments, opens) / _each(np.add, np.ones(len(at)), opens)
    soon = (pauses_before(seconds)[1:] <= PAUSE_SECONDS) & (np.diff(seconds // 86_400) == 0)
    touching = (np.diff(positions) == 1) & soon
    opens[1:] &= ~(matching[1:] & matching[:-1] & touching & (np.abs(np.diff(level)) < margin))
    return opens, matching


@dataclass(frozen=True)
class Event:
    members: Ids  # keyframes, in time order
    shown: list[int]  # the best keyframes of its other shots, in time order


@dataclass(frozen=True)
class Folded:
    """Results, some of them events. `spans` has the first position and the stop of each, or zeros."""

    kept: Ids  # where each result's best keyframe was among those given
    spans: NDArray
    positions: Ids  # the photos that were scored, in time order
    scores: Scores


class Events:
    """Folds the photos of one ranking, a round at a time. No photo is in two events."""

    def __init__(self, diary: Diary, allowed: Mask, deviations: float) -> None:
        self._diary, self._allowed, self._deviations = diary, allowed, deviations
        self._taken = np.zeros(len(diary.photos), np.int8)  # the round that took each photo, from 1
        self._rounds = 0
        self._level: tuple[float, float] | None = None
        self.sample = diary.photos[:: 1 + len(diary.photos) // _SAMPLE]

    def calibrate(self, scores: Scores) -> None:
        """Takes the scores of `sample`, from which the mean and the standard deviation are estimated."""
        self._level = (float(scores.mean()), self._deviations * float(scores.std()))

    def surroundings(self, keyframes: Ids, most: int) -> Ids:
        """The other photos of these keyframes' events, for as many of the first as there is room."""
        diary, positions = self._diary, self._diary.position[keyframes]
        events = np.array(list(dict.fromkeys(diary.event[positions[positions >= 0]].tolist())), np.intp)
        sizes = diary.event_edges[events + 1] - diary.event_edges[events]
        return diary.photos[diary.in_events(events[np.cumsum(sizes) <= most])]

    def fold(self, keyframes: Ids, scores: Scores, cut_by: Scores) -> Folded:
        """Keeps whatever is not a dated photo, and the best photo of each event."""
        assert self._level
        diary, position = self._diary, self._diary.position[keyframes]
        others = np.flatnonzero(position < 0)
        photos = np.flatnonzero((position >= 0) & (self._taken[position] == 0))
        photos = photos[np.argsort(position[photos])]
        positions, scores = position[photos], scores[photos]
        if not len(photos):
            return Folded(others, np.zeros((len(others), 2), np.intp), positions, scores)
        opens, _ = cut(diary, positions, cut_by[photos], *self._level)
        starts = np.flatnonzero(opens)
        peaks = np.flatnonzero(scores == _each(np.maximum, scores, opens))
        # Photos that were not scored go with their neighbours in the diary's event.
        event, ends = diary.event[positions], np.append(starts[1:], len(positions)) - 1
        within = np.append(False, event[starts[1:]] == event[ends[:-1]])
        first = np.where(within, positions[starts], diary.event_edges[event[starts]])
        stop = np.where(np.roll(within, -1), np.roll(first, -1), diary.event_edges[event[ends] + 1])
        spans = np.concatenate([np.zeros((len(others), 2), np.intp), np.column_stack([first, stop])])
        return Folded(np.append(others, photos[peaks[peaks.searchsorted(starts)]]), spans, positions, scores)

    def take(self, spans: NDArray) -> int:
        """Gives a round those photos in its spans that no earlier one has. Returns the round's number."""
        self._rounds += 1
        positions = ranges(spans[:, 0], spans[:, 1] - spans[:, 0])
        self._taken[positions[self._taken[positions] == 0]] = self._rounds
        return self._rounds

    def holding(self, spans: NDArray, keyframes: Ids) -> Mask:
        """Which spans cover any of these keyframes."""
        positions = np.sort(self._diary.position[keyframes[self._allowed[keyframes]]])
        return np.diff(positions.searchsorted(spans))[:, 0] > 0

    @cached_property
    def leaders(self) -> Mask:
        """With nothing asked, the diary's events stand. Each is led by its middle photo, a clear one if it has any."""
        diary = self._diary
        positions = np.flatnonzero(self._allowed[diary.photos])
        clear, event = diary.flaw[positions] == CLEAR, diary.event[positions]
        has_clear = np.zeros(len(diary.event_edges), bool)
        has_clear[event[clear]] = True
        positions = positions[clear | ~has_clear[event]]
        edges = np.append(np.flatnonzero(np.diff(diary.event[positions], prepend=-1)), len(positions))
        leaders = self._allowed & (diary.position < 0)
        leaders[diary.photos[positions[(edges[:-1] + edges[1:]) // 2]]] = True
        return leaders

    def spans_around(self, keyframes: Ids) -> NDArray:
        """The span of each keyframe's event in the diary."""
        diary, position = self._diary, self._diary.position[keyframes]
        return diary.event_edges[diary.event[position, None] + np.arange(2)] * (position >= 0)[:, None]

    def describe(self, span: NDArray, taken_in: int, best: int, folded: Folded | None) -> Event:
        """Shows the best of each clear shot but that of `best`; without scores, shots spread over the event."""
        diary, stretch = self._diary, slice(*span)
        positions = span[0] + np.flatnonzero(self._allowed[diary.photos[stretch]] & (self._taken[stretch] == taken_in))
        members, own_shot = diary.photos[positions], diary.shot[diary.position[best]]
        positions = positions[(diary.flaw[positions] == CLEAR) & (diary.shot[positions] != own_shot)]
        if folded:
            at = np.minimum(folded.positions.searchsorted(positions), len(folded.positions) - 1)
            positions = positions[np.argsort(np.where(folded.positions[at] == positions, -folded.scores[at], np.inf))]
        by_shot: dict[int, int] = {}
        for shot, keyframe in zip(diary.shot[positions].tolist(), diary.photos[positions].tolist(), strict=True):
            by_shot.setdefault(shot, keyframe)
        shots = list(by_shot)[:: 1 if folded else 1 + len(by_shot) // MOST_SHOWN][: MOST_SHOWN - 1]
        return Event(members, [by_shot[shot] for shot in sorted(shots)])


def _each(reduction: np.ufunc, values: NDArray, opens: Mask) -> NDArray:
    """For each value, the reduction of its whole group."""
    return reduction.reduceat(values, np.flatnonzero(opens))[np.cumsum(opens) - 1]
