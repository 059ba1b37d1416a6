"""The scores that DRES gives at VBS and LSC, with its default constants."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

FULL_POINTS = 1000.0
POINTS_AT_END = 500.0
KIS_PENALTY = 100.0
AVS_PENALTY = 0.2


class Submission(NamedTuple):
    seconds: float  # since the task started
    verdict: str  # CORRECT or WRONG; any other verdict neither helps nor hurts
    item: str = ""


def kis_score(submissions: Iterable[Submission], duration: float) -> float:
    """max(0, 500 + 500 * (1 - t / duration) - 100 * w) for the first correct answer, at t after w wrong ones."""
    wrong = 0
    for submission in _in_order(submissions):
        if submission.verdict == "CORRECT":
            speed = (FULL_POINTS - POINTS_AT_END) * (1 - submission.seconds / duration)
            return max(0.0, POINTS_AT_END + speed - KIS_PENALTY * wrong)
        wrong += submission.verdict == "WRONG"
    return 0.0


def avs_scores(teams: Mapping[str, Iterable[Submission]]) -> dict[str, float]:
    """Each team's score on one ad-hoc task.

    An item that a team got right earns 1, and each wrong answer in an item costs 0.2 until that item is right.
    The sum is a share of the items that any team got right, times 1000 and at least 0.
    """
    points: dict[str, float] = {}
    pool: set[str] = set()
    for team, submissions in teams.items():
        right: set[str] = set()
        wrong = 0
        for submission in _in_order(submissions):
            if submission.verdict == "CORRECT":
                right.add(submission.item)
            wrong += submission.verdict == "WRONG" and submission.item not in right
        points[team] = max(0.0, len(right) - AVS_PENALTY * wrong)
        pool |= right
    return {team: FULL_POINTS * earned / len(pool) if pool else 0.0 for team, earned in points.items()}


def scoreboard(tasks: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Add each team's scores over the tasks of one group, and scale them so that the best team has 1000."""
    totals: dict[str, float] = {}
    for scores in tasks:
        for team, score in scores.items():
            totals[team] = totals.get(team, 0.0) + score
    best = max(totals.values(), default=0.0)
    return {team: FULL_POINTS * total / best if best else 0.0 for team, total in totals.items()}


def _in_order(submissions: Iterable[Submission]) -> list[Submission]:
    return sorted(submissions, key=lambda submission: submission.seconds)
