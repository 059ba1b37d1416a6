"""What the experimenter and the judge can do to a running study."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from tapseek.errors import TapseekError
from tapseek.study.folder import StudyFolder
from tapseek.study.oracle import answer_of
from tapseek.study.planning import make_plan
from tapseek.study.proctor import Proctor
from tapseek.study.records import Attempt, Check, Participant, Verdict
from tapseek.study.topics import Topic

Action = Literal["pause", "resume", "skip", "void", "repeat"]


def intervene(proctor: Proctor, attempt_id: str, action: Action) -> None:
    """A skipped or voided attempt is left out of the results. A repeated one is voided and comes up again."""
    ledger = proctor.ledger
    with ledger.lock:
        proctor.step(ledger.get(Attempt, attempt_id).participant)  # its time may have run out just now
        attempt = ledger.get(Attempt, attempt_id)
        running = attempt.outcome == "running"
        if action in ("void", "repeat"):
            if attempt.repeat:
                raise TapseekError("That task has been given again already.")
            attempt = replace(attempt, voided=True, repeat=action == "repeat")
            if running:
                proctor.end(attempt, "skipped")
            else:
                proctor.commit(attempt)
        elif not running:
            raise TapseekError("That task has ended.")
        elif action == "skip":
            proctor.end(attempt, "skipped")
        elif action == "resume":
            proctor.resume(attempt.id)
        else:
            since = attempt.paused_at or proctor.moment(attempt.participant)
            proctor.commit(replace(attempt, paused_at=since, paused_by="experimenter"))


def replace_participant(proctor: Proctor, who: str) -> Participant:
    with proctor.ledger.lock:
        for attempt in proctor.running():
            if attempt.participant == who:
                proctor.end(attempt, "skipped")
        new = proctor.ledger.replace(who)
    proctor.on_change(who)
    return new


def judge_queue(proctor: Proctor) -> list[Check]:
    """One check for each answer that awaits a verdict, oldest first."""
    return _one_for_each_answer(check for check in proctor.ledger.all(Check) if check.verdict == "INDETERMINATE")


def judged(proctor: Proctor) -> list[Check]:
    """One check for each answer that has had a judge's verdict, the latest verdict first."""
    checks = _one_for_each_answer(check for check in proctor.ledger.all(Check) if check.judged)
    return sorted(checks, key=lambda check: check.judged_at or 0)[::-1]


def _one_for_each_answer(checks: Iterable[Check]) -> list[Check]:
    first: dict[object, Check] = {}
    for check in checks:
        first.setdefault(answer_of(check), check)
    return list(first.values())


def judge(proctor: Proctor, check_id: str, verdict: Verdict) -> None:
    """Give a verdict, or change one. It holds for everyone who gave or will give the same answer."""
    ledger = proctor.ledger
    with ledger.lock:
        answer, moment = answer_of(ledger.get(Check, check_id)), proctor.moment(None)
        same = [
            replace(check, verdict=verdict, judged=True, judged_at=moment)
            for check in ledger.all(Check)
            if answer_of(check) == answer and (check.judged or check.verdict == "INDETERMINATE")
        ]
        if not same:
            raise TapseekError("The topic's own targets decided that answer, so it needs no judge.")
        # A typed answer that needs a judge ends its task, whose outcome then follows the verdict.
        attempts = [
            replace(attempt, outcome="found" if verdict == "CORRECT" else "finished")
            for check in same
            if check.text is not None
            and (attempt := ledger.get(Attempt, check.attempt)).outcome in ("found", "finished")
            and attempt.seconds == round(check.seconds, 3)
        ]
        proctor.commit(*same, *attempts)


def add_topic(proctor: Proctor, folder: StudyFolder, topic: Topic) -> None:
    """Put a topic in front of the others, so that it is used, and make the plan again."""
    ledger = proctor.ledger
    with ledger.lock:
        if ledger.started:
            raise TapseekError("The study has begun, so its topics are fixed.")
        before = folder.topics()
        folder.write_topics([topic, *before])
        try:
            ledger.adopt(make_plan(folder, proctor.generation))
        except TapseekError:
            folder.write_topics(before)
            raise
    for participant in ledger.all(Participant):
        proctor.on_change(participant.id)
