"""One team's view of a competition: the running task, and what each teammate has submitted."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from tapseek.errors import TapseekError
from tapseek.search.query import Query
from tapseek.study.dres.client import DresClient, DresError, Evaluation, Outcome, State, Status, Task
from tapseek.study.dres.logs import LogSender, now_ms, query_events, result_log
from tapseek.study.log import Log, get_records, now, put_record, reading

POLL_SECONDS = 1.0
FEED_LENGTH = 1000
MAY_BE_SENT_AGAIN: set[Status] = {"refused", "failed", "unknown"}
TOO_LATE = Outcome("failed", "Not submitted: its task is over.")
INTERRUPTED = Outcome("unknown", "Tapseek stopped before DRES answered. Look at DRES before you resend it.")


@dataclass(frozen=True)
class Answer:
    """A typed answer, a whole item, or one instant of an item."""

    text: str | None = None
    item: str | None = None
    time: float | None = None

    def for_dres(self) -> dict[str, Any]:
        if self.item is None:
            return {"text": self.text}
        if self.time is None:
            return {"mediaItemName": self.item}
        # DRES wants the answer wholly inside the target, so an instant can be right where its shot is wrong.
        instant = round(self.time * 1000)
        return {"mediaItemName": self.item, "start": instant, "end": instant}


@dataclass
class Entry:
    """One submission in the team's feed."""

    id: str  # made by the tablet, so that a request sent twice is submitted once
    member: str
    answer: Answer
    item_id: int | None = None
    status: Status = "sending"
    message: str = ""
    submitted_at: float = field(default_factory=now)


class Team:
    """Teammates share one DRES account. `on_change` is called, from any thread, when `view` has something new."""

    def __init__(self, client: DresClient, log: Log, poll_seconds: float = POLL_SECONDS) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._client, self._log = client, log
        self._lock = threading.Lock()
        self._refreshing = threading.Lock()
        self._version = 0
        self._evaluations: list[Evaluation] = []
        self._evaluation: str | None = None
        self._state: State | None = None
        self._task: Task | None = None
        self._problem: str | None = None
        self._feeds: dict[str | None, dict[str, Entry]] = {}  # by task id, then by entry id
        client.login()
        self.refresh()
        self._restore()
        self._logs = LogSender(client, self._changed)
        self._closing = threading.Event()
        self._poller = threading.Thread(target=self._poll, args=[poll_seconds], name="dres-state", daemon=True)
        self._poller.start()

    def close(self) -> None:
        self._closing.set()
        self._logs.close()
        self._client.close()

    def view(self) -> dict[str, Any]:
        """All that a tablet shows. Of two views, the one with the higher `version` is the newer."""
        with self._lock:
            state, task = self._state, self._task
            feed = list(self._feeds.get(self._task_id(), {}).values())
            return {
                "version": self._version,
                "evaluations": [{"id": entry.id, "name": entry.name} for entry in self._evaluations],
                "evaluation": self._evaluation,
                "task": task and _task_view(state, task),
                "feed": [asdict(entry) for entry in reversed(feed[-FEED_LENGTH:])],
                "problem": self._problem,
                "lost_logs": self._logs.lost,
            }

    def choose(self, evaluation: str) -> None:
        """Choose among several evaluations that run at once. The choice holds for the whole team."""
        if evaluation not in [entry.id for entry in self._evaluations]:
            raise TapseekError("That evaluation is no longer running. Choose another.")
        self.refresh(evaluation)

    def submit(self, entries: list[Entry]) -> None:
        """Submit each entry on its own, since DRES gives only one verdict for a request."""
        with self._lock:
            evaluation, task_id = self._evaluation, self._task_id()
            if evaluation is None:
                raise TapseekError("Nothing was submitted: no DRES evaluation is running, or none has been chosen.")
            feed, official_id = self._feeds.setdefault(task_id, {}), self._state.task_id if self._state else None
            fresh = [entry for entry in entries if self._admit(entry, feed)]
            admitted = [entry for entry in entries if feed.get(entry.id) is entry]
        self._keep(evaluation, task_id, admitted)
        for entry in fresh:
            # DRES would count the rest of a slow batch against the next task.
            late = task_id is not None and self._task_id() != task_id
            outcome = TOO_LATE if late else self._client.submit(evaluation, official_id, entry.answer.for_dres())
            with self._lock:
                entry.status, entry.message = outcome.status, outcome.message
            self._keep(evaluation, task_id, [entry])

    def log_search(self, query: Query, results: Iterable[Answer]) -> None:
        """Returns at once: `results` is only read on the thread that sends the log."""
        asked_at = now_ms()
        if not query.offset:
            self.log_events(query_events(query, asked_at))
        if evaluation := self._evaluation:
            self._logs.send(evaluation, "result", lambda: result_log(query, map(Answer.for_dres, results), asked_at))

    def log_events(self, events: Iterable[dict[str, Any]]) -> None:
        body = {"timestamp": now_ms(), "events": list(events)}
        if body["events"] and (evaluation := self._evaluation):
            self._logs.send(evaluation, "query", lambda: body)

    def refresh(self, wanted: str | None = None) -> None:
        """Ask DRES what is running. While it cannot be reached, the last known task stands."""
        with self._refreshing:
            before = self._known()
            try:
                self._fetch(wanted or self._evaluation)
            except DresError as error:
                self._problem = str(error)
            if self._known() != before:
                self._changed()

    def _fetch(self, wanted: str | None) -> None:
        running = [entry for entry in self._client.evaluations() if entry.status == "ACTIVE"]
        ids = [entry.id for entry in running]
        evaluation = ids[0] if len(ids) == 1 else wanted if wanted in ids else None
        state = self._client.state(evaluation) if evaluation else None
        task = self._client.current_task(evaluation) if evaluation else None
        with self._lock:
            if task and not state and self._task_id() != task.name:
                self._feeds.pop(task.name, None)  # with the state hidden, a task that is run again has no new id
            self._evaluations, self._evaluation, self._state, self._task = running, evaluation, state, task
            self._problem = None

    def _keep(self, evaluation: str, task_id: str | None, entries: list[Entry]) -> None:
        records = {f"{evaluation}/{e.id}": {"evaluation": evaluation, "task": task_id, **asdict(e)} for e in entries}
        self._log.write(*(put_record("submission", key, record) for key, record in records.items()))
        self._changed()

    def _restore(self) -> None:
        """After a restart the team must still see what it has submitted, or it pays for a wrong answer twice."""
        running = {entry.id for entry in self._evaluations}
        with reading(self._log.path) as connection:
            records = get_records(connection, "submission")
        for record in records:
            if record.pop("evaluation") in running:
                feed = self._feeds.setdefault(record.pop("task"), {})
                entry = feed[record["id"]] = Entry(**record | {"answer": Answer(**record["answer"])})
                if entry.status == "sending":
                    entry.status, entry.message = INTERRUPTED.status, INTERRUPTED.message

    def _known(self) -> tuple[object, ...]:
        return self._evaluations, self._evaluation, self._state, self._task, self._problem

    def _task_id(self) -> str | None:
        return self._state.task_id if self._state else self._task.name if self._task else None

    def _admit(self, entry: Entry, feed: dict[str, Entry]) -> bool:
        """Put an entry in the feed, and say whether it should go to DRES."""
        if any(entry.id in earlier for earlier in self._feeds.values()):
            return False
        stored = (other for other in feed.values() if other.status not in MAY_BE_SENT_AGAIN)
        twin = next((other for other in stored if other.answer.for_dres() == entry.answer.for_dres()), None)
        if twin:
            entry.status, entry.message = "refused", f"Not sent: {twin.member} has already submitted this."
        feed[entry.id] = entry
        return twin is None

    def _changed(self) -> None:
        with self._lock:
            self._version += 1
        self.on_change()

    def _poll(self, seconds: float) -> None:
        while not self._closing.wait(seconds):
            self.refresh()


def _task_view(state: State | None, task: Task) -> dict[str, Any]:
    return {
        "id": state.task_id if state else task.name,
        "name": task.name,
        "group": task.task_group,
        "status": state.task_status if state else "RUNNING",
        "seconds_left": max(0, state.time_left) if state else None,
    }
