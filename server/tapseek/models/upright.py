"""Finds the photos that lie on their side, by asking the encoder whether they look it."""

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from tapseek.models.encoder import ImageEncoder, TextEncoder, Vectors
from tapseek.models.remembered import remembered

SUBJECTS = ("a room", "a person", "a street", "a table", "a landscape", "a building")
UPRIGHT = ("a photo of {}",)
ASKEW = ("a sideways photo of {}", "a photo of {} rotated 90 degrees", "an upside down photo of {}")
# In units of how much turning adds to a typical photo's score. A wrong turn is worse than a missed one.
SUSPECT, MARGIN = 0.75, 0.9


class Uprighter:
    def __init__(self, encoder: ImageEncoder) -> None:
        self._encoder = encoder
        self._probe = remembered((encoder.record, SUBJECTS, UPRIGHT, ASKEW, "scaled"), self._make_probe)

    def turn_of(self, photo: Image, vector: Vectors) -> int:
        """The degrees anticlockwise, 0, 90 or 270, that stand a photo upright. `vector` is its embedding as it is."""
        askew = self._askew(vector)
        if askew < SUSPECT:  # most photos end here, and cost no more embeddings
            return 0
        left, right = self._askew(self._encoder.embed(photo.rotate(turn, expand=True) for turn in (90, 270)))
        return 0 if min(left, right) > askew - MARGIN else 90 if left < right else 270

    def _askew(self, vectors: Vectors) -> NDArray:
        return vectors @ self._probe[:-1] - self._probe[-1]

    def _make_probe(self) -> NDArray:
        """The direction from upright to askew, then an offset. The demo's pictures score 0, and 1 on their side."""
        from tapseek.demo import calibration_pictures

        texts = TextEncoder.of(self._encoder.record.name)
        askew, upright = (
            texts.embed_all([form.format(subject) for form in forms for subject in SUBJECTS]).mean(axis=0)
            for forms in (ASKEW, UPRIGHT)
        )
        as_taken, turned = (
            np.mean(
                self._encoder.embed(p.rotate(turn, expand=True) for p in calibration_pictures()) @ (askew - upright)
            )
            for turn in (0, 90)
        )
        return np.append(askew - upright, as_taken) / (turned - as_taken)
