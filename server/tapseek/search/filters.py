"""Turns a query's filters into a mask of the keyframes that may be found."""

from datetime import datetime

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Mask
from tapseek.collection.generation import Generation
from tapseek.search.query import Filters, Query

EARTH_RADIUS_KM = 6371.0


def allowed_keyframes(generation: Generation, query: Query) -> Mask:
    """An item without a time or a position passes no filter on it."""
    layout, filters = generation.layout, query.filters
    if filters == Filters() and not query.hide:
        return generation.present
    allowed = layout.present.copy()
    allowed[[item for item in query.hide if item < len(allowed)]] = False
    if filters.after:
        allowed &= layout.taken_at >= _seconds(filters.after)
    if filters.before:
        allowed &= layout.taken_at < _seconds(filters.before)
    if near := filters.near:
        allowed &= kilometres(layout.lat, layout.lon, near.lat, near.lon) <= near.km
    return np.repeat(allowed, layout.keyframe_count)


def kilometres(lats: NDArray, lons: NDArray, lat: float, lon: float) -> NDArray:
    """Great-circle distances, by the haversine formula."""
    north, east = np.radians(lats - lat), np.radians(lons - lon)
    chord = np.sin(north / 2) ** 2 + np.cos(np.radians(lats)) * np.cos(np.radians(lat)) * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(chord, 1)))


def _seconds(local: datetime) -> float:
    return (local - datetime(1970, 1, 1)).total_seconds()
