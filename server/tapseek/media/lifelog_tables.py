"""The metadata and concept tables of the Lifelog Search Challenge and NTCIR Lifelog.

A table has a row for each minute or for each image. Columns are matched by pattern, as they differ between years.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache
from pathlib import Path
from zoneinfo import ZoneInfo

from tapseek.media.capture import MAX_OFFSET, capture_in_name, make_capture
from tapseek.media.file_types import split_name
from tapseek.media.records import Capture, Description

_COLUMNS = {
    "minute": r"minute_id",
    "image": r"image_?(id|path)",
    "local": r"local_time",
    "zone": r"(new_)?time_?zone",
    "lat": r"(new_)?lat(itude)?",
    "lon": r"(new_)?(lon|lng|longitude)",
    "place": r"(semantic|original)_name",
    "caption": r"caption|ocr",
    "tags": r"tags|categories|parent|activity_type|movement|(artist|song|album) name"
    r"|(attribute|category|concept_class)_top\d+",
}
_TELLING_HEADING = re.compile(r"\bminute_id\b|\b(category|concept_class)_top\d|\bimage_?id\b.*\bocr\b", re.IGNORECASE)
# A minute's empty cells are filled from the nearest minute that has them, up to this far away.
ZONE_MINUTES, POSITION_MINUTES = 120, 15
_LONGEST_HEADER_BYTES = 8192
_MINUTE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)[_ T](\d\d):?(\d\d)")

Row = dict[str, list[str]]  # the cells that are filled, by their role


@dataclass(frozen=True)
class _Table:
    roles: list[str]
    rows: Sequence[Sequence[str]]
    by_image: dict[str, int]
    by_minute: dict[datetime, int]

    def row(self, number: int | None) -> Row:
        row: Row = {}
        for role, cell in zip(self.roles, () if number is None else self.rows[number], strict=False):
            if cell.strip() not in ("", "NULL", "nan"):
                row.setdefault(role, []).append(cell.strip())
        return row


@lru_cache(maxsize=256)
def is_lifelog_table(path: Path, stamp: str) -> bool:
    """`stamp` changes when the file does."""
    with suppress(OSError):
        return bool(_TELLING_HEADING.search(_header(path)))
    return False


def lifelog_rows(media: Path, tables: Sequence[Path]) -> Description:
    """What the tables say of an image and of its minute. One table may give the minute, and another describe it."""
    read, problems = [], []
    for path in tables:
        status = path.stat()
        if isinstance(table := _read(path, status.st_size, status.st_mtime_ns), str):
            problems.append((path, table))
        else:
            read.append(table)
    rows = [table.row(table.by_image.get(media.stem.lower())) for table in read]
    named = capture_in_name(media.stem).taken_at
    minute = _minute(_first(rows, "minute")) or _minute(media.stem)
    if minute:
        rows += [table.row(table.by_minute.get(minute)) for table in read]
    if not (minute and _first(rows, "minute")):
        capture = Capture()
    else:
        utc = minute + timedelta(seconds=named.second if named else 0)
        capture = _filled_in(_capture(rows, utc), read, minute)
    tags = (tag.strip() for cell in _cells(rows, "tags") for tag in cell.replace("_", " ").split(","))
    return Description(
        description=" ".join(dict.fromkeys(_cells(rows, "caption"))),
        tags=tuple(filter(None, tags)),
        capture=capture,
        place=_first(rows, "place"),
        problems=tuple(problems),
    )


def _capture(rows: list[Row], utc: datetime) -> Capture:
    moment = utc.replace(tzinfo=UTC)
    if (local := _minute(_first(rows, "local"))) and abs(ahead := local - utc.replace(second=0)) <= MAX_OFFSET:
        moment = moment.astimezone(timezone(ahead, "local"))  # named, or no offset would be UTC itself
    elif zone := _first(rows, "zone"):
        with suppress(KeyError, ValueError, OSError):
            moment = moment.astimezone(ZoneInfo(zone))
    with suppress(ValueError):
        return make_capture(moment, *(float(_first(rows, role).replace(",", ".")) for role in ("lat", "lon")))
    return make_capture(moment)


def _filled_in(capture: Capture, tables: list[_Table], minute: datetime) -> Capture:
    for apart in sorted(range(-ZONE_MINUTES, ZONE_MINUTES + 1), key=abs):
        wants_position = capture.lat is None and abs(apart) <= POSITION_MINUTES
        if not (capture.zone_unknown or wants_position):
            break
        then = minute + timedelta(minutes=apart)
        near = _capture([table.row(table.by_minute.get(then)) for table in tables], then)
        if capture.zone_unknown and not near.zone_unknown and capture.taken_at:
            local = capture.taken_at + timedelta(minutes=near.utc_offset or 0)
            capture = Capture(local, near.utc_offset)
        if wants_position:
            capture = replace(capture, lat=near.lat, lon=near.lon)
    return capture


def _cells(rows: list[Row], role: str) -> Iterator[str]:
    return (cell for row in rows for cell in row.get(role, ()))


def _first(rows: list[Row], role: str) -> str:
    return next(_cells(rows, role), "")


def _minute(text: str) -> datetime | None:
    with suppress(ValueError):
        if match := _MINUTE.search(text):
            year, month, day, hour, minute = map(int, match.groups())
            return datetime(year, month, day, hour, minute)
    return None


def _header(path: Path) -> str:
    with path.open("rb") as file:
        return file.readline(_LONGEST_HEADER_BYTES).decode(errors="replace")


def _role(heading: str) -> str:
    return next((role for role, name in _COLUMNS.items() if re.fullmatch(name, heading.strip().lower())), "")


@lru_cache(maxsize=8)
def _read(path: Path, size: int, modified_ns: int) -> _Table | str:
    """The table, or why it is unreadable. These run to a million rows, so only the columns in use are kept."""
    import pandas

    try:
        separator = max(",;\t", key=_header(path).count)
        frame = pandas.read_csv(path, sep=separator, usecols=lambda h: bool(_role(h)), dtype=str, na_filter=False)
    except UnicodeDecodeError:
        return "it is not in UTF-8; save it again as CSV UTF-8"
    except (OSError, ValueError) as error:
        return f"it is not a readable table ({str(error).strip()})"
    roles, rows = [_role(heading) for heading in frame.columns], frame.to_numpy()
    by_image = {
        _stem(name): number
        for column in (column for column, role in enumerate(roles) if role == "image")
        for number, cell in enumerate(rows[:, column])
        for name in re.findall(r"[^\[\]'\",\s]+", cell)  # one name, or a bracketed list of them
    }
    # A table without places or zones describes images, and says nothing of the others in their minute.
    of_minutes = "minute" in roles and not {"lat", "place", "zone", "local"}.isdisjoint(roles)
    minutes = enumerate(rows[:, roles.index("minute")]) if of_minutes else ()
    return _Table(roles, rows, by_image, {minute: number for number, cell in minutes if (minute := _minute(cell))})


def _stem(written: str) -> str:
    return split_name(re.split(r"[/\\]", written)[-1])[0].lower()
