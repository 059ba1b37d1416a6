"""Events without a query, on one real day from a wearable camera: python experiments/lifelog/segmentation.py"""

import csv

import click
import numpy as np
from numpy.typing import NDArray
from trials import SHARED, matched, precision_recall, print_table

from tapseek.collection.segmentation import DEVIATIONS, WINDOW, event_starts
from tapseek.models.encoder import unit


def real_day() -> tuple[NDArray, NDArray, NDArray]:
    """Embeddings, seconds, and the times of the true boundaries."""
    folder = SHARED / "data" / "lifelog-day"
    rows = list(csv.DictReader((folder / "events.csv").read_text().splitlines()))
    seconds = np.array([np.dot([int(part) for part in row["time"].split(":")], [3600.0, 60, 1]) for row in rows])
    changes = np.diff([int(row["event"]) for row in rows]) != 0
    return unit(np.load(folder / "embeddings.npy").astype(np.float32)), seconds, seconds[1:][changes]


def judge(found: NDArray, true: NDArray) -> tuple[float, float, float]:
    return precision_recall(matched(found, true), len(found), len(true))


@click.command()
def main() -> None:
    vectors, seconds, true = real_day()

    def found(window: int, deviations: float) -> NDArray:
        return seconds[event_starts(vectors, seconds, window, deviations)][1:]

    methods = {
        "The ten longest gaps in time": seconds[1:][np.argsort(-np.diff(seconds), kind="stable")[:10]],
        f"Tapseek (window {WINDOW}, K = {DEVIATIONS})": found(WINDOW, DEVIATIONS),
    }
    rows = {name: (len(times), *judge(times, true)) for name, times in methods.items()}
    print_table(f"{len(true)} true boundaries, within 3 minutes", ["", "Found", "Precision", "Recall", "F1"], rows)
    deviations = (0.25, 0.5, 0.75, 1.0, 1.5)
    grid = {str(window): [judge(found(window, k), true)[2] for k in deviations] for window in (6, 8, 10, 12, 16)}
    print_table("F1 by window and K", ["Window", *map(str, deviations)], grid)


if __name__ == "__main__":
    main()
