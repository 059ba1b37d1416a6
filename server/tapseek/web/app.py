"""Puts the routes, the socket and the guards together."""

import ctypes
import logging
import platform
import sys
import threading
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from socket import socket
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, request, session
from flask_compress import Compress
from flask_socketio import ConnectionRefusedError, SocketIO
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from tapseek.errors import TapseekError
from tapseek.web import openapi
from tapseek.web.access import Access, Caller
from tapseek.web.api import MAX_JSON_BYTES, Api, SocketJson
from tapseek.web.desk import Desk
from tapseek.web.examples import add_example_routes
from tapseek.web.guard import HEADERS, Guard
from tapseek.web.lifelog import add_lifelog_routes
from tapseek.web.messages import Credentials
from tapseek.web.pages import add_pages
from tapseek.web.routes import add_media_routes, add_search_routes
from tapseek.web.teaching import add_teaching_routes

logger = logging.getLogger(__name__)


class Server:
    """Plain search. A study or a competition adds its operations through `api`, and its rules through `desk`."""

    def __init__(self, desk: Desk, access: Access, host_names: Iterable[str] = ("localhost",)) -> None:
        self.desk = desk
        self.access = access
        self.app = Flask(__name__, static_folder=None)
        self.app.config.update(COMPRESS_ALGORITHM="gzip", COMPRESS_LEVEL=1, COMPRESS_STREAMS=False)
        Compress(self.app)
        self.socketio = SocketIO(
            self.app,
            async_mode="threading",
            json=SocketJson,
            max_http_buffer_size=MAX_JSON_BYTES,
            ping_interval=10,
            ping_timeout=10,
        )
        _limit_websocket_messages(self.socketio)
        self.app.wsgi_app = Guard(self.app.wsgi_app, host_names)  # type: ignore[method-assign]
        self.api = Api(self.app, self.socketio, access)
        self.on_connect: list[Callable[[Caller], None]] = []
        self.on_disconnect: list[Callable[[Caller], None]] = []
        self.on_close: list[Callable[[], None]] = []  # called last to first
        self._closing = threading.Event()
        self._announced = desk.searcher.summary()

        if platform.libc_ver()[0] == "glibc":
            # It keeps what each thread has freed, so with many threads a long-running server would only grow.
            self.every(10, partial(ctypes.CDLL(None).malloc_trim, 0))
        add_pages(self.app, access)
        add_search_routes(self.api, desk)
        add_media_routes(self.api, desk)
        add_example_routes(self.api, desk)
        add_lifelog_routes(self.api, desk)
        add_teaching_routes(self.api, desk)
        self.app.after_request(self._add_headers)
        self.socketio.on_event("connect", self._connect)
        self.socketio.on_event("disconnect", self._disconnect)

        @self.api.route("GET", "/api/openapi.json")
        def description() -> dict[str, Any]:
            """This description."""
            return openapi.describe(self.api.operations)

    def every(self, seconds: float, chore: Callable[[], None]) -> None:
        """Do a chore in the background until the server closes."""

        def repeat() -> None:
            last_failure = None
            while not self._closing.wait(seconds):
                try:
                    chore()
                except Exception as error:
                    if repr(error) != last_failure and not self._closing.is_set():
                        logger.error("%s", error, exc_info=not isinstance(error, TapseekError))
                    last_failure = repr(error)

        threading.Thread(target=repeat, daemon=True).start()

    def announce_collection(self) -> None:
        """Tell the clients if the collection has changed."""
        summary = self.desk.searcher.summary()
        if summary != self._announced:
            self._announced = summary
            self.socketio.emit("collection", summary)

    def run(self, listener: socket, certificate: Path | None = None) -> None:
        """Answer until interrupted."""
        if sys.platform == "win32":
            from tapseek.web.windows_runner import run
        else:
            from tapseek.web.runner import run
        run(self.app, listener, certificate)

    def close(self) -> None:
        self._closing.set()
        for step in reversed(self.on_close):
            step()

    def _add_headers(self, response: Response) -> Response:
        # Pictures may come from the tile server that the user has named, and from no other.
        tiles = urlsplit(self._announced["map_tiles"])
        sources = {"host": request.host, "tiles": f" {tiles.scheme}://{tiles.netloc}" if tiles.netloc else ""}
        response.headers.update({name: value.format(**sources) for name, value in HEADERS.items()})
        return response

    def _connect(self, auth: object = None) -> None:
        try:
            given = Credentials.model_validate(auth or {})
            caller = session["caller"] = self.access.identify(given.token, given.code)
        except HTTPException as error:
            raise ConnectionRefusedError(error.description) from None
        except ValidationError:
            raise ConnectionRefusedError("`auth` may hold a token and a code, both as text.") from None
        for listener in self.on_connect:
            listener(caller)

    def _disconnect(self, reason: object = None) -> None:
        if "caller" in session and not self._closing.is_set():
            for listener in self.on_disconnect:
                listener(session["caller"])


def _limit_websocket_messages(socketio: SocketIO) -> None:
    """Engine.IO measures a message only after reading all of it, and has no option to pass its limit down."""
    engine = socketio.server.eio
    engine._async = {**engine._async, "websocket": partial(engine._async["websocket"], max_message_size=MAX_JSON_BYTES)}
