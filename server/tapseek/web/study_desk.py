"""In a study the collection is open only during a task, under that task's condition."""

from collections import defaultdict

from werkzeug.exceptions import Forbidden

from tapseek.errors import NotFoundError
from tapseek.search.query import Query
from tapseek.search.searcher import Searcher
from tapseek.study.footage import Footage
from tapseek.study.proctor import Proctor
from tapseek.study.records import Attempt
from tapseek.web.access import Caller
from tapseek.web.desk import Desk, Permit
from tapseek.web.messages import ClientEvent, Context, LoggedReply, Session


class StudyDesk(Desk):
    annotates = False

    def __init__(self, searcher: Searcher, proctor: Proctor, footage: Footage) -> None:
        super().__init__(searcher, proctor.ledger.log, footage.playback)
        self.proctor = proctor
        self.footage = footage
        self._uploads: defaultdict[str | None, list[str]] = defaultdict(list)

    def warm_up(self) -> None:
        super().warm_up()
        self.searcher.warm_up_examples()
        self.proctor.warm.set()
        for attempt in self.proctor.running():
            self.proctor.on_change(attempt.participant)

    def session(self, caller: Caller) -> Session:
        session = super().session(caller)
        session["mode"] = "console" if caller.experimenter else "study"
        session["collection"] = {**session["collection"], "examples": []}  # one could be a topic's own words
        return session

    def permit(self, caller: Caller, context: Context | None = None) -> Permit:
        if caller.experimenter:
            return Permit(logged=False)
        attempt = self.attempt_of(caller)
        if context and context.attempt not in (None, attempt.id):
            raise Forbidden("That is not your current task.")
        if context and attempt.paused_by == "experimenter":
            raise Forbidden("The task is paused.")
        ledger = self.proctor.ledger
        return Permit(
            who=attempt.participant,
            attempt=attempt.id,
            disabled=ledger.plan.design.disabled_in(attempt.condition),
            targets=ledger.plan.target_ids(attempt.topic),
        )

    def search(self, caller: Caller, query: Query, context: Context) -> LoggedReply:
        if not caller.experimenter and query.model_dump(include={"strategy", "annotations"}, exclude_defaults=True):
            raise Forbidden("Every participant meets the same ranking, so `strategy` and `annotations` are fixed.")
        return super().search(caller, query, context)

    def attempt_of(self, caller: Caller) -> Attempt:
        step = self.proctor.arrive(caller.who) if caller.who else None
        if not (step and step.name == "task" and step.attempt):
            raise Forbidden("In a study the collection is open only during a task.")
        return step.attempt

    def moment(self, who: str | None) -> float:
        return self.proctor.moment(who)

    def add_picture(self, permit: Permit, data: bytes) -> str:
        picture = super().add_picture(permit, data)
        self._uploads[permit.who].append(picture)
        return picture

    def withdraw(self, who: str) -> None:
        self.proctor.ledger.withdraw(who)
        self.searcher.forget_pictures(self._uploads.pop(who, []))
        self.proctor.on_change(who)

    def _permit_of(self, event: ClientEvent) -> Permit:
        """An event belongs to whoever did its attempt, even when it is sent after the tablet has changed hands."""
        try:
            attempt = self.proctor.ledger.get(Attempt, event.context.attempt)
        except NotFoundError:
            return Permit(logged=False)
        return Permit(who=attempt.participant, attempt=attempt.id)
