"""Reads tables of activity labels."""

from pathlib import Path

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
            start, end = (parse_moment(row.get(name, "")) for name in ("start", "end"))
            if not (start and end):
                raise UnreadableError(f"the row “{cells}” needs a start and an end written like 2024-05-18 09:30")
            if len(row["end"]) <= len("2024-05-18"):  # a date alone means all of that day
                end = end.replace(hour=23, minute=59, second=59)
            try:
                times = {"start": start.replace(tzinfo=None), "end": end.replace(tzinfo=None)}
                labels.append(Label(activity=row.get("activity", ""), **times))
            except ValidationError as error:
                raise UnreadableError(f"the row “{cells}”: {explain(error)}") from None
        if not labels:
            raise UnreadableError("it has no labels; give it the columns start, end and activity")
    return labels
