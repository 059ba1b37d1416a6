"""Reads filters from plain words, such as "Saturday morning in Greece in 2019".

Most of these words have other uses, so a phrase counts only where the words around it leave little doubt.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from tapseek.collection import terms
from tapseek.search.lifelog.date_ranges import date_ranges
from tapseek.search.lifelog.phrases import AMBIGUOUS, Phrase, date_phrases, place_phrases
from tapseek.search.query import Condition

# In the order in which they are applied, most trusted first.
KINDS = ("country", "city", "year", "dates", "month", "weekday", "time", "clock", "day", "place")

_FLAGS = re.IGNORECASE | re.VERBOSE
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”")
_GLUE = re.compile(r"(?:[\s,]|\b(?:of|the|in|on|at|or|and|a|early|late)\b)*", _FLAGS)
_CUE = re.compile(
    r"""\b(?:(?:back\s+)?(?:in|on|at|during|from|near|around)\s+(?:(?:the|early|late|mid)[\s-]+)*
    |(?:on|was)\s+an?\s+(?:\w+\s+)??|(?:one|every|that)\s+)$""",
    _FLAGS,
)
_PLACE_CUE = re.compile(r"\b(?:in|at|near|around)\s+(?:the\s+|(?:the\s+)?(?:middle|centre|center)\s+of\s+)?$", _FLAGS)
_CLEAN_END = re.compile(
    r"""\s*(?:$|[.,;:!?)])|\s+(?:a|an|the|i|we|he|she|they|it|my|and|or|not|but|in|on|at|with|when|while|where|after
    |before|by|for|near|under|during|then|there|back|outside|inside|called|except|\w{2,}ing)\b""",
    _FLAGS,
)
_NEGATION = re.compile(r"(?:\b(?:but\s+|and\s+)?(?:not|never|except)|n['\u2019]t)\s+(?:an?\s+)?$", _FLAGS)
_BOUND = re.compile(r"\b(before|until|till|after|since|between|to|by|than)\s+(?:the\s+)?$", _FLAGS)
_RANGE_GOES_ON = re.compile(r"\s+(?:to|until|till|through)\s", _FLAGS)
_CLAUSE = re.compile(r"[^.,;!?]+[.,;!?]*")
_LOOK_BACK = 40  # characters
MOST_KEYWORDS = 3


@dataclass(frozen=True)
class Guess:
    """One filter that the words seem to ask for. The searcher sees it as a chip."""

    kind: str
    label: str
    condition: Condition
    negated: bool
    spans: tuple[tuple[int, int], ...]  # of its words, with those that lead up to them


def read_filters(text: str, places: Mapping[str, tuple[str, str]]) -> list[Guess]:
    """Phrases of one kind are alternatives, so "Saturday or Sunday" is one guess. Quoted words are never read."""
    text = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    text, guesses = _take_ranges(text)
    dates = list(date_phrases(text))
    named = [p for p in place_phrases(text, places) if not any(d.start < p.end and p.start < d.end for d in dates)]
    groups: dict[tuple[str, bool], list[tuple[Phrase, tuple[int, int]]]] = {}
    for run in _runs(text, sorted([*dates, *named], key=lambda phrase: phrase.start)):
        for phrase, negated, span in _believed(text, run):
            groups.setdefault((phrase.kind, negated), []).append((phrase, span))
    guesses += [_guess(negated, found) for (_, negated), found in groups.items()]
    return sorted(guesses, key=lambda guess: KINDS.index(guess.kind))


def mentioned(text: str, places: Mapping[str, tuple[str, str]]) -> Condition | None:
    """The places and years among a few keywords, as in "Sydney beach". They may as well be part of a title."""
    if len(text.split()) > MOST_KEYWORDS or _QUOTED.search(text):
        return None
    named = [phrase.label for phrase in place_phrases(text, places) if not _is_doubtful(text, phrase)]
    years = [phrase.values[0] for phrase in date_phrases(text) if phrase.kind == "year"]
    return Condition.model_construct(places=named, years=years) if named or years else None


def without(text: str, guesses: Iterable[Guess]) -> str:
    """The rest of the text, less the clauses such as "It was" that are then left with nothing to say."""
    cut = {at for guess in guesses for start, end in guess.spans for at in range(start, end)}
    clauses = _CLAUSE.findall("".join(letter for at, letter in enumerate(text) if at not in cut))
    rest = "".join(clause for clause in clauses if set(terms.words(clause)) - terms.STOP_WORDS)
    return re.sub(r"\s+(?=[\s.,;])", "", rest).strip(" ,;")


def _take_ranges(text: str) -> tuple[str, list[Guess]]:
    """Each leaves a comma in the text, so that neither end is read again as a date of its own."""
    guesses = []
    for match, fields in date_ranges(text):
        if not (re.search(r"\d{4}", match[0]) or _CLEAN_END.match(text, match.end())):  # "march 10 to 12 miles"
            continue
        negation = _just_before(_NEGATION, text, match.start())
        start, end = (negation or match).start(), match.end()
        if fields:
            label = "not " * bool(negation) + " ".join(match[0].split())
            guesses.append(Guess("dates", label, Condition(**fields), bool(negation), ((start, end),)))
        text = text[:start] + ",".ljust(end - start) + text[end:]
    return text, guesses


def _runs(text: str, phrases: Sequence[Phrase]) -> Iterator[list[Phrase]]:
    """Phrases that stand side by side, and so vouch for each other."""
    run: list[Phrase] = []
    for phrase in phrases:
        if run and phrase.start > run[-1].end and not _GLUE.fullmatch(text, run[-1].end, phrase.start):
            yield run
            run = []
        run.append(phrase)
    if run:
        yield run


def _believed(text: str, run: list[Phrase]) -> Iterator[tuple[Phrase, bool, tuple[int, int]]]:
    first, last = run[0], run[-1]
    cue = _just_before(_PLACE_CUE if first.field == "places" else _CUE, text, first.start)
    start = cue.start() if cue else first.start
    if cue and cue[0].lower().startswith("from") and _RANGE_GOES_ON.match(text, last.end):
        return
    if bound := _just_before(_BOUND, text, first.start):
        if limit := _limit(bound[1].lower(), run):
            yield limit, False, (bound.start(), last.end)
        elif first.field == "places" and len(run) > 1:  # "to Greece on Monday"
            yield from _believed(text, run[1:])
        return
    doubtful = [_is_doubtful(text, phrase) for phrase in run]
    if first.field == "places" and not cue and (start or doubtful[0]) and len(run) > 1:  # "roast turkey on Sunday"
        yield from _believed(text, run[1:])
        return
    clean = _CLEAN_END.match(text, last.end)
    if not clean and len(run) > 1 and (doubtful[-1] or last.field == "places"):  # "on Sunday in Dublin Zoo"
        yield from _believed(text, run[:-1])
        return
    kinds = {phrase.kind for phrase in run if phrase.firm or phrase.kind != "day"}
    alone = not (text[:start] + text[last.end :]).strip() and not (len(run) == 1 and doubtful[0])
    if len(kinds) > 1 or alone or (clean and (cue or any(phrase.firm for phrase in run))):
        negation = _just_before(_NEGATION, text, start)
        start = negation.start() if negation else start
        for phrase in run:
            yield phrase, bool(negation), (start if phrase.start >= start else phrase.start, phrase.end)
            start = phrase.end


def _is_doubtful(text: str, phrase: Phrase) -> bool:
    words = text[phrase.start : phrase.end].lower()
    return (
        words in AMBIGUOUS or (phrase.kind == "time" and not phrase.firm) or (phrase.kind == "day" and not phrase.firm)
    )


def _limit(word: str, run: list[Phrase]) -> Phrase | None:
    """A bound such as "before 2019" or "since May 2020"."""
    values = {phrase.kind: phrase.values[0] for phrase in run}
    if word not in ("before", "after", "since") or "year" not in values or set(values) - {"year", "month"}:
        return None
    months = 12 * values["year"] + values.get("month", 1) - 1
    if word == "after":
        months += 1 if "month" in values else 12
    label = " ".join([word, *(phrase.label for phrase in run)])
    field = "before" if word == "before" else "after"
    return Phrase(run[0].start, run[-1].end, "dates", label, field, (datetime(months // 12, months % 12 + 1, 1),))


def _just_before(pattern: re.Pattern[str], text: str, end: int) -> re.Match[str] | None:
    return pattern.search(text, max(0, end - _LOOK_BACK), end)


def _guess(negated: bool, found: list[tuple[Phrase, tuple[int, int]]]) -> Guess:
    phrases, spans = zip(*found, strict=True)
    first, labels = phrases[0], dict.fromkeys(phrase.label for phrase in phrases)
    if first.kind == "dates":
        label, fields = ", ".join(labels), {phrase.field: phrase.values[0] for phrase in phrases}
    else:
        label, fields = " or ".join(labels), {first.field: [value for phrase in phrases for value in phrase.values]}
    # A text may repeat itself past the limits that a client is held to.
    return Guess(first.kind, f"not {label}" if negated else label, Condition.model_construct(**fields), negated, spans)
