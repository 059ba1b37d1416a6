"""The routes and socket events of a study's participants."""

from collections.abc import Callable
from typing import Annotated

from flask import Response, send_file
from flask_socketio import join_room
from pydantic import Field, StrictInt
from typing_extensions import TypedDict
from werkzeug.exceptions import NotFound

from tapseek.search.query import Id, Name, Strict, Text
from tapseek.study.presence import Presence
from tapseek.study.views import Checked, State, checked, state_of
from tapseek.web.access import Caller
from tapseek.web.api import Handler
from tapseek.web.app import Server
from tapseek.web.study_desk import StudyDesk

Seconds = Annotated[float, Field(ge=0, le=1e7)]


class Join(Strict):
    code: Name


class Consenting(Strict):
    version: Name


class Answers(Strict):
    questionnaire: Name
    answers: dict[Name, StrictInt | Text] = Field(max_length=200)


class OwnTask(Strict):
    attempt: Name


class Guess(OwnTask):
    item: Id | None = None
    time: Seconds | None = None
    text: Text | None = None
    """For a question, in place of an item."""


class Wait(Strict):
    seconds: Seconds


class CheckReply(TypedDict):
    check: Checked
    state: State


def add_participant_routes(server: Server, desk: StudyDesk) -> None:
    api, proctor = server.api, desk.proctor

    def operation(name: str) -> Callable[[Handler], Handler]:
        """The same over HTTP and the socket, where it cannot get stuck behind a page's thumbnails."""
        by_http = api.route("POST", f"/api/study/{name}", "participant")
        return lambda handler: api.event(f"study.{name}", "participant")(by_http(handler))

    @api.event("study.state")
    @api.route("GET", "/api/study/state")
    def state(caller: Caller) -> State:
        """What the participant should see now."""
        return state_of(proctor, caller.who)

    @api.route("POST", "/api/study/join")
    def join(body: Join) -> State:
        """Exchange a personal code for a cookie."""
        return state_of(proctor, api.access.join(body.code))

    @api.route("POST", "/api/study/leave")
    def leave() -> State:
        """Hand the tablet over."""
        api.access.leave()
        return state_of(proctor, None)

    @operation("consent")
    def consent(caller: Caller, body: Consenting) -> State:
        """Agree to this version of the consent form."""
        proctor.consent(caller.participant, body.version)
        return state(caller)

    @operation("answers")
    def answers(caller: Caller, body: Answers) -> State:
        """Hand in the questionnaire that is due."""
        proctor.respond(caller.participant, body.questionnaire, body.answers)
        return state(caller)

    @operation("start")
    def start(caller: Caller) -> State:
        """Start the next task and its clock."""
        proctor.start(caller.participant)
        return state(caller)

    @operation("check")
    def check(caller: Caller, body: Guess) -> CheckReply:
        """Ask the oracle."""
        made = proctor.check(caller.participant, body.attempt, body.item, body.time, body.text)
        return {"check": checked(made), "state": state(caller)}

    @operation("stop")
    def stop(caller: Caller, body: OwnTask) -> State:
        """End a task early, where the study allows it."""
        proctor.stop(caller.participant, body.attempt)
        return state(caller)

    if proctor.ledger.plan.simulated:

        @operation("wait")
        def wait(caller: Caller, body: Wait) -> State:
            """Move a simulated participant's clock on."""
            proctor.skip_time(caller.participant, body.seconds)
            return state(caller)

    @api.route("GET", "/api/study/shown/<attempt>", "participant", produces="*/*")
    def shown(caller: Caller, attempt: str) -> Response:
        """The clip or photo to find, while its task runs. Supports Range."""
        running = desk.attempt_of(caller)
        target = proctor.ledger.plan.topic(running.topic).shown
        if running.id != attempt or target is None:
            raise NotFound("Your task has nothing to show at this address.")
        response = send_file(desk.footage.shown(target), etag=False)
        response.headers["Cache-Control"] = "no-store"
        for telling in ("Content-Disposition", "Last-Modified"):
            del response.headers[telling]
        return response

    @api.route("GET", "/api/study/test-card.mp4", produces="video/mp4")
    def test_card() -> Response:
        """A clip for the tablets' self-test, in the format of playback copies."""
        return send_file(desk.footage.test_card())


def follow_participants(server: Server, desk: StudyDesk) -> Presence:
    """Run the clock, and tell a participant's tablet when to fetch its state again."""
    presence = Presence(desk.proctor)

    def connect(caller: Caller) -> None:
        if caller.who:
            join_room(caller.who)
            presence.connect(caller.who)

    def disconnect(caller: Caller) -> None:
        if caller.who:
            presence.disconnect(caller.who)

    server.on_connect.append(connect)
    server.on_disconnect.append(disconnect)
    desk.proctor.on_change = lambda who: server.socketio.emit("study.changed", to=who)
    server.every(0.5, desk.proctor.tick)
    server.every(1, presence.tick)
    return presence
