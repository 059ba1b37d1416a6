"""Example pictures, from the searcher or from the web."""

from functools import partial

from flask import Response
from pydantic import Field
from typing_extensions import TypedDict

from tapseek.search.fetching import LONGEST_ADDRESS
from tapseek.search.image_search import Found
from tapseek.search.query import Strict
from tapseek.web import conditions
from tapseek.web.access import Caller
from tapseek.web.api import Api, jpeg_response
from tapseek.web.desk import Desk, Permit
from tapseek.web.messages import Typed


class Address(Strict):
    address: str = Field(max_length=LONGEST_ADDRESS)


class Picture(TypedDict):
    id: str
    thumbnail: str


class Example(Found):
    thumbnail: str


class Examples(TypedDict):
    examples: list[Example]


def add_example_routes(api: Api, desk: Desk) -> None:
    searcher = desk.searcher

    def permit_for(caller: Caller, *features: str) -> Permit:
        permit = desk.permit(caller)
        for feature in features:
            conditions.require(feature, permit.disabled)
        return permit

    @api.route("POST", "/api/pictures")
    def add_picture(caller: Caller, body: bytes) -> Picture:
        """Upload an example to search by. It is held in memory only."""
        return _picture(desk.add_picture(permit_for(caller, "pictures"), body))

    @api.route("POST", "/api/pictures/fetch")
    def fetch_picture(caller: Caller, body: Address) -> Picture:
        """The same for a picture on the public web."""
        permit = permit_for(caller, "pictures", "outside")
        return _picture(desk.add_picture(permit, searcher.fetcher.fetch(body.address)))

    @api.route("GET", "/api/pictures/<picture>", produces="image/jpeg")
    def held_picture(caller: Caller, picture: str) -> Response:
        """An example that the server holds."""
        desk.permit(caller)
        return jpeg_response(searcher.picture(picture))

    @api.route("POST", "/api/examples")
    def look_up(caller: Caller, body: Typed) -> Examples:
        """Ask the outside image search what some words look like."""
        hold = partial(desk.add_picture, permit_for(caller, "pictures", "outside"))
        found = searcher.look_up(body.text, hold)
        return {"examples": [{**one, **_picture(one["id"])} for one in found]}


def _picture(held: str) -> Picture:
    return {"id": held, "thumbnail": f"/api/pictures/{held}"}
