"""Competition mode: `add_competition(server, sign_in(url, log))` puts a DRES team on top of plain search."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

import click
from pydantic import Field, StringConstraints

from tapseek.search.query import Id, Name, Query, Strict
from tapseek.search.reply import Reply, Result
from tapseek.study.dres import logs
from tapseek.study.dres.client import DresClient
from tapseek.study.dres.team import Answer, Entry, Team
from tapseek.study.log import Log, as_json
from tapseek.web.access import Caller
from tapseek.web.app import Server
from tapseek.web.messages import ClientEvent, Context

MAX_ANSWERS = 200


class TypedAnswer(Strict):
    id: Name
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=1000)]


class PickedAnswer(Strict):
    id: Name
    item: Id
    time: float | None = Field(default=None, ge=0, le=1e9)
    """Seconds into a recording, or null for the whole item."""


class Submission(Strict):
    member: Annotated[str, StringConstraints(strip_whitespace=True, max_length=40)] = ""
    answers: list[PickedAnswer | TypedAnswer] = Field(min_length=1, max_length=MAX_ANSWERS)


class Choice(Strict):
    evaluation: Name


def sign_in(url: str, log: Log) -> Team:
    """Sign in to DRES. The password is never an option, which other users of the machine could read."""
    username = os.environ.get("TAPSEEK_DRES_USER") or click.prompt("DRES user name", err=True)
    password = os.environ.get("TAPSEEK_DRES_PASSWORD") or click.prompt("DRES password", hide_input=True, err=True)
    return Team(DresClient(url, username, password), log)


def add_competition(server: Server, team: Team) -> None:
    desk = server.desk
    desk.mode = "competition"
    team.on_change = lambda: server.socketio.emit("competition", team.view())
    server.on_close.append(team.close)

    def answer_at(item_id: int, time: float | None) -> Answer:
        # DRES knows an item by its file's stem, even where Tapseek has had to give it a longer name.
        item = desk.searcher.generation.item(item_id)
        return Answer(item=item.path.stem, time=None if item.kind == "photo" else time)

    def best_moment(result: Result) -> Answer:
        return answer_at(result["id"], result["keyframes"][0]["time"] if result["keyframes"] else None)

    def log_search(context: Context, query: Query, reply: Reply) -> None:
        team.log_search(query, map(best_moment, reply["results"]))

    def log_browsing(events: Sequence[ClientEvent]) -> None:
        team.log_events(
            logs.event(round(event.client_time), logs.CATEGORIES[event.type], event.type, as_json(event.data))
            for event in events
            if event.type in logs.CATEGORIES
        )

    desk.on_search.append(log_search)
    desk.on_events.append(log_browsing)

    @server.api.event("competition")
    def view(caller: Caller) -> dict[str, Any]:
        return team.view()

    @server.api.event("competition_choose")
    def choose(caller: Caller, body: Choice) -> dict[str, Any]:
        team.choose(body.evaluation)
        return team.view()

    @server.api.event("competition_submit")
    def submit(caller: Caller, body: Submission) -> dict[str, Any]:
        member = body.member or "Unnamed"
        team.submit(
            [
                Entry(given.id, member, Answer(text=given.text))
                if isinstance(given, TypedAnswer)
                else Entry(given.id, member, answer_at(given.item, given.time), given.item)
                for given in body.answers
            ]
        )
        return team.view()
