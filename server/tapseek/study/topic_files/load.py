"""One way in for every kind of topic file."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tapseek.errors import UnreadableError
from tapseek.media.columns import naming
from tapseek.media.file_types import TABLES
from tapseek.media.text_files import read_text
from tapseek.search.topics import ItemNames
from tapseek.study.topic_files import archives
from tapseek.study.topic_files.dres import dres_topics
from tapseek.study.topic_files.tables import Targets, qrels_targets, table_topics
from tapseek.study.topics import Target, Topic


def load_topics(path: Path, qrels: Path | None = None, names: Iterable[str] = ()) -> list[Topic]:
    """Read a table, a DRES export or a VBS or LSC topic file. `qrels` gives targets to the topics of a table.

    With `names`, the collection's item names, targets are spelt as the collection spells them. Whether the
    collection holds them is for the caller to check.
    """
    targets: Targets = {}
    if qrels:
        with naming(qrels):
            targets = qrels_targets(qrels)
    with naming(path):
        topics = _read(path, targets)
        if not topics:
            raise UnreadableError("it has no topics")
        topic_id, uses = Counter(topic.id for topic in topics).most_common(1)[0]
        if uses > 1:
            raise UnreadableError(f"the task name {topic_id} is used {uses} times; give each task its own")
    known = ItemNames(names)
    return [_with_item_names(topic, known) for topic in topics]


def _read(path: Path, targets: Targets) -> list[Topic]:
    suffix = path.suffix.lower()
    text = "" if suffix in TABLES else read_text(path)
    if suffix in (".json", ".jsonl"):
        read = _json_topics
    elif archives.is_lsc_text(text):
        read = archives.lsc_text_topics
    else:
        return table_topics(path, targets)
    if targets:
        raise UnreadableError("it names its own targets; leave out the qrels")
    return read(text)


def _json_topics(text: str) -> list[Topic]:
    try:
        if '"videoRanges"' in text.lstrip().partition("\n")[0]:
            return archives.vbs_2020_topics([json.loads(line) for line in text.split("\n") if line.strip()])
        content = json.loads(text)
        return archives.vbs_textual_topics(content) if isinstance(content, list) else dres_topics(content)
    except json.JSONDecodeError as error:
        raise UnreadableError(f"it is not valid JSON (line {error.lineno}: {error.msg}); export it again") from error
    except (AttributeError, ArithmeticError, KeyError, RecursionError, TypeError, ValueError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a value has the wrong form"
        raise UnreadableError(f"it is not a DRES export or a list of VBS queries ({fault})") from error


def _with_item_names(topic: Topic, known: ItemNames) -> Topic:
    def renamed(target: Target) -> Target:
        return target.model_copy(update={"item": known.resolve(target.item)})

    targets = list(dict.fromkeys(map(renamed, topic.targets)))
    return topic.model_copy(update={"targets": targets, "shown": topic.shown and renamed(topic.shown)})
