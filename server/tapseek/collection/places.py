"""Where items were captured. A spot is a few streets under one name, in a place that nests in a city and a country."""

import json
import sqlite3
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import load_arrays, save_arrays
from tapseek.collection.gazetteer import gazetteer
from tapseek.collection.layout import Layout

SPOT_DEGREES = 0.002  # about 200 m
_LOOKUP_DEGREES = 0.01
_UNPLACED = -1


class Place(NamedTuple):
    """Any part may be empty. `name` is the user's own, such as "Home"."""

    country: str
    city: str
    name: str

    @property
    def label(self) -> str:
        return ", ".join(dict.fromkeys(filter(None, reversed(self))))


class Places:
    """`spot` and `place` number each item; `lat` and `lon` are each spot's, or NaN. `names` lists the places."""

    def __init__(self, folder: Path) -> None:
        arrays = load_arrays(folder)
        self.spot, self.place, self.lat, self.lon = (arrays[name] for name in ("spot", "place", "lat", "lon"))
        self.names = [Place(*parts) for parts in json.loads((folder / "names.json").read_bytes())]
        self._cells, self._cell_places = arrays["cells"], arrays["cell_places"]

    @cached_property
    def known(self) -> NDArray[np.bool_]:
        """Which places have any name at all."""
        return np.array([any(place) for place in self.names], bool)

    def looked_up(self) -> dict[int, tuple[str, str]]:
        """The gazetteer's answers for this generation, which the next need not ask for again."""
        pairs = zip(self._cells.tolist(), self._cell_places.tolist(), strict=True)
        return {cell: self.names[place][:2] for cell, place in pairs}


def write_places(folder: Path, catalog: sqlite3.Connection, layout: Layout, before: Places | None) -> None:
    own_names = {"": 0}
    own = np.zeros(len(layout.kind), np.int64)
    for item, name in catalog.execute("SELECT id, place FROM items WHERE place != '' AND NOT removed"):
        own[item] = own_names.setdefault(name, len(own_names))
    keys = _cells(layout.lat, layout.lon, SPOT_DEGREES) * len(own_names) + own
    _, first, spot = np.unique(keys, return_index=True, return_inverse=True)
    lat, lon = layout.lat[first], layout.lon[first]

    spot_cells = _cells(lat, lon, _LOOKUP_DEGREES)
    cells, example = np.unique(spot_cells, return_index=True)
    cities = {_UNPLACED: ("", "")} | (before.looked_up() if before else {})
    if len(new := cells[~np.isin(cells, list(cities))]):
        cities |= zip(new.tolist(), gazetteer().names(*_centres(new, _LOOKUP_DEGREES)), strict=True)

    numbers: dict[Place, int] = {}
    names = list(own_names)
    pairs = zip(spot_cells.tolist(), own[first].tolist(), strict=True)
    place = np.array([numbers.setdefault(Place(*cities[c], names[n]), len(numbers)) for c, n in pairs], np.int32)
    arrays: dict[str, NDArray] = {"spot": spot.astype(np.int32), "place": place[spot], "lat": lat, "lon": lon}
    save_arrays(folder, arrays | {"cells": cells, "cell_places": place[example]})
    (folder / "names.json").write_text(json.dumps(list(numbers)), encoding="ascii")


def _cells(lats: NDArray, lons: NDArray, degrees: float) -> NDArray[np.int64]:
    """Numbers the squares of a grid over the world, row by row."""
    cells = np.floor((lats + 90) / degrees) * _columns(degrees) + np.floor((lons + 180) / degrees)
    return np.nan_to_num(cells, nan=_UNPLACED).astype(np.int64)


def _centres(cells: NDArray, degrees: float) -> tuple[NDArray, NDArray]:
    row, column = np.divmod(cells, _columns(degrees))
    return np.minimum((row + 0.5) * degrees - 90, 90), np.minimum((column + 0.5) * degrees - 180, 180)


def _columns(degrees: float) -> int:
    return round(360 / degrees) + 1
