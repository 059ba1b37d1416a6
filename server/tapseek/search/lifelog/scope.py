"""Applies the dates and places that were read from a query's words, in a way that can hide nothing."""

from dataclasses import dataclass

import numpy as np

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.collection.generation import Generation
from tapseek.search.filters import passing
from tapseek.search.lifelog.place_names import LEVELS, place_names
from tapseek.search.lifelog.reading import mentioned, read_filters, without
from tapseek.search.reply import Understood
from tapseek.search.sources.source import Source

CONFIRMED_WEIGHT = 0.3


@dataclass(frozen=True)
class Scope:
    """The keyframes that are known to be inside the filters, and those that are not known to be outside."""

    text: str  # without the words that became filters
    understood: list[Understood]
    confirmed: Mask | None = None
    possible: Mask | None = None


def read_scope(generation: Generation, text: str, allowed: Mask, literal: list[str]) -> Scope:
    """A guess that nothing would pass is reported and not applied, and its words stay in the text."""
    layout = generation.layout
    guesses = read_filters(text, place_names(generation.places).known) if generation.has_diary else []
    if not (guesses := [guess for guess in guesses if guess.label not in literal]):
        return Scope(text, [])
    confirmed = allowed[layout.first_keyframe]
    possible, applied = confirmed.copy(), []
    for guess in guesses:
        known = generation.named if guess.kind in LEVELS else generation.dated
        passes = known & (passing(generation, guess.condition) != guess.negated)
        if (confirmed & passes).any():
            confirmed &= passes
            possible &= passes | ~known
            applied.append(guess)
    understood: list[Understood] = [{"kind": g.kind, "label": g.label, "applied": g in applied} for g in guesses]
    if not applied:
        return Scope(text, understood)
    return Scope(without(text, applied), understood, confirmed[layout.item], possible[layout.item])


def keyword_lift(generation: Generation, text: str) -> list[Source]:
    """A list for the places and years that are named but were not read as filters."""
    if not (generation.has_diary and (condition := mentioned(text, place_names(generation.places).known))):
        return []
    passes = passing(generation, condition)
    return [ScopeSource(passes[generation.layout.item])] if passes.any() else []


class ScopeSource(Source):
    """Lifts what is known to be at the time and place above what only might be."""

    name = "filters"
    cuts_events = False

    def __init__(self, confirmed: Mask) -> None:
        self._confirmed = confirmed

    def best(self, allowed: Mask, depth: int) -> Ids:
        found = np.flatnonzero(self._confirmed & allowed)
        return found[:: 1 + len(found) // (4 * depth)]

    def scores(self, keyframes: Ids) -> Scores:
        return self._confirmed[keyframes].astype(np.float32)

    def bounds(self, scores: Scores) -> tuple[float, float]:
        return 0, 1

    def weight(self, low: float, high: float) -> float:
        return CONFIRMED_WEIGHT
