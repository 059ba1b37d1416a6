"""Scores a searcher's rankings against relevance judgements."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from tapseek.errors import TapseekError
from tapseek.search.query import Query, Strategy
from tapseek.search.searcher import Searcher
from tapseek.search.timings import Timings
from tapseek.search.topics import read_qrels, read_topics

MEASURES = ("R@1", "R@5", "R@10", "R@100", "RR", "AP", "P@10", "nDCG@10")
RUN_DEPTH = 1000

Run = dict[str, list[str]]  # for each topic, item names from best to worst
Qrels = Mapping[str, Mapping[str, int]]

logger = logging.getLogger(__name__)


def evaluate(
    searcher: Searcher,
    topics: str | os.PathLike[str],
    qrels: str | os.PathLike[str],
    run_file: str | os.PathLike[str] | None = None,
    track: Callable[[list[tuple[str, str]]], Iterable[tuple[str, str]]] = iter,
    strategy: Strategy = "fusion",
) -> dict[str, float]:
    """Search for every topic in a file and score the rankings. `track` may wrap the topics in a progress bar."""
    texts, judgements = read_test_set(searcher, Path(topics), Path(qrels))
    run = make_run(searcher, track(list(texts.items())), strategy)
    if run_file:
        Path(run_file).write_text(trec_run(run), encoding="utf-8")
    return score_run(run, judgements)


def read_test_set(searcher: Searcher, topics: Path, qrels: Path) -> tuple[dict[str, str], Qrels]:
    """Topics and judgements that fit each other and the collection, since a mismatch would pass for a poor score."""
    names = set(searcher.generation.names.values())
    texts, judgements = read_topics(topics), read_qrels(qrels, names)
    if not (judged := [topic for topic in texts if topic in judgements]):
        raise TapseekError(f"{topics} and {qrels} have no topic id in common.")
    lost = [topic for topic in judged if names.isdisjoint(judgements[topic])]
    if len(lost) == len(judged):
        example = next(iter(judgements[lost[0]]))
        raise TapseekError(f"None of the items in {qrels}, such as {example!r}, is in this collection.")
    if lost:
        logger.warning(
            "%d topics, such as %s, name no item of this collection and count as misses.", len(lost), lost[0]
        )
    if len(judged) < len(texts):
        logger.warning("%d topics have no judgements and are not scored.", len(texts) - len(judged))
    return texts, judgements


def make_run(searcher: Searcher, topics: Iterable[tuple[str, str]], strategy: Strategy = "fusion") -> Run:
    """Ranks items, never events, since judgements name items."""
    generation = searcher.generation
    names = generation.names
    run = {}
    for topic, text in topics:
        timings = Timings()
        query = Query(text=text, group="item", strategy=strategy)
        hits = searcher.ranking(query, generation, timings).page(0, RUN_DEPTH, timings)
        run[topic] = [names[item] for item in generation.layout.item[[hit.keyframe for hit in hits]].tolist()]
    return run


def score_run(run: Run, qrels: Qrels, measures: Sequence[str] = MEASURES) -> dict[str, float]:
    """Means over the run's topics that have judgements, as fractions, and the number of those topics."""
    import ir_measures

    judged = {topic: dict(qrels[topic]) for topic in run if topic in qrels}
    # Scores from ranks, or the evaluator would reorder tied results by name.
    ranked = {topic: {name: -float(rank) for rank, name in enumerate(run[topic])} for topic in judged}
    parsed = {name: ir_measures.parse_measure(name) for name in measures}
    means = ir_measures.calc_aggregate(parsed.values(), judged, ranked)
    return {"topics": len(judged), **{name: means[measure] for name, measure in parsed.items()}}


def one_word(name: str, separators: str = r"\s") -> str:
    """Run formats have no quoting, so a separator inside a name is percent-encoded."""
    return re.sub(separators, lambda match: quote(match[0]), name)


def trec_run(run: Run, tag: str = "tapseek") -> str:
    return "".join(
        f"{one_word(topic)} Q0 {one_word(name)} {rank} {len(names) - rank + 1} {tag}\n"
        for topic, names in run.items()
        for rank, name in enumerate(names, 1)
    )
