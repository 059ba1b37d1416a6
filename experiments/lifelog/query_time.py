"""Query-time segmentation: python experiments/lifelog/query_time.py -c DIR --topics F --qrels F

A true event is a run of relevant photos. A start or an end that is found within three minutes of a true one is right.
Every method has its parameters fitted on every third day, and is judged on the others.
Labels come from `tapseek label`.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from trials import Days, difference, experiment, matched, precision_recall, print_table

from tapseek.collection.diary import Diary
from tapseek.collection.segmentation import BREAK_SECONDS
from tapseek.collection.store import Collection
from tapseek.search.evaluation import read_test_set
from tapseek.search.lifelog.events import cut
from tapseek.search.searcher import Searcher

DEVIATIONS = (0.4, 0.5, 0.6, 1.0, 1.5, 2.0, 2.5, 3.0, 4.0)
WINDOW_MINUTES = (3, 5, 10, 15, 30)

Segments = tuple[NDArray, NDArray]  # which photos open a segment, and which are in one that is returned
Method = Callable[..., Segments]


def at_query_time(diary: Diary, scores: NDArray, deviations: float) -> Segments:
    return cut(diary, np.arange(len(scores)), scores, scores.mean(), deviations * scores.std())


def by_means(opens: NDArray, scores: NDArray, deviations: float) -> Segments:
    segment = np.cumsum(opens) - 1
    means = np.bincount(segment, scores) / np.bincount(segment)
    return opens, (means > scores.mean() + deviations * scores.std())[segment]


def by_jumps(diary: Diary, scores: NDArray, deviations: float) -> Segments:
    """The paper's own rule: a boundary wherever neighbouring scores differ by more than mean + K deviations."""
    jumps = np.abs(np.diff(scores, prepend=0))
    opens = (jumps > jumps.mean() + deviations * jumps.std()) | after_breaks(diary)
    return by_means(opens, scores, deviations)


def in_windows(diary: Diary, scores: NDArray, deviations: float, minutes: int, joined: bool = False) -> Segments:
    opens, returned = by_means(np.diff(diary.seconds // (60 * minutes), prepend=-1) != 0, scores, deviations)
    return runs(diary, returned) if joined else (opens, returned)


def without_query(diary: Diary, scores: NDArray, deviations: float) -> Segments:
    return by_means(np.diff(diary.event, prepend=-1) != 0, scores, deviations)


def after_breaks(diary: Diary) -> NDArray:
    return np.diff(diary.seconds, prepend=-np.inf) > BREAK_SECONDS


def runs(diary: Diary, chosen: NDArray) -> Segments:
    return np.diff(chosen, prepend=False) | after_breaks(diary), chosen


def judge(days: Days, topic: str, segments: Segments, among: NDArray) -> tuple[float, float, float]:
    diary = days.searcher.generation.diary

    def edges(opens: NDArray, returned: NDArray) -> list[NDArray]:
        return [diary.seconds[edge & returned & among] for edge in (opens, np.append(opens[1:], True))]

    found, true = edges(*segments), edges(*runs(diary, days.relevant[topic]))
    return precision_recall(sum(map(matched, found, true)), 2 * len(found[0]), 2 * len(true[0]))


def trial(days: Days, scores: dict[str, NDArray], method: Method, grid: Sequence[tuple]) -> tuple[tuple, NDArray]:
    """The parameters that do best on the fitting days, and then each topic's precision, recall and F1 on the rest."""
    diary = days.searcher.generation.diary

    def results(parameters: tuple, among: NDArray) -> NDArray:
        topics = [topic for topic in scores if (days.relevant[topic] & among).any()]
        return np.array([judge(days, topic, method(diary, scores[topic], *parameters), among) for topic in topics])

    best = max(grid, key=lambda parameters: results(parameters, days.fitting)[:, 2].mean())
    return best, results(best, ~days.fitting)


@experiment
def main(collection: Collection, topics: Path, qrels: Path) -> None:
    searcher = Searcher(collection)
    texts, judgements = read_test_set(searcher, topics, qrels)
    days, ks = Days.of(searcher, judgements), [(k,) for k in DEVIATIONS]
    header = ["", "Fitted", "Precision", "Recall", "F1"]

    def scored(**fields: str) -> dict[str, NDArray]:
        return {topic: days.scores(text=text, **fields) for topic, text in texts.items() if topic in judgements}

    def row(outcome: tuple[tuple, NDArray]) -> list[object]:
        return [", ".join(map(str, outcome[0])), *outcome[1].mean(axis=0).tolist()]

    rows = {
        f"BM25, {kind} annotation": row(trial(days, scored(strategy="keyword", annotations=kind), at_query_time, ks))
        for kind in ("automatic", "manual", "fused")
    }
    fused = scored(annotations="automatic")
    rows["Fusion, without labels"] = row(trial(days, fused, at_query_time, ks))
    rows["Fusion, with labels"] = row(trial(days, scored(), at_query_time, ks))
    print_table(f"Annotation ({len(searcher.annotations.labels)} labels)", header, rows)

    windows = list(product(DEVIATIONS, WINDOW_MINUTES))
    outcomes = {
        "Query-time events": trial(days, fused, at_query_time, ks),
        "The same, at the collection's K": trial(days, fused, at_query_time, [(searcher.settings.event_cut,)]),
        "Jumps between neighbours": trial(days, fused, by_jumps, ks),
        "Events found without a query": trial(days, fused, without_query, ks),
        "Fixed windows": trial(days, fused, in_windows, windows),
        "Fixed windows, neighbours joined": trial(days, fused, partial(in_windows, joined=True), windows),
    }
    print_table("Segmentation of the fused score, without labels", header, {k: row(v) for k, v in outcomes.items()})
    for name in ("Fixed windows", "Fixed windows, neighbours joined"):
        gain = difference(outcomes["Query-time events"][1][:, 2], outcomes[name][1][:, 2])
        click.echo(f"F1 of query-time events over {name.lower()}: {gain}")


if __name__ == "__main__":
    main()
