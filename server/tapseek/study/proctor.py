"""Takes participants through a study, and owns the clock of their tasks."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from tapseek.collection.generation import Generation
from tapseek.errors import TapseekError
from tapseek.study import oracle
from tapseek.study.ledger import Ledger
from tapseek.study.log import Entry, add_events, get_records, new_id, now, put_record, reading
from tapseek.study.progress import Step, StepName, check_answers, step_of
from tapseek.study.records import Attempt, Check, Outage, Outcome, Participant, Record, Response

MAX_CHECKS = 1000  # in one attempt
WARM_UP_WAIT = 20  # seconds; clients give up on a reply after 30


class Proctor:
    def __init__(self, ledger: Ledger, generation: Generation, clock: Callable[[], float] = now) -> None:
        self.ledger = ledger
        self.generation = generation
        self.warm = threading.Event()  # no clock runs while the models load
        self.on_change: Callable[[str], None] = lambda who: None
        self._clock = clock
        self._skipped: Counter[str] = Counter()
        self._texts: dict[str, str] = {}
        self._stop_clocks_at_outage()

    def moment(self, who: str | None) -> float:
        return self._clock() + self._skipped[who or ""]

    def skip_time(self, who: str, seconds: float) -> None:
        """A simulated participant's clock jumps over the time that a person would have taken."""
        if not self.ledger.plan.simulated:
            raise TapseekError("Only simulated participants can skip time.")
        self._skipped[who] += round(seconds * 1000)

    def arrive(self, who: str) -> Step:
        """The participant's step. Their being here ends an outage."""
        with self.ledger.lock:
            step = self.step(who)
            if step.attempt and step.attempt.paused_by == "outage" and self.warm.is_set():
                self.resume(step.attempt.id)
                return self.step(who)
            return step

    def step(self, who: str) -> Step:
        with self.ledger.lock:
            step = step_of(self.ledger, who)
            if step.name == "task" and step.attempt and self.seconds(step.attempt) >= step.attempt.limit:
                self.end(step.attempt, "finished" if self._is_adhoc(step.attempt) else "timeout")
                return step_of(self.ledger, who)
            return step

    def seconds(self, attempt: Attempt) -> float:
        return attempt.seconds_at(self.moment(attempt.participant))

    def running(self) -> list[Attempt]:
        return [attempt for attempt in self.ledger.all(Attempt) if attempt.outcome == "running"]

    def tick(self) -> None:
        """End tasks whose time is up, announce hints, and note that the server is alive."""
        for attempt in self.running():
            self.step(attempt.participant)
            text = self.ledger.plan.topic(attempt.topic).text_at(self.seconds(attempt))
            if self._texts.get(attempt.participant) != text:
                self._texts[attempt.participant] = text
                self.on_change(attempt.participant)
        if self.running():
            self.commit()

    def consent(self, who: str, version: str) -> None:
        with self._at(who, "consent"):
            if version != self.ledger.plan.design.consent.version:
                raise TapseekError("The consent form has changed. Reload the page and read it again.")
            participant = self.ledger.get(Participant, who)
            self.commit(replace(participant, consent_version=version, consented_at=self.moment(who)))

    def respond(self, who: str, questionnaire: str, answers: Mapping[str, int | str]) -> None:
        with self._at(who, "questionnaire") as step:
            form = step.questionnaire
            if form is None or form.name != questionnaire:
                raise TapseekError("That questionnaire is not due now.")
            check_answers(form, answers)
            attempt = step.attempt.id if step.attempt and form.when == "after_task" else None
            self.commit(Response(new_id(), who, form.name, attempt, dict(answers), self.moment(who)))

    def start(self, who: str) -> None:
        if not self.warm.wait(WARM_UP_WAIT):
            raise TapseekError("The search engine is still loading. Try again in a moment.")
        with self._at(who, "ready") as step:
            task = self.ledger.get(Participant, who).tasks[step.position]
            limit = self.limit_of(task.topic)
            self.commit(
                Attempt(
                    new_id(), who, step.position, task.topic, task.condition, task.training, limit, self.moment(who)
                )
            )

    def limit_of(self, topic: str) -> float:
        return self.ledger.plan.topic(topic).seconds or self.ledger.plan.design.time_limit

    def check(self, who: str, attempt_id: str, item: int | None, time: float | None, text: str | None) -> Check:
        """Ask the oracle. The same answer given again is the same check, so a retry is never punished."""
        with self._during(who, attempt_id) as attempt:
            topic = self.ledger.plan.topic(attempt.topic)
            check = Check(new_id(), attempt.id, who, topic.id, self.seconds(attempt), "INDETERMINATE")
            if topic.kind == "question":
                if not (text and text.strip()):
                    raise TapseekError("This task asks for a typed answer.")
                check = replace(check, text=text)
            else:
                check = self._with_moment(check, item, time)
            earlier = self.ledger.all(Check)
            verdict, judged = oracle.verdict_on(check, topic, earlier)
            check = replace(check, verdict=verdict, judged=judged)

            mine = [other for other in earlier if other.attempt == attempt.id]
            for other in mine:
                if (oracle.answer_of(other), other.verdict) == (oracle.answer_of(check), verdict):
                    return other
            if len(mine) >= MAX_CHECKS:
                raise TapseekError(f"A task allows {MAX_CHECKS} checks.")
            ended: list[Record] = []
            # An answer for the judge ends its task even if it has been judged, or later participants get more tries.
            if topic.kind != "adhoc" and (verdict != "WRONG" or judged):
                ended = self._ended(attempt, "found" if verdict == "CORRECT" else "finished", check.seconds)
            data = {"check": check.id, "item": check.item, "time": check.time, "text": check.text, "verdict": verdict}
            event = Entry("check", data, server_time=self.moment(who), who=who, attempt=attempt.id)
            self.commit(check, *ended, event=event)
            return check

    def may_stop(self, attempt: Attempt) -> bool:
        return attempt.training or self.ledger.plan.design.give_up or self._is_adhoc(attempt)

    def stop(self, who: str, attempt_id: str) -> None:
        with self._during(who, attempt_id) as attempt:
            if not self.may_stop(attempt):
                raise TapseekError("In this study a task lasts until it is solved or the time is up.")
            self.end(attempt, "finished" if self._is_adhoc(attempt) else "gave_up")

    def end(self, attempt: Attempt, outcome: Outcome) -> None:
        self.commit(*self._ended(attempt, outcome, self.seconds(attempt)))

    def resume(self, attempt_id: str) -> None:
        with self.ledger.lock:
            attempt = self.ledger.get(Attempt, attempt_id)
            self.commit(self._resumed(attempt), *self.ended_outages(attempt, "server"))

    def ended_outages(self, attempt: Attempt, kind: str | None = None) -> list[Outage]:
        return [
            replace(outage, ended_at=self.moment(attempt.participant))
            for outage in self.ledger.of(attempt.participant, Outage)
            if outage.ended_at is None and kind in (None, outage.kind)
        ]

    def commit(self, *records: Record, event: Entry | None = None) -> None:
        """Save the records, and tell those whom they concern."""
        self.ledger.commit(
            *records, also=(put_record("alive", "", self._clock()), add_events([event] if event else []))
        )
        for who in {record.id if isinstance(record, Participant) else record.participant for record in records}:
            self.on_change(who)

    @contextmanager
    def _at(self, who: str, name: StepName) -> Iterator[Step]:
        with self.ledger.lock:
            step = self.arrive(who)
            if step.name != name:
                raise TapseekError("This task has ended." if name == "task" else "That step is not due now.")
            yield step

    @contextmanager
    def _during(self, who: str, attempt_id: str) -> Iterator[Attempt]:
        with self._at(who, "task") as step:
            if step.attempt is None or step.attempt.id != attempt_id:
                raise TapseekError("That is not your current task.")
            if step.attempt.paused_at is not None:
                raise TapseekError("The task is paused.")
            yield step.attempt

    def _is_adhoc(self, attempt: Attempt) -> bool:
        return self.ledger.plan.topic(attempt.topic).kind == "adhoc"

    def _with_moment(self, check: Check, item_id: int | None, time: float | None) -> Check:
        if item_id is None:
            raise TapseekError("This task asks for an item of the collection.")
        item = self.generation.item(item_id)
        check = replace(check, item=item.name, item_id=item.id, item_hash=item.hash)
        if item.kind == "photo":
            return check
        shots = self.generation.shots(item.id)
        start, end = next((shot for shot in reversed(shots) if shot[0] <= (time or 0)), shots[0])
        return replace(check, time=time, start=start, end=end)

    def _resumed(self, attempt: Attempt) -> Attempt:
        if attempt.paused_at is None:
            return attempt
        pause = (attempt.paused_at, self.moment(attempt.participant))
        return replace(attempt, pauses=(*attempt.pauses, pause), paused_at=None, paused_by=None)

    def _ended(self, attempt: Attempt, outcome: Outcome, seconds: float) -> list[Record]:
        moment = self.moment(attempt.participant)
        ended = replace(self._resumed(attempt), outcome=outcome, seconds=round(seconds, 3), ended_at=moment)
        return [ended, *self.ended_outages(attempt)]

    def _stop_clocks_at_outage(self) -> None:
        """Tasks that were running when the server last showed life wait there for their participants."""
        with reading(self.ledger.path) as connection:
            alive = max(get_records(connection, "alive"), default=0)
        for attempt in self.running():
            if attempt.paused_at is None:
                since = max(alive, attempt.started_at)
                outage = Outage(new_id(), attempt.id, attempt.participant, "server", since)
                self.ledger.commit(replace(attempt, paused_at=since, paused_by="outage"), outage)
