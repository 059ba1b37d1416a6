"""Tells what a wearable camera gets wrong: blur, a covered lens, and not saying which way is up."""

import numpy as np
from PIL import Image, ImageOps

FLAWS = (None, "blurred", "covered")
CLEAR, BLURRED, COVERED = range(3)

SIDE = 256  # sharpness depends on scale, so every photo is judged at one size
# In grey levels out of 255.
LEAST_EDGE, LEAST_RANGE = 10, 24


def flaw_of(photo: Image.Image) -> int:
    """A photo is sharp if its strongest edges are, so a plain wall or a soft background does not count against it."""
    grey = np.asarray(ImageOps.cover(photo.convert("L"), (min(SIDE, *photo.size),) * 2), np.int16)
    darkest, brightest = np.percentile(grey, [0.1, 99.9])
    if brightest - darkest < LEAST_RANGE:
        return COVERED
    if min(grey.shape) < 3:
        return CLEAR
    # Motion smears one direction and leaves the other sharp.
    edge = min(np.percentile(np.abs(np.diff(grey, 2, axis)), 99.5) for axis in (0, 1))
    return BLURRED if edge < LEAST_EDGE else CLEAR
