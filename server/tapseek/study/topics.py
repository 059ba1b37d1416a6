"""What a participant is asked to find. `topic_files.load.load_topics` reads topics from files."""

from typing import Literal, Self

from pydantic import Field, model_validator

from tapseek.search.query import Strict

TopicKind = Literal["text", "visual", "adhoc", "question"]


class Target(Strict):
    """A whole item, or a range of one in seconds."""

    item: str = Field(min_length=1)
    start: float | None = Field(default=None, ge=0)
    end: float | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if (self.start is None) != (self.end is None):
            raise ValueError("a range needs both a start and an end")
        if self.start is not None and self.end is not None and self.start > self.end:
            raise ValueError(f"the range starts at {self.start:g} s, after its end at {self.end:g} s")
        return self

    def holds(self, item: str, time: float | None) -> bool:
        """Whether this instant is in the target. The bounds count, as in DRES."""
        if item != self.item:
            return False
        if self.start is None or self.end is None:
            return True
        return time is not None and self.start <= time <= self.end


class Hint(Strict):
    at: float = Field(gt=0)
    """Seconds into the task."""
    text: str
    """The whole description from then on: it replaces the earlier text."""


class Topic(Strict):
    id: str = Field(min_length=1, max_length=200)
    kind: TopicKind = "text"
    """A described target, a shown target, many right answers, or a typed answer."""
    text: str = ""
    """What is on screen when the task starts."""
    hints: list[Hint] = Field(default=[])
    shown: Target | None = None
    """The clip or photo that the participant sees."""
    targets: list[Target] = Field(default=[])
    """Any one is right. For an ad-hoc topic, the answers known to be right; a judge decides on the others."""
    answers: list[str] = Field(default=[])
    """The right answers to a question. Without any, a judge decides."""
    seconds: float | None = Field(default=None, gt=0)
    """The time limit that the topic's file gave, if any."""

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.kind in ("text", "visual") and not self.targets:
            raise ValueError("it has no target; name one in the qrels, or make its kind adhoc")
        if self.kind == "visual" and self.shown is None:
            raise ValueError("it has no clip or photo to show")
        if self.kind != "visual" and not (self.text or self.hints):
            raise ValueError("it has no text")
        return self

    def text_at(self, seconds: float) -> str:
        """The description that is on screen this long into the task."""
        due = [hint for hint in self.hints if hint.at <= seconds]
        return max(due, key=lambda hint: hint.at).text if due else self.text

    def is_target(self, item: str, time: float | None) -> bool:
        return any(target.holds(item, time) for target in self.targets)
