"""Reads tables of activity labels."""

import re
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path

from dateutil.parser import parse
from pydantic import ValidationError

from tapseek.collection.annotations import Label
from tapseek.errors import UnreadableError, explain
from tapseek.media.capture import parse_moment
from tapseek.media.columns import named_rows, naming
from tapseek.media.tables import read_sheets

HEADINGS = {"start": "start from begin starttime", "end": "end to until endtime", "activity": "activity label name"}
_IN_UTC = re.compile(r"\d\s*(Z|UTC)$", re.IGNORECASE)


def read_labels(path: Path) -> list[Label]:
    """From a table with the columns start, end and activity."""
    labels = []
    with naming(path):
        for row in named_rows(read_sheets(path), HEADINGS, [tuple(HEADINGS)]):
            try:
                labels.append(read_label(*(row.get(name, "") for name in ("activity", "start", "end"))))
            except ValueError as error:
                raise UnreadableError(f"the row “{', '.join(row.values())}”: {error}") from None
        if not labels:
            raise UnreadableError("it has no labels; give it the columns start, end and activity")
    return labels


def read_label(activity: str, first: str, last: str) -> Label:
    """Times are on the clock of their place. Raises ValueError with what is wrong."""
    if _IN_UTC.search(first) or _IN_UTC.search(last):
        raise ValueError("a label's times are on the clock of its place, not in UTC; write them so, without a zone")
    start, end = _moment(first), _moment(last)
    if not (start and end and activity):
        raise ValueError("a label needs an activity, and times written like 2024-05-18 09:30")
    if ":" not in last and end.time() == time():  # a date alone means all of that day
        end = end.replace(hour=23, minute=59, second=59)
    try:
        return Label(
            activity=" ".join(activity.split()), start=start.replace(tzinfo=None), end=end.replace(tzinfo=None)
        )
    except ValidationError as error:
        raise ValueError(explain(error)) from None


def _moment(text: str) -> datetime | None:
    """None unless the text gives the whole date, and reads alike with the day or the month first."""
    if moment := parse_moment(text):
        return moment
    with suppress(ValueError, OverflowError):
        ways = ((False, datetime(2000, 1, 1)), (not text[:4].isdecimal(), datetime(2004, 3, 3)))
        one, other = (parse(text, default=default, dayfirst=day_first, ignoretz=True) for day_first, default in ways)
        return one if one == other else None
    return None
