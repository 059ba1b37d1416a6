"""The figures for a set of tasks: a group's, a topic's, a condition's or a participant's."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from scipy import stats

from tapseek.study.analysis.behaviour import FEATURES
from tapseek.study.analysis.tasks import TaskResult, best_per_topic


def measures(results: Sequence[TaskResult]) -> dict[str, Any]:
    """A mean over no tasks is None."""
    known_item = [result for result in results if result.topic.kind in ("text", "visual")]
    return {
        "participants": len({result.attempt.participant for result in results}),
        "tasks": len(results),
        "found": _mean(result.found for result in results),
        "mean_seconds": _mean(result.seconds for result in results),
        "mean_seconds_when_found": _mean(result.seconds for result in results if result.found),
        # An interactive run returns one item, so its rank is 1 or it is a miss.
        "mean_inverted_rank": _mean(result.found for result in known_item),
        "first_query_inverted_rank": _mean(_inverse(result.behaviour.first_rank) for result in known_item),
        "best_query_inverted_rank": _mean(_inverse(result.behaviour.best_rank) for result in known_item),
        "dres_score": _mean(result.score for result in results),
        "queries": _mean(result.behaviour.queries for result in results),
        "rewordings": _mean(result.behaviour.rewordings for result in results),
        "wrong_checks": _mean(result.wrong_checks for result in results),
        "misses": sum(not result.found for result in results),
        "overlooked": sum(result.overlooked for result in results),
        "features": {name: _mean(name in result.behaviour.features for result in results) for name in FEATURES},
        "time_to_find": time_to_find(results),
    }


def time_to_find(results: Sequence[TaskResult]) -> list[tuple[float, float]]:
    """The Kaplan-Meier curve as (seconds, share found by then), with misses censored at the limit."""
    if not results:
        return []
    times = stats.CensoredData.right_censored([r.seconds for r in results], [not r.found for r in results])
    curve = stats.ecdf(times).cdf
    return list(zip(curve.quantiles.tolist(), curve.probabilities.tolist(), strict=True))


def best_run(results: Sequence[TaskResult]) -> dict[str, Any]:
    best = best_per_topic(results)
    figures = measures(best)
    return {
        **{name: figures[name] for name in ("found", "mean_seconds", "mean_inverted_rank")},
        "topics": {
            result.topic.id: {
                "participant": result.attempt.participant,
                "found": result.found,
                "seconds": result.seconds,
            }
            for result in best
        },
    }


def _mean(values: Iterable[float]) -> float | None:
    values = list(values)
    return fmean(values) if values else None


def _inverse(rank: int | None) -> float:
    return 1 / rank if rank else 0.0
