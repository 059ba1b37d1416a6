"""Cuts one day of photos into events and shots, without a query."""

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Mask
from tapseek.models.encoder import Vectors, unit

WINDOW = 10  # photos
DEVIATIONS = 0.75
BREAK_SECONDS = 15 * 60
# The threshold follows the day's own changes, so it would find some even in a day at one desk.
LEAST_CHANGE = 0.02
# A phone's photos are taken on purpose, so after a pause another subject is another event.
PAUSE_SECONDS = 150
SAME_SHOT, SAME_SUBJECT = 0.92, 0.75  # cosines


def pauses_before(seconds: NDArray) -> NDArray:
    """Photos that have a date and no time all stand at noon, though hours may lie between them."""
    pauses = np.diff(seconds, prepend=-np.inf)
    return np.where((pauses == 0) & (seconds % 86_400 == 43_200), BREAK_SECONDS, pauses)


def event_starts(vectors: Vectors, seconds: NDArray, window: int = WINDOW, deviations: float = DEVIATIONS) -> Mask:
    """Which photos open an event.

    The change at a photo is the cosine distance between the means of the `window` photos before it and from it on.
    An event opens after a break, and at each peak of change above the day's mean + `deviations` standard deviations.
    """
    pauses = pauses_before(seconds)
    starts = (pauses > BREAK_SECONDS) | ((pauses > PAUSE_SECONDS) & (_likeness(vectors) < SAME_SUBJECT))
    if len(seconds) <= window:
        return starts
    from scipy.signal import find_peaks

    sums = np.cumsum(np.pad(vectors, [(1, 0), (0, 0)]), axis=0)
    at = np.arange(1, len(vectors))
    before, after = sums[at] - sums[np.maximum(at - window, 0)], sums[np.minimum(at + window, len(vectors))] - sums[at]
    change = np.append(0, 1 - np.vecdot(unit(before), unit(after)))
    threshold = max(change.mean() + deviations * change.std(), LEAST_CHANGE)
    # A break outranks the peaks beside it, which are the same change seen twice.
    peaks, _ = find_peaks(np.where(starts, 3, change), height=threshold, distance=window)
    starts[peaks] = True
    return starts


def shot_starts(vectors: Vectors) -> Mask:
    """Which photos differ from the one before. A run of near-identical ones is a shot."""
    return _likeness(vectors) < SAME_SHOT


def _likeness(vectors: Vectors) -> NDArray:
    return np.append(-1, np.vecdot(vectors[1:], vectors[:-1]))
