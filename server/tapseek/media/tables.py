"""Tables as people save them: CSV with any usual separator, TSV, and spreadsheets."""

import csv
import io
import zipfile
from collections import Counter
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from tapseek.errors import UnreadableError
from tapseek.media.file_types import SPREADSHEETS
from tapseek.media.text_files import MAX_TEXT_BYTES, read_bytes, read_text

SEPARATORS = "\t;,|"  # in order of preference: a tab is seldom part of a cell, a comma often
SAMPLE_LINES = 200
MAX_UNPACKED_BYTES = 5 * MAX_TEXT_BYTES

Table = list[list[str]]


def read_table(path: Path) -> Table:
    """The rows that hold anything, header and title rows included, as stripped text.

    Of a workbook, the sheet with the most rows is read. Empty columns on the left are dropped.
    """
    return max(read_sheets(path), key=len, default=[])


def read_sheets(path: Path) -> list[Table]:
    """Every sheet of a workbook, or the one table of a text file."""
    sheets = _workbook(path) if path.suffix.lower() in SPREADSHEETS else [_delimited(read_text(path))]
    return [_trimmed(sheet) for sheet in sheets]


def _trimmed(rows: Table) -> Table:
    rows = [cells for row in rows if any(cells := [cell.strip() for cell in row])]
    margin = min((next(i for i, cell in enumerate(row) if cell) for row in rows), default=0)
    return [row[margin:] for row in rows]


def _workbook(path: Path) -> list[Table]:
    data = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(data):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(data).infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise UnreadableError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB; split it")
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise UnreadableError(f"it is not a readable spreadsheet ({error}); save it again as xlsx or CSV") from error
    return [[[_cell_text(cell) for cell in row] for row in sheet] for sheet in sheets]


def _cell_text(cell: object) -> str:
    # Spreadsheets hold every number as a float, so the id 17 would otherwise become "17.0".
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _delimited(text: str) -> Table:
    first_line, _, rest = text.partition("\n")
    if first_line.lower().startswith("sep=") and len(first_line) == len("sep=;"):  # Excel's own hint
        separator, text = first_line[-1], rest
    else:
        sample = text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES]
        separator = max(SEPARATORS, key=lambda candidate: _regularity(sample, candidate))
    if separator == "\t":
        try:
            return list(csv.reader(io.StringIO(text), delimiter="\t", strict=True))
        except csv.Error:  # TSV written by a program has no quoting, so its quotation marks are text
            return [line.split("\t") for line in text.split("\n")]
    return _quoted(text, separator)


def _quoted(text: str, separator: str) -> Table:
    # The added last line is swallowed by a cell whose quotation mark is never closed.
    reader = csv.reader(io.StringIO(text + "\nend"), delimiter=separator, skipinitialspace=True)
    rows: Table = []
    first_line = next_line = 1
    try:
        for row in reader:
            rows.append(row)
            first_line, next_line = next_line, reader.line_num + 1
    except csv.Error as error:
        raise UnreadableError(f"line {next_line}: {error}; look for a quotation mark that is not closed") from error
    if rows.pop() != ["end"]:
        raise UnreadableError(f"line {first_line} has a quotation mark that is never closed; close or remove it")
    return rows


def _regularity(lines: list[str], separator: str) -> float:
    """The share of rows that split, with credit for splitting evenly."""
    try:
        rows = [row for row in csv.reader((f"{line}\n" for line in lines), delimiter=separator) if row]
    except csv.Error:
        return 0
    split = [count for width, count in Counter(map(len, rows)).items() if width > 1]
    return (max(split, default=0) + 2 * sum(split)) / max(len(rows), 1)
