"""Where every keyframe belongs: its item, shot and timeline, as arrays indexed by id."""

import sqlite3
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, ranges

KINDS = ("video", "photo", "audio")
VIDEO, PHOTO, AUDIO = range(3)
DAY = 86_400
# Undated files follow the dated ones, since their time of modification is often only that of a copy.
_UNDATED = 1e11


@dataclass(frozen=True)
class Layout:
    """A timeline is one recording, one local day of photos, or one undated photo.

    The keyframes of removed items keep their ids but are on no timeline.
    """

    # For each item.
    kind: NDArray[np.int8]
    present: NDArray[np.bool_]
    first_keyframe: NDArray[np.int32]
    keyframe_count: NDArray[np.int32]
    duration: NDArray[np.float64]
    taken_at: NDArray[np.float64]  # seconds since 1970 on the local clock; NaN if unknown
    lat: NDArray[np.float64]
    lon: NDArray[np.float64]
    # For each keyframe.
    item: NDArray[np.int32]
    time: NDArray[np.float64]  # seconds into the recording; 0 for a photo
    shot: NDArray[np.int32]
    stretch: NDArray[np.int32]
    place: NDArray[np.int32]  # in `order`, or -1
    # For each shot.
    shot_start: NDArray[np.float64]
    shot_end: NDArray[np.float64]
    # For each place: timelines newest first, each in time order. It depends on content alone, so it also breaks ties.
    order: NDArray[np.int32]
    timeline: NDArray[np.int32]
    clock: NDArray[np.float64]  # seconds into the recording or the day

    def keyframes_of(self, items: NDArray) -> Ids:
        return ranges(self.first_keyframe[items], self.keyframe_count[items])


_ITEM = np.dtype(
    [
        ("kind", "i1"),
        ("present", "?"),
        ("first_keyframe", "i4"),
        ("keyframe_count", "i4"),
        ("duration", "f8"),
        ("taken_at", "f8"),
        ("lat", "f8"),
        ("lon", "f8"),
        ("modified", "f8"),
        ("hash", "S16"),
    ]
)
_KEYFRAME = np.dtype([("item", "i4"), ("time", "f8"), ("shot_start", "f8"), ("stretch", "i4")])


def build_layout(catalog: sqlite3.Connection) -> Layout:
    item_rows = catalog.execute(
        """SELECT (kind = 'photo') + 2 * (kind = 'audio'), NOT removed, first_keyframe, keyframes, ifnull(duration, 0),
        strftime('%s', taken_at), lat, lon, modified_ns / 1e9, ifnull(hash, '') FROM items ORDER BY id"""
    )
    items = np.fromiter(item_rows, _ITEM)
    frames = np.fromiter(
        catalog.execute("SELECT item, time, shot_start, stretch FROM keyframes ORDER BY id"), _KEYFRAME
    )
    item = frames["item"]

    opens_shot = (np.diff(item, prepend=-1) != 0) | (np.diff(frames["shot_start"], prepend=-1) != 0)
    shot_item, shot_start = item[opens_shot], frames["shot_start"][opens_shot]
    last_of_item = np.diff(shot_item, append=-1) != 0
    shot_end = np.where(last_of_item, items["duration"][shot_item], np.roll(shot_start, -1))

    order, timeline, clock = _timelines(items, frames)
    place = np.full(len(frames), -1, np.int32)
    place[order] = np.arange(len(order))
    return Layout(
        **{name: items[name] for name in _ITEM.names or () if name not in ("modified", "hash")},
        item=item,
        time=frames["time"],
        shot=np.cumsum(opens_shot, dtype=np.int32) - 1,
        stretch=frames["stretch"],
        place=place,
        shot_start=shot_start,
        shot_end=shot_end,
        order=order,
        timeline=timeline,
        clock=clock,
    )


def _timelines(items: NDArray, frames: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    dated = ~np.isnan(items["taken_at"])
    in_day = dated & (items["kind"] == PHOTO)
    when = np.where(dated, items["taken_at"], items["modified"] - _UNDATED)
    begins = np.where(in_day, np.floor(when / DAY) * DAY, when)
    by_hash = np.argsort(np.argsort(items["hash"], kind="stable"))
    apart = np.where(in_day, -1, by_hash)

    ids = np.flatnonzero(items["present"][frames["item"]])
    item = frames["item"][ids]
    clock = frames["time"][ids] + (when - begins)[item]
    sort = np.lexsort((by_hash[item], clock, apart[item], -begins[item]))
    item = item[sort]
    opens = (np.diff(begins[item], prepend=np.inf) != 0) | (np.diff(apart[item], prepend=-2) != 0)
    return ids[sort].astype(np.int32), np.cumsum(opens, dtype=np.int32) - 1, clock[sort]
