"""Metadata in JSON: yt-dlp, V3C and Google Takeout. The layout is told by its keys."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from tapseek.errors import UnreadableError
from tapseek.media.capture import make_capture
from tapseek.media.records import Description
from tapseek.media.text_files import plain_text, read_text


def read_json_sidecar(path: Path) -> Description | dict[int, str]:
    """A description, or for V3C1's older transcripts the words of each shot by its number."""
    try:
        record = json.loads(read_text(path), strict=False)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"it is not valid JSON ({error})") from error
    if not isinstance(record, dict) or record.get("_type") == "playlist":
        return Description()
    if record and all(key.isdecimal() and len(key) < 10 and isinstance(words, str) for key, words in record.items()):
        return {int(key): words for key, words in record.items()}
    return _takeout(record) if "photoTakenTime" in record else _download(record)


def _takeout(record: dict[str, Any]) -> Description:
    # Its "title" is only the original file name.
    seconds = _number(record["photoTakenTime"], "timestamp")
    moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds) if seconds and abs(seconds) < 1e10 else None
    captures = [
        make_capture(moment, _number(record.get(key), "latitude"), _number(record.get(key), "longitude"))
        for key in ("geoData", "geoDataExif")
    ]
    return Description(
        description=_text(record.get("description")),
        tags=tuple(_texts(record.get("people"), "name")),
        capture=max(captures, key=lambda capture: capture.lat is not None),
    )


def _download(record: dict[str, Any]) -> Description:
    # The date of upload is not when it was filmed, so it is left out.
    description = _text(record.get("description"))
    tags = [
        *_texts(record.get("tags")),
        *(category.removeprefix("/categories/") for category in _texts(record.get("categories"))),
        *(name for key in ("channel", "uploader", "location") for name in _texts(record.get(key))),
        *_texts(record.get("chapters"), "title"),
    ]
    return Description(
        _text(record.get("title")), plain_text(description) if "v3cId" in record else description, tuple(tags)
    )


def _number(record: Any, key: str) -> float | None:
    try:
        return float(record[key])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None


def _text(value: Any) -> str:
    return str(value).strip() if isinstance(value, str | int | float) else ""


def _texts(values: Any, key: str = "name") -> list[str]:
    values = values if isinstance(values, list) else [values]
    return [text for value in values if (text := _text(value.get(key) if isinstance(value, dict) else value))]
