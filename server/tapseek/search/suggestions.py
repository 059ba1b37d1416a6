"""Completes a query from the collection's own words and concepts."""

import re
from collections.abc import Iterable

from tapseek.collection.text_index import TextIndexes
from tapseek.search.reply import Suggestion

MOST_SUGGESTIONS = 6


def suggestions(text: str, indexes: TextIndexes, concepts: Iterable[str]) -> list[Suggestion]:
    start = len(text) - len(re.split(r"[\W\d_]", text)[-1])
    head, prefix = text[:start], text[start:].lower()
    if len(prefix) < 2:
        return []
    named = [name for name in concepts if any(word.startswith(prefix) for word in name.lower().split())]
    words = [word for word in indexes.completions(prefix, MOST_SUGGESTIONS + 1) if word != prefix]
    found: list[Suggestion] = [{"text": name, "concept": True} for name in named[:2]]
    found += [{"text": head + word, "concept": False} for word in words]
    return found[:MOST_SUGGESTIONS]
