"""Reads tables of activity labels."""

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


def read_labels(path: Path) -> list[Label]:
    """From a table with the columns start, end and activity. A time is on the clock of its place."""
    labels = []
    with naming(path):
        for row in named_rows(read_sheets(path), HEADINGS, [tuple(HEADINGS)]):
            cells = ", ".join(row.values())
            start, end = (_moment(row.get(name, "")) for name in ("start", "end"))
            if not (start and end and "activity" in row):
                raise UnreadableError(f"the row “{cells}” needs an activity, and times written like 2024-05-18 09:30")
            if ":" not in row["end"] and end.time() == time():  # a date alone means all of that day
                end = end.replace(hour=23, minute=59, second=59)
            try:
                times = {"start": start.replace(tzinfo=None), "end": end.replace(tzinfo=None)}
                labels.append(Label(activity=" ".join(row["activity"].split()), **times))
            except ValidationError as error:
                raise UnreadableError(f"the row “{cells}”: {explain(error)}") from None
        if not labels:
            raise UnreadableError("it has no labels; give it the columns start, end and activity")
    return labels


def _moment(text: str) -> datetime | None:
    """None unless the text gives the whole date, and reads alike with the day or the month first."""
    if moment := parse_moment(text):
        return moment
    with suppress(ValueError, OverflowError):
        ways = ((False, datetime(2000, 1, 1)), (not text[:4].isdecimal(), datetime(2004, 3, 3)))
        one, other = (parse(text, default=default, dayfirst=day_first, ignoretz=True) for day_first, default in ways)
        return one if one == other else None
    return None
