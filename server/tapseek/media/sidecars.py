"""Gathers what sidecars, embedded tags and the file name say about a file."""

import math
import re
from collections.abc import Iterable
from functools import reduce
from pathlib import Path

from tapseek.errors import UnreadableError
from tapseek.media import container as recordings
from tapseek.media.capture import capture_in_name, completed
from tapseek.media.file_types import FRAME_LISTS, SUBTITLES, TABLES
from tapseek.media.json_sidecars import read_json_sidecar
from tapseek.media.lifelog_tables import is_lifelog_table, lifelog_rows
from tapseek.media.photo import photo_words
from tapseek.media.records import Cue, Description, Facts, MediaFile
from tapseek.media.shot_lists import read_frame_list, read_shot_table
from tapseek.media.sidecar_names import name_key
from tapseek.media.subtitles import MAX_TRACKS, embedded_subtitles, read_subtitles
from tapseek.media.tracks import read_tracks
from tapseek.media.user_tables import rows_for
from tapseek.media.xml_sidecars import read_xml_sidecar

MAX_TITLE_CHARACTERS = 500
MAX_DESCRIPTION_CHARACTERS = 20_000
MAX_TAGS = 500
MAX_PLACE_CHARACTERS = 100

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # JSON can hold halves of a character, which SQLite refuses


def describe(file: MediaFile, facts: Facts) -> Description:
    """A user's table comes before other sidecars, and those before the file's own tags.

    A sidecar that cannot be read is listed among the problems, and costs nothing else.
    """
    parts: list[Description] = []
    shot_words: dict[int, str] = {}
    problems = []
    lifelog = [
        path for path in file.sidecars if path.suffix.lower() in TABLES and is_lifelog_table(path, file.sidecar_stamp)
    ]
    for path in _in_order_of_trust(tuple(path for path in file.sidecars if path not in lifelog)):
        try:
            for part in _read(path, file, facts):
                if isinstance(part, dict):
                    shot_words = part
                else:
                    parts.append(part)
        except UnreadableError as error:
            problems.append((path, str(error)))
    if lifelog:
        parts.append(lifelog_rows(file.path, lifelog))
    problems += [problem for part in parts for problem in part.problems]
    parts.append(photo_words(file.path) if facts.kind == "photo" else _embedded(file.path, parts))

    duration = facts.duration or 0.0
    starts = next((part.shot_starts for part in parts if part.shot_starts), ())
    cues = [*(cue for part in parts for cue in part.cues), *_shot_cues(shot_words, starts, duration)]
    captures = [*(part.capture for part in parts), capture_in_name(file.path.stem)]
    capture = reduce(completed, captures, facts.capture)
    if file.tracks and capture.lat is None:
        tracks = read_tracks(file.tracks, file.tracks_stamp)
        capture = completed(capture, tracks.locate(capture))
        problems += tracks.problems
    description = "\n".join(_distinct(part.description for part in parts))
    return Description(
        title=next(iter(_distinct(part.title for part in parts)), "")[:MAX_TITLE_CHARACTERS],
        description=description[:MAX_DESCRIPTION_CHARACTERS],
        tags=tuple(_distinct(tag[:MAX_TITLE_CHARACTERS] for part in parts for tag in part.tags)[:MAX_TAGS]),
        capture=capture,
        cues=_within(cues, duration),
        shot_starts=tuple(sorted({start for start in starts if 0 <= start < duration})),
        problems=tuple(problems),
        place=next(iter(_distinct(part.place for part in parts)), "")[:MAX_PLACE_CHARACTERS],
    )


def _in_order_of_trust(sidecars: tuple[Path, ...]) -> list[Path]:
    tables = [path for path in reversed(sidecars) if path.suffix.lower() in TABLES]  # the nearest first
    subtitles = [path for path in sidecars if path.suffix.lower() in SUBTITLES]
    others = [path for path in sidecars if path not in tables and path not in subtitles]
    # "talk.srt" and "talk.vtt" are one track. Of many languages, the original and English are the likeliest queries.
    tracks = {path.stem: path for path in reversed(subtitles)}
    shortest = min(map(len, tracks), default=0)
    ranked = sorted(tracks, key=lambda stem: (not re.search(r"\.en\b|-orig$", stem), len(stem) > shortest, stem))
    return [*tables, *others, *(tracks[stem] for stem in ranked[:MAX_TRACKS])]


def _read(path: Path, file: MediaFile, facts: Facts) -> list[Description | dict[int, str]]:
    suffix = path.suffix.lower()
    if suffix == ".json":
        return [read_json_sidecar(path)]
    if suffix == ".xml":
        return [read_xml_sidecar(path)]
    if suffix in TABLES:
        is_own = suffix == ".tsv" and name_key(path.stem) == name_key(file.path.stem)
        starts = read_shot_table(path) if is_own else ()
        return [Description(shot_starts=starts)] if starts else list(rows_for(file.path, path))
    if facts.kind == "photo":
        return []
    if suffix in FRAME_LISTS:
        return [Description(shot_starts=read_frame_list(path, file.path))]
    return [Description(cues=tuple(read_subtitles(path)))]


def _embedded(path: Path, sidecars: list[Description]) -> Description:
    with recordings.open_recording(path) as container:
        audio = recordings.audio_stream(container)
        # Ogg keeps its tags on the stream; elsewhere a stream's title is a label such as "Stereo".
        metadata = audio.metadata if audio and container.format.name == "ogg" else container.metadata
        tags = {key.lower().removeprefix("com.apple.quicktime."): value for key, value in metadata.items()}
        # Collecting a text track means reading through the whole file.
        cues = () if any(part.cues for part in sidecars) else tuple(embedded_subtitles(container))
    names = [tags.get(key, "") for key in ("artist", "album", "show", "genre")]
    return Description(
        title=tags.get("title", ""),
        description=tags.get("description") or tags.get("synopsis") or tags.get("comment", ""),
        tags=(*names, *tags.get("keywords", "").split(",")),
        cues=cues,
    )


def _shot_cues(words: dict[int, str], starts: tuple[float, ...], duration: float) -> list[Cue]:
    """Shots are numbered from 1. Without the master shots, the words can only be given to the whole video."""
    if words and not starts:
        return [Cue(0.0, duration, " ".join(words[number] for number in sorted(words)))]
    edges = (*starts, duration)
    return [Cue(edges[number - 1], edges[number], text) for number, text in words.items() if 0 < number < len(edges)]


def _within(cues: list[Cue], duration: float) -> tuple[Cue, ...]:
    """Cues can run past the end of the recording. Their words are kept, at its last instant."""
    timed = sorted((cue for cue in cues if math.isfinite(cue.end - cue.start)), key=lambda cue: cue.start)
    clipped = (Cue(min(cue.start, duration), min(cue.end, duration), _storable(cue.text)) for cue in timed)
    return tuple(dict.fromkeys(cue for cue in clipped if cue.text and duration))


def _distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_storable, texts))))


def _storable(text: str) -> str:
    return _UNSTORABLE.sub("", text).replace("\N{NO-BREAK SPACE}", " ").strip()
