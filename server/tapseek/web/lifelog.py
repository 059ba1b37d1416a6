"""Days, places, the map and labels."""

import datetime

from pydantic import Field
from typing_extensions import TypedDict

from tapseek.collection.annotations import ACTIVITIES, Label
from tapseek.search.query import Id, Query, Strict
from tapseek.search.reply import Day, MapPoint, PlaceCount
from tapseek.web import conditions
from tapseek.web.access import Caller
from tapseek.web.api import Api
from tapseek.web.desk import Desk

CENTURY = 100 * 366 * 86_400


class Destination(Strict):
    keyframe: Id | None = None
    date: datetime.date | None = None
    shift: float = Field(default=0, ge=-CENTURY, le=CENTURY)
    """Seconds to jump from there."""


class OpenDay(Day):
    activities: list[str]  # to label with; none where labels cannot be changed


class Places(TypedDict):
    places: list[PlaceCount]


class Points(TypedDict):
    points: list[MapPoint]


def add_lifelog_routes(api: Api, desk: Desk) -> None:
    searcher, store = desk.searcher, desk.searcher.collection.annotations

    @api.route("GET", "/api/day")
    def day(caller: Caller, body: Destination) -> OpenDay:
        """The day of a keyframe or a date, or else the newest, in events and shots."""
        conditions.require("timeline", desk.permit(caller).disabled)
        activities = list(ACTIVITIES) if desk.annotates else []
        return {**searcher.day(body.keyframe, body.date, body.shift), "activities": activities}

    @api.route("GET", "/api/places")
    def places(caller: Caller) -> Places:
        """The collection's countries, cities and named places."""
        conditions.require("filters", desk.permit(caller).disabled)
        return {"places": searcher.places()}

    @api.route("POST", "/api/map")
    def points(caller: Caller, body: Query) -> Points:
        """Where a query's results are."""
        disabled = desk.permit(caller).disabled
        conditions.require("map", disabled)
        return {"points": searcher.map(conditions.restrict_query(body, disabled))}

    @api.route("POST", "/api/labels")
    def add_label(body: Label) -> Label:
        """Label a stretch of time with an activity."""
        desk.require_annotating()
        store.add_labels([body])
        return body

    @api.route("POST", "/api/labels/remove")
    def remove_label(body: Label) -> Label:
        """Remove a label."""
        desk.require_annotating()
        store.remove_label(body)
        return body
