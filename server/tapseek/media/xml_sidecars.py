"""Sidecars in XML: archive.org records, MPEG-7 master shots and LIMSI transcripts."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from tapseek.errors import UnreadableError
from tapseek.media.cues import cues_from_words
from tapseek.media.records import Cue, Description
from tapseek.media.text_files import plain_text, read_text

_TIME_POINT = re.compile(r"T(\d+):(\d+):(\d+)(?::(\d+)F([1-9]\d*))?")


def read_xml_sidecar(path: Path) -> Description:
    """Empty for any other kind of XML."""
    try:
        root = ElementTree.fromstring(read_text(path).lstrip())
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2].lower()
        reader = {"metadata": _archive_record, "mpeg7": _master_shots, "audiodoc": _transcript}.get(root.tag)
        return reader(root) if reader else Description()
    except (ElementTree.ParseError, ValueError) as error:
        raise UnreadableError(f"it is not valid XML of its kind ({error})") from error


def _archive_record(root: Element) -> Description:
    def texts(tag: str) -> list[str]:
        return [plain_text("".join(element.itertext())) for element in root.findall(tag)]

    subjects = [subject.strip() for joined in texts("subject") for subject in joined.split(";")]
    return Description(" ".join(texts("title")), " ".join(texts("description")), (*subjects, *texts("creator")))


def _master_shots(root: Element) -> Description:
    starts = []
    # Segments nested deeper are parts of a shot.
    for point in root.iterfind(".//video/temporaldecomposition/videosegment/mediatime/mediatimepoint"):
        match = _TIME_POINT.search(point.text or "")
        if match is None:
            raise ValueError(f"{point.text!r} is not a time point such as T00:01:02:15F30")
        hours, minutes, seconds = map(int, match.groups()[:3])
        starts.append(hours * 3600 + minutes * 60 + seconds + int(match[4] or 0) / int(match[5] or 1))
    return Description(shot_starts=tuple(starts))


def _transcript(root: Element) -> Description:
    words = []
    for word in root.iter("word"):
        text, start = (word.text or "").strip(), float(word.get("stime", ""))
        if text and not text.startswith(("{", "[")):  # breaths and fillers
            words.append(Cue(start, start + float(word.get("dur", 0)), text))
    return Description(cues=tuple(cues_from_words(sorted(words, key=lambda word: word.start))))
