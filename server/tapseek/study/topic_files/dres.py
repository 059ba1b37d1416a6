"""Tasks in the exports of DRES, the evaluation server of VBS and LSC: the layouts of 2020, 2022-23 and 2024 on."""

from typing import Any

from tapseek.errors import UnreadableError
from tapseek.study.topic_files.parts import make_topic
from tapseek.study.topics import Topic

Json = dict[str, Any]


def dres_topics(export: Json) -> list[Topic]:
    """Read a whole export, or its template alone. Hints that are outside files are left out."""
    wrappers = (export.get(key) for key in ("template", "description", "competitionDescription"))
    template = next((wrapper for wrapper in wrappers if isinstance(wrapper, dict)), export)
    task_types = {task_type["name"]: task_type for task_type in template.get("taskTypes", [])}
    return [_topic(task, task_types) for task in template["tasks"]]


def _topic(task: Json, task_types: dict[str, Json]) -> Topic:
    task_type = task["taskType"] if isinstance(task["taskType"], dict) else task_types.get(task["taskType"], {})
    written = task.get("targets") or [task.get("target") or {}]
    targets = [target for entry in written for target in _media(entry)]
    answers = [entry["target"] for entry in written if entry.get("type") == "TEXT"]
    answers += [text for entry in written for text in entry.get("targets", [])]
    if any(answer.startswith("\\") for answer in answers):
        answers = []  # a regular expression in Java's dialect, so a judge decides instead
    shown = next((media for hint in task["hints"] for media in _media(hint)), None)
    texts = [(hint.get("start") or 0, hint.get("description") or hint.get("text") or "") for hint in task["hints"]]

    if "AVS" in str(task_type.get("scoreOption") or task_type.get("score")):
        kind = "adhoc"
    elif not targets:
        kind = "question"
    else:
        kind = "visual" if shown else "text"
    return make_topic(
        task["name"], texts, kind=kind, shown=shown, targets=targets, answers=answers, seconds=task.get("duration")
    )


def _media(entry: Json) -> list[Json]:
    """The items or the range that a target or a hint names."""
    if "items" in entry:
        return [{"item": item["name"]} for item in entry["items"]]
    item = entry.get("item")
    if not item:
        return []
    span = entry.get("range") or entry.get("temporalRange")
    if not span:
        return [{"item": item["name"]}]
    return [{"item": item["name"], "start": _seconds(span["start"], item), "end": _seconds(span["end"], item)}]


def _seconds(point: Json, item: Json) -> float:
    if "millisecond" in point:
        return float(point["millisecond"]) / 1000
    value = point["value"]
    match point["unit"]:
        case "MILLISECONDS":
            return float(value) / 1000
        case "SECONDS":
            return float(value)
        case "FRAME_NUMBER":
            return float(value) / float(item["fps"])
        case "TIMECODE":  # [[[hours:]minutes:]seconds:]frames
            frames, *clock = (int(part) for part in reversed(value.split(":")))
            return sum(part * 60**place for place, part in enumerate(clock)) + frames / float(item["fps"])
    raise UnreadableError(f"the time unit {point['unit']!r} is not one of DRES's")
