"""Concepts and events that are taught by example."""

from pydantic import Field

from tapseek.collection.annotations import MOST_EXAMPLES, Name
from tapseek.search.query import Id, Strict
from tapseek.search.reply import Summary, Taught
from tapseek.web.api import Api
from tapseek.web.desk import Desk


class Named(Strict):
    name: Name


class Lesson(Named):
    examples: list[Id] = Field(default=[], max_length=MOST_EXAMPLES)
    """Keyframes that show it."""
    others: list[Id] = Field(default=[], max_length=MOST_EXAMPLES)
    """Keyframes that do not."""


def add_teaching_routes(api: Api, desk: Desk) -> None:
    searcher, store = desk.searcher, desk.searcher.collection.annotations

    @api.route("POST", "/api/concepts")
    def teach_concept(body: Lesson) -> Summary:
        """Teach a concept, or add examples to one."""
        desk.require_annotating()
        searcher.teach_concept(body.name, body.examples, body.others)
        return searcher.summary()

    @api.route("POST", "/api/concepts/forget")
    def forget_concept(body: Named) -> Summary:
        """Remove a taught concept and its examples."""
        desk.require_annotating()
        store.forget("concept", body.name)
        return searcher.summary()

    @api.route("POST", "/api/taught")
    def teach(body: Lesson) -> Taught:
        """Teach an event, or add examples to one."""
        desk.require_annotating()
        return searcher.teach(body.name, body.examples, body.others)

    @api.route("POST", "/api/taught/forget")
    def forget(body: Named) -> Named:
        """Remove a taught event and its examples."""
        desk.require_annotating()
        store.forget("event", body.name)
        return body
