"""Queries to try on the demo library, one for each kind of evidence."""

from typing import NamedTuple


class Example(NamedTuple):
    text: str
    shows: str  # why it works, in words for a newcomer
    item: str  # the name of the item that it should find


EXAMPLES = (
    Example("fat cartoon rabbit stretching", "found from the picture alone", "big_buck_bunny"),
    Example("postcards", "a word of the title", "holiday_reel"),
    Example("Canaveral", "a name that is only spoken", "space_report"),
    Example("Kanaverel", "the same name, spelt by its sound", "space_report"),
    Example("a red motorbike, then a cup of coffee", "one scene after another", "weekend_vlog"),
)
