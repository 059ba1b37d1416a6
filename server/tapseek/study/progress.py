"""Where a participant is in the study. It follows from the records alone, so a restart changes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tapseek.errors import TapseekError
from tapseek.study.design import Question, Questionnaire
from tapseek.study.ledger import Ledger
from tapseek.study.records import Attempt, Participant, Response

StepName = Literal["closed", "consent", "questionnaire", "ready", "task", "done"]


@dataclass(frozen=True)
class Step:
    name: StepName
    attempt: Attempt | None = None  # the running one, or else the latest
    questionnaire: Questionnaire | None = None
    position: int = 0  # of the next task


def step_of(ledger: Ledger, who: str) -> Step:
    participant = ledger.get(Participant, who)
    if participant.status != "active" or not participant.tasks:
        return Step("closed")
    if participant.consented_at is None:
        return Step("consent")
    attempts = ledger.of(who, Attempt)
    latest = attempts[-1] if attempts else None
    if latest and latest.outcome == "running":
        return Step("task", latest)

    dealt_with = {attempt.position for attempt in attempts if not attempt.repeat}
    left = [position for position in range(len(participant.tasks)) if position not in dealt_with]
    due: dict[str, str | None] = {"before": None}
    if latest and latest.counts:
        due["after_task"] = latest.id
    if not left:
        due["after"] = None
    answered = {(response.questionnaire, response.attempt) for response in ledger.of(who, Response)}
    for when, attempt in due.items():
        for form in ledger.plan.design.questionnaires:
            if form.when == when and (form.name, attempt) not in answered:
                return Step("questionnaire", latest, form)
    return Step("ready", latest, position=left[0]) if left else Step("done", latest)


def check_answers(form: Questionnaire, answers: Mapping[str, int | str]) -> None:
    if unknown := answers.keys() - {question.id for question in form.questions}:
        raise TapseekError(f"The questionnaire has no question {min(unknown)}.")
    for question in form.questions:
        if not (_fits(question, answers[question.id]) if question.id in answers else question.optional):
            raise TapseekError(f"Please answer: {question.text}")


def _fits(question: Question, answer: int | str) -> bool:
    if question.kind == "scale":
        return answer in range(1, question.points + 1)
    return answer in question.choices if question.kind == "choice" else isinstance(answer, str)
