"""Tables as rows of named cells, whatever the columns were called."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import mode

from tapseek.errors import TapseekError, UnreadableError
from tapseek.media.tables import Table

HEADER_ROWS = 30  # titles and notes may come above the header

Row = dict[str, str]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name in front of what is wrong with it."""
    try:
        yield
    except UnreadableError as error:
        raise TapseekError(f"Cannot read {path}: {error}.") from error


def named_rows(sheets: Sequence[Table], headings: Mapping[str, str], layouts: Sequence[Sequence[str]]) -> list[Row]:
    """The rows below the header, each with its non-empty cells by field.

    `headings` gives the spellings of each field, best first. `layouts` gives the orders that the columns may have
    without a header, shortest first; a header must name all the fields of the shortest.
    """
    for sheet in sheets:
        for number, header in enumerate(sheet[:HEADER_ROWS]):
            columns = _columns(header, headings)
            if set(layouts[0]) <= set(columns):
                rows = [row for row in sheet[number + 1 :] if row != header]
                return [_row(row, columns, len(header)) for row in rows if not _is_comment(row)]

    rows = [row for row in max(sheets, key=len, default=[]) if not _is_comment(row)]
    if not rows:
        raise UnreadableError("it is empty")
    if len(named := _columns(rows[0], headings)) > 1:
        missing = next(field for field in layouts[0] if field not in named)
        raise UnreadableError(f"the header {quoted(rows[0])} has no column called {missing}; add or rename one")
    if len(rows) > 2 and "".join(rows[0]).isalpha() and all(re.search(r"\d", row[0]) for row in rows[1:]):
        raise UnreadableError(f"{quoted(rows[0])} looks like a header; name its columns {', '.join(layouts[0])}")
    widths = [_width(row) for row in rows]
    usual = mode(widths)
    layout = next((layout for layout in layouts if len(layout) == usual), None)
    if layout is None:
        raise UnreadableError(
            f"the row {quoted(rows[widths.index(usual)])} should hold {' and '.join(layouts[0])}, separated by a "
            f"tab or a comma; for any other layout, add a header that names the columns {', '.join(headings)}"
        )
    return [_row(row, {field: column for column, field in enumerate(layout)}, usual) for row in rows]


def quoted(cells: Sequence[str] | Row) -> str:
    """Enough of a row for someone to find it."""
    text = " | ".join(cells.values() if isinstance(cells, dict) else cells)
    return f'"{text[:60]}{"…" * (len(text) > 60)}"'


def _columns(header: Sequence[str], headings: Mapping[str, str]) -> dict[str, int]:
    plain = [re.sub(r"\(.*\)|[\W_]", "", cell.casefold()) for cell in header]
    columns: dict[str, int] = {}
    for field, spellings in headings.items():
        found = (plain.index(spelling) for spelling in spellings.split() if spelling in plain)
        if (column := next((column for column in found if column not in columns.values()), None)) is not None:
            columns[field] = column
    return columns


def _row(cells: Sequence[str], columns: Mapping[str, int], width: int) -> Row:
    if _width(cells) > width:
        raise UnreadableError(f"the row {quoted(cells)} has too many cells; put text with commas in quotation marks")
    return {field: cells[column] for field, column in columns.items() if column < len(cells) and cells[column]}


def _width(cells: Sequence[str]) -> int:
    return max(column for column, cell in enumerate(cells, 1) if cell)


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith("# ")
