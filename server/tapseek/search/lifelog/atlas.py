"""A collection's places as a list to choose from, and results as points on a map."""

from collections import Counter

import numpy as np

from tapseek.collection.arrays import Ids
from tapseek.collection.generation import Generation
from tapseek.collection.places import SPOT_DEGREES
from tapseek.search.reply import MapPoint, PlaceCount
from tapseek.search.views import Views

MOST_POINTS = 1500


def place_counts(generation: Generation) -> list[PlaceCount]:
    """Every country, city and named place, each followed by those within it, fullest first."""
    places, counts = generation.places, Counter[tuple[str, ...]]()
    sizes = np.bincount(places.place[generation.layout.present], minlength=len(places.names))
    for place, size in zip(places.names, sizes.tolist(), strict=True):
        path = tuple(filter(None, place))
        counts.update({path[: depth + 1]: size for depth in range(len(path)) if size})
    ordered = sorted(counts, key=lambda path: [(-counts[path[: at + 1]], name) for at, name in enumerate(path)])
    return [{"path": list(path), "items": counts[path]} for path in ordered]


def map_points(generation: Generation, keyframes: Ids) -> list[MapPoint]:
    """Gathers keyframes by spot, in wider squares if there would be too many. Each point shows its first keyframe."""
    places, item = generation.places, generation.layout.item[keyframes]
    counts = np.bincount(places.spot[item], minlength=len(places.lat))
    first = np.zeros(len(counts), np.intp)
    first[places.spot[item][::-1]] = np.arange(len(item))[::-1]
    spots = np.flatnonzero((counts > 0) & ~np.isnan(places.lat))
    spots, degrees = spots[np.argsort(first[spots])], SPOT_DEGREES
    while True:
        squares = (places.lat[spots] // degrees) * 1e6 + places.lon[spots] // degrees
        _, leaders, square = np.unique(squares, return_index=True, return_inverse=True)
        if len(leaders) <= MOST_POINTS:
            break
        degrees *= 2
    views, totals = Views(generation), np.bincount(square, counts[spots])
    return [
        {
            "lat": float(places.lat[spot]),
            "lon": float(places.lon[spot]),
            "count": int(total),
            "place": places.names[places.place[item[first[spot]]]].label,
            "thumbnail": views.thumbnail(int(keyframes[first[spot]])),
        }
        for spot, total in zip(spots[np.sort(leaders)].tolist(), totals[np.argsort(leaders)], strict=True)
    ]
