"""Steps that say how long before or after the sought moment they lie, such as "a flight three days earlier"."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tapseek.collection import terms
from tapseek.collection.arrays import Ids, Mask, Scores, ranges, top
from tapseek.collection.generation import Generation
from tapseek.collection.layout import DAY
from tapseek.search.fusion import Fusion
from tapseek.search.sequence import TIMELINE_SPACING, range_max
from tapseek.search.sources.source import Source
from tapseek.search.sources.visual import sample_of

UNITS = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "month": 30 * DAY}
_COUNTED = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
NUMBERS = {word: number for number, word in enumerate(_COUNTED, 1)} | {"fifteen": 15, "twenty": 20, "thirty": 30}
NUMBERS |= {"a": 1, "an": 1, "the": 1, "a couple of": 2, "a few": 3, "several": 4}
# People misremember gaps, so a step that lies a little outside its gap still counts for this much.
NEARLY = 0.7
_CANDIDATES = 1000

_GAP = re.compile(
    rf"""\b(?:(?:about|around|roughly|some)\s+)?(?:
    (?P<half>half\s+)?(?P<amount>\d{{1,4}}(?:\.\d)?|{"|".join(map(re.escape, sorted(NUMBERS, reverse=True)))})
      \s+(?P<unit>{"|".join(UNITS)})s?\s+(?P<way>earlier|ago|previously|later|afterwards|before|after)
    |the\s+(?P<which>next|following|previous)\s+(?P<period>day|week))\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE_END = re.compile(r"(?<=[.,;])\s+")


@dataclass(frozen=True)
class Gap:
    text: str  # what happens, without the words of the gap
    seconds: float  # from the sought moment; negative if it is earlier
    in_days: bool


def read_gap(step: str) -> Gap | None:
    if not (match := _GAP.search(step)) or not _says_something(text := step.replace(match[0], " ", 1)):
        return None
    if match["which"]:
        amount, unit, later = 1.0, match["period"], match["which"].lower() != "previous"
    else:
        amount = float(NUMBERS.get(match["amount"].lower(), match["amount"])) / (2 if match["half"] else 1)
        # "A flight two days after" is later, but "two days after a flight" makes the flight the earlier one.
        unit, later = match["unit"], (match["way"].lower() in ("later", "afterwards", "after")) != _has_object(match)
    size = UNITS[unit.lower()]
    return Gap(" ".join(text.split()).strip(" ,.;"), amount * size * (1 if later else -1), size >= DAY and amount >= 1)


def split_at_gaps(text: str) -> list[str]:
    """The description, then each of its clauses that has a gap."""
    clauses: list[str] = []
    for clause in _CLAUSE_END.split(text):
        match = _GAP.search(clause)
        if clauses and _GAP.fullmatch(clauses[-1].strip(",")):  # "three days earlier, a flight"
            clauses[-1] += f" {clause}"
        elif match and _has_object(match) and _says_something(clause[: match.start()]):
            clauses += [clause[: match.start()].strip(), clause[match.start() :]]
        else:
            clauses.append(clause)
    steps = [clause for clause in clauses if read_gap(clause)]
    description = " ".join(clause for clause in clauses if clause not in steps)
    return [step.strip(" ,;.") for step in (description, *steps)] if steps and _says_something(description) else [text]


class GapSource(Source):
    """Scores a keyframe by the best match for another step that lies the gap away, on any day and in any place."""

    name = "gap"
    cuts_events = False

    def __init__(self, generation: Generation, gap: Gap, step: Fusion, label: str) -> None:
        self.label, self._generation, self._gap = label, generation, gap
        nominated = np.unique(step.candidates(generation.present, _CANDIDATES))
        scores = step.parts(np.append(nominated, sample_of(generation))).sum(axis=0)[: len(nominated)]
        kept = top(scores, _CANDIDATES)
        kept = kept[np.argsort(self._moments(nominated[kept]), kind="stable")]
        self._keyframes, self._times = nominated[kept], self._moments(nominated[kept])
        # The weakest candidate is worth no more than none, or the edge of the pool would show in the scores.
        self._scores = scores[kept] - (scores[kept].min() if len(kept) > 1 else 0)

    def best(self, allowed: Mask, depth: int) -> Ids:
        """Photos that lie the gap away from the step's best matches."""
        diary = self._generation.diary
        first, stop = diary.seconds.searchsorted(self._window(self._times[top(self._scores, 8)], -1, loose=False))
        photos = diary.photos[ranges(first, stop - first)]
        photos = photos[allowed[photos]]
        return photos[:: 1 + len(photos) // depth]

    def scores(self, keyframes: Ids) -> Scores:
        exact, near = (self._best_within(keyframes, loose) for loose in (False, True))
        return np.maximum(exact, np.float32(NEARLY) * near)

    def bounds(self, scores: Scores) -> tuple[float, float]:
        return 0, max(float(self._scores.max(initial=0)), 1e-6)

    def weight(self, low: float, high: float) -> float:
        return 1

    def match(self, keyframe: int) -> int | None:
        """The keyframe that gave this one its score."""
        moment = self._moments(np.array([keyframe]))
        (first, stop), (near_first, near_stop) = (
            self._times.searchsorted(self._window(moment, 1, loose))[:, 0] for loose in (False, True)
        )
        scores = self._scores * np.float32(NEARLY)
        scores[first:stop] = self._scores[first:stop]
        return (
            int(self._keyframes[near_first + scores[near_first:near_stop].argmax()]) if near_first < near_stop else None
        )

    def _best_within(self, keyframes: Ids, loose: bool) -> Scores:
        first, stop = self._times.searchsorted(self._window(self._moments(keyframes), 1, loose))
        # Most keyframes share their window with others, and in this order the ranges are read once.
        windows, number = np.unique(first * (len(self._times) + 1) + stop, return_inverse=True)
        return range_max(self._scores, *np.divmod(windows, len(self._times) + 1))[number]

    def _window(self, moments: NDArray, direction: int, loose: bool) -> NDArray:
        """Two rows: from when, and up to when. Days are those of the calendar."""
        seconds = self._gap.seconds * direction
        if self._gap.in_days:
            days = round(seconds / DAY)
            slack = min(abs(days) // 7 + loose * (1 + abs(days) // 5), max(abs(days) - 1, 0))
            return (moments // DAY + days + np.array([[-slack], [slack + 1]])) * DAY
        return moments + np.sort(seconds * np.array([[0.25], [2.5]] if loose else [[0.65], [1.4]]), axis=0)

    def _moments(self, keyframes: Ids) -> NDArray:
        """Seconds on one clock for all that was dated by its camera. Anything else has a stretch far from the rest."""
        layout = self._generation.layout
        item = layout.item[keyframes]
        apart = -1e11 - layout.timeline[layout.place[keyframes]] * TIMELINE_SPACING
        return np.where(self._generation.dated[item], layout.taken_at[item], apart) + layout.time[keyframes]


def _has_object(match: re.Match[str]) -> bool:
    following = re.match(r"[^.,;]*", match.string[match.end() :])
    return (match["way"] or "").lower() in ("before", "after") and bool(following and _says_something(following[0]))


def _says_something(text: str) -> bool:
    return bool(set(terms.words(text)) - terms.STOP_WORDS)
