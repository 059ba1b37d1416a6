"""Serves searches and logs them. A study puts its own rules on top, in `StudyDesk`."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from werkzeug.exceptions import Forbidden

from tapseek.media.playback import PlaybackCache
from tapseek.models.encoder import cores
from tapseek.search.query import Query
from tapseek.search.reply import Reply
from tapseek.search.searcher import Searcher
from tapseek.study.log import Entry, Log, add_events, as_json, new_id, now, put_record
from tapseek.web import conditions
from tapseek.web.access import Caller
from tapseek.web.messages import ClientEvent, Context, LoggedReply, Mode, Session

PLAYBACK_BYTES = 10_000_000_000


@dataclass(frozen=True)
class Permit:
    """The terms on which someone may use the collection just now."""

    who: str | None = None
    attempt: str | None = None
    disabled: Sequence[str] = ()
    targets: Sequence[int] = ()  # items whose rank is logged
    logged: bool = True


class Desk:
    annotates = True  # whether labels, taught events and taught concepts may be changed

    def __init__(self, searcher: Searcher, log: Log, playback: PlaybackCache | None = None) -> None:
        self.searcher = searcher
        self.log = log
        self.playback = playback or PlaybackCache(searcher.collection.cache / "playback", PLAYBACK_BYTES)
        self.mode: Mode = "search"
        self.on_search: list[Callable[[Context, Query, Reply], None]] = []
        self.on_events: list[Callable[[Sequence[ClientEvent]], None]] = []
        # More searches at once would finish no sooner, and would take the processor from checks and thumbnails.
        self._search_slots = threading.Semaphore(cores())
        self._known_settings: set[str] = set()

    def warm_up(self) -> None:
        self.searcher.warm_up()

    def session(self, caller: Caller) -> Session:
        return {"mode": self.mode, "collection": self.searcher.summary(), "disabled": [], "who": caller.who}

    def permit(self, caller: Caller, context: Context | None = None) -> Permit:
        return Permit(who=context.who if context else None)

    def moment(self, who: str | None) -> float:
        return now()

    def search(self, caller: Caller, query: Query, context: Context) -> LoggedReply:
        permit = self.permit(caller, context)
        query = conditions.restrict_query(query, permit.disabled)
        asked_at = self.moment(permit.who)
        with self._search_slots:
            reply = self.searcher.search(query)
            rank = self.searcher.rank_of(query, permit.targets) if permit.targets else None
        search_id = new_id()
        if permit.logged:
            asked = {"query": query.model_dump(mode="json", exclude_defaults=True), "settings": self._settings_digest()}
            found = {**_digest_of(reply), "target_rank": rank}
            source: dict[str, Any] = {"device": context.device, "who": permit.who, "attempt": permit.attempt}
            self.log.append(
                Entry(kind, {"search_id": search_id, **data}, server_time=moment, **source)
                for kind, data, moment in (("query", asked, asked_at), ("results", found, self.moment(permit.who)))
            )
        for listener in self.on_search:
            listener(context, query, reply)
        return {**conditions.restrict_reply(reply, permit.disabled), "search_id": search_id}

    def record(self, events: Sequence[ClientEvent]) -> None:
        """Returns when the events are on disk."""
        entries = [
            Entry(
                event.type,
                event.data,
                id=event.id,
                server_time=self.moment(permit.who),
                client_time=event.client_time,
                device=event.context.device,
                who=permit.who,
                attempt=permit.attempt,
            )
            for event in events
            if (permit := self._permit_of(event)).logged
        ]
        self.log.write(add_events(entries))
        for listener in self.on_events:
            listener(events)

    def add_picture(self, permit: Permit, data: bytes) -> str:
        with self._search_slots:
            return self.searcher.add_picture(data)

    def require_annotating(self) -> None:
        if not self.annotates:
            raise Forbidden("Labels and what has been taught cannot be changed during a study.")

    def _permit_of(self, event: ClientEvent) -> Permit:
        return Permit(who=event.context.who)

    def _settings_digest(self) -> str:
        """The settings in force are stored once, and each query names them."""
        settings = self.searcher.settings.model_dump(mode="json")
        digest = hashlib.sha256(as_json(settings).encode()).hexdigest()[:12]
        if digest not in self._known_settings:
            self.log.write(put_record("settings", digest, settings))
            self._known_settings.add(digest)
        return digest


def _digest_of(reply: Reply) -> dict[str, Any]:
    results = [
        {
            "id": result["id"],
            "item": result["item"],
            "keyframe": result["keyframes"][0]["id"] if result["keyframes"] else None,
            "time": result["keyframes"][0]["time"] if result["keyframes"] else None,
            "start": result["start"],
            "end": result["end"],
            **({"members": result["event"]["item_ids"]} if "event" in result else {}),
            "score": round(result["score"], 5),
        }
        for result in reply["results"]
    ]
    return {
        "offset": reply["offset"],
        "total": reply["total"],
        "understood": reply["understood"],
        "generation": reply["generation"],
        "timings": reply["timings"],
        "results": results,
    }
