"""What the console shows: everyone's progress, the judge's queue, and the replay of an attempt."""

import sqlite3
from collections import Counter

import orjson
from pydantic import JsonValue
from typing_extensions import TypedDict

from tapseek.study.interventions import judge_queue, judged
from tapseek.study.log import reading
from tapseek.study.presence import Presence
from tapseek.study.proctor import Proctor
from tapseek.study.progress import StepName
from tapseek.study.records import Attempt, Check, Event, Outage, Outcome, Participant, read_events
from tapseek.study.topics import Topic
from tapseek.study.views import task_number

QUEUE_LENGTH = 20
RECENT_QUERIES = 3


class AttemptRow(TypedDict):
    id: str
    number: int
    topic: str
    condition: str
    outcome: Outcome
    found: bool  # an ad-hoc task, by any right answer
    seconds: float
    limit: float
    paused: bool
    voided: bool
    outages: int


class Asked(TypedDict):
    query: dict[str, JsonValue]
    target_rank: int | None


class Seat(TypedDict):
    id: str
    group: str
    status: str
    code: str | None
    replaced_by: str | None
    online: bool
    step: StepName
    total: int
    attempts: list[AttemptRow]
    queries: list[Asked]  # of the running task, newest first


class Overview(TypedDict):
    title: str
    started: bool
    topics: list[Topic]  # the training topic last
    training: str | None
    participants: list[Seat]
    queue: list[Check]
    waiting: int
    judged: list[Check]  # the latest, which may be corrected
    judged_total: int


class Replay(TypedDict):
    participant: str
    topic: Topic
    target_ids: list[int]
    attempt: AttemptRow
    events: list[Event]


def overview(proctor: Proctor, presence: Presence) -> Overview:
    ledger = proctor.ledger
    plan = ledger.plan
    queue, decided = judge_queue(proctor), judged(proctor)
    with reading(ledger.path) as connection:
        seats = [_seat(proctor, presence, participant, connection) for participant in ledger.all(Participant)]
    return {
        "title": plan.design.title,
        "started": ledger.started,
        "topics": plan.all_topics,
        "training": plan.training.id if plan.training else None,
        "participants": seats,
        "queue": queue[:QUEUE_LENGTH],
        "waiting": len(queue),
        "judged": decided[:QUEUE_LENGTH],
        "judged_total": len(decided),
    }


def replay(proctor: Proctor, attempt_id: str) -> Replay:
    ledger = proctor.ledger
    attempt = ledger.get(Attempt, attempt_id)
    topic = ledger.plan.topic(attempt.topic)
    with reading(ledger.path) as connection:
        events = read_events(connection, attempt)
    return {
        "participant": attempt.participant,
        "topic": topic,
        "target_ids": ledger.plan.target_ids(topic.id),
        "attempt": _rows(proctor, ledger.get(Participant, attempt.participant), [attempt])[0],
        "events": events,
    }


def _seat(proctor: Proctor, presence: Presence, participant: Participant, connection: sqlite3.Connection) -> Seat:
    ledger = proctor.ledger
    who = participant.id
    step = proctor.step(who)
    return {
        "id": who,
        "group": participant.group,
        "status": participant.status,
        "code": ledger.codes.get(who),
        "replaced_by": next((other.id for other in ledger.all(Participant) if other.replaces == who), None),
        "online": presence.is_online(who),
        "step": step.name,
        "total": task_number(participant, len(participant.tasks)),
        "attempts": _rows(proctor, participant, ledger.of(who, Attempt)),
        "queries": _queries(connection, step.attempt.id) if step.name == "task" and step.attempt else [],
    }


def _rows(proctor: Proctor, participant: Participant, attempts: list[Attempt]) -> list[AttemptRow]:
    outages = Counter(outage.attempt for outage in proctor.ledger.of(participant.id, Outage))
    right = {check.attempt for check in proctor.ledger.of(participant.id, Check) if check.verdict == "CORRECT"}
    return [
        {
            "id": attempt.id,
            "number": task_number(participant, attempt.position),
            "topic": attempt.topic,
            "condition": attempt.condition,
            "outcome": attempt.outcome,
            "found": attempt.id in right,
            "seconds": proctor.seconds(attempt),
            "limit": attempt.limit,
            "paused": attempt.paused_at is not None,
            "voided": attempt.voided,
            "outages": outages[attempt.id],
        }
        for attempt in attempts
    ]


def _queries(connection: sqlite3.Connection, attempt: str) -> list[Asked]:
    # A query and its results are stored in one commit, one after the other.
    rows = connection.execute(
        """SELECT json_extract(query.data, '$.query'), json_extract(results.data, '$.target_rank')
           FROM events AS query JOIN events AS results ON results.seq = query.seq + 1
           WHERE query.attempt = ? AND query.type = 'query' ORDER BY query.seq DESC LIMIT ?""",
        (attempt, RECENT_QUERIES),
    )
    return [{"query": orjson.loads(query), "target_rank": rank} for query, rank in rows]
