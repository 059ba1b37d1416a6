"""A running study's records. They are read from memory, and change only after the log has them on disk."""

import sqlite3
import threading
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tapseek.errors import NotFoundError, TapseekError
from tapseek.study.latin import make_roster, pseudonym
from tapseek.study.log import Change, Log, get_records, put_record, reading
from tapseek.study.records import (
    Attempt,
    Check,
    Outage,
    Participant,
    Plan,
    R,
    Record,
    Response,
    log_path,
    read_plan,
    read_records,
    save,
)
from tapseek.study.tokens import new_secret


class StudyInUseError(TapseekError):
    """Another process is writing this study's log."""


class Ledger:
    """Hold `lock` from reading records until the changes that follow from them are committed."""

    plan: Plan

    def __init__(self, folder: Path, plan: Plan | None = None) -> None:
        """Open the log and adopt the plan, or keep the log's own. A simulation always starts from nothing."""
        simulated = plan is not None and plan.simulated
        self.path = log_path(folder, simulated)
        self.lock = threading.RLock()
        self._claim = FileLock(self.path.with_suffix(".lock"), thread_local=False)
        try:
            self._claim.acquire(blocking=False)
        except Timeout:
            raise StudyInUseError(f"{folder} is already running. Use its console, or stop it first.") from None
        try:
            if simulated:
                self._discard_simulation()
            self.log = Log(self.path)
        except BaseException:
            self._claim.release()
            raise
        try:
            self._load(simulated)
            if plan:
                self.adopt(plan)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.log.close()
        self._claim.release()

    @property
    def started(self) -> bool:
        return any(participant.consented_at for participant in self.all(Participant))

    def adopt(self, plan: Plan) -> None:
        """Until someone has consented, a changed plan makes a new roster. Codes stay, as they may be printed."""
        with self.lock:
            if self._stored_plan == plan:
                return
            if self._stored_plan and self.started:
                raise TapseekError(
                    f"The study has begun, but its {_differences(self._stored_plan, plan)} changed since. Undo that. "
                    f"If it was only a pilot, move {self.path} away to start afresh."
                )
            roster = make_roster(plan)
            self.log.write(
                lambda connection: connection.execute("DELETE FROM records WHERE kind IN ('participant', 'code')"),
                put_record("plan", "", plan.model_dump(mode="json")),
                *map(save, roster),
                *(_put_code(participant.id, self.codes.get(participant.id)) for participant in roster),
            )
            self._load(plan.simulated)

    def all(self, kind: type[R]) -> list[R]:
        return list(self._records[kind].values())

    def get(self, kind: type[R], id: str | None) -> R:
        if found := self._records[kind].get(id):
            return found
        raise NotFoundError(
            f"This study has no such {kind.__name__.lower()}." + " They are named like P07." * (kind is Participant)
        )

    def of(self, who: str, kind: type[R]) -> list[R]:
        return [record for record in self._records[kind].copy().values() if record.participant == who]

    def commit(self, *records: Record, also: tuple[Change, ...] = ()) -> None:
        self.log.write(*map(save, records), *also)
        for record in records:
            self._records[type(record)][record.id] = record

    def replace(self, who: str) -> Participant:
        """A new participant takes over this one's row, from its start. What the old one did is set aside."""
        with self.lock:
            old = self.get(Participant, who)
            if any(other.replaces == who for other in self.all(Participant)):
                raise TapseekError(f"{who} has been replaced already.")
            new = Participant(pseudonym(len(self.all(Participant)) + 1), old.group, old.row, old.tasks, replaces=who)
            self.log.write(
                save(replace(old, status="replaced") if old.status == "active" else old),
                *(save(replace(attempt, voided=True)) for attempt in self.of(who, Attempt)),
                lambda connection: connection.execute("DELETE FROM records WHERE kind = 'code' AND id = ?", (who,)),
                save(new),
                _put_code(new.id),
            )
            self._load(self.plan.simulated)
            return new

    def withdraw(self, who: str) -> None:
        """Erase all but the pseudonym and its row. Late events find no attempt to belong to, and are dropped."""
        with self.lock:
            old = self.get(Participant, who)
            self.log.write(
                lambda connection: connection.execute("DELETE FROM events WHERE who = ?", (who,)),
                lambda connection: connection.execute("DELETE FROM records WHERE who = ? AND id != who", (who,)),
                lambda connection: connection.execute("DELETE FROM records WHERE kind = 'code' AND id = ?", (who,)),
                save(replace(old, status="withdrawn", consent_version=None, consented_at=None)),
            )
            self.log.scrub()
            for report in self.path.parent.glob("report.*"):
                report.unlink()
            self._load(self.plan.simulated)

    def _load(self, simulated: bool) -> None:
        with reading(self.path) as connection:
            self._stored_plan = read_plan(connection, self.path, simulated)
            self.codes = read_codes(connection)
            self._records: dict[type, dict[str | None, Any]] = {
                kind: {record.id: record for record in read_records(connection, kind)}  # type: ignore[type-var, attr-defined]
                for kind in (Participant, Attempt, Check, Response, Outage)
            }
        if self._stored_plan:
            self.plan = self._stored_plan

    def _discard_simulation(self) -> None:
        if self.path.exists() and self.path.stat().st_size:
            with reading(self.path) as connection:
                read_plan(connection, self.path, simulated=True)  # refuses real data under this name
        for ending in ("", "-wal", "-shm"):
            Path(f"{self.path}{ending}").unlink(missing_ok=True)


def read_codes(connection: sqlite3.Connection) -> dict[str, str]:
    """The personal code of each participant who may still take part."""
    return dict(get_records(connection, "code"))


def _put_code(who: str, code: str | None = None) -> Change:
    return put_record("code", who, [who, code or new_secret(2).upper()])


def _differences(old: Plan, new: Plan) -> str:
    settings = [f"`{name}` in study.toml" for name, value in old.design if value != getattr(new.design, name)]
    return " and ".join(settings) or ("pin.json" if old.pin != new.pin else "topics.json")
