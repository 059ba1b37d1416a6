"""Turns stored examples into the keyframes that an event or a concept is learned from."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.annotations import Example
from tapseek.collection.arrays import Ids, Mask
from tapseek.collection.generation import Generation
from tapseek.collection.layout import AUDIO
from tapseek.errors import NotFoundError, TapseekError

BACKGROUND = 600


def marked_keyframes(generation: Generation, examples: Sequence[Example]) -> tuple[Ids, Mask]:
    """The examples that the collection holds, and which of them show the event."""
    marked = {}
    for example in examples:
        with suppress(NotFoundError):
            marked[generation.keyframe_at(generation.item_with_hash(example.hash), example.time)] = example.positive
    return np.array(list(marked), np.intp), np.array(list(marked.values()), bool)


def training_set(
    generation: Generation, name: str, marked: Ids, shows: Mask, unmarked: Ids | None = None
) -> tuple[Ids, Mask]:
    """Adds a sample of `unmarked`, by default of everything, to stand for what the event is not."""
    if not shows.any():
        raise TapseekError(f"No example of “{name}” is in the collection any more. Teach it again, or forget it.")
    pool = generation.layout.order if unmarked is None else unmarked
    background = pool[:: 1 + len(pool) // BACKGROUND]
    background = background[generation.layout.kind[generation.layout.item[background]] != AUDIO]
    # The photos around an example probably show the event too, though nobody marked them.
    background = background[~np.isin(occasion_of(generation, background), occasion_of(generation, marked[shows]))]
    background = np.setdiff1d(background, marked)
    keyframes, shows = np.append(marked, background), np.append(shows, np.zeros(len(background), bool))
    if shows.all():
        raise TapseekError(f"Everything here looks like an example of “{name}”. Mark some photos that do not show it.")
    return keyframes, shows


def occasion_of(generation: Generation, keyframes: Ids) -> NDArray:
    """The diary's event for a dated photo, and else a negative number for the item."""
    position = generation.diary.position[keyframes]
    occasion = -1 - generation.layout.item[keyframes]
    occasion[position >= 0] = generation.diary.event[position[position >= 0]]
    return occasion
