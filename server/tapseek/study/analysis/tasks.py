"""One result for each task that counts. The report and the exports are both made from these."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tapseek.study.analysis.behaviour import Behaviour, behaviour
from tapseek.study.records import Attempt, Check, Participant, Plan, StudyData
from tapseek.study.scores import Submission, avs_scores, kis_score
from tapseek.study.topics import Topic

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class TaskResult:
    attempt: Attempt
    group: str
    topic: Topic
    checks: Sequence[Check]
    score: float
    behaviour: Behaviour

    @property
    def correct(self) -> list[Check]:
        return [check for check in self.checks if check.verdict == "CORRECT"]

    @property
    def found(self) -> bool:
        return bool(self.correct)

    @property
    def seconds(self) -> float:
        """Until the first right answer. A miss counts at the limit, even if the participant gave up before it."""
        return min([self.attempt.limit, *(check.seconds for check in self.correct)])

    @property
    def wrong_checks(self) -> int:
        return sum(check.verdict == "WRONG" for check in self.checks)

    @property
    def overlooked(self) -> bool:
        return self.behaviour.seen_seconds is not None and not self.found


def grouped(things: Iterable[T], key: Callable[[T], Key]) -> defaultdict[Key, list[T]]:
    groups = defaultdict(list)
    for thing in things:
        groups[key(thing)].append(thing)
    return groups


def active_participants(data: StudyData) -> dict[str, Participant]:
    """A replaced participant's row belongs to the replacement, so their own tasks do not count."""
    return {person.id: person for person in data.participants if person.status == "active"}


def task_results(data: StudyData) -> list[TaskResult]:
    people = active_participants(data)
    topics = {topic.id: topic for topic in data.plan.topics}
    attempts = [attempt for attempt in data.attempts if attempt.counts and attempt.participant in people]
    checks = grouped(data.checks, lambda check: check.attempt)
    events = grouped(data.events, lambda event: event.attempt)
    results = []
    for topic_id, on_topic in grouped(attempts, lambda attempt: attempt.topic).items():
        topic = topics[topic_id]
        target_ids = {data.plan.item_ids[target.item] for target in topic.targets if target.item in data.plan.item_ids}
        scores = _scores(data.plan, topic, {attempt: checks[attempt.id] for attempt in on_topic})
        for attempt in on_topic:
            group, did = people[attempt.participant].group, behaviour(events[attempt.id], target_ids)
            results.append(TaskResult(attempt, group, topic, checks[attempt.id], scores[attempt.id], did))
    return sorted(results, key=lambda result: (result.attempt.participant, result.attempt.position))


def best_per_topic(results: Iterable[TaskResult]) -> list[TaskResult]:
    """The quickest find of each topic, and the best score on an ad-hoc one: a group's official run."""

    def merit(result: TaskResult) -> tuple[float, bool, float]:
        return result.score if result.topic.kind == "adhoc" else 0, result.found, -result.seconds

    return [max(tries, key=merit) for _, tries in sorted(grouped(results, lambda result: result.topic.id).items())]


def _scores(plan: Plan, topic: Topic, checks: dict[Attempt, list[Check]]) -> dict[str, float]:
    """Everyone who did a topic is a team in DRES's sense. Free checks stay free in the score."""
    counted = ("CORRECT", "WRONG") if plan.design.checks == "scored" else ("CORRECT",)
    teams = {
        attempt.id: [Submission(c.seconds, c.verdict, c.item or "") for c in given if c.verdict in counted]
        for attempt, given in checks.items()
    }
    if topic.kind == "adhoc":
        return avs_scores(teams)
    return {attempt.id: kis_score(teams[attempt.id], attempt.limit) for attempt in checks}
