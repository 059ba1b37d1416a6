"""The client's own files, which are all that can be had without the token."""

from pathlib import Path
from urllib.parse import urlencode

from flask import Flask, Response, redirect, request, send_from_directory
from werkzeug import Response as BaseResponse
from werkzeug.exceptions import NotFound, Unauthorized

from tapseek.web.access import Access

STATIC = Path(__file__).parent / "static"
# Not left to the system's table: on Windows it may call scripts plain text, which browsers then refuse.
TYPES = {".js": "text/javascript", ".css": "text/css", ".webmanifest": "application/manifest+json"}


def add_pages(app: Flask, access: Access) -> None:
    @app.get("/")
    @app.get("/console")
    def page() -> BaseResponse:
        if "token" in request.args:
            return _sign_in(access)
        if not (STATIC / "index.html").is_file():
            raise NotFound("The client has not been built. Run `make` in the Tapseek checkout.")
        return _static_file("index.html")

    @app.get("/<path:name>")
    def static_file(name: str) -> Response:
        if name.startswith("api/"):
            raise NotFound("There is no such address for GET. /api/openapi.json lists them all.")
        return _static_file(name)


def _sign_in(access: Access) -> BaseResponse:
    """Take the token out of the address, so that it stays out of the history and of shared links."""
    try:
        access.sign_in(request.args["token"])
    except Unauthorized:
        return redirect(request.path)  # where the client asks for the right one
    rest = urlencode({name: value for name, value in request.args.items() if name != "token"})
    return redirect(f"{request.path}?{rest}" if rest else request.path)


def _static_file(name: str) -> Response:
    response = send_from_directory(STATIC, name, mimetype=TYPES.get(Path(name).suffix))
    # The build puts a digest of its content in each asset's name.
    response.headers["Cache-Control"] = (
        "public, max-age=31536000, immutable" if name.startswith("assets/") else "no-cache"
    )
    if response.status_code == 200:  # held in memory, where it can be compressed
        response.direct_passthrough = False
        response.make_sequence()
    return response
