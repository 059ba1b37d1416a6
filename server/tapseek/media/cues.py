"""Joins timed words into cues that are short enough to belong to one shot."""

from collections.abc import Iterable, Iterator

from tapseek.media.records import Cue

MAX_CUE_SECONDS = 5.0
MAX_PAUSE = 1.0


def cues_from_words(words: Iterable[Cue], separator: str = " ") -> Iterator[Cue]:
    """A cue ends with a sentence, at a pause, or when it has grown long."""
    group: list[Cue] = []
    for word in words:
        if group and (
            group[-1].text.endswith((".", "?", "!", "。"))
            or word.start - group[-1].end > MAX_PAUSE
            or word.end - group[0].start > MAX_CUE_SECONDS
        ):
            yield _joined(group, separator)
            group = []
        group.append(word)
    if group:
        yield _joined(group, separator)


def _joined(words: list[Cue], separator: str) -> Cue:
    return Cue(words[0].start, words[-1].end, separator.join(word.text for word in words).strip())
