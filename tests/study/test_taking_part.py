import io

import av
import pytest

from support.study import CAT, COFFEE, LESSON, RABBIT, event

FORMS = [
    {"name": when, "when": when, "questions": [{"id": "q", "text": "Well?"}]}
    for when in ("before", "after_task", "after")
]


def test_the_steps_come_in_order_and_all_is_recorded(room_for):
    room = room_for("cat", "coffee", topics={"training": "coffee"}, questionnaires=FORMS, checks="scored")
    me = room.visitor()
    assert me.post("/api/study/join", code=room.ledger.codes["P01"].lower().replace("-", " "))["step"] == "consent"
    me.post("/api/study/start", 400)
    me.post("/api/study/consent", 400, version="0")
    me.post("/api/study/consent", version="1")
    for wrong in ({}, {"q": 8}, {"q": "3"}, {"q": True}, {"q": 3, "other": 1}):
        me.post("/api/study/answers", 400, questionnaire="before", answers=wrong)
    assert me.post("/api/study/answers", questionnaire="before", answers={"q": 3})["next"]["number"] == 0
    me.start()
    me.post("/api/study/stop", attempt=me.attempt)

    assert me.start()["text"] == "a tabby cat"
    me.post("/api/study/stop", 400, attempt=me.attempt)
    room.seconds += 30
    assert me.post("/api/search", text="a tabby cat")["results"][0]["item"] == CAT
    assert [me.check(item=room.id_of(name)) for name in (COFFEE, COFFEE, CAT)] == ["WRONG", "WRONG", "CORRECT"]
    assert me.state["last"]["score"] == 500 + 500 * (1 - 30 / 300) - 100
    me.post("/api/study/answers", questionnaire="after_task", answers={"q": 1})
    assert me.post("/api/study/answers", questionnaire="after", answers={"q": 7})["step"] == "done"

    data = room.data
    assert (data.participants[0].consent_version, data.participants[0].consented_at) == ("1", 1.8e12)
    assert [(a.outcome, a.seconds, a.counts) for a in data.attempts] == [("gave_up", 0, False), ("found", 30, True)]
    assert [(r.answers["q"], r.attempt) for r in data.responses] == [(3, None), (1, me.attempt), (7, None)]
    assert [event.type for event in data.events] == ["query", "results", "check", "check"]
    assert data.events[1].data["target_rank"] == 1


def test_hints_wait_for_their_time_and_a_late_answer_is_a_miss(room_for):
    room = room_for("hinted")
    me = room.searching()
    room.seconds += 59.9
    assert "purrs" not in str(me.state)
    room.seconds += 0.2
    assert me.state["task"]["text"] == "a pet that purrs"
    room.seconds += 250
    assert "ended" in me.check(400, item=room.id_of(CAT))
    assert [(a.outcome, a.seconds) for a in room.data.attempts] == [("timeout", 300)]


def test_a_range_is_right_only_within_its_bounds(room_for):
    room = room_for("range")
    me = room.searching()
    verdicts = [me.check(item=room.id_of(LESSON), time=time) for time in (None, 4.9, 7.1, 7)]
    assert verdicts == ["WRONG", "WRONG", "WRONG", "CORRECT"]


def test_a_typed_answer_is_compared_without_case_or_spacing(room_for):
    me = room_for("quiz").searching()
    assert "typed" in me.check(400, item=0)
    assert [me.check(text=text) for text in ("tea", " CAFÉ  crème. ")] == ["WRONG", "CORRECT"]


def test_a_restart_returns_to_the_same_task_with_the_time_that_was_left(room_for):
    room = room_for("cat")
    attempt = room.searching().attempt
    room.seconds += 100
    room.proctor.tick()
    room.close()
    room.seconds += 1000
    room.open()
    room.seconds += 5
    task = room.participant().state["task"]
    assert (task["attempt"], task["seconds"], task["paused"]) == (attempt, 100, False)
    assert [(o.kind, o.ended_at - o.started_at) for o in room.data.outages] == [("server", 1_005_000)]


def test_a_tablet_that_drops_out_has_an_outage_but_a_reload_has_none(room_for):
    room = room_for("cat")
    me = room.searching()
    socket = room.server.socketio.test_client(room.server.app, flask_test_client=me.client)
    for away in (1, 20):
        socket.disconnect()
        room.seconds += away
        socket.connect()
    assert [(o.kind, o.ended_at - o.started_at) for o in room.data.outages] == [("connection", 20_000)]
    assert me.state["task"]["seconds"] == 21


def test_a_handed_over_tablet_sends_its_outbox_under_the_first_name(room_for):
    room = room_for("cat")
    tablet = room.searching("P01")
    unsent = event(attempt=tablet.attempt)
    assert tablet.post("/api/study/leave")["step"] == "code"
    tablet.post("/api/search", 403)
    tablet.post("/api/study/join", code=room.ledger.codes["P02"])
    tablet.post("/api/log", events=[unsent])
    assert [(event.id, event.participant) for event in room.data.events] == [(unsent["id"], "P01")]


def test_a_shown_clip_tells_nothing_but_its_content(room_for):
    room = room_for("clip")
    me, other = room.searching("P01"), room.searching("P02")
    shown = me.state["task"]["shown"]["url"]
    response = me.get(shown)
    item = room.searcher.generation.item_named(RABBIT)
    told = f"{me.state} {response.headers} {me.get('/api/session')}".encode() + response.data
    assert not any(secret.encode() in told for secret in (RABBIT, item.hash, item.title, "'clip'"))
    assert not {"ETag", "Last-Modified", "Content-Disposition"} & set(response.headers.keys())
    with av.open(io.BytesIO(response.data)) as clip:
        assert clip.duration / 1e6 == pytest.approx(2, abs=0.2)
    assert "target" not in str(me.post("/api/search", text="a rabbit"))
    other.get(shown, 404)
    me.check(item=item.id, time=0)
    me.get(shown, 403)


def test_the_collection_is_shut_outside_a_task(room_for):
    room = room_for("cat")
    for browser in (room.visitor(), room.participant()):
        for path in ("/api/items/1", "/thumbnails/1.jpg", "/media/1", "/media/1/original", "/api/suggest?text=c"):
            browser.get(path, 403)
        browser.post("/api/search", 403, text="cat")


def test_a_participant_reaches_neither_the_console_nor_anothers_task(room_for):
    room = room_for("cat")
    me, other = room.searching("P01"), room.searching("P02")
    guarded = [operation for operation in room.server.api.operations if operation.path.startswith("/api/console")]
    assert len(guarded) >= 8
    for operation in guarded:
        path = operation.path.replace("<attempt>", me.attempt)
        assert me.client.open(path, method=operation.method, json={}).status_code == 403
    assert "not your" in me.post("/api/study/check", 400, attempt=other.attempt, item=room.id_of(CAT))["error"]
    socket = room.server.socketio.test_client(room.server.app, flask_test_client=me.client)
    assert (
        "not your"
        in socket.emit("search", {"query": {}, "context": {"attempt": other.attempt}}, callback=True)["error"]
    )
    assert me.client.post("/api/study/wait", json={"seconds": 1}).status_code in (404, 405)
    me.post("/api/log", 400, events=[event("check", me.attempt, verdict="CORRECT")])

    room.console.post("/api/study/join", code=room.ledger.codes["P03"])
    room.console.get("/api/console", 403)


def test_a_pseudonym_is_no_code_and_guessing_is_stopped(room_for):
    room = room_for("cat")
    me, guesser = room.searching("P01"), room.visitor()
    for number in range(1, 11):
        guesser.post("/api/study/join", 401, code=f"P{number:02}")
    guesser.post("/api/study/join", 429, code=room.ledger.codes["P02"])
    assert me.state["step"] == "task"


def test_the_server_enforces_a_condition(room_for):
    uses = {
        "concepts": {"concepts": ["animal"]},
        "similarity": {"similar_to": 1},
        "feedback": {"like": [1]},
        "sequences": {"then": ["a dog"]},
        "pictures": {"pictures": ["x"]},
        "filters": {"filters": {"after": "2020-01-01T00:00:00"}},
        "hide": {"hide": [1]},
        "grid": {"group": "shot"},
    }
    others = ["why", "transcript", "filmstrip", "save", "suggestions"]
    room = room_for("cat", conditions=[{"name": "text only", "disable": [*uses, *others]}])
    me = room.searching()
    for feature, query in uses.items():
        assert feature in me.post("/api/search", 403, **query)["error"]
    assert "same ranking" in me.post("/api/search", 403, annotations="manual")["error"]
    reply = me.post("/api/search", text="a cat, then a dog")
    assert len(reply["steps"]) == 1 and not any(result["why"] for result in reply["results"])
    assert CAT in [result["item"] for result in me.post("/api/search", text="a cat in 2022")["results"]]  # of 2024
    details = me.get(f"/api/items/{room.id_of(LESSON)}")
    assert (details["transcript"], len(details["keyframes"])) == ([], 1)
    me.get(details["original"], 403)
    me.get("/api/suggest?text=ca", 403)
    me.post("/api/pictures", 403)


def test_a_check_does_not_wait_for_a_search_slot(room_for):
    room = room_for("cat")
    me = room.searching()
    while room.server.desk._search_slots.acquire(blocking=False):
        pass
    assert me.check(item=room.id_of(CAT)) == "CORRECT"
