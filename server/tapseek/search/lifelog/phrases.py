"""Finds the English phrases that may name a date, a time of day or a place. `reading` decides which of them do."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tapseek.collection import terms

# Not from `calendar`, whose names follow the machine's language.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()  # noqa: SIM905
# They overlap, since people disagree about when an evening starts.
TIMES_OF_DAY = {
    "early morning": (4, 9.5),
    "morning": (4, 12.5),
    "lunchtime": (11.5, 14.5),
    "afternoon": (12, 18.5),
    "evening": (16.5, 24),
    "night": (19, 5),
    "late night": (22, 5),
}
_OTHER_WORDING = {"dawn": "early morning", "noon": "lunchtime", "midday": "lunchtime", "midnight": "late night"}
# Months and places that are everyday words or first names too.
AMBIGUOUS = frozenset(
    """march april may june august turkey china chile jordan chad georgia guinea jersey nice bath reading split mobile
    orange phoenix buffalo sale bar cork home work""".split()  # noqa: SIM905
)
LONGEST_NAME = 8  # words

MONTH = "|".join([*MONTHS, "Jan", "Feb", "Aug", "Sept", "Sep", "Oct", "Nov", "Dec"])
DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_HOUR = r"(?:1[0-2]|0?[1-9])(?:[:.][0-5]\d)?"
_DATE_PARTS = re.compile(
    rf"""(?:(?<![\w:/.-])|(?<=\bmid-))(?:
    (?:between|from)\s+(?P<since>{_HOUR}(?:\s?[ap]m)?)\s+(?:and|to|until)\s+(?P<until>{_HOUR}\s?[ap]m)
    |(?P<slashed>{DAY}/{DAY}/(?:19|20)?\d\d)
    |(?P<iso>(?:19|20)\d\d-(?:0[1-9]|1[0-2])(?:-{DAY})?)
    |(?:(?P<bound>at|around|about|after|before)\s+)?
      (?P<clock>{_HOUR}\s?[ap]m|(?<=\s)(?(bound)(?:[01]?\d|2[0-3]):[0-5]\d|(?!)))
    |(?P<year>(?:19|20)\d\d)
    |(?P<day>(?:{DAY}(?:st|nd|rd|th)?|(?:first|last)\ day)(?=\s+(?:of\s+)?(?:{MONTH})\b))
    |(?P<month>{MONTH})(?:\s+(?:the\s+)?(?P<day_after>{DAY}(?:st|nd|rd|th)?)(?!\s?[ap]m\b|[:.]\d))?
    |(?P<weekday>{"|".join(WEEKDAYS)}|weekend|weekday)s?
    |(?P<time>early\ (?:one\ |in\ the\ )?morning|late\ (?:at\ )?night|lunch[ -]?time
      |morning|afternoon|evening|night|{"|".join(_OTHER_WORDING)})s?(?:[ -]?time)?
    )(?![\w'\u2019-])""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Phrase:
    start: int
    end: int
    kind: str  # year, month, day, weekday, time, clock, country, city or place
    label: str
    field: str  # of a filter
    values: tuple[Any, ...]
    firm: bool = False  # it is seldom anything else


def date_phrases(text: str) -> Iterator[Phrase]:
    for match in _DATE_PARTS.finditer(text):
        for part in _parts(match):
            yield Phrase(match.start(), match.end(), *part)


def place_phrases(text: str, known: Mapping[str, tuple[str, str]]) -> Iterator[Phrase]:
    """The longest names that are in `known`, which gives the kind and the proper spelling for each `place_key`."""
    words = list(_WORD.finditer(text))
    keys = [place_key(word[0]) for word in words]
    at = 0
    while at < len(words):
        for stop in range(min(at + LONGEST_NAME, len(words)), at, -1):
            # There are towns called Of and Tô.
            if (key := " ".join(keys[at:stop])) not in terms.STOP_WORDS and (found := known.get(key)):
                yield Phrase(words[at].start(), words[stop - 1].end(), *found, "places", found[1:])
                at = stop - 1
                break
        at += 1


def month_number(name: str) -> int:
    return [known[:3] for known in MONTHS].index(name[:3].title()) + 1


def place_key(name: str) -> str:
    return " ".join(terms.codes(name))


def _parts(match: re.Match[str]) -> Iterator[tuple[str, str, str, tuple[Any, ...], bool]]:
    iso = match["iso"] or _as_iso(match["slashed"])
    year, month, day = (*iso.split("-"), "", "")[:3]
    if year := year or match["year"]:
        yield "year", year, "years", (int(year),), bool(iso)
    if name := match["month"]:
        month = str(month_number(name))
    if month:
        firm = not name or (name.title() in MONTHS and name.lower() not in AMBIGUOUS)
        yield "month", MONTHS[int(month) - 1], "months", (int(month),), firm
    if day := (day or match["day"] or match["day_after"] or "").lower():
        number = {"first day": 1, "last day": -1}.get(day) or int(day.rstrip("stndrh"))
        yield "day", "last day" if number < 0 else f"day {number}", "days", (number,), not day.isdigit()
    if name := (match["weekday"] or "").title():
        days = {"Weekend": (6, 7), "Weekday": (1, 2, 3, 4, 5)}.get(name) or (WEEKDAYS.index(name) + 1,)
        yield "weekday", name, "weekdays", days, True
    if words := (match["time"] or "").lower():
        name = "lunchtime" if words.startswith("lunch") else re.sub(r" (one|in the|at) ", " ", words)
        name = _OTHER_WORDING.get(name, name)
        yield "time", name, "hours", (TIMES_OF_DAY[name],), " " in words
    if clock := (match["clock"] or "").lower():
        bound = (match["bound"] or "").lower()
        hours = {"after": (_hour(clock), 24), "before": (0, _hour(clock))}.get(bound)
        label = f"{bound if hours else 'around'} {clock}"
        yield "clock", label, "hours", (hours or ((_hour(clock) - 1) % 24, (_hour(clock) + 1) % 24),), True
    if until := (match["until"] or "").lower():
        since = match["since"].lower()
        # "From 11 to 2pm" starts in the morning, and "from 5 to 6pm" in the afternoon.
        starts = [_hour(since)] if since.endswith("m") else [_hour(since + half) for half in ("am", "pm")]
        start = min(starts, key=lambda hour: (_hour(until) - hour) % 24)
        yield "clock", f"{since} to {until}", "hours", ((start, _hour(until)),), True


def _as_iso(slashed: str | None) -> str:
    """Empty unless only one of the first two numbers can be the month, or they are the same."""
    if not slashed:
        return ""
    *parts, year = slashed.split("/")
    month, day = sorted(map(int, parts))
    return f"{'20' * (len(year) == 2)}{year}-{month}-{day}" if month <= 12 < day or month == day <= 12 else ""


def _hour(clock: str) -> float:
    hour, minute = (*map(int, re.findall(r"\d+", clock)), 0)[:2]
    return (hour % 12 + 12 * clock.endswith("pm") if clock.endswith("m") else hour) + minute / 60
