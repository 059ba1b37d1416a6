"""What the lifelog experiments share."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray
from scipy import stats

from tapseek.cli.evaluate import qrels_option, topics_option
from tapseek.cli.options import collection_option
from tapseek.collection.layout import DAY
from tapseek.search.evaluation import Qrels
from tapseek.search.query import Query
from tapseek.search.searcher import Searcher
from tapseek.search.timings import Timings

SHARED = Path(os.environ.get("TAPSEEK_SHARED", Path(__file__).resolve().parents[3] / "shared"))
FIT_EVERY = 3  # days, from the first
TOLERANCE = 180  # seconds


def experiment(main: Callable[..., None]) -> click.Command:
    """A command that takes a collection, topics and qrels."""
    return click.command()(collection_option(topics_option(qrels_option(main))))


def matched(found: Iterable[float], true: Iterable[float]) -> int:
    """The most boundaries that can be paired one to one within the tolerance."""
    waiting, count = sorted(true), 0
    for time in sorted(found):
        waiting = [other for other in waiting if other >= time - TOLERANCE]
        if waiting and waiting[0] <= time + TOLERANCE:
            waiting, count = waiting[1:], count + 1
    return count


def precision_recall(hits: int, found: int, true: int) -> tuple[float, float, float]:
    """With F1 as the third."""
    return hits / max(found, 1), hits / max(true, 1), 2 * hits / max(found + true, 1)


def print_table(title: str, header: Sequence[str], rows: Mapping[str, Iterable[Any]]) -> None:
    click.echo(f"\n{title}\n\n| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for name, cells in rows.items():
        click.echo(f"| {' | '.join([name, *(f'{c:.3f}' if isinstance(c, float) else str(c) for c in cells)])} |")


def difference(first: Sequence[float], second: Sequence[float]) -> str:
    """The mean difference over topics, with its 95% interval."""
    interval = stats.ttest_rel(first, second).confidence_interval()
    return f"{np.mean(first) - np.mean(second):+.3f} (95% interval {interval.low:+.3f} to {interval.high:+.3f})"


@dataclass
class Days:
    """A collection's dated photos in time order: which are for fitting, and which answer each topic."""

    searcher: Searcher
    fitting: NDArray[np.bool_]
    relevant: dict[str, NDArray[np.bool_]]

    @classmethod
    def of(cls, searcher: Searcher, qrels: Qrels) -> "Days":
        generation = searcher.generation
        if len(generation.diary.signature) < 2:
            raise click.ClickException("This experiment needs photos with times, from two days or more.")
        names = {item.first_keyframe: item.name for item in generation.items()}
        photos = [names[keyframe] for keyframe in generation.diary.photos.tolist()]
        relevant = {topic: np.array([judged.get(name, 0) > 0 for name in photos]) for topic, judged in qrels.items()}
        day = np.unique(generation.diary.seconds // DAY, return_inverse=True)[1]
        return cls(searcher, day % FIT_EVERY == 0, relevant)

    def scores(self, **fields: Any) -> NDArray[np.float32]:
        """What the product gives each photo, and 0 for those that it leaves out or puts outside the filters."""
        generation, timings = self.searcher.generation, Timings()
        ranking = self.searcher.ranking(Query(group="item", **fields), generation, timings).first
        scores = np.zeros(len(generation.layout.item), np.float32)
        for hit in ranking.page(0, len(scores), timings):
            scores[hit.keyframe] = hit.score
        return scores[generation.diary.photos]
