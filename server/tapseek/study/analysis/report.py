"""A study's report as plain data, which `--json` prints and `page` lays out."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

import pandas as pd
from statsmodels.stats.multitest import multipletests

from tapseek.study.analysis.compare import compare, verdict
from tapseek.study.analysis.measures import best_run, measures
from tapseek.study.analysis.questionnaires import questionnaire_scores, topic_scores
from tapseek.study.analysis.tasks import TaskResult, active_participants, grouped, task_results
from tapseek.study.design import Analysis
from tapseek.study.records import StudyData
from tapseek.study.scores import scoreboard

Report = dict[str, Any]
Sides = dict[str, list[TaskResult]]


def build_report(data: StudyData) -> Report:
    design = data.plan.design
    results = task_results(data)
    groups = _split(results, [group.name for group in design.groups], lambda result: result.group)
    conditions = _split(results, [entry.name for entry in design.conditions], lambda result: result.attempt.condition)
    by_participant = grouped(results, lambda result: result.attempt.participant)
    topics = _topics(data, results)
    board = _scoreboard(topics, [name for name, tasks in groups.items() if tasks])
    return {
        "title": design.title,
        "simulated": data.plan.simulated,
        "time_limit": design.time_limit,
        "checks": design.checks,
        "alpha": design.analysis.alpha,
        "system": data.plan.pin.model_dump(exclude={"collection"}),
        "progress": _progress(data, results),
        "groups": {
            name: {
                **measures(tasks),
                "scoreboard": board.get(name),
                "best_run": best_run(tasks),
                "questionnaires": questionnaire_scores(data, name),
            }
            for name, tasks in groups.items()
        },
        "conditions": {name: measures(tasks) for name, tasks in conditions.items()},
        "comparisons": _comparisons("group", groups, design.analysis)
        + _comparisons("condition", conditions, design.analysis),
        "topics": topics,
        "participants": {who: {"group": tasks[0].group, **measures(tasks)} for who, tasks in by_participant.items()},
    }


def _split(results: Sequence[TaskResult], names: Sequence[str], key: Callable[[TaskResult], str]) -> Sides:
    """In the design's order, those without tasks included."""
    found = grouped(results, key)
    return {name: found[name] for name in names}


def _topics(data: StudyData, results: Sequence[TaskResult]) -> Report:
    by_topic = grouped(results, lambda result: result.topic.id)
    names = [group.name for group in data.plan.design.groups]
    return {
        topic.id: {
            "kind": topic.kind,
            "text": topic.text_at(math.inf),
            "time_limit": topic.seconds or data.plan.design.time_limit,
            **measures(by_topic[topic.id]),
            "questionnaires": topic_scores(data, topic.id),
            "groups": {
                name: measures(tasks)
                for name, tasks in _split(by_topic[topic.id], names, lambda result: result.group).items()
            },
        }
        for topic in data.plan.topics
    }


def _scoreboard(topics: Report, names: Sequence[str]) -> dict[str, float]:
    """Each group is a team that gets its members' mean score, on the topics that all the groups did."""
    scores = [{name: topic["groups"][name]["dres_score"] for name in names} for topic in topics.values()]
    return scoreboard(on_topic for on_topic in scores if None not in on_topic.values())


def _progress(data: StudyData, results: Sequence[TaskResult]) -> dict[str, int]:
    """How complete the study is, and what was left out of it."""
    people = active_participants(data)
    attempts = [attempt for attempt in data.attempts if attempt.participant in people and not attempt.training]
    counted = {result.attempt.id for result in results}
    return {
        "planned": sum(not task.training for person in people.values() for task in person.tasks),
        "done": len(results),
        "running": sum(attempt.outcome == "running" and not attempt.voided for attempt in attempts),
        "skipped": sum(attempt.outcome == "skipped" and not attempt.voided for attempt in attempts),
        "voided": sum(attempt.voided for attempt in attempts),
        "with_outage": len(counted & {outage.attempt for outage in data.outages}),
        "unjudged": sum(check.verdict == "INDETERMINATE" for result in results for check in result.checks),
        "replaced": sum(person.status == "replaced" for person in data.participants),
        "withdrawn": sum(person.status == "withdrawn" for person in data.participants),
    }


def _comparisons(factor: str, sides: Sides, analysis: Analysis) -> list[Report]:
    """Every pair of sides on both measures. With more than one pair, Holm's method adjusts each measure's tests."""
    entries = []
    limit = max((result.attempt.limit for side in sides.values() for result in side), default=0)
    for measure, margin, largest in (("seconds", analysis.margin_seconds, limit), ("found", analysis.margin_found, 1)):
        family: list[Report] = [
            {"factor": factor, "first": first, "second": second, "measure": measure}
            | asdict(compare(_table(sides[first], sides[second], measure), margin, analysis.alpha, largest))
            for first, second in combinations(sides, 2)
        ]
        tested = [entry for entry in family if entry["p"] is not None]
        for test in ("p", "equivalence_p") if len(tested) > 1 else ():
            _, adjusted, *_ = multipletests([entry[test] for entry in tested], method="holm")
            for entry, p in zip(tested, adjusted.tolist(), strict=True):
                entry[test] = p
        entries += [
            entry | {"verdict": verdict(entry["p"], entry["equivalence_p"], analysis.alpha)} for entry in family
        ]
    return entries


def _table(first: Sequence[TaskResult], second: Sequence[TaskResult], measure: str) -> pd.DataFrame:
    rows = [
        (result.attempt.participant, result.topic.id, side is first, float(getattr(result, measure)))
        for side in (first, second)
        for result in side
    ]
    return pd.DataFrame(rows, columns=["participant", "topic", "first", "value"])
