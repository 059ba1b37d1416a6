"""A user's own table of titles, descriptions and tags, with one row for each file."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tapseek.errors import UnreadableError
from tapseek.media.columns import HEADER_ROWS, quoted
from tapseek.media.file_types import MEDIA, split_name
from tapseek.media.records import Description
from tapseek.media.sidecar_names import name_key
from tapseek.media.tables import Table, read_sheets

# Headings without case, spaces or punctuation. For the file and the title, an earlier one wins.
FILE_HEADINGS = (
    "path filepath sourcefile file filename files datei dateiname fichier archivo video videofile videoname videoid "
    "photo image imageid imagename clip clipname item media id name"
)
TITLE_HEADINGS = "title videotitle titel titre título titulo headline name"
DESCRIPTION_HEADINGS = "description caption summary notes note comment comments beschreibung descripción"
TAG_HEADINGS = "tags tag keywords keyword labels subject category categories people place location"

_POSITION = re.compile(r"[+-]?\d+\.\d{3}")  # a location given as numbers is no word to search for


@dataclass(frozen=True)
class _Columns:
    file: int
    titles: list[int]
    descriptions: list[int]
    tags: list[int]


def rows_for(media: Path, table: Path) -> list[Description]:
    """What the table says about a file in or below its folder. A table of something else says nothing."""
    try:
        status = table.stat()
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from error
    rows = _rows_by_name(table, status.st_size, status.st_mtime_ns)
    if isinstance(rows, str):
        raise UnreadableError(rows)
    folders = tuple(name_key(part) for part in media.parent.parts)
    name = name_key(media.name)
    stem = split_name(name)[0]
    # A spreadsheet turns the id 00042 into the number 42.
    for key in (name, stem, stem.lstrip("0") if stem.isdecimal() else stem):
        fitting = [(len(named), row) for named, row in rows.get(key, ()) if _same_folder(named, folders)]
        if fitting:
            most_exact = max(depth for depth, _ in fitting)
            return [row for depth, row in fitting if depth == most_exact]
    return []


def _same_folder(named: tuple[str, ...], actual: tuple[str, ...]) -> bool:
    if named and (named[0] == "" or named[0].endswith(":")):  # a full path, perhaps from another machine
        return named[-1] == actual[-1]
    return not named or actual[-len(named) :] == named


@lru_cache(maxsize=64)
def _rows_by_name(
    table: Path, size: int, modified_ns: int
) -> dict[str, list[tuple[tuple[str, ...], Description]]] | str:
    """The rows with the folders that they name, or why the table is unreadable, which is also worth remembering."""
    try:
        sheets = read_sheets(table)
    except UnreadableError as error:
        return str(error)
    found: dict[str, list[tuple[tuple[str, ...], Description]]] = {}
    for sheet in sheets:
        header = _find_header(sheet)
        if header is None:
            if _lacks_only_headings(sheet):
                return "it lists media files, but no row names its columns; add the headings file, title and tags"
            continue
        number, columns = header
        for row in sheet[number + 1 :]:
            *folders, name = re.split(r"[/\\]", name_key("".join(_cells(row, [columns.file]))))
            tags = (tag.strip() for cell in _cells(row, columns.tags) for tag in re.split(r"[,;|\n]", cell))
            # A comma outside quotation marks pushes words past the last heading. They are kept, and the row is named.
            beyond = _cells(row, list(range(len(sheet[number]), len(row))))
            problem = f"the row {quoted(row)} has too many cells; put text with commas in quotation marks"
            description = Description(
                "".join(_cells(row, columns.titles)[:1]),
                " ".join(_cells(row, columns.descriptions) + beyond),
                tuple(tag for tag in tags if tag and not _POSITION.match(tag)),
                problems=((table, problem),) if beyond else (),
            )
            found.setdefault(name, []).append((tuple(f for f in folders if f not in (".", "..")), description))
    return found


def _cells(row: list[str], columns: list[int]) -> list[str]:
    return [row[column] for column in columns if column < len(row) and row[column]]


def _find_header(sheet: Table) -> tuple[int, _Columns] | None:
    for number, row in enumerate(sheet[:HEADER_ROWS]):
        headings = [re.sub(r"\(.*\)|[\W_]", "", name_key(cell)) for cell in row]
        files, titles, descriptions, tags = (
            [column for name in names.split() for column, heading in enumerate(headings) if heading == name]
            for names in (FILE_HEADINGS, TITLE_HEADINGS, DESCRIPTION_HEADINGS, TAG_HEADINGS)
        )
        # A column that is full of file names needs no known heading.
        file = next(iter(_file_name_columns(sheet[number + 1 :]) + files), None)
        titles = [column for column in titles if column != file]
        if file is not None and (titles or descriptions or tags):
            return number, _Columns(file, titles, descriptions, tags)
    return None


def _file_name_columns(rows: Table) -> list[int]:
    sample = rows[:HEADER_ROWS]
    columns = range(max(map(len, sample), default=0))
    return [
        column
        for column in columns
        if 2 * sum(split_name(cell)[1] in MEDIA for row in sample for cell in _cells(row, [column])) > len(sample)
    ]


def _lacks_only_headings(sheet: Table) -> bool:
    """The very first row already has a file name and some words."""
    first = sheet[0] if sheet else []
    return bool(_file_name_columns([first])) and any(" " in cell and split_name(cell)[1] not in MEDIA for cell in first)
