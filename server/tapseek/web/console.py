"""The routes of the experimenter and the judge."""

from typing import Literal

from flask import Response
from pydantic import ValidationError
from typing_extensions import TypedDict

from tapseek.errors import TapseekError, explain
from tapseek.search.query import Id, Name, Strict, Text
from tapseek.study import interventions
from tapseek.study.difficulty import Rating, rate
from tapseek.study.folder import StudyFolder
from tapseek.study.overview import Overview, Replay, overview, replay
from tapseek.study.presence import Presence
from tapseek.study.records import Check
from tapseek.study.topics import Topic
from tapseek.web.app import Server
from tapseek.web.cards import cards_page
from tapseek.web.participant import Seconds
from tapseek.web.study_desk import StudyDesk


class Intervention(Strict):
    attempt: Name
    action: interventions.Action


class Someone(Strict):
    participant: Name


class Judgement(Strict):
    check: Name
    verdict: Literal["CORRECT", "WRONG", "UNDECIDABLE"]


class Judged(TypedDict):
    judged: list[Check]


class Mark(Strict):
    item: Id
    kind: Literal["text", "visual"] = "text"
    text: Text = ""
    start: Seconds | None = None
    end: Seconds | None = None


def add_console_routes(server: Server, desk: StudyDesk, presence: Presence, folder: StudyFolder, origin: str) -> None:
    """`origin` is where tablets reach this server."""
    api, proctor = server.api, desk.proctor

    @api.route("GET", "/api/console", "experimenter")
    def console() -> Overview:
        """Everyone's progress, the topics and the judge's queue."""
        return overview(proctor, presence)

    @api.route("GET", "/api/console/attempts/<attempt>", "experimenter")
    def attempt_replay(attempt: str) -> Replay:
        """All that happened in one attempt."""
        return replay(proctor, attempt)

    @api.route("POST", "/api/console/intervene", "experimenter")
    def intervene(body: Intervention) -> Overview:
        """Pause, resume, skip, void or repeat an attempt."""
        interventions.intervene(proctor, body.attempt, body.action)
        return console()

    @api.route("POST", "/api/console/replace", "experimenter")
    def replace(body: Someone) -> Overview:
        """Give a participant's row to a new one."""
        interventions.replace_participant(proctor, body.participant)
        return console()

    @api.route("POST", "/api/console/withdraw", "experimenter")
    def withdraw(body: Someone) -> Overview:
        """Erase a participant's data for good."""
        desk.withdraw(body.participant)
        return console()

    @api.route("POST", "/api/console/judge", "experimenter")
    def judge(body: Judgement) -> Overview:
        """Give a verdict on an answer."""
        interventions.judge(proctor, body.check, body.verdict)
        return console()

    @api.route("GET", "/api/console/judged", "experimenter")
    def judged() -> Judged:
        """Every answer that has a judge's verdict, the latest first."""
        return {"judged": interventions.judged(proctor)}

    @api.route("POST", "/api/console/topics", "experimenter")
    def mark(body: Mark) -> Rating:
        """Make a topic of an item, before the study has begun."""
        item = proctor.generation.item(body.item)
        if body.start is not None and body.start >= (item.duration or 0):
            raise TapseekError(f"{item.name} ends before that range starts.")
        taken = {topic.id for topic in folder.topics()}
        name = next(name for number in range(1, len(taken) + 2) if (name := f"marked-{number}") not in taken)
        target = {"item": item.name, "start": body.start, "end": body.end}
        shown = target if body.kind == "visual" else None
        try:
            topic = Topic.model_validate(
                {"id": name, "kind": body.kind, "text": body.text.strip(), "targets": [target], "shown": shown}
            )
        except ValidationError as error:
            raise TapseekError(f"That cannot be a topic: {explain(error)}.") from None
        if topic.shown:
            desk.footage.shown(topic.shown)
        interventions.add_topic(proctor, folder, topic)
        return rate(topic, desk.searcher, proctor.ledger.plan)

    @api.route("GET", "/api/console/cards", "experimenter", produces="text/html")
    def cards() -> Response:
        """The personal codes, to print."""
        page = cards_page(proctor.ledger.plan.design.title, proctor.ledger.codes, origin, server.access.token)
        return Response(page, headers={"Cache-Control": "no-store"})
