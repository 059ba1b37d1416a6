"""Queries to try on the demo library, one for each kind of evidence."""

from typing import NamedTuple


class Example(NamedTuple):
    text: str
    shows: str  # why it works, in words for a newcomer
    item: str  # the name of the item that it should find


EXAMPLES = (
    Example("fat cartoon rabbit stretching", "found from the picture alone", "big_buck_bunny"),
    Example("postcards", "a word of the title", "holiday_reel"),
    Example("Helmholtz", "a name that is only spoken", "biology_lesson"),
    Example("Hellmholts", "the same name, spelt by its sound", "biology_lesson"),
    Example("a red motorbike, then a cup of coffee", "one scene after another", "weekend_vlog"),
)
