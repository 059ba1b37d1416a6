"""Keeps other sites' pages out: in front of both the routes and the socket."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import orjson
from werkzeug import Response

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:{tiles}; media-src 'self' blob:; "
        "style-src 'self' 'unsafe-inline'; "
        "connect-src 'self' ws://{host} wss://{host}; object-src 'none'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """A site that points its own name at this machine fails the Host check, and any other site the Origin check."""

    def __init__(self, app: WSGIApplication, names: Iterable[str]) -> None:
        self._app = app
        self._names = {name.lower() for name in names}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        host = environ.get("HTTP_HOST", "").lower()
        origin = environ.get("HTTP_ORIGIN")
        if not self._is_ours(host):
            refusal = _refusal(400, "This server is not known by that name. Use its address, or pass --allow-host.")
        elif origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            refusal = _refusal(403, "Pages of other sites may not use this server.")
        else:
            return self._app(environ, start_response)
        return refusal(environ, start_response)

    def _is_ours(self, host: str) -> bool:
        try:
            parts = urlsplit(f"//{host}")
            if parts.netloc != host or parts.username is not None or parts.port == 0:
                return False
            return parts.hostname in self._names or bool(ipaddress.ip_address(parts.hostname or ""))
        except ValueError:
            return False


def _refusal(status: int, message: str) -> Response:
    return Response(orjson.dumps({"error": message}), status, mimetype="application/json")
