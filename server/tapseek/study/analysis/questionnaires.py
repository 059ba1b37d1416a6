"""Questionnaire answers, summarised by group."""

from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Any

from tapseek.study.analysis.tasks import active_participants, grouped
from tapseek.study.design import Question
from tapseek.study.records import Response, StudyData

SUS = "sus"
SUS_ITEMS = [f"sus{number}" for number in range(1, 11)]


def sus_score(answers: Mapping[str, int | str]) -> float | None:
    """The System Usability Scale, 0 to 100. Odd items give the answer less 1, even ones 5 less it; times 2.5."""
    points = [answer for item in SUS_ITEMS if isinstance(answer := answers.get(item), int)]
    if len(points) < len(SUS_ITEMS):
        return None
    return 2.5 * (sum(answer - 1 for answer in points[::2]) + sum(5 - answer for answer in points[1::2]))


def counted_responses(data: StudyData) -> list[Response]:
    """Without those of replaced participants, and those that follow a task that does not count."""
    people = active_participants(data)
    attempts = {None, *(attempt.id for attempt in data.attempts if attempt.counts)}
    return [response for response in data.responses if response.participant in people and response.attempt in attempts]


def questionnaire_scores(data: StudyData, group: str) -> dict[str, dict[str, Any]]:
    """One group's summary of each question, by questionnaire and question id. SUS gains a question, `score`."""
    members = {person.id for person in data.participants if person.group == group}
    responses = grouped((r for r in counted_responses(data) if r.participant in members), lambda r: r.questionnaire)
    scores = {}
    for form in data.plan.design.questionnaires:
        filled = responses[form.name]
        scores[form.name] = {question.id: _summary(question, filled) for question in form.questions}
        if form.name == SUS:
            totals = [(r.participant, total) for r in filled if (total := sus_score(r.answers)) is not None]
            scores[SUS]["score"] = {"text": "SUS score", "range": [0, 100], **_averages(totals)}
    return scores


def topic_scores(data: StudyData, topic: str) -> dict[str, dict[str, Any]]:
    """The scales that follow each task, over everyone who did this topic."""
    attempts = {attempt.id for attempt in data.attempts if attempt.topic == topic}
    responses = grouped((r for r in counted_responses(data) if r.attempt in attempts), lambda r: r.questionnaire)
    return {
        form.name: {q.id: _summary(q, responses[form.name]) for q in form.questions if q.kind == "scale"}
        for form in data.plan.design.questionnaires
        if form.when == "after_task"
    }


def _summary(question: Question, responses: Sequence[Response]) -> dict[str, Any]:
    given = [(r.participant, r.answers[question.id]) for r in responses if r.answers.get(question.id, "") != ""]
    answers = [answer for _, answer in given]
    if question.kind == "scale":
        numbers = [(who, float(answer)) for who, answer in given]
        return {"text": question.text, "range": [1, question.points], **_averages(numbers)}
    if question.kind == "choice":
        return {"text": question.text, "counts": {choice: answers.count(choice) for choice in question.choices}}
    return {"text": question.text, "answers": [{"participant": who, "answer": answer} for who, answer in given]}


def _averages(given: Sequence[tuple[str, float]]) -> dict[str, float | None]:
    """Over participants: someone who answered after every task counts once, with their mean."""
    values = [fmean(value for _, value in own) for own in grouped(given, lambda pair: pair[0]).values()]
    return {"n": len(values), "mean": fmean(values) if values else None, "median": median(values) if values else None}
