"""Topic files from the archives of the Video Browser Showdown and the Lifelog Search Challenge."""

import re
from typing import Any

from tapseek.study.topic_files.parts import make_topic
from tapseek.study.topics import Topic

VBS_HINT_SECONDS = 60  # these files give no times, so the competitions' usual ones apply
LSC_HINT_SECONDS = 30
LSC_IMAGE = re.compile(r"\w*\d{8}_\d{6}\w*")


def vbs_textual_topics(queries: list[dict[str, Any]]) -> list[Topic]:
    """The collected textual queries: a list of {query_name, hints, answer, videorange}."""
    return [
        make_topic(
            query["query_name"],
            [(place * VBS_HINT_SECONDS, text) for place, text in enumerate(query["hints"])],
            targets=[{"item": query["answer"], **{key: query["videorange"][key] / 1000 for key in ("start", "end")}}],
        )
        for query in queries
    ]


def vbs_2020_topics(tasks: list[dict[str, Any]]) -> list[Topic]:
    """One task a line. Ranges are in frames and no frame rate is given, so the target is the whole video."""
    topics = []
    for task in {task["name"]: task for task in tasks}.values():  # a task is listed again for each session it was in
        targets = [{"item": f"{span['videoNumber']:05d}"} for span in task["videoRanges"]]
        texts = [(hint["delay"], hint["text"]) for hint in task["textList"]]
        fields: dict[str, Any] = {"targets": targets}
        if task["type"].startswith("AVS"):
            fields, texts = {"kind": "adhoc"}, [(0, task["avsText"])]
        elif task["type"].startswith("KIS_Visual"):
            fields, texts = {"kind": "visual", "targets": targets, "shown": targets[0]}, []
        topics.append(make_topic(task["name"], texts, seconds=task["maxSearchTime"], **fields))
    return topics


def is_lsc_text(text: str) -> bool:
    """Whether the first block is an id, then hints, then image ids."""
    lines = next(iter(_blocks(text)), [])
    return len(lines) >= 3 and len(lines[0].split()) == 1 and bool(LSC_IMAGE.fullmatch(lines[-1]))


def lsc_text_topics(text: str) -> list[Topic]:
    topics = []
    for topic_id, *lines in _blocks(text):
        hints = [line for line in lines if not LSC_IMAGE.fullmatch(line)]
        targets = [{"item": line} for line in lines if LSC_IMAGE.fullmatch(line)]
        texts = [(place * LSC_HINT_SECONDS, hint) for place, hint in enumerate(hints)]
        topics.append(make_topic(topic_id, texts, targets=targets))
    return topics


def _blocks(text: str) -> list[list[str]]:
    blocks = re.split(r"\n\s*\n", "\n".join(text.splitlines()).strip())
    return [[line.strip() for line in block.splitlines()] for block in blocks if block]
