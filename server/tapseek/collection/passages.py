"""Cuts an item's words into the passages that the text indexes hold."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.terms import split_camel_case
from tapseek.media.records import Cue, Description

WHOLE_ITEM = -1


def metadata_passage(paths: Iterable[str], descriptions: Sequence[Description]) -> str:
    """Titles, tags, descriptions, places, and the names of the file and its folders, a line each."""
    names = [part for path in paths for part in reversed(PurePath(path).with_suffix("").parts)]
    lines = [
        *(description.title for description in descriptions),
        *(", ".join(description.tags) for description in descriptions),
        *(description.description for description in descriptions),
        *(description.place for description in descriptions),
        *names,
        *map(split_camel_case, names),
    ]
    return "\n".join(dict.fromkeys(filter(None, lines)))


def align(cues: Iterable[Cue], times: NDArray, shot_starts: NDArray, separator: str) -> dict[int, str]:
    """The words for each keyframe, by its position in the item.

    A keyframe stands for the part of its shot that is nearest to it. A cue goes whole to each part that it reaches,
    so a phrase is not broken by a cut.
    """
    same_shot = shot_starts[1:] == shot_starts[:-1]
    borders = np.where(same_shot, (times[1:] + times[:-1]) / 2, shot_starts[1:])
    texts = defaultdict(list)
    for cue in cues:
        slack = min(0.3, max(cue.end - cue.start, 0) / 2)  # cue times are loose, so a brief overlap means nothing
        first, last = borders.searchsorted([cue.start + slack, max(cue.start, cue.end - slack)], "right")
        for position in range(first, max(first, last) + 1):
            texts[position].append(cue.text)
    return {position: separator.join(parts) for position, parts in sorted(texts.items())}
