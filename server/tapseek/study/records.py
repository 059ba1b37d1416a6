"""What a study's log holds, and `load_study`, which reads all of it. Moments are milliseconds since 1970."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar

import orjson
from pydantic import Field, TypeAdapter

from tapseek.errors import TapseekError
from tapseek.search.query import Strict
from tapseek.study.design import Design
from tapseek.study.log import Change, get_records, put_record, reading
from tapseek.study.topics import Topic

Outcome = Literal["running", "found", "timeout", "gave_up", "finished", "skipped"]
Verdict = Literal["CORRECT", "WRONG", "UNDECIDABLE", "INDETERMINATE"]  # the last awaits a judge


class Pin(Strict):
    """The system that every participant meets."""

    collection: str  # its folder when the study was made
    name: str
    uid: str
    generation: int
    settings: dict[str, Any]
    annotations: dict[str, Any] = Field(default={})  # labels, and what has been taught
    version: str


class Plan(Strict):
    """All that is fixed once the first participant has consented."""

    design: Design
    pin: Pin
    topics: list[Topic]  # those that count
    training: Topic | None
    item_ids: dict[str, int]  # of the targets by name; `seen` and `tap` events give ids
    simulated: bool

    @property
    def all_topics(self) -> list[Topic]:
        """With the training topic, which comes last."""
        return [*self.topics, self.training] if self.training else self.topics

    def topic(self, id: str) -> Topic:
        return next(topic for topic in self.all_topics if topic.id == id)

    def target_ids(self, topic: str) -> list[int]:
        return [self.item_ids[target.item] for target in self.topic(topic).targets]


@dataclass(frozen=True)
class Assignment:
    topic: str
    condition: str
    training: bool = False


@dataclass(frozen=True)
class Participant:
    id: str  # a pseudonym such as P07
    group: str
    row: int  # of the group's Latin square
    tasks: tuple[Assignment, ...]
    status: Literal["active", "replaced", "withdrawn"] = "active"
    replaces: str | None = None
    consent_version: str | None = None
    consented_at: float | None = None


@dataclass(frozen=True)
class Attempt:
    """One participant's go at one topic."""

    id: str  # random; whoever knows it can add events to it, so leave it out of what is published
    participant: str
    position: int  # in the participant's tasks, from 0
    topic: str
    condition: str
    training: bool
    limit: float
    started_at: float
    ended_at: float | None = None
    outcome: Outcome = "running"  # "finished" ends an ad-hoc task, or a question that awaits a judge
    seconds: float | None = None  # on the task's clock when it ended
    pauses: tuple[tuple[float, float], ...] = ()
    paused_at: float | None = None
    paused_by: Literal["experimenter", "outage"] | None = None
    voided: bool = False
    repeat: bool = False  # voided, and to be done again

    @property
    def counts(self) -> bool:
        """Whether it belongs in the results."""
        return not (self.training or self.voided or self.outcome in ("running", "skipped"))

    def seconds_at(self, moment: float) -> float:
        """What the task's clock showed at this moment."""
        stops = [stop for stop in (moment, self.paused_at, self.ended_at) if stop is not None]
        until = min(stops)
        paused = sum(max(0.0, min(end, until) - start) for start, end in self.pauses)
        return min(self.limit, max(0.0, (until - self.started_at - paused) / 1000))


@dataclass(frozen=True)
class Check:
    """An answer given to the oracle: a moment of an item, or typed text."""

    id: str
    attempt: str
    participant: str
    topic: str
    seconds: float
    verdict: Verdict
    item: str | None = None
    item_id: int | None = None
    item_hash: str | None = None
    time: float | None = None  # seconds into the item
    start: float | None = None  # of the shot that holds `time`
    end: float | None = None
    text: str | None = None
    judged: bool = False  # the verdict is a judge's
    judged_at: float | None = None  # not set where a verdict was reused


@dataclass(frozen=True)
class Response:
    """A questionnaire as one participant filled it in."""

    id: str
    participant: str
    questionnaire: str
    attempt: str | None  # for one that follows a task
    answers: dict[str, int | str]  # by question id; an optional question may be missing
    answered_at: float


@dataclass(frozen=True)
class Outage:
    """The task's clock stops while the server is down. It runs on while a tablet is out of reach."""

    id: str
    attempt: str
    participant: str
    kind: Literal["server", "connection"]
    started_at: float
    ended_at: float | None = None


@dataclass(frozen=True)
class Event:
    """`data` of the server's own events:

    query    {search_id, query: the Query without its defaults, settings: a digest}
    results  {search_id, offset, total, generation, timings, target_rank: from 1 or null,
              results: [{id, item, keyframe, time, start, end, score}]}
    check    {check: id, item, time, text, verdict: as it was given then}
    """

    id: str
    type: str
    participant: str
    attempt: str
    seconds: float  # on the task's clock
    server_time: float
    client_time: float | None
    device: str | None
    data: dict[str, Any]


@dataclass(frozen=True)
class StudyData:
    """Each list is in order of time. `Attempt.counts` tells which attempts belong in results."""

    plan: Plan
    participants: list[Participant]
    attempts: list[Attempt] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    responses: list[Response] = field(default_factory=list)
    outages: list[Outage] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)


Record = Participant | Attempt | Check | Response | Outage
R = TypeVar("R", Participant, Attempt, Check, Response, Outage)


def log_path(folder: Path, simulated: bool) -> Path:
    """Simulated participants have a database of their own."""
    return folder / ("simulated.db" if simulated else "log.db")


def load_study(folder: Path, *, simulated: bool = False) -> StudyData:
    """Read a study's design and data as they are now. The study may be running."""
    if not (folder / "study.toml").is_file():
        raise TapseekError(f"{folder} is not a study: it has no study.toml. Make one with `tapseek study new`.")
    path = log_path(folder, simulated)
    if not path.is_file():
        other = " For the simulation's, add --simulated." * (not simulated and log_path(folder, True).is_file())
        step = "Run `tapseek study simulate`" if simulated else "Serve it with `tapseek serve --study`"
        raise TapseekError(f"{folder} has no {'simulated ' * simulated}data yet. {step} first.{other}")
    with reading(path) as connection:
        plan = read_plan(connection, path, simulated)
        if plan is None:
            raise TapseekError(f"{path} is empty. Serve or simulate the study first.")
        attempts = read_records(connection, Attempt)
        return StudyData(
            plan=plan,
            participants=read_records(connection, Participant),
            attempts=attempts,
            checks=read_records(connection, Check),
            responses=read_records(connection, Response),
            outages=read_records(connection, Outage),
            events=[event for attempt in attempts for event in read_events(connection, attempt)],
        )


def read_plan(connection: sqlite3.Connection, path: Path, simulated: bool) -> Plan | None:
    plan = next((Plan.model_validate(data) for data in get_records(connection, "plan")), None)
    if plan and plan.simulated != simulated:
        kind = "simulated" if plan.simulated else "real"
        raise TapseekError(f"{path} holds {kind} data. Rename it to {log_path(path.parent, plan.simulated).name}.")
    return plan


def read_records(connection: sqlite3.Connection, kind: type[R]) -> list[R]:
    return TypeAdapter(list[kind]).validate_python(get_records(connection, kind.__name__.lower()))  # type: ignore[valid-type]


def save(record: Record) -> Change:
    who = record.id if isinstance(record, Participant) else record.participant
    return put_record(type(record).__name__.lower(), record.id, record, who)


def read_events(connection: sqlite3.Connection, attempt: Attempt) -> list[Event]:
    """One attempt's events, in the order in which they happened, however late they arrived."""
    rows = connection.execute("SELECT * FROM events WHERE attempt = ? ORDER BY seq", (attempt.id,)).fetchall()
    # A tablet's clock may be wrong by any amount. Its least delayed event shows by how much.
    lag: dict[str | None, float] = {}
    for row in rows:
        if row["client_time"] is not None:
            delay = row["server_time"] - row["client_time"]
            lag[row["device"]] = min(delay, lag.get(row["device"], delay))
    rows.sort(key=lambda row: _moment(row, lag))
    return [
        Event(
            id=row["id"],
            type=row["type"],
            participant=attempt.participant,
            attempt=attempt.id,
            seconds=attempt.seconds_at(_moment(row, lag)),
            server_time=row["server_time"],
            client_time=row["client_time"],
            device=row["device"],
            data=orjson.loads(row["data"]),
        )
        for row in rows
    ]


def _moment(row: sqlite3.Row, lag: Mapping[str | None, float]) -> float:
    return row["server_time"] if row["client_time"] is None else row["client_time"] + lag[row["device"]]
