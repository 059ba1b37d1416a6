"""The parts of EAGLE's strategies (NTCIR-18 Lifelog-6) that fusion does not have already."""

import numpy as np

from tapseek.collection import terms
from tapseek.collection.arrays import Mask
from tapseek.search.sources.source import Source
from tapseek.search.sources.wording import zipf

SHORTLIST = 1000  # keyframes
MOST_ENTITIES = 5
COMMONEST_ENTITY = 5.6  # on the Zipf scale, which leaves out "time", "some" and "find"


def highlighted(text: str) -> str:
    """The text with its key entities said again. The rarest words stand in for them, as there is no tagger."""
    words = [word for word in dict.fromkeys(terms.words(text)) if word not in terms.STOP_WORDS and word.isalpha()]
    rarest = sorted((word for word in words if zipf(word) <= COMMONEST_ENTITY), key=zipf)[:MOST_ENTITIES]
    return f"{text.rstrip(' .')}. {', '.join(word for word in words if word in rarest)}" if rarest else text


def shortlist(source: Source, allowed: Mask) -> Mask:
    listed = np.zeros(len(allowed), bool)
    listed[source.best(allowed, SHORTLIST)] = True
    return listed
