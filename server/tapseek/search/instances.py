"""Turns examples of one object into a classifier for regions."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageDraw

from tapseek.collection.generation import Generation
from tapseek.errors import TapseekError
from tapseek.models.encoder import Vectors
from tapseek.search.classifier import svm_direction
from tapseek.search.query import Point, Query
from tapseek.search.sources.regions import RegionSource

BACKGROUND = 1000  # regions that stand for everything else
GREY = (128, 128, 128)


def outline_mask(size: tuple[int, int], outline: Sequence[Point]) -> Image.Image:
    mask = Image.new("L", size, 0 if outline else 255)
    if outline:
        ImageDraw.Draw(mask).polygon([(x * size[0], y * size[1]) for x, y in outline], 255)
    return mask


def views(picture: Image.Image, mask: Image.Image) -> Iterator[Image.Image]:
    """The object close up, and then alone with room around it, as it would lie in a patch."""
    mask = mask.convert("L").resize(picture.size).point(lambda level: 255 * (level > 127))
    if not (box := mask.getbbox()):
        raise TapseekError("The mask or outline covers nothing. In a mask, the object is white and the rest black.")
    close, cut = picture.crop(box), mask.crop(box)
    yield close
    side = round(1.5 * max(close.size))
    alone = Image.new("RGB", (side, side), GREY)
    alone.paste(close, ((side - close.width) // 2, (side - close.height) // 2), cut)
    yield alone


def instance_probe(generation: Generation, shown: Vectors, query: Query) -> Vectors:
    """Fitted to the examples alone at first. That picks the region of each marked keyframe to learn from."""
    rows, order = generation.vectors.rows, generation.layout.order
    sample = rows[order[:: 1 + len(order) * (4 if generation.patches else 1) // BACKGROUND]]
    if generation.patches:
        sample = np.concatenate([sample, generation.patches.sample(BACKGROUND - len(sample))])
    others = sample[:, :-1].astype(np.float32)
    probe = np.append(svm_direction(shown, others), np.float32(0))
    if not (query.like or query.unlike):
        return probe
    first = RegionSource("instance", generation, probe, 1, "exact")
    liked, unliked = (first.best_vectors(marked) for marked in (query.like, query.unlike))
    # A marked region says more than one of the background's many.
    others = np.concatenate([others, np.repeat(unliked, 1 + len(others) // 50, axis=0)])
    return np.append(svm_direction(np.concatenate([shown, liked]), others), np.float32(0))
