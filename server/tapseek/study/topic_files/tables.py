"""Topics from a table, with their targets in the table itself or in qrels."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tapseek.errors import UnreadableError
from tapseek.media.columns import Row
from tapseek.search.topics import ITEM, QRELS_HEADINGS, qrels_rows, relevance, topic_rows
from tapseek.study.topic_files.parts import make_topic
from tapseek.study.topics import Topic

HINTS = range(1, 10)
HINT_SECONDS = 60.0
SPAN = ("start", "end")
OPTIONAL_HEADINGS = {
    "kind": "kind",
    "item": ITEM,
    **{bound: QRELS_HEADINGS[bound] for bound in SPAN},
    "answer": "answer answers",
    "every": "hintevery hintseconds",
    **{f"hint{number}": f"hint{number}" + " hint" * (number == 1) for number in HINTS},
}
KINDS = {
    **dict.fromkeys(["text", "textual", "kis"], "text"),
    **dict.fromkeys(["visual", "clip", "photo"], "visual"),
    **dict.fromkeys(["adhoc", "avs"], "adhoc"),
    **dict.fromkeys(["question", "qa"], "question"),
}

Targets = Mapping[str, Sequence[dict[str, Any]]]


def qrels_targets(path: Path) -> Targets:
    """The right answers, by topic."""
    targets: dict[str, list[dict[str, Any]]] = {}
    for row in qrels_rows(path):
        if relevance(row) > 0:
            targets.setdefault(row["topic"], []).append(_target(row))
    return targets


def table_topics(path: Path, targets: Targets) -> list[Topic]:
    return [_topic(row, targets.get(row["topic"], [])) for row in topic_rows(path, OPTIONAL_HEADINGS)]


def _topic(row: Row, judged: Sequence[dict[str, Any]]) -> Topic:
    targets = [_target(row)] if "item" in row else []
    targets += [target for target in judged if target not in targets]
    if any(bound in row for bound in SPAN) and "item" not in row:
        targets = [{**_target({**row, "item": target["item"]}), **target} for target in targets]
    answers = [answer.strip() for answer in row.get("answer", "").split("|") if answer.strip()]
    written = row.get("kind", "question" if answers else "text")
    kind = KINDS.get(re.sub(r"\W", "", written.casefold()))
    if kind is None:
        raise UnreadableError(f"topic {row['topic']} has the kind {written!r}; use text, visual, adhoc or question")
    shown = targets[0] if kind == "visual" and targets else None
    return make_topic(row["topic"], _texts(row), kind=kind, targets=targets, shown=shown, answers=answers)


def _texts(row: Row) -> list[tuple[float, str]]:
    """A hint may restate the text so far, as competitions' do, or give only what is new."""
    every = _seconds(row, "every") if "every" in row else HINT_SECONDS
    if not every:
        raise UnreadableError(f"topic {row['topic']} has 0 seconds between hints; put those hints in its text")
    texts = [(0.0, row.get("text", ""))]
    for number in HINTS:
        if hint := row.get(f"hint{number}"):
            so_far = texts[-1][1]
            stop = "." if so_far[-1:].isalnum() and hint[0].isupper() else ""
            texts.append((number * every, hint if hint.startswith(so_far.rstrip(".")) else f"{so_far}{stop} {hint}"))
    return texts


def _target(row: Row) -> dict[str, Any]:
    if all(re.fullmatch(r"\d+:\d\d:00", row.get(bound, "")) for bound in SPAN):
        raise UnreadableError(
            f"topic {row['topic']} ends at {row['end']}, which may be minutes and seconds that a spreadsheet took "
            "for hours and minutes; write the range in seconds"
        )
    return {"item": row["item"], **{bound: _seconds(row, bound) for bound in SPAN if bound in row}}


def _seconds(row: Row, field: str) -> float:
    written = row[field]
    match = re.fullmatch(r"((?:\d+:){0,2}\d+(?:[.,]\d+)?(?:[Ee][-+]?\d\d?)?) ?s?", written)
    if not match or re.fullmatch(r"[1-9]\d{0,2},\d{3}", written):  # 1,500 could be either
        raise UnreadableError(f"topic {row['topic']} has the time {written!r}; write seconds as 75.5 or 1:15.5")
    parts = reversed(match[1].replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))
