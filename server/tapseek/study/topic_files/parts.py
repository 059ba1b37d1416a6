"""What all the readers of topic files share."""

from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from tapseek.errors import UnreadableError
from tapseek.study.topics import Topic


def make_topic(topic_id: str, texts: Iterable[tuple[float, str]], **fields: Any) -> Topic:
    """Build a topic from (second, whole description) pairs and Topic's other fields, or say what is wrong with it."""
    timed = {at: text.strip() for at, text in texts if text.strip()}
    text = timed.pop(0, "")
    hints = [{"at": at, "text": timed[at]} for at in sorted(timed)]
    try:
        return Topic.model_validate({"id": topic_id, "text": text, "hints": hints, **fields})
    except ValidationError as error:
        first = error.errors()[0]
        field = "" if first["type"] == "value_error" else f"{first['loc'][-1]}: "
        raise UnreadableError(f"topic {topic_id}: {field}{first['msg'].removeprefix('Value error, ')}") from None
