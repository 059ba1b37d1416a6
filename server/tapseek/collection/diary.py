"""The days of a collection: its dated photos in time order, cut into events and shots, and each item's date."""

import sqlite3
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, ranges
from tapseek.collection.layout import DAY, PHOTO, Layout
from tapseek.collection.segmentation import PAUSE_SECONDS, event_starts, pauses_before, shot_starts
from tapseek.collection.vectors import Rows
from tapseek.media.flaws import CLEAR
from tapseek.models.encoder import Vectors


@dataclass(frozen=True)
class Diary:
    """All times are on the clock of the place of capture, so a day is the one that its photographer lived."""

    # For each dated photo, oldest first.
    photos: NDArray[np.int32]  # its keyframe
    seconds: NDArray[np.float64]  # since 1970
    event: NDArray[np.int32]
    shot: NDArray[np.int32]
    flaw: NDArray[np.int8]
    # For each day of photos: a number that changes when its photos do.
    signature: NDArray[np.uint64]
    # For each keyframe: where it is in `photos`, or -1.
    position: NDArray[np.int32]
    # The dates of all items, in days since 1970.
    dates: NDArray[np.int64]
    # For each item: where its date is in `dates`, and its minute of the day. Both are -1 if unknown.
    date: NDArray[np.int32]
    minute: NDArray[np.int16]

    @cached_property
    def event_edges(self) -> Ids:
        """The position at which each event starts, and then the number of photos."""
        return np.append(np.flatnonzero(np.diff(self.event, prepend=-1)), len(self.event))

    def in_events(self, events: NDArray) -> Ids:
        """The positions of these events' photos."""
        return ranges(self.event_edges[events], self.event_edges[events + 1] - self.event_edges[events])

    def between(self, start: float, stop: float) -> slice:
        """The positions from one time up to another."""
        return slice(*self.seconds.searchsorted([start, stop]).tolist())


def build_diary(catalog: sqlite3.Connection, layout: Layout, rows: Rows, before: Diary | None) -> Diary:
    """Only the days that differ from those of `before` are cut again."""
    dated = layout.present & ~np.isnan(layout.taken_at)
    items = np.flatnonzero(dated & (layout.kind == PHOTO))
    items = items[np.lexsort((layout.place[layout.first_keyframe[items]], layout.taken_at[items]))]
    photos, seconds = layout.first_keyframe[items], layout.taken_at[items]
    position = np.full(len(layout.item), -1, np.int32)
    position[photos] = np.arange(len(photos))
    flaws = np.zeros(len(layout.kind), np.int8)
    flawed: NDArray = np.fromiter(catalog.execute("SELECT id, flaw FROM items WHERE flaw"), np.dtype((np.int32, 2)))
    flaws[flawed[:, 0]] = flawed[:, 1]
    flaw = flaws[items]

    days = np.flatnonzero(np.diff(seconds // DAY, prepend=-np.inf))
    lengths = np.diff(days, append=len(photos))
    signature = np.add.reduceat(_scrambled(photos, seconds), days)
    known = np.isin(signature, before.signature if before else [])
    opens = np.zeros((2, len(photos)), bool)  # events, and shots
    if before and len(kept := ranges(days[known], lengths[known])):
        opens[:, kept] = np.diff([before.event, before.shot], prepend=-1)[:, before.position[photos[kept]]] != 0
    for start, length in zip(days[~known], lengths[~known], strict=True):
        day = slice(start, start + length)
        opens[:, day] = _cut_day(rows[photos[day], :-1].astype(np.float32), seconds[day], flaw[day] == CLEAR)
    event, shot = np.cumsum([opens[0], opens[0] | opens[1]], axis=1, dtype=np.int32) - 1

    dates, numbers = np.unique(layout.taken_at[dated] // DAY, return_inverse=True)
    date, minute = np.full(len(dated), -1, np.int32), np.full(len(dated), -1, np.int16)
    date[dated], minute[dated] = numbers, layout.taken_at[dated] % DAY // 60
    return Diary(photos, seconds, event, shot, flaw, signature, position, dates.astype(np.int64), date, minute)


def _cut_day(vectors: Vectors, seconds: NDArray, clear: Mask) -> tuple[Mask, Mask]:
    """A blurred or covered photo says nothing of its surroundings, so it passes for the last clear one."""
    # Unless it follows a pause, and so may be of something else.
    own = clear | np.append(False, pauses_before(seconds)[1:] > PAUSE_SECONDS)
    vectors = vectors[np.maximum.accumulate(np.where(own, np.arange(len(own)), own.argmax()))]
    return event_starts(vectors, seconds), shot_starts(vectors)


def _scrambled(photos: NDArray, seconds: NDArray) -> NDArray[np.uint64]:
    """A number for each photo at its time, mixed so that no two sets of them are likely to have the same sum."""
    mixed = (photos.astype(np.uint64) << np.uint64(33)) ^ seconds.astype(np.int64).view(np.uint64)
    for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(multiplier)
    return mixed
