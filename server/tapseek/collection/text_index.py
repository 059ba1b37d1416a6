"""The metadata, speech, phonetic and on-screen text indexes, kept in immutable segments of passages."""

import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tapseek.collection import terrier
from tapseek.collection.arrays import building, load_arrays, save_arrays
from tapseek.collection.manifest import Span, with_new_span
from tapseek.collection.postings import Matches, Postings, read_documents, write_postings
from tapseek.collection.settings import Settings
from tapseek.collection.terms import INDEXES, STOP_WORDS, WORD
from tapseek.errors import TapseekError

# Each hit that Terrier returns crosses into Python. Past this size that slows a search noticeably.
MOST_PASSAGES_FOR_TERRIER = 100_000


def wants_terrier(settings: Settings, spans: Sequence[Span]) -> bool:
    if settings.text_engine == "auto":
        return terrier.has_java() and sum(span.count for span in spans) <= MOST_PASSAGES_FOR_TERRIER
    return settings.text_engine == "terrier"


def update_segments(
    home: Path, catalog: sqlite3.Connection, old: Sequence[Span], settings: Settings, finished: bool
) -> list[Span]:
    """Build segments for new passages, and again for those that lost some. Passages are never edited in place."""

    def measure(start: int, stop: int) -> Span:
        (count,) = catalog.execute("SELECT count(*) FROM passages WHERE id >= ? AND id < ?", [start, stop]).fetchone()
        return Span(start=start, stop=stop, count=count)

    (last,) = catalog.execute("SELECT ifnull(max(id), 0) FROM passages").fetchone()
    spans = [span for before in old if (span := measure(before.start, before.stop)).count]
    if (new := measure(spans[-1].stop if spans else 0, last + 1)).count:
        spans = with_new_span(spans, new)
    for span in spans:
        if not (home / span.name).exists():
            _write_segment(home / span.name, catalog, span)
    if not wants_terrier(settings, spans):
        return spans
    missing, is_optional = _missing_from_terrier(home, spans), settings.text_engine == "auto"
    # Unfinished segments will soon be merged, so the built-in engine serves them. Workers run while the JVM starts.
    if is_optional and not (missing and (old or finished) and terrier.can_start() and finished):
        return spans
    for folder in missing:
        with building(folder / "terrier") as partial:
            terrier.build_index(partial, read_documents(folder))
    return spans


class TextIndex:
    """One of the indexes. `passage`, `item` and `keyframe` say what each document is; -1 stands for a whole item."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.postings = Postings(folders)
        anchors = np.concatenate([np.empty((0, 3), np.int32), *(np.load(f / "anchors.npy") for f in folders)])
        self.passage, self.item, self.keyframe = np.ascontiguousarray(anchors.T)
        self._terrier = terrier.TerrierIndex([folder / "terrier" for folder in folders])

    def retrieve(self, query: Mapping[str, int], settings: Settings, engine: str) -> Matches:
        # A query that matches nothing need not wait for the JVM.
        matches = engine == "terrier" and any(len(self.postings.of(term)[0]) for term in query)
        if matches and (settings.text_engine == "terrier" or terrier.can_start()):
            return self._terrier.retrieve(query, settings.weighting_model)
        return self.postings.retrieve(query, settings.weighting_model)


class TextIndexes:
    def __init__(self, home: Path, spans: Sequence[Span]) -> None:
        self._spans = spans
        self._in_terrier = not _missing_from_terrier(home, spans)
        self._vocabularies = [load_arrays(home / span.name) for span in spans]
        self.by_name = {
            name: TextIndex([folder for span in spans if (folder := home / span.name / name).exists()])
            for name in INDEXES
        }

    def engine(self, settings: Settings) -> str:
        if settings.text_engine == "terrier" and not self._in_terrier:
            raise TapseekError("This collection has no Terrier index yet. Run `tapseek index` again to build it.")
        return "terrier" if self._in_terrier and wants_terrier(settings, self._spans) else "builtin"

    def completions(self, prefix: str, count: int) -> list[str]:
        """The collection's most used words that start with `prefix`."""
        uses: Counter[str] = Counter()
        for vocabulary in self._vocabularies:
            bounds = np.array([prefix[:_WORD_LENGTH], prefix[: _WORD_LENGTH - 1] + "\U0010ffff"], _WORD_TYPE)
            found = slice(*vocabulary["words"].searchsorted(bounds))
            words, counts = vocabulary["words"][found], vocabulary["uses"][found]
            most = np.argsort(-counts, kind="stable")[: 4 * count]
            uses.update(dict(zip(words[most].tolist(), counts[most].tolist(), strict=True)))
        return sorted(uses, key=lambda word: (-uses[word], word))[:count]


_WORD_LENGTH = 24
_WORD_TYPE = f"U{_WORD_LENGTH}"


def _missing_from_terrier(home: Path, spans: Sequence[Span]) -> list[Path]:
    folders = [home / span.name / name for span in spans for name in INDEXES]
    return [folder for folder in folders if folder.exists() and not (folder / "terrier").exists()]


def _write_segment(folder: Path, catalog: sqlite3.Connection, span: Span) -> None:
    def passages(columns: str, fields: Sequence[str]) -> sqlite3.Cursor:
        where = f"id >= ? AND id < ? AND field IN ({', '.join('?' * len(fields))})"
        return catalog.execute(
            f"SELECT {columns} FROM passages WHERE {where} ORDER BY id", [span.start, span.stop, *fields]
        )

    with building(folder) as partial:
        for name, (fields, terms) in INDEXES.items():
            _write_index(partial / name, passages("id, item, keyframe, text", fields), terms)
        save_arrays(partial, _vocabulary(passages("text", ("metadata", "speech"))))


def _write_index(folder: Path, passages: sqlite3.Cursor, terms: Callable[[str], list[str]]) -> None:
    """Passages without terms are left out, and so is an index of nothing else, which Terrier cannot build."""
    anchors = array("i")

    def documents() -> Iterator[list[str]]:
        for *anchor, text in passages:
            if found := terms(text):
                anchors.extend(anchor)
                yield found

    remaining = documents()
    if first := next(remaining, None):
        write_postings(folder, chain([first], remaining))
        save_arrays(folder, {"anchors": np.array(anchors).reshape(-1, 3)})


def _vocabulary(passages: sqlite3.Cursor) -> dict[str, NDArray]:
    """Words as they were written, for suggestions."""
    uses: Counter[str] = Counter()
    for (text,) in passages:
        uses.update(set(WORD.findall(text.lower())))
    words = sorted(word for word in uses if 2 < len(word) <= _WORD_LENGTH and word.isalpha() and word not in STOP_WORDS)
    return {"words": np.array(words, _WORD_TYPE), "uses": np.array([uses[word] for word in words], np.int32)}
