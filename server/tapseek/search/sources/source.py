"""What fusion asks of an evidence source."""

from abc import ABC, abstractmethod

from tapseek.collection.arrays import Ids, Mask, Scores


class Source(ABC):
    name: str
    label: str = ""  # shown as the reason for a match
    cuts_events: bool = True  # false if it lifts whole days alike, and so says nothing of where an event ends

    @abstractmethod
    def best(self, allowed: Mask, depth: int) -> Ids:
        """About `depth` of its best allowed keyframes, in any order."""

    @abstractmethod
    def scores(self, keyframes: Ids) -> Scores: ...

    @abstractmethod
    def weight(self, low: float, high: float) -> float:
        """Its weight in CombSUM, given the lowest and highest of its scores."""

    def bounds(self, scores: Scores) -> tuple[float, float]:
        """The scores that MinMax maps to 0 and 1."""
        return float(scores.min()), float(scores.max())
