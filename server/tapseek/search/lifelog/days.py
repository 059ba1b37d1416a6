"""One day of photos as the timeline shows it, and jumps from one moment to another."""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

import numpy as np

from tapseek.collection.annotations import Label
from tapseek.collection.generation import Generation
from tapseek.collection.layout import DAY
from tapseek.errors import NotFoundError
from tapseek.media.flaws import FLAWS
from tapseek.search.reply import Day, DayEvent, DayPhoto
from tapseek.search.views import Views


def day_view(generation: Generation, labels: Sequence[Label], focus: int) -> Day:
    """The day of the photo at a position in the diary."""
    diary, views = generation.diary, Views(generation)
    midnight = diary.seconds[focus] // DAY * DAY
    day = diary.between(midnight, midnight + DAY)
    keyframes = views.keyframes(diary.photos[day].tolist(), "photo")
    times = np.datetime_as_string(diary.seconds[day].astype("datetime64[s]")).tolist()
    photos: list[DayPhoto] = [
        {"keyframe": keyframe, "taken_at": time, "shot": shot, "flaw": FLAWS[flaw]}
        for keyframe, time, shot, flaw in zip(keyframes, times, diary.shot[day].tolist(), diary.flaw[day], strict=True)
    ]
    edges = diary.event_edges[diary.event[day.start] : diary.event[day.stop - 1] + 2].tolist()
    events: list[DayEvent] = [
        {"place": views.place_of(diary.photos[start:stop]), "photos": photos[start - day.start : stop - day.start]}
        for start, stop in pairwise(edges)
    ]
    today = date.fromisoformat(times[0][:10])
    return {
        "date": today.isoformat(),
        "focus": int(diary.photos[focus]),
        "events": events,
        "labels": [
            label.model_dump(mode="json") for label in labels if label.start.date() <= today <= label.end.date()
        ],
        "previous": int(diary.photos[day.start - 1]) if day.start else None,
        "next": int(diary.photos[day.stop]) if day.stop < len(diary.photos) else None,
    }


def focus_of(generation: Generation, keyframe: int | None, day: date | None, shift: float) -> int:
    """The position of the photo nearest to `shift` seconds from a keyframe, from noon of a day, or from the newest."""
    seconds = generation.diary.seconds
    if not len(seconds):
        raise NotFoundError("This collection has no photos with a time of capture, so it has no days.")
    if keyframe is not None:
        item, time = generation.locate(keyframe)
        start = generation.layout.taken_at[item] + time
        if np.isnan(start):
            raise NotFoundError("That has no time of capture, so it belongs to no day.")
        if not shift and generation.diary.position[keyframe] >= 0:
            return int(generation.diary.position[keyframe])
    else:
        start = ((day - date(1970, 1, 1)).days + 0.5) * DAY if day else seconds[-1]
    goal, midnight = start + shift, (start + shift) // DAY * DAY
    # A jump always moves, if there is anywhere to go, and it stays on the day that it aimed at, if that has photos.
    first = int(seconds.searchsorted(start, "right")) if shift > 0 else 0
    stop = int(seconds.searchsorted(start)) if shift < 0 else len(seconds)
    aimed = generation.diary.between(midnight, midnight + DAY)
    if max(first, aimed.start) < min(stop, aimed.stop):
        first, stop = max(first, aimed.start), min(stop, aimed.stop)
    after = int(seconds.searchsorted(goal))
    beside = np.clip([after - 1, after], min(first, len(seconds) - 1), max(stop - 1, 0))
    return int(beside[np.abs(seconds[beside] - goal).argmin()])
