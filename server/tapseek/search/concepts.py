"""Learns a concept from a few marked keyframes."""

import numpy as np

from tapseek.collection.arrays import Ids, Mask
from tapseek.collection.generation import Generation
from tapseek.models.encoder import Vectors, unit
from tapseek.search.classifier import svm_direction
from tapseek.search.encoders import text_encoder
from tapseek.search.lessons import training_set

# The name counts in full once it lifts the examples by this many standard deviations. A pet's name lifts nothing.
TELLING_NAME = 2.0


def learn_concept(generation: Generation, name: str, marked: Ids, shows: Mask, hubness: float) -> Vectors:
    """A probe: the SVM's direction, and that of the name as far as it fits the examples."""
    assert generation.model
    keyframes, shows = training_set(generation, name, marked, shows)
    rows = generation.vectors.rows[keyframes].astype(np.float32)
    learned = np.append(svm_direction(rows[shows, :-1], rows[~shows, :-1]), 0)
    named = np.append(text_encoder(generation.model.name).embed(name), -hubness)
    learned, named = (probe / ((rows[~shows] @ probe).std() + 1e-3) for probe in (learned, named))
    lift = (rows[shows].mean(axis=0) - rows[~shows].mean(axis=0)) @ named
    return unit(learned + named * np.clip(lift / TELLING_NAME, 0, 1) ** 2)
