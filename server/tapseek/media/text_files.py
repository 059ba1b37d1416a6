"""Text files in whatever encoding they were saved."""

import html
import re
from pathlib import Path

import chardet

from tapseek.errors import UnreadableError

MAX_TEXT_BYTES = 100_000_000
# A few accented letters fit a dozen old code pages equally well, so then only the commonest is considered.
MIN_EVIDENCE_BYTES = 100
USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

_ASCII = bytes(range(128))
_BREAK = re.compile(r"</?(?:br|p|div|li|tr|td|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>|<\d[\d:.]*>")


def read_bytes(path: Path) -> bytes:
    """The whole of a file that is meant to be small."""
    try:
        if path.stat().st_size > MAX_TEXT_BYTES:
            raise UnreadableError(f"it is larger than {MAX_TEXT_BYTES // 1_000_000} MB; split it")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from error


def read_text(path: Path) -> str:
    """The file's text, without a byte-order mark and with every line ending in a line feed."""
    data = read_bytes(path)
    candidates = USUAL_ENCODINGS if len(data.translate(None, _ASCII)) < MIN_EVIDENCE_BYTES else None
    encoding = chardet.detect(data, max_bytes=max(len(data), 1), include_encodings=candidates)["encoding"]
    if encoding is None:
        raise UnreadableError("it is not a text file; save it as UTF-8 text")
    return re.sub(r"\r+\n|\r", "\n", data.decode(encoding, errors="replace").lstrip("\ufeff"))


def plain_text(marked_up: str) -> str:
    """One line of words from text that may hold HTML or WebVTT tags and entities."""
    return " ".join(html.unescape(_TAG.sub("", _BREAK.sub(" ", marked_up))).split())
