"""Turns a query's filters into a mask of the keyframes that may be found."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Mask
from tapseek.collection.gazetteer import EARTH_RADIUS_KM
from tapseek.collection.generation import Generation
from tapseek.collection.vectors import dot
from tapseek.media.flaws import CLEAR
from tapseek.search.lifelog.place_names import place_names
from tapseek.search.query import Box, Condition, Filters, Near, Query
from tapseek.search.sources.visual import keyframe_vectors

SAME_SCENE = 0.86  # cosine
_MOST_OF_A_SCENE = 4000


def allowed_keyframes(generation: Generation, query: Query) -> Mask:
    """An item without a time or a position passes no filter on it."""
    layout, filters = generation.layout, query.filters
    if filters == Filters() and not query.hide:
        return generation.present
    allowed = passing(generation, filters)
    allowed[[item for item in query.hide if item < len(allowed)]] = False
    if filters.any_of:
        allowed &= np.any([passing(generation, condition) for condition in filters.any_of], axis=0)
    for condition in filters.none_of:
        allowed &= ~passing(generation, condition)
    return np.repeat(allowed, layout.keyframe_count)


def passing(generation: Generation, condition: Condition) -> Mask:
    """The items that meet every part of a condition."""
    passes = generation.layout.present.copy()
    for part in (*_by_time(generation, condition), *_by_place(generation, condition), *_by_look(generation, condition)):
        passes &= part
    return passes


def calendar_of(dates: NDArray) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Year, month, day and weekday (Monday is 1) of days since 1970."""
    months = dates.astype("datetime64[D]").astype("datetime64[M]")
    day = dates - months.astype("datetime64[D]").astype(int) + 1
    return months.astype(int) // 12 + 1970, months.astype(int) % 12 + 1, day, (dates + 3) % 7 + 1


def in_hours(hours: Sequence[tuple[float, float]]) -> Mask:
    """Which minutes of a day lie in any of these ranges, and then false for an unknown minute."""
    hour, held = np.arange(24 * 60) / 60, np.zeros(24 * 60 + 1, bool)
    for start, stop in hours:
        held[:-1] |= (hour >= start) & (hour < stop) if start <= stop else (hour >= start) | (hour < stop)
    return held


def kilometres(lats: NDArray, lons: NDArray, lat: float, lon: float) -> NDArray:
    """Great-circle distances, by the haversine formula."""
    north, east = np.radians(lats - lat), np.radians(lons - lon)
    chord = np.sin(north / 2) ** 2 + np.cos(np.radians(lats)) * np.cos(np.radians(lat)) * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1)))


def _by_time(generation: Generation, condition: Condition) -> Iterator[Mask]:
    diary = generation.diary
    if condition.after:
        yield generation.layout.taken_at >= _seconds(condition.after)
    if condition.before:
        yield generation.layout.taken_at < _seconds(condition.before)
    if any(wanted := (condition.years, condition.months, condition.days, condition.weekdays)):
        # Judged once for each date, not for each item.
        held = [np.isin(part, some) | (not some) for part, some in zip(calendar_of(diary.dates), wanted, strict=True)]
        held[2] |= (-1 in condition.days) & (calendar_of(diary.dates + 1)[2] == 1)
        yield np.append(np.all(held, axis=0), False).take(diary.date)
    if condition.hours:
        yield in_hours(condition.hours).take(diary.minute)


def _by_place(generation: Generation, condition: Condition) -> Iterator[Mask]:
    lats, lons = generation.layout.lat, generation.layout.lon
    if condition.near:
        yield _near(lats, lons, condition.near)
    if condition.box:
        yield _inside(lats, lons, condition.box)
    if condition.places:
        yield place_names(generation.places).called(condition.places).take(generation.places.place)


def _by_look(generation: Generation, condition: Condition) -> Iterator[Mask]:
    diary, item = generation.diary, generation.layout.item

    def holding(keyframes: NDArray) -> Mask:
        items = np.zeros(len(generation.layout.kind), bool)
        items[item[keyframes]] = True
        return items

    if condition.set_aside is not None:
        yield holding(diary.photos[diary.flaw != CLEAR]) == condition.set_aside
    if condition.same_scene is not None:
        probe = np.append(keyframe_vectors(generation, [condition.same_scene]), np.float32(0))
        near = generation.vectors.nearest(probe, _MOST_OF_A_SCENE, generation.present)
        alike = near[dot(generation.vectors.rows, probe, near) >= SAME_SCENE]
        positions = diary.position[alike]
        yield holding(np.append(alike, diary.photos[np.isin(diary.shot, diary.shot[positions[positions >= 0]])]))


def _near(lats: NDArray, lons: NDArray, near: Near) -> Mask:
    within = np.abs(lats - near.lat) <= np.degrees(near.km / EARTH_RADIUS_KM)  # spares most the trigonometry
    within[within] = kilometres(lats[within], lons[within], near.lat, near.lon) <= near.km
    return within


def _inside(lats: NDArray, lons: NDArray, box: Box) -> Mask:
    west, east = lons >= box.west, lons <= box.east
    return (lats >= box.south) & (lats <= box.north) & (west & east if box.west <= box.east else west | east)


def _seconds(local: datetime) -> float:
    return (local - datetime(1970, 1, 1)).total_seconds()
