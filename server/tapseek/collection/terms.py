"""Turns text into index terms. Passages and queries go through the same functions, so they cannot drift apart."""

import hashlib
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

import jellyfish
import regex
import Stemmer

TERM_BYTES = 20  # Terrier's limit

# Words that say nothing by themselves. They still count in pairs, so that a quotation finds its source.
STOP_WORDS = frozenset(
    """a an and are as at be been but by do does for from had has have he her him his i if in into is it its me my
    of on or our s she so t than that the their them then there these they this to us was we were which who will
    with you your""".split()  # noqa: SIM905
)

# Speech is transcribed with digits and abbreviations, which people may spell out.
_COUNTS = """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
eighteen nineteen twenty""".split()  # noqa: SIM905
_TENS = ("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WRITTEN = {
    word: str(number) for number, word in [*enumerate(_COUNTS, 2), *zip(range(30, 100, 10), _TENS, strict=True)]
}
_WRITTEN |= {f"{word}th": number for word, number in _WRITTEN.items()} | {"mister": "mr", "missus": "mrs"}

_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
# Scripts without spaces give a word for each character, and their pairs then act as words.
WORD = regex.compile(rf"(?V1){_UNSPACED}\p{{M}}*|\p{{N}}+|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+")
_CODE = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ACCENT = regex.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u0652]")
_CAMEL_CASE = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "æ": "ae", "œ": "oe", "\u0131": "i"})


def fold(text: str) -> str:
    """Lower case without accents, so that `Café` and `cafe` are one word."""
    if text.isascii():
        return text.lower()
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_UNACCENTED)
    return unicodedata.normalize("NFC", bare)


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def codes(text: str) -> list[str]:
    """Like `words`, but letters and digits stay together, as they do on a number plate."""
    return _CODE.findall(fold(text))


def split_camel_case(text: str) -> str:
    return _CAMEL_CASE.sub(" ", text)


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and costs next to nothing to make.
    return _term(Stemmer.Stemmer("english", 0).stemWord(_WRITTEN.get(word) or word.lstrip("0") or "0"))


@lru_cache(maxsize=200_000)
def sound(word: str) -> str | None:
    """The NYSIIS code, for words that it suits: it merges numbers, and is too coarse for very short words."""
    if len(word) < 3 or word in STOP_WORDS or not (word.isascii() and word.isalpha()):
        return None
    return _term(jellyfish.nysiis(word).lower())


def pairs(sequence: list[str]) -> list[str]:
    # Words are in lower case, so a capital cannot be mistaken for part of one.
    return [_term(f"{first}X{second}") for first, second in pairwise(map(stem, sequence))]


def trigrams(code: str) -> list[str]:
    return [_term(f"T{code[at : at + 3]}") for at in range(len(code) - 2)]


def word_terms(text: str) -> list[str]:
    sequence = words(text)
    return [stem(word) for word in sequence if word not in STOP_WORDS] + pairs(sequence)


def phonetic_terms(text: str) -> list[str]:
    return [code for word in words(text) if (code := sound(word))]


def screen_terms(text: str) -> list[str]:
    """Words, and each line's trigrams without its spaces, which recognisers drop and add."""
    return word_terms(text) + [gram for line in text.splitlines() for gram in trigrams("".join(codes(line)))]


def _term(text: str) -> str:
    """Terrier's query language and lexicon take short ASCII words, so any other is replaced by its hash."""
    if len(text) <= TERM_BYTES and text.isascii() and text.isalnum():
        return text
    return "H" + hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


# For each text index: the fields of passages that it holds, and their terms.
INDEXES: dict[str, tuple[tuple[str, ...], Callable[[str], list[str]]]] = {
    "metadata": (("metadata",), word_terms),
    "speech": (("speech",), word_terms),
    "phonetic": (("metadata", "speech"), phonetic_terms),
    "screen": (("screen",), screen_terms),
}
