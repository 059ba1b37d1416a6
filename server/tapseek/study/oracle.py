"""Says whether an answer is right."""

import unicodedata
from collections.abc import Hashable, Iterable

from tapseek.study.records import Check, Verdict
from tapseek.study.topics import Topic


def verdict_on(check: Check, topic: Topic, earlier: Iterable[Check]) -> tuple[Verdict, bool]:
    """The verdict, and whether it is a judge's, given before on the same answer."""
    if check.text is not None:
        if topic.answers:
            return "CORRECT" if _plain(check.text) in map(_plain, topic.answers) else "WRONG", False
    elif topic.is_target(check.item or "", check.time):
        return "CORRECT", False
    elif topic.kind != "adhoc":
        return "WRONG", False
    for other in earlier:
        if other.judged and answer_of(other) == answer_of(check):
            return other.verdict, True
    return "INDETERMINATE", False


def answer_of(check: Check) -> Hashable:
    """Equal for the same answer: one shot of one item, or the same words."""
    return check.topic, check.item_hash, check.start, _plain(check.text or "")


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).strip(".!?\"' ")
