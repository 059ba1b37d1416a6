"""Which participants' tablets are connected, and the outages of those that drop out during a task."""

from collections import Counter

from tapseek.study.log import new_id
from tapseek.study.proctor import Proctor
from tapseek.study.records import Outage

GRACE_MS = 3000  # a reload is not an outage


class Presence:
    def __init__(self, proctor: Proctor) -> None:
        self._proctor = proctor
        self._sockets: Counter[str] = Counter()
        self._left_at: dict[str, float] = {}

    def is_online(self, who: str) -> bool:
        return self._sockets[who] > 0

    def connect(self, who: str) -> None:
        proctor = self._proctor
        with proctor.ledger.lock:
            self.tick()
            self._sockets[who] += 1
            self._left_at.pop(who, None)
            for attempt in proctor.running():
                if attempt.participant == who:
                    proctor.commit(*proctor.ended_outages(attempt, "connection"))

    def disconnect(self, who: str) -> None:
        with self._proctor.ledger.lock:
            self._sockets[who] -= 1
            if not self.is_online(who):
                self._left_at[who] = self._proctor.moment(who)

    def tick(self) -> None:
        proctor = self._proctor
        with proctor.ledger.lock:
            for attempt in proctor.running():
                who = attempt.participant
                if who in self._left_at and proctor.moment(who) - self._left_at[who] >= GRACE_MS:
                    since = max(self._left_at.pop(who), attempt.started_at)
                    proctor.commit(Outage(new_id(), attempt.id, who, "connection", since))
