"""Declares an operation once: its route, its socket event and its OpenAPI entry follow from its annotations."""

import io
import logging
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, get_type_hints

import orjson
from flask import Flask, Response, request, session
from flask_socketio import SocketIO
from PIL.Image import Image
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import Forbidden, HTTPException, RequestEntityTooLarge

from tapseek.errors import NotFoundError, TapseekError, explain
from tapseek.study.log import as_json
from tapseek.web.access import Access, Caller

MAX_JSON_BYTES = 1_000_000
MAX_UPLOAD_BYTES = 20_000_000

Role = Literal["public", "visitor", "participant", "experimenter"]
Handler = TypeVar("Handler", bound=Callable[..., Any])

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Operation:
    """A handler may take `caller`, the variables of its path, and `body`: a model, or bytes for an upload.

    For GET, `body` is read from the query string. The handler returns what JSON can hold, or a Response.
    """

    method: str
    path: str
    role: Role
    handler: Callable[..., Any]
    types: dict[str, Any]
    produces: str | None  # the media type of a Response


class Api:
    def __init__(self, app: Flask, socketio: SocketIO, access: Access) -> None:
        self.app = app
        self.socketio = socketio
        self.access = access
        self.operations: list[Operation] = []
        app.register_error_handler(Exception, _error_response)

    def route(
        self, method: str, path: str, role: Role = "visitor", produces: str | None = None
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            operation = Operation(method, path, role, handler, get_type_hints(handler), produces)
            self.operations.append(operation)
            self.app.add_url_rule(
                path, f"{method} {path}", lambda **variables: self._answer(operation, variables), methods=[method]
            )
            return handler

        return register

    def event(self, name: str, role: Role = "visitor") -> Callable[[Handler], Handler]:
        """Answer a socket event in its acknowledgement. The handler takes `caller` and perhaps `body`."""

        def register(handler: Handler) -> Handler:
            model = get_type_hints(handler).get("body")

            def acknowledge(payload: object = None, *_: object) -> object:
                try:
                    caller = _allowed(session["caller"], role)
                    body = {"body": model.model_validate(payload or {})} if model else {}
                    return handler(caller=caller, **body)
                except Exception as error:
                    return {"error": _describe(error)[1]}

            self.socketio.on_event(name, acknowledge)
            return handler

        return register

    def _answer(self, operation: Operation, arguments: dict[str, Any]) -> Response:
        if operation.role != "public":
            caller = _allowed(self.access.identify(), operation.role)
            if "caller" in operation.types:
                arguments["caller"] = caller
        if "body" in operation.types:
            arguments["body"] = _read_body(operation.types["body"])
        reply = operation.handler(**arguments)
        return reply if isinstance(reply, Response) else json_response(reply)


class SocketJson:
    """The encoder for socket messages, so that they accept the same values as HTTP replies."""

    loads = staticmethod(orjson.loads)

    @staticmethod
    def dumps(data: object, **_: object) -> str:
        return as_json(data)


def json_response(data: object, status: int = 200) -> Response:
    return Response(as_json(data), status, {"Cache-Control": "no-store"}, mimetype="application/json")


def jpeg_response(picture: Image) -> Response:
    picture.save(content := io.BytesIO(), "JPEG", quality=85)
    return Response(content.getvalue(), headers={"Cache-Control": "no-store"}, mimetype="image/jpeg")


def _allowed(caller: Caller, role: Role) -> Caller:
    if role == "experimenter" and not caller.experimenter:
        raise Forbidden("This is for the experimenter. Open the console link that `tapseek serve` printed.")
    return replace(caller, who=caller.participant) if role == "participant" else caller


def _read_body(model: type[BaseModel] | type[bytes]) -> BaseModel | bytes:
    if not issubclass(model, BaseModel):
        return _read_bytes(MAX_UPLOAD_BYTES)
    if request.method != "POST":
        return model.model_validate(request.args.to_dict())
    return model.model_validate_json(_read_bytes(MAX_JSON_BYTES) or b"{}")


def _read_bytes(limit: int) -> bytes:
    # One byte more than the limit tells a body of unstated length that is too long from one that just fits.
    if (request.content_length or 0) > limit or len(data := request.stream.read(limit + 1)) > limit:
        raise RequestEntityTooLarge(f"That is larger than the limit of {limit // 1_000_000} MB.")
    return data


def _describe(error: Exception) -> tuple[int, str]:
    match error:
        case HTTPException():
            return error.code or 400, error.description or error.name
        case ValidationError():
            return 400, f"The request is not valid. {explain(error)}"
        case TapseekError():
            return 404 if isinstance(error, NotFoundError) else 400, str(error)
    logger.error("Failed to answer %s", request.url_rule or "a socket event", exc_info=error)
    if isinstance(error, sqlite3.OperationalError):
        return 503, f"The server cannot use its database ({error}). Check the space on its disk."
    return 500, "The server failed. Its terminal shows why."


def _error_response(error: Exception) -> Response:
    status, message = _describe(error)
    response = json_response({"error": message}, status)
    if isinstance(error, HTTPException):
        response.headers.extend((name, value) for name, value in error.get_headers() if name != "Content-Type")
    if status == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
