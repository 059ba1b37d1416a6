from dataclasses import dataclass

import pytest

from support.study import copy_of, make_study
from tapseek.collection.store import Collection
from tapseek.search.searcher import Searcher
from tapseek.study.ledger import Ledger
from tapseek.study.planning import make_plan
from tapseek.study.records import load_study
from tapseek.web.study_server import study_server


@pytest.fixture(scope="session")
def searcher(collection_path, tmp_path_factory):
    collection = Collection(copy_of(collection_path, tmp_path_factory))
    return Searcher(collection, collection.current(), collection.settings())


@dataclass
class Browser:
    """Someone's cookies, and their calls to the server."""

    client: object

    def get(self, path, status=200):
        response = self.client.get(path)
        assert response.status_code == status, response.text
        return response.json if response.is_json else response

    def post(self, path, status=200, **body):
        response = self.client.post(path, json=body)
        assert response.status_code == status, response.text
        return response.json

    @property
    def state(self):
        return self.get("/api/study/state")

    def start(self):
        task = self.post("/api/study/start")["task"]
        self.attempt = task["attempt"]
        return task

    def check(self, status=200, **guess):
        reply = self.post("/api/study/check", status, attempt=self.attempt, **guess)
        return reply["check"]["verdict"] if status == 200 else reply["error"]


class Room:
    """A study served in this process, on a clock that the test moves."""

    def __init__(self, folder, searcher):
        self.folder, self.searcher, self.seconds = folder, searcher, 0.0
        self.open()

    def open(self):
        self.ledger = Ledger(self.folder.path, make_plan(self.folder, self.searcher.generation))
        self.server = study_server(self.folder, self.searcher, self.ledger, "http://localhost", clock=self.now)
        self.proctor = self.server.desk.proctor
        self.proctor.warm.set()
        self.console = self.visitor(self.server.access.console_token)

    def close(self):
        self.server.close()
        self.ledger.close()

    def now(self):
        return 1.8e12 + self.seconds * 1000

    def id_of(self, name):
        return self.searcher.generation.item_named(name).id

    def visitor(self, token=None):
        browser = Browser(self.server.app.test_client())
        browser.post("/api/session", token=token or self.server.access.token)
        return browser

    def participant(self, who="P01"):
        browser = self.visitor()
        if browser.post("/api/study/join", code=self.ledger.codes[who])["step"] == "consent":
            browser.post("/api/study/consent", version="1")
        return browser

    def searching(self, who="P01"):
        browser = self.participant(who)
        browser.start()
        return browser

    @property
    def data(self):
        return load_study(self.folder.path)


@pytest.fixture
def room_for(tmp_path, searcher):
    rooms = []

    def open_room(*names, **changes):
        rooms.append(Room(make_study(tmp_path / "study", searcher.collection.path, names, **changes), searcher))
        return rooms[-1]

    yield open_room
    for room in rooms:
        room.close()
