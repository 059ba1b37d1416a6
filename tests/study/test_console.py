from support.study import CAT, COFFEE, RABBIT, event


def intervene(room, browser, action):
    return room.console.post("/api/console/intervene", attempt=browser.attempt, action=action)


def test_the_live_view_and_the_replay_show_queries_and_time(room_for):
    room = room_for("cat")
    me = room.searching()
    room.seconds += 12
    me.post("/api/search", text="a tabby cat")
    room.console.post("/api/search", text="not logged")
    seat = room.console.get("/api/console")["participants"][0]
    assert (seat["step"], seat["attempts"][0]["seconds"]) == ("task", 12)
    assert seat["queries"] == [{"query": {"text": "a tabby cat"}, "target_rank": 1}]
    replay = room.console.get(f"/api/console/attempts/{me.attempt}")
    assert [(event["type"], event["seconds"]) for event in replay["events"]] == [("query", 12), ("results", 12)]
    assert replay["target_ids"] == [room.id_of(CAT)]


def test_a_pause_stops_the_clock_and_the_work(room_for):
    room = room_for("cat")
    me = room.searching()
    room.seconds += 10
    intervene(room, me, "pause")
    room.seconds += 900
    assert "paused" in me.check(400, item=room.id_of(CAT))
    me.post("/api/search", 403, text="cat")
    intervene(room, me, "resume")
    room.seconds += 5
    me.check(item=room.id_of(CAT))
    assert room.data.attempts[0].seconds == 15


def test_skipped_and_voided_tasks_do_not_count_and_a_repeated_one_comes_again(room_for):
    room = room_for("cat", "hinted")
    me = room.searching()
    intervene(room, me, "skip")
    me.start()
    me.check(item=room.id_of(CAT))
    assert me.state["step"] == "done"
    intervene(room, me, "repeat")
    assert me.start()["number"] == 2
    me.check(item=room.id_of(CAT))
    assert [attempt.counts for attempt in room.data.attempts] == [False, False, True]
    intervene(room, me, "void")
    assert me.state["step"] == "done" and not any(attempt.counts for attempt in room.data.attempts)


def test_repeating_a_task_twice_over_keeps_only_one_result(room_for):
    room = room_for("cat")
    me = room.searching()
    first = me.attempt
    intervene(room, me, "repeat")
    me.start()
    me.check(item=room.id_of(CAT))
    room.console.post("/api/console/intervene", 400, attempt=first, action="repeat")
    assert me.state["step"] == "done"


def test_a_replacement_inherits_the_row_and_the_old_code_dies(room_for):
    room = room_for("cat", "coffee", "range")
    me, code = room.searching("P02"), room.ledger.codes["P02"]
    room.console.post("/api/console/replace", participant="P02")
    room.console.post("/api/console/replace", 400, participant="P02")
    _, old, _, new = room.data.participants
    assert (new.id, new.replaces, new.row, new.tasks, old.status) == ("P04", "P02", old.row, old.tasks, "replaced")
    assert me.state["step"] == "code" and not room.data.attempts[0].counts
    me.post("/api/study/join", 401, code=code)
    assert room.searching("P04").state["task"]["number"] == 1


def test_a_verdict_is_reused_for_the_same_answer(room_for):
    room = room_for("animals")
    first, second, third = (room.searching(who) for who in ("P01", "P02", "P03"))
    rabbit = room.id_of(RABBIT)
    assert first.check(item=room.id_of(CAT)) == "CORRECT"
    assert [first.check(item=rabbit, time=1), second.check(item=rabbit, time=2)] == ["INDETERMINATE"] * 2
    (waiting,) = room.console.get("/api/console")["queue"]
    assert room.console.post("/api/console/judge", check=waiting["id"], verdict="CORRECT")["waiting"] == 0
    assert second.state["task"]["checks"][0]["verdict"] == third.check(item=rabbit, time=3) == "CORRECT"
    assert third.check(item=room.id_of(COFFEE)) == "INDETERMINATE"
    room.console.post("/api/console/judge", check=waiting["id"], verdict="WRONG")
    assert [check.verdict for check in room.data.checks if check.item == RABBIT] == ["WRONG"] * 3
    assert first.post("/api/study/stop", attempt=first.attempt)["last"]["outcome"] == "finished"


def test_an_open_question_is_found_once_the_judge_says_so(room_for):
    room = room_for("essay")
    assert room.searching().check(text="=cells<script>") == "INDETERMINATE"
    (waiting,) = room.console.get("/api/console")["queue"]
    assert waiting["text"] == "=cells<script>" and room.data.attempts[0].outcome == "finished"
    room.console.post("/api/console/judge", check=waiting["id"], verdict="CORRECT")
    assert room.data.attempts[0].outcome == "found"


def test_an_answer_that_was_judged_wrong_before_gives_no_second_try(room_for):
    room = room_for("essay")
    room.searching("P01").check(text="tea")
    (waiting,) = room.console.get("/api/console")["queue"]
    room.console.post("/api/console/judge", check=waiting["id"], verdict="WRONG")
    room.searching("P02").check(text="Tea")
    assert [attempt.outcome for attempt in room.data.attempts] == ["finished", "finished"]
    room.console.post("/api/console/judge", check=waiting["id"], verdict="CORRECT")
    assert [attempt.outcome for attempt in room.data.attempts] == ["found", "found"]


def test_each_judged_answer_is_listed_once_with_the_latest_verdict_first(room_for, monkeypatch):
    monkeypatch.setattr("tapseek.study.overview.QUEUE_LENGTH", 1)
    room = room_for("animals")
    for who in ("P01", "P02"):
        me = room.searching(who)
        me.check(item=room.id_of(RABBIT), time=1)
        me.check(item=room.id_of(COFFEE))
    view = room.console.get("/api/console")
    oldest = view["queue"][0]["id"]
    for verdict in ("WRONG", "WRONG", "CORRECT"):
        room.seconds += 1
        view = room.console.post(
            "/api/console/judge", check=view["queue"][0]["id"] if view["queue"] else oldest, verdict=verdict
        )
    assert ([check["item"] for check in view["judged"]], view["judged_total"]) == ([RABBIT], 2)
    assert [check["item"] for check in room.console.get("/api/console/judged")["judged"]] == [RABBIT, COFFEE]
    assert view["participants"][0]["attempts"][0]["found"]


def test_withdrawing_erases_everything_including_uploads_and_late_events(room_for, library):
    form = {"name": "about", "when": "before", "questions": [{"id": "q", "text": "?", "kind": "text"}]}
    room = room_for("cat", questionnaires=[form])
    me, other = room.participant("P01"), room.participant("P02")
    for browser, word in ((me, "zanzibar"), (other, "timbuktu")):
        browser.post("/api/study/answers", questionnaire="about", answers={"q": word})
        browser.start()
        browser.post("/api/search", text=word)
        browser.post("/api/log", events=[event(attempt=browser.attempt, note=word)])
    photo = next(library.rglob(f"{CAT}.jpg"))
    upload = me.client.post("/api/pictures", data=photo.read_bytes()).json["thumbnail"]
    room.console.get(upload)

    room.console.post("/api/console/withdraw", participant="P01")
    me.post("/api/log", events=[event(attempt=me.attempt, note="zanzibar")])
    room.console.get(upload, 404)
    stored = b"".join(path.read_bytes() for path in room.folder.path.glob("log.db*"))
    assert b"timbuktu" in stored and b"zanzibar" not in stored
    data = room.data
    assert {record.participant for record in [*data.attempts, *data.responses, *data.events]} == {"P02"}
    assert (data.participants[0].status, data.participants[0].consented_at) == ("withdrawn", None)
    assert me.state["step"] == "code"


def test_items_can_be_marked_as_topics_until_the_study_begins(room_for):
    room = room_for()
    codes = dict(room.ledger.codes)
    assert room.visitor().post("/api/study/join", code=codes["P01"])["step"] == "closed"
    mark = "/api/console/topics"
    room.console.post(mark, 400, item=room.id_of(CAT))
    room.console.post(mark, 400, item=room.id_of(RABBIT), kind="visual", start=60, end=70)
    rating = room.console.post(mark, item=room.id_of(CAT), text="a tabby cat")
    assert (rating["topic"], rating["level"], rating["rank"]) == ("marked-1", "easy", 1)
    room.console.post(mark, item=room.id_of(COFFEE), kind="visual")
    assert room.participant().state["total"] == 2 and room.ledger.codes == codes
    assert "fixed" in room.console.post(mark, 400, item=room.id_of(CAT), text="again")["error"]
    assert [topic.id for topic in room.folder.topics()] == ["marked-2", "marked-1"]
