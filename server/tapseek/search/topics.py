"""Topics, and the judgements (qrels) that say which items answer them."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from tapseek.errors import UnreadableError
from tapseek.media.columns import Row, named_rows, naming, quoted
from tapseek.media.file_types import MEDIA, SPREADSHEETS, split_name
from tapseek.media.sidecar_names import name_key
from tapseek.media.tables import Table, read_sheets
from tapseek.media.text_files import read_text

TOPIC = "topicid qid queryid taskid id topic num number no nr task name query"
ITEM = "item itemid docno docid doc document corpusid target video videoid image imageid photo file filename path"
TOPIC_HEADINGS = {
    "text": "text query querytext topictext text1 description question caption title topic",
    "topic": TOPIC,
}
QRELS_HEADINGS = {
    "topic": TOPIC,
    "item": ITEM,
    "relevance": "relevance rel relevant grade label judgement judgment score",
    "start": "start from starttime",
    "end": "end to endtime",
}
QRELS_LAYOUTS = [("topic", "item"), ("topic", "item", "relevance"), ("topic", "iteration", "item", "relevance")]
TREC_QREL = re.compile(r"([^\s,;|]+)\s+(Q?\d+)\s+([^\t]*[^\s])\s+(-?\d+)")  # the item's name may hold spaces
WORDS_FOR_RELEVANCE = {"yes": 1, "true": 1, "no": 0, "false": 0}


def read_topics(path: Path) -> dict[str, str]:
    """Each topic's text, by id, from a table of the two."""
    with naming(path):
        rows = topic_rows(path)
        if empty := next((row for row in rows if "text" not in row), None):
            raise UnreadableError(f"topic {empty['topic']} has no text; give it one or remove the row")
        return {row["topic"]: row["text"] for row in rows}


def read_qrels(path: Path, names: Iterable[str] = ()) -> dict[str, dict[str, int]]:
    """The relevance of items, by topic and item name. Pass the collection's item names; see `ItemNames`."""
    known = ItemNames(names)
    qrels: dict[str, dict[str, int]] = {}
    with naming(path):
        for row in qrels_rows(path):
            judged, item, grade = qrels.setdefault(row["topic"], {}), known.resolve(row["item"]), relevance(row)
            if judged.setdefault(item, grade) != grade and "start" not in row:
                raise UnreadableError(f"topic {row['topic']} judges {item} twice, differently; remove one row")
            judged[item] = max(judged[item], grade)
    return qrels


class ItemNames:
    """Turns a stem, a file name or a path into an item's name.

    Without the collection's names it gives the stem. With them it also tells apart files that share a stem, and
    restores letter case and the leading zeros that a spreadsheet drops.
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names = set(names)

    @cached_property
    def _alike(self) -> dict[str, list[str]]:
        alike: dict[str, list[str]] = {}
        for name in self._names:
            for key in {_loose(name), _loose(_stem(name))}:
                alike.setdefault(key, []).append(name)
        return alike

    def resolve(self, written: str) -> str:
        parts = re.split(r"[/\\]", written)
        endings = ["/".join(parts[first:]) for first in range(len(parts))]
        forms = [form for ending in endings for form in (ending, _stem(ending))]
        for form in [written, *forms]:
            if form in self._names:
                return form
        for form in forms:
            if len(alike := self._alike.get(_loose(form), [])) == 1:
                return alike[0]
        return _stem(parts[-1])


def topic_rows(path: Path, optional: Mapping[str, str] | None = None) -> list[Row]:
    """One row for each topic, with `topic`, `text` if it has one, and the fields of the `optional` headings."""
    rows: dict[str, Row] = {}
    for row in named_rows(read_sheets(path), {**TOPIC_HEADINGS, **(optional or {})}, [("topic", "text")]):
        if "topic" not in row:
            raise UnreadableError(f"the row {quoted(row)} has no topic id; give it one")
        if rows.setdefault(row["topic"], row) != row:
            raise UnreadableError(f"the topic id {row['topic']} is used twice; give each topic its own")
    if not rows:
        raise UnreadableError("it has no topics below its header")
    if all(" " in topic and " " not in row.get("text", " ") for topic, row in rows.items()):
        raise UnreadableError("its ids look like sentences and its texts like ids; put the ids first")
    return list(rows.values())


def qrels_rows(path: Path) -> list[Row]:
    """One row for each judgement, with `topic` and `item`, and perhaps `relevance`, `start` and `end`."""
    rows = named_rows(_qrels_sheets(path), QRELS_HEADINGS, QRELS_LAYOUTS)
    if partial := next((row for row in rows if not {"topic", "item"} <= set(row)), None):
        raise UnreadableError(f"the row {quoted(partial)} needs both a topic id and an item")
    if not rows:
        raise UnreadableError("it has no judgements below its header")
    graded = any("relevance" in row for row in rows)
    if graded and (blank := next((row for row in rows if "relevance" not in row), None)):
        raise UnreadableError(f"the row {quoted(blank)} has no relevance; write 1 for a right answer, or 0")
    return rows


def relevance(row: Row) -> int:
    written = row.get("relevance", "1").casefold()
    with suppress(ValueError):
        if (grade := float(written.replace(",", "."))).is_integer():
            return int(grade)
    if written in WORDS_FOR_RELEVANCE:
        return WORDS_FOR_RELEVANCE[written]
    raise UnreadableError(
        f"the relevance in the row {quoted(row)} is not a whole number; "
        "if that column is something else, add the header topic, item, relevance"
    )


def _qrels_sheets(path: Path) -> list[Table]:
    if path.suffix.lower() not in SPREADSHEETS:
        lines = [line.strip() for line in read_text(path).split("\n") if line.strip()]
        matches = [TREC_QREL.fullmatch(line) for line in lines]
        if 2 * sum(map(bool, matches)) > len(lines) or not re.search(r"[\t,;|]", "".join(lines)):
            return [[_trec_cells(line, match) for line, match in zip(lines, matches, strict=True)]]
    return read_sheets(path)


def _trec_cells(line: str, match: re.Match[str] | None) -> list[str]:
    return [line] if line.startswith("# ") else list(match.groups()) if match else line.split()


def _stem(name: str) -> str:
    stem, suffix = split_name(name)
    return stem if suffix in MEDIA else name


def _loose(name: str) -> str:
    return name.lstrip("0") if name.isdecimal() else name_key(name)
