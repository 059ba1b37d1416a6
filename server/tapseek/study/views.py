"""All that a participant is told. Neither a topic's id nor its targets are in it."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from tapseek.media.records import Kind
from tapseek.study.design import Consent, Questionnaire
from tapseek.study.proctor import Proctor
from tapseek.study.progress import StepName
from tapseek.study.records import Attempt, Check, Outcome, Participant, Verdict
from tapseek.study.scores import Submission, kis_score
from tapseek.study.topics import TopicKind


class Shown(TypedDict):
    url: str
    kind: Kind


class Checked(TypedDict):
    item: int | None
    time: float | None
    verdict: Verdict


class Brief(TypedDict):
    number: int  # from 1, and 0 for training
    kind: TopicKind
    limit: float
    other_tools: bool  # its condition differs from that of the task before


class Task(Brief):
    attempt: str
    text: str
    shown: Shown | None
    seconds: float
    paused: bool
    may_stop: bool
    disabled: list[str]
    checks: list[Checked]


class Ending(TypedDict):
    attempt: str
    outcome: Outcome
    seconds: float
    score: float | None


class State(TypedDict):
    step: StepName | Literal["code"]
    title: str
    who: str | None
    scored: bool
    total: NotRequired[int]
    consent: NotRequired[Consent]
    questionnaire: NotRequired[Questionnaire]
    next: NotRequired[Brief]
    task: NotRequired[Task]
    last: NotRequired[Ending]


def state_of(proctor: Proctor, who: str | None) -> State:
    ledger = proctor.ledger
    design = ledger.plan.design
    state: State = {"step": "code", "title": design.title, "who": who, "scored": design.checks == "scored"}
    if who is None:
        return state
    with ledger.lock:
        step = proctor.arrive(who)
        participant = ledger.get(Participant, who)
        state["step"] = step.name
        state["total"] = sum(not task.training for task in participant.tasks)
        if step.name == "consent":
            state["consent"] = design.consent
        if step.questionnaire:
            state["questionnaire"] = step.questionnaire
        if step.name == "ready":
            state["next"] = _brief(proctor, participant, step.position)
        if attempt := step.attempt:
            checks = [check for check in ledger.of(who, Check) if check.attempt == attempt.id]
            if step.name == "task":
                state["task"] = _task(proctor, participant, attempt, checks)
            else:
                state["last"] = _ending(attempt, checks, state["scored"])
    return state


def checked(check: Check) -> Checked:
    return {"item": check.item_id, "time": check.time, "verdict": check.verdict}


def task_number(participant: Participant, position: int) -> int:
    return sum(not task.training for task in participant.tasks[: position + 1])


def _brief(proctor: Proctor, participant: Participant, position: int) -> Brief:
    topic = proctor.ledger.plan.topic(participant.tasks[position].topic)
    before, task = participant.tasks[max(position - 1, 0)], participant.tasks[position]
    return {
        "number": task_number(participant, position),
        "kind": topic.kind,
        "limit": proctor.limit_of(topic.id),
        "other_tools": before.condition != task.condition,
    }


def _task(proctor: Proctor, participant: Participant, attempt: Attempt, checks: list[Check]) -> Task:
    topic = proctor.ledger.plan.topic(attempt.topic)
    seconds = proctor.seconds(attempt)
    shown: Shown | None = None
    if topic.shown:
        shown = {"url": f"/api/study/shown/{attempt.id}", "kind": proctor.generation.item_named(topic.shown.item).kind}
    return {
        **_brief(proctor, participant, attempt.position),
        "attempt": attempt.id,
        "text": topic.text_at(seconds),
        "shown": shown,
        "seconds": seconds,
        "paused": attempt.paused_at is not None,
        "may_stop": proctor.may_stop(attempt),
        "disabled": list(proctor.ledger.plan.design.disabled_in(attempt.condition)),
        "checks": [checked(check) for check in checks],
    }


def _ending(attempt: Attempt, checks: list[Check], scored: bool) -> Ending:
    score = None
    if scored and attempt.outcome == "found":
        score = kis_score([Submission(check.seconds, check.verdict) for check in checks], attempt.limit)
    return {"attempt": attempt.id, "outcome": attempt.outcome, "seconds": attempt.seconds or 0, "score": score}
