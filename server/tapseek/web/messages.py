"""Requests and replies that only the web interface has."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue
from typing_extensions import TypedDict

from tapseek.search.query import Name, Query, Strict, Text
from tapseek.search.reply import Reply, Suggestion, Summary
from tapseek.study.log import as_json

MAX_EVENT_BYTES = 32_000
SERVER_EVENTS = ("query", "results", "check")

Mode = Literal["search", "study", "console", "competition"]


def _from_a_client(kind: str) -> str:
    if kind in SERVER_EVENTS:
        raise ValueError(f"only the server logs events of type {kind}")
    return kind


def _small(data: dict[str, JsonValue]) -> dict[str, JsonValue]:
    try:
        size = len(as_json(data))
    except TypeError as error:
        raise ValueError(str(error)) from None
    if size > MAX_EVENT_BYTES:
        raise ValueError(f"an event may hold {MAX_EVENT_BYTES} bytes of data")
    return data


class Context(Strict):
    device: Name | None = None
    """A random id of the browser."""
    who: Name | None = None
    attempt: Name | None = None
    """In a study, the id of the task."""


class ClientEvent(Strict):
    id: Annotated[str, Field(min_length=1, max_length=200)]
    """Random. An event whose id is already in the log is not stored again."""
    type: Annotated[str, Field(pattern=r"^[a-z][a-z_]{0,39}$"), AfterValidator(_from_a_client)]
    client_time: float = Field(ge=0, le=1e14)
    """Milliseconds since 1970."""
    context: Context = Context()
    data: Annotated[dict[str, JsonValue], AfterValidator(_small)] = Field(default={})


class Batch(Strict):
    events: list[ClientEvent] = Field(max_length=200)


class Stored(TypedDict):
    stored: list[str]


class Search(Strict):
    query: Query
    context: Context = Context()


class LoggedReply(Reply):
    search_id: str


class SignIn(Strict):
    token: Name


class Credentials(Strict):
    """What a socket may give in place of cookies."""

    token: Name | None = None
    code: Name | None = None


class Session(TypedDict):
    mode: Mode
    collection: Summary
    disabled: list[str]
    who: str | None


class Typed(Strict):
    text: Text = ""


class Suggestions(TypedDict):
    suggestions: list[Suggestion]
