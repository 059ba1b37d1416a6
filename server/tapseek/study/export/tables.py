"""The study's records as rows. People appear by pseudonym, and nothing that grants access is among the columns."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from tapseek.study.analysis.questionnaires import SUS, counted_responses, sus_score
from tapseek.study.analysis.tasks import TaskResult
from tapseek.study.log import as_json
from tapseek.study.records import StudyData

Rows = Iterator[Sequence[object]]

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
EVENT_COLUMNS = (
    "participant", "group", "topic", "task", "counts", "seconds", "type", "server_time", "client_time", "device",
    "id", "simulated", "data",
)  # fmt: skip


def as_text(cell: str) -> str:
    """With an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(_cell, row) for row in rows)
    return out.getvalue()


def task_numbers(data: StudyData) -> dict[str, int]:
    """What joins the tables, in place of an attempt's id, with which anyone could add to its log."""
    return {attempt.id: number for number, attempt in enumerate(data.attempts, 1)}


def task_rows(data: StudyData, results: Sequence[TaskResult]) -> Rows:
    yield (
        "participant", "group", "topic", "found", "seconds", "condition", "kind", "task", "position", "outcome",
        "limit", "dres_score", "correct_checks", "wrong_checks", "queries", "rewordings", "first_rank", "best_rank",
        "seen_seconds", "overlooked", "features", "outage", "started_at", "simulated",
    )  # fmt: skip
    numbers, outages = task_numbers(data), {outage.attempt for outage in data.outages}
    for result in results:
        attempt, did = result.attempt, result.behaviour
        yield (
            attempt.participant, result.group, attempt.topic, result.found, result.seconds, attempt.condition,
            result.topic.kind, numbers[attempt.id], attempt.position, attempt.outcome, attempt.limit, result.score,
            len(result.correct), result.wrong_checks, did.queries, did.rewordings, did.first_rank, did.best_rank,
            did.seen_seconds, result.overlooked, " ".join(did.features), attempt.id in outages,
            _iso(attempt.started_at), data.plan.simulated,
        )  # fmt: skip


def check_rows(data: StudyData, results: Sequence[TaskResult]) -> Rows:
    yield "participant", "group", "topic", "task", "seconds", "verdict", "item", "time", "text", "judged", "simulated"
    numbers = task_numbers(data)
    for result in results:
        for check in result.checks:
            yield (
                check.participant, result.group, check.topic, numbers[check.attempt], check.seconds, check.verdict,
                check.item, check.time, check.text, check.judged, data.plan.simulated,
            )  # fmt: skip


def participant_rows(data: StudyData) -> Rows:
    yield "participant", "group", "row", "status", "replaces", "consent_version", "consented_at", "simulated"
    for person in data.participants:
        consent = person.consent_version, _iso(person.consented_at)
        yield person.id, person.group, person.row, person.status, person.replaces, *consent, data.plan.simulated


def answer_rows(data: StudyData) -> Rows:
    yield "participant", "group", "topic", "task", "questionnaire", "question", "answer", "simulated"
    numbers = task_numbers(data)
    groups = {person.id: person.group for person in data.participants}
    topics = {attempt.id: attempt.topic for attempt in data.attempts}
    for response in counted_responses(data):
        who, form = response.participant, response.questionnaire
        task = (topics[response.attempt], numbers[response.attempt]) if response.attempt else (None, None)
        total = {"score": sus_score(response.answers)} if form == SUS else {}
        for question, answer in {**response.answers, **total}.items():
            yield who, groups[who], *task, form, question, answer, data.plan.simulated


def event_records(data: StudyData, results: Sequence[TaskResult]) -> Iterator[dict[str, Any]]:
    """Every event. `counts` is false for those of training and of the other tasks that are not in tasks.csv."""
    numbers, counted = task_numbers(data), {result.attempt.id for result in results}
    groups = {person.id: person.group for person in data.participants}
    topics = {attempt.id: attempt.topic for attempt in data.attempts}
    devices: dict[str, str] = {}
    for event in data.events:
        device = event.device and devices.setdefault(event.device, f"D{len(devices) + 1:02d}")
        cells = (
            event.participant, groups[event.participant], topics[event.attempt], numbers[event.attempt],
            event.attempt in counted, round(event.seconds, 3), event.type, event.server_time, event.client_time,
            device, event.id, data.plan.simulated, event.data,
        )  # fmt: skip
        yield dict(zip(EVENT_COLUMNS, cells, strict=True))


def _cell(value: object) -> object:
    match value:
        case bool():
            return int(value)
        case float():
            return round(value, 3)
        case str():
            return as_text(value)
        case dict():
            return as_json(value)
    return value


def _iso(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment / 1000, UTC).isoformat(timespec="seconds")
