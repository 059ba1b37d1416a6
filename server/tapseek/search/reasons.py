"""Says why each result matched: which lists lifted it, and on which words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np

from tapseek.collection import terms
from tapseek.collection.arrays import Ids, Scores
from tapseek.collection.generation import Generation
from tapseek.search.boolean import FormulaSource
from tapseek.search.ranking import Hit
from tapseek.search.reply import Reason
from tapseek.search.sources.regions import RegionSource
from tapseek.search.sources.source import Source
from tapseek.search.sources.text import TextSource

SMALLEST_SHARE = 0.03
SNIPPET_LENGTH, SNIPPET_LEAD = 140, 40


def reasons(generation: Generation, hits: Sequence[Hit]) -> list[list[Reason]]:
    runs = groupby(hits, lambda hit: hit.sources)
    return [why for sources, run in runs for why in _reasons(generation, sources, list(run))]


def _reasons(generation: Generation, sources: Sequence[Source], hits: Sequence[Hit]) -> list[list[Reason]]:
    why: list[dict[tuple[str, str], Reason]] = [{} for _ in hits]
    if not sources:
        return [[] for _ in hits]
    keyframes = np.array([hit.keyframe for hit in hits])
    items = generation.layout.item[keyframes].tolist()
    parts = np.maximum([hit.parts for hit in hits], 0)
    shares = parts / np.maximum(parts.sum(axis=1, keepdims=True), 1e-9)
    for source, column in _opened(zip(sources, shares.T, strict=True), keyframes):
        ranks = np.flatnonzero(column >= SMALLEST_SHARE)
        passages: dict[int, int] = source.passages(keyframes[ranks]) if isinstance(source, TextSource) else {}
        texts = generation.catalog.passages(passages.values()) if passages else {}
        regions = source.regions(keyframes[ranks]) if isinstance(source, RegionSource) else [None] * len(ranks)
        for rank, region in zip(ranks.tolist(), regions, strict=True):
            # Where no patch beats the whole picture, the region list only says what the visual one does.
            reason: Reason = {"source": "visual" if source.name == "region" and not region else source.name, "share": 0}
            if region:
                reason["region"] = region
            if source.label:
                reason["text"] = source.label
            elif isinstance(source, TextSource) and (text := texts.get(passages.get(items[rank], -1))):
                reason["text"], reason["highlights"] = snippet(text, source)
            reason = why[rank].setdefault((reason["source"], reason.get("text", "")), reason)
            reason["share"] = round(reason["share"] + float(column[rank]), 3)
    return [_telling(list(found.values())) for found in why]


def _opened(shares: Iterable[tuple[Source, Scores]], keyframes: Ids) -> Iterator[tuple[Source, Scores]]:
    """A formula gives way to those of its lists that have words or a patch to show, and keeps the rest of its share."""
    for source, share in shares:
        grounds = source.grounds(keyframes) if isinstance(source, FormulaSource) else []
        shown = [(inner, share * part) for inner, part in grounds if isinstance(inner, TextSource | RegionSource)]
        yield from shown
        yield source, share - sum(part for _, part in shown)


def snippet(text: str, source: TextSource) -> tuple[str, list[tuple[int, int]]]:
    """The part of a passage with the most matching words, and where they stand in it."""
    wanted = set(source.wording.terms)

    def matches(word: str) -> bool:
        if source.name == "phonetic":
            return terms.sound(word) in wanted
        return terms.stem(word) in wanted or (source.name == "screen" and not wanted.isdisjoint(terms.trigrams(word)))

    def marks(line: str) -> list[tuple[int, int]]:
        return [word.span() for word in terms.WORD.finditer(line) if matches(terms.fold(word[0]))]

    lines = [text.replace("\n", " ")] if source.name == "screen" else text.splitlines()
    line, spans = max(((line, marks(line)) for line in lines), key=lambda marked: len(marked[1]))
    start = 0
    if len(line) > SNIPPET_LENGTH and spans:
        densest = max(spans[:50], key=lambda a: sum(a[0] <= b[0] < a[0] + SNIPPET_LENGTH - SNIPPET_LEAD for b in spans))
        start = (
            line.find(" ", densest[0] - SNIPPET_LEAD, densest[0]) + 1 or densest[0] if densest[0] > SNIPPET_LEAD else 0
        )
    stop = start + SNIPPET_LENGTH
    lead = "…" if start else ""
    shift = len(lead) - start
    shown = lead + line[start:stop] + ("…" if stop < len(line) else "")
    return shown, [(first + shift, last + shift) for first, last in spans if start <= first and last <= stop]


def _telling(found: list[Reason]) -> list[Reason]:
    """Strongest first. A word that matched as it is spelt also matches by sound, which tells nothing more."""
    spelt = {reason.get("text") for reason in found if reason["source"] != "phonetic"}
    telling = [reason for reason in found if reason["source"] != "phonetic" or reason.get("text") not in spelt]
    return sorted(telling, key=lambda reason: -reason["share"])
