"""Searching, and the pictures and media that results point to."""

from pathlib import Path

from flask import Response, request, send_file

from tapseek.errors import NotFoundError
from tapseek.search.query import Id, Query
from tapseek.search.reply import Details
from tapseek.search.stills import keyframe_picture
from tapseek.web import conditions
from tapseek.web.access import Caller
from tapseek.web.api import Api, jpeg_response
from tapseek.web.desk import Desk
from tapseek.web.messages import (
    Batch,
    Context,
    LoggedReply,
    Search,
    Session,
    SignIn,
    Stored,
    Suggestions,
    Typed,
)

ID = f"int(max={2**31 - 1})"


def add_search_routes(api: Api, desk: Desk) -> None:
    searcher = desk.searcher

    @api.route("GET", "/api/session")
    def session(caller: Caller) -> Session:
        """What this server offers to the caller."""
        return desk.session(caller)

    @api.route("POST", "/api/session", "public")
    def sign_in(body: SignIn) -> Session:
        """Exchange a token for a cookie."""
        return desk.session(api.access.sign_in(body.token))

    @api.route("POST", "/api/search")
    def search(caller: Caller, body: Query) -> LoggedReply:
        """One page of results."""
        return desk.search(caller, body, Context())

    @api.event("search")
    def search_by_socket(caller: Caller, body: Search) -> LoggedReply:
        return desk.search(caller, body.query, body.context)

    @api.event("log")
    @api.route("POST", "/api/log")
    def log(caller: Caller, body: Batch) -> Stored:
        """Store interactions. The reply comes after the commit, and sending an event again does no harm."""
        desk.record(body.events)
        return {"stored": [event.id for event in body.events]}

    @api.route("GET", "/api/suggest")
    def suggest(caller: Caller, body: Typed) -> Suggestions:
        """Completions from the collection's own words and concepts."""
        disabled = desk.permit(caller).disabled
        conditions.require("suggestions", disabled)
        offered = searcher.suggest(body.text)
        return {"suggestions": [one for one in offered if ("concepts" if one["concept"] else "text") not in disabled]}

    @api.route("GET", f"/api/items/<{ID}:item>")
    def details(caller: Caller, item: Id) -> Details:
        """All that the player shows of an item."""
        disabled = desk.permit(caller).disabled
        return conditions.restrict_details(searcher.details(item), disabled)


def add_media_routes(api: Api, desk: Desk) -> None:
    searcher = desk.searcher

    def cached(response: Response) -> Response:
        # Ids are never reused within a collection, so an address that names the collection cannot go stale.
        lasting = request.args.get("c") == searcher.collection.uid
        response.headers["Cache-Control"] = "private, max-age=31536000, immutable" if lasting else "private, no-cache"
        return response

    @api.route("GET", f"/thumbnails/<{ID}:keyframe>.jpg", produces="image/jpeg")
    def thumbnail(caller: Caller, keyframe: Id) -> Response:
        """A keyframe's thumbnail."""
        desk.permit(caller)
        return cached(Response(searcher.generation.thumbnail(keyframe), mimetype="image/jpeg"))

    @api.route("GET", f"/stills/<{ID}:keyframe>.jpg", produces="image/jpeg")
    def still(caller: Caller, keyframe: Id) -> Response:
        """A keyframe's picture, large enough to circle an object in."""
        conditions.require("objects", desk.permit(caller).disabled)
        return cached(jpeg_response(keyframe_picture(searcher.generation, keyframe)))

    @api.route("GET", f"/media/<{ID}:item>", produces="*/*")
    def media(caller: Caller, item: Id) -> Response:
        """An item in a form that tablets can show. Supports Range."""
        desk.permit(caller)
        found = searcher.generation.item(item)
        path = _present(found.path)
        return cached(
            send_file(path if found.playable else desk.playback.copy_of(path, found.hash, found.kind, found.turn))
        )

    @api.route("GET", f"/media/<{ID}:item>/original", produces="*/*")
    def original(caller: Caller, item: Id) -> Response:
        """An item's own file, as a download."""
        conditions.require("save", desk.permit(caller).disabled)
        path = _present(searcher.generation.item(item).path)
        name = "".join(letter if letter.isprintable() else "_" for letter in path.name)
        return cached(send_file(path, as_attachment=True, download_name=name, etag=False))


def _present(path: Path) -> Path:
    if not path.is_file():
        raise NotFoundError("The file is no longer where it was indexed. Connect its disk, or index its new folder.")
    return path
