"""Reads a query's words for each text index: the terms to retrieve by, and what matching each one is worth."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from wordfreq import zipf_frequency

from tapseek.collection import terms
from tapseek.models.encoder import typical_queries

SHORTEST_QUOTATION = 3  # words


@dataclass(frozen=True)
class Clue:
    """One word of the query. A passage earns `share` of the query by holding all of `terms`."""

    word: str
    terms: tuple[str, ...]
    share: float


@dataclass(frozen=True)
class Wording:
    clues: list[Clue]
    pairs: list[str]

    @property
    def terms(self) -> list[str]:
        return [term for clue in self.clues for term in clue.terms] + self.pairs


@lru_cache(maxsize=50_000)
def zipf(word: str) -> float:
    """How common a word is in English: about 7 for `the`, 5 for `dog`, 3 for `giraffe` and 0 if it is unknown."""
    return zipf_frequency(word, "en", wordlist="small") if word.isascii() else 0


def exact(text: str) -> Wording:
    sequence = terms.words(text)
    return Wording(_clues(sequence, lambda word: ([terms.stem(word)], 1)), terms.pairs(sequence))


def phonetic(text: str, is_indexed: Callable[[str], bool]) -> Wording:
    def by_sound(word: str) -> tuple[list[str], float]:
        if not (code := terms.sound(word)):
            return [terms.stem(word)], 0
        # `phone`, `fun` and `fan` share a code. A long code or a rare word is far less likely to meet one by chance.
        trust = min(1, max(0, 0.2 + 0.25 * (len(code) - 2) + 0.35 * (4 - zipf(word))))
        # A word that the collection holds as it was typed is probably not misspelt.
        return [code], trust / 2 if is_indexed(terms.stem(word)) else trust

    return Wording(_clues(terms.words(text), by_sound), [])


def on_screen(text: str) -> Wording:
    """Codes and long words go by their trigrams, which match in part and survive a misread letter."""

    def in_part(code: str) -> tuple[list[str], float]:
        is_plain = len(code) < 3 or (code.isalpha() and len(code) < 7 and zipf(code) > 0)
        return [terms.stem(word) for word in terms.words(code)] if is_plain else terms.trigrams(code), 1

    return Wording(_clues(terms.codes(text), in_part), terms.pairs(terms.words(text)))


def descriptiveness(text: str) -> float:
    """About how many words describe a picture. It falls towards 0 as names and other unusual words take over."""
    shares = [share for word, share in _shares(terms.words(text)).items() if terms.stem(word) in _descriptive_stems()]
    return len(shares) * sum(shares) ** 2


@cache
def _descriptive_stems() -> frozenset[str]:
    return frozenset(map(terms.stem, set(terms.words(" ".join(typical_queries())))))


def _shares(sequence: list[str]) -> dict[str, float]:
    """Rare words say more about what is sought, so they hold more of the query."""
    worth = {word: max(0.5, 7.5 - max(zipf(word), 2.5)) ** 3 for word in sequence if word not in terms.STOP_WORDS}
    total = sum(worth.values())
    return {word: value / total for word, value in worth.items()}


def _clues(sequence: list[str], read: Callable[[str], tuple[list[str], float]]) -> list[Clue]:
    shares = _shares(sequence)
    readings = {word: read(word) for word in shares}
    return [
        Clue(word, tuple(dict.fromkeys(found)), trust * shares[word])
        for word, (found, trust) in readings.items()
        if trust and found
    ]
