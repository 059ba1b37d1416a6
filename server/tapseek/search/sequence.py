"""Queries of several steps: "A, then B" scores A by the best B that follows it on the same timeline."""

import re

import numpy as np
from numpy.typing import NDArray

from tapseek.collection import terms
from tapseek.collection.arrays import Ids, Scores, ranges
from tapseek.collection.layout import PHOTO, Layout

MOST_STEPS = 6
# How soon the next step must come, in seconds.
GAP_IN_A_VIDEO, GAP_IN_A_DAY = 45.0, 3 * 3600.0
_MOST_NEIGHBOURS = 24
TIMELINE_SPACING = 1e7  # seconds; more than any timeline lasts

_THEN = re.compile(r"\b(?:(?:and\s+)?then|followed\s+by|(?:and\s+)?after\s+that)\b", re.IGNORECASE)


def read_steps(text: str) -> list[str]:
    """Splits at "then", unless that would leave a step with nothing in it, as in "then again"."""
    steps = [step.strip(" ,;.\n") for step in _THEN.split(text, MOST_STEPS - 1)]
    if len(steps) > 1 and all(set(terms.words(step)) - terms.STOP_WORDS for step in steps):
        return steps
    return [text.strip()]


class Chains:
    """The best chain of steps that starts at each of some keyframes. A missing step scores 0, and the chain stays."""

    def __init__(self, layout: Layout, keyframes: Ids, steps: list[Scores]) -> None:
        by_place = np.argsort(layout.place[keyframes])
        self._keyframes, self._position = keyframes[by_place], np.argsort(by_place)
        place = layout.place[self._keyframes]
        moment = layout.timeline[place] * TIMELINE_SPACING + layout.clock[place]
        gap = np.where(layout.kind[layout.item[self._keyframes]] == PHOTO, GAP_IN_A_DAY, GAP_IN_A_VIDEO)
        self._first, self._stop = np.arange(1, len(moment) + 1), moment.searchsorted(moment + gap, "right")
        self._totals = [steps[-1][by_place]]
        for scores in reversed(steps[:-1]):
            self._totals.insert(0, scores[by_place] + range_max(self._totals[0], self._first, self._stop))
        self.scores = self._totals[0][self._position] / np.float32(len(steps))

    def follow(self, start: int) -> list[int | None]:
        """The keyframe of each step, for the chain that starts at a position in `keyframes`."""
        at = self._position[start]
        chain: list[int | None] = [int(self._keyframes[at])]
        for totals in self._totals[1:]:
            if self._first[at] < self._stop[at]:
                at = self._first[at] + totals[self._first[at] : self._stop[at]].argmax()
                chain.append(int(self._keyframes[at]))
        return chain + [None] * (len(self._totals) - len(chain))


def neighbours(layout: Layout, keyframes: Ids) -> Ids:
    """Keyframes just before and after these, where the other steps may lie."""
    first = np.maximum(layout.place[keyframes] - _MOST_NEIGHBOURS // 2, 0)
    return layout.order[ranges(first, np.minimum(_MOST_NEIGHBOURS + 1, len(layout.order) - first))].astype(np.intp)


def range_max(values: Scores, first: NDArray, stop: NDArray) -> Scores:
    """The highest of `values[first:stop]` for each pair, or 0 if there is none."""
    highest = np.maximum.reduceat(np.append(values, np.float32(0)), np.column_stack([first, stop]).ravel())[::2]
    return np.where(first < stop, highest, np.float32(0))
