"""Simulated colour sketches: what someone might paint from memory with the client's palette."""

import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageColor

_CLIENT = Path(__file__).parents[1] / "client_pwa" / "src" / "search" / "regions" / "palette.ts"
PALETTE = re.findall(r"#[0-9a-f]{6}", _CLIENT.read_text())


def sketch_of(photo: Image.Image, random: np.random.Generator, blank: float = 0.2) -> list[list[str | None]]:
    """Five blots by four. The framing is off by up to a tenth, colours are noisy, and some blots are left out."""
    left, top, right, bottom = random.uniform(0, 0.1, 4) * (photo.size * 2)
    blots = photo.resize((5, 4), Image.Resampling.BOX, (left, top, photo.width - right, photo.height - bottom))
    # The whole sketch is too light or dark, each blot is too, and each channel is off.
    noise = random.normal(0, 12) + random.normal(0, 15, (4, 5, 1)) + random.normal(0, 10, (4, 5, 3))
    palette = np.array([ImageColor.getrgb(colour) for colour in PALETTE])
    nearest = np.linalg.norm((np.asarray(blots) + noise)[:, :, None] - palette, axis=3).argmin(axis=2)
    return [[None if random.random() < blank else PALETTE[at] for at in row] for row in nearest]
