"""The names by which a collection's places can be asked for."""

import re
from collections import defaultdict
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.places import Places
from tapseek.search.lifelog.phrases import place_key

LEVELS = ("country", "city", "place")
# Everyday names that differ from GeoNames'.
ALSO_CALLED = {
    "United Kingdom": "UK, Britain, Great Britain, England, Scotland, Wales",
    "United States": "USA, America",
    "South Korea": "Korea",
    "The Netherlands": "Netherlands, Holland",
    "Czechia": "Czech Republic",
    "Turkey": "Türkiye",
    "United Arab Emirates": "UAE",
    "New York City": "New York, NYC",
    "Frankfurt am Main": "Frankfurt",
    "Köln": "Cologne",
}


class PlaceNames:
    """`known` gives the level and spelling for each key. A name that is both a country and a city means both."""

    def __init__(self, places: Places) -> None:
        self._count = len(places.names)
        self._numbers: defaultdict[str, list[int]] = defaultdict(list)
        self.known: dict[str, tuple[str, str]] = {}
        for number, place in enumerate(places.names):
            for level, name in zip(LEVELS, place, strict=True):
                # "Dublin City University (DCU)" goes by either part.
                others = [*re.split(r"[()]", name), *ALSO_CALLED.get(name, "").split(",")]
                for key in filter(None, dict.fromkeys(map(place_key, [name, *others]))):
                    self._numbers[key].append(number)
                    self.known.setdefault(key, (level, name))

    def called(self, names: list[str]) -> NDArray[np.bool_]:
        """Which places lie in any of these. "Paris, France" names one within another."""
        found = np.zeros(self._count, bool)
        for name in names:
            parts = [name] if place_key(name) in self._numbers else name.split(",")
            found[list(set.intersection(*(set(self._numbers.get(place_key(part), ())) for part in parts)))] = True
        return found


@lru_cache(maxsize=4)
def place_names(places: Places) -> PlaceNames:
    return PlaceNames(places)
