"""Finds ranges of dates in English, such as "between 6 and 9 May 2019". Both ends are included."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from dateutil.relativedelta import relativedelta

from tapseek.search.lifelog.phrases import DAY, MONTH, month_number

Ends = list[dict[str, int]]  # each with any of a year, a month and a day


def _end(n: int) -> str:
    return rf"""(?:(?P<iso{n}>(?:19|20)\d\d-\d\d-\d\d)
    |(?:(?:the\s+)?(?P<day{n}>{DAY})(?:st|nd|rd|th)?\b(?:\s+of)?\s?)?
     (?:(?P<month{n}>{MONTH})\b(?:\s+(?P<day_after{n}>{DAY})(?:st|nd|rd|th)?\b)?)?
     (?:(?:(?<=\w),)?\s?(?P<year{n}>(?:19|20)\d\d))?)"""


_RANGE = re.compile(
    rf"""(?<![\w:/.-])(?:(?P<between>between)\s+|(?P<from>from)\s+|(?:in|on|during)\s+)?(?=\w){_end(0)}(?<=[\w ])
    \s?(?:\b(?:to|until|till|through|(?(between)and|(?!)))\s+|[-\u2013]\s?)(?=\w){_end(1)}(?<=\w)(?![\w:/-])""",
    re.IGNORECASE | re.VERBOSE,
)


def date_ranges(text: str) -> Iterator[tuple[re.Match[str], dict[str, Any]]]:
    """Each range with the fields of its filter, which are none if there are no such dates."""
    for match in _RANGE.finditer(text):
        ends = [_parts(match, number) for number in (0, 1)]
        given = {*ends[0], *ends[1]}
        if set(ends[1]) == {"year"} and "year" not in ends[0]:  # "May - 2019" is one date
            continue
        # Months alone are too often the words on a sign, and bare numbers a score or a count.
        if all(ends) and (given > {"month"} or (given == {"year"} and (match["between"] or match["from"]))):
            yield match, _filter(ends)


def _parts(match: re.Match[str], n: int) -> dict[str, int]:
    if iso := match[f"iso{n}"]:
        return dict(zip(("year", "month", "day"), map(int, iso.split("-")), strict=True))
    month = (name := match[f"month{n}"]) and month_number(name)
    found = {"year": match[f"year{n}"], "month": month, "day": match[f"day{n}"] or match[f"day_after{n}"]}
    return {part: int(value) for part, value in found.items() if value}


def _filter(ends: Ends) -> dict[str, Any]:
    first, last = ends
    for end, other in (ends, ends[::-1]):
        if "day" in end and "month" in other:
            end.setdefault("month", other["month"])
    wraps = first.get("month", 1) > last.get("month", 12)  # past New Year
    if "year" not in first and "year" not in last:
        months = [month % 12 + 1 for month in range(first["month"] - 1, last["month"] + 12 * wraps)]
        days = range(first.get("day", 1), last.get("day", 31) + 1)
        return {"months": months} if len(months) > 1 else {"months": months, "days": list(days)} if days else {}
    first.setdefault("year", last.get("year", 0) - wraps)
    last.setdefault("year", first["year"] + wraps)
    with suppress(ValueError):
        after, before = (datetime(end["year"], end.get("month", 1), end.get("day", 1)) for end in ends)
        before += relativedelta(days=1) if "day" in last else relativedelta(months=1 if "month" in last else 12)
        if after < before:
            return {"after": after, "before": before}
    return {}
