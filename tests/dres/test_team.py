import threading
from contextlib import closing

import pytest

from support.dres import PASSWORD, USERNAME, dres_server, eventually
from tapseek.errors import TapseekError
from tapseek.search.query import Query
from tapseek.study.dres import logs
from tapseek.study.dres.client import DresClient
from tapseek.study.dres.team import Answer, Entry, Team


def statuses(team):
    return [entry["status"] for entry in reversed(team.view()["feed"])]


def test_frames_items_and_text_go_in_the_form_that_dres_judges(dres, team):
    dres.judge = lambda answer: "CORRECT" if "text" in answer else "WRONG"
    answers = [Answer(item="00031", time=12.3456), Answer(item="20191010_100127_000"), Answer(text="Red")]
    team.submit([Entry(str(number), "A", answer) for number, answer in enumerate(answers)])
    assert dres.answers == [
        {"mediaItemName": "00031", "start": 12346, "end": 12346},
        {"mediaItemName": "20191010_100127_000"},
        {"text": "Red"},
    ]
    assert statuses(team) == ["wrong", "wrong", "correct"]


def test_teammates_who_tap_the_same_frame_pay_one_penalty(dres, team):
    entries = [Entry(str(number), f"Tablet {number}", Answer(item="a", time=1)) for number in range(6)]
    threads = [threading.Thread(target=team.submit, args=[[entry]]) for entry in entries]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(dres.answers) == 1
    assert statuses(team) == ["wrong"] + ["refused"] * 5


def test_a_failed_answer_can_be_sent_again_but_a_repeated_request_is_not(dres, team):
    dres.judge = lambda answer: 500
    for entry_id in ["first", "first", "second"]:
        team.submit([Entry(entry_id, "A", Answer(text="Red"))])
    assert len(dres.answers) == 2


def test_the_feed_outlasts_a_restart_and_a_wrong_answer_is_not_paid_for_twice(dres, client, team, log, monkeypatch):
    wrong = Answer(item="a", time=1.5)
    team.submit([Entry("1", "A", wrong, item_id=7)])
    before = team.view()["feed"]
    monkeypatch.setattr(client, "submit", lambda *_: 1 / 0)  # the server ends while it waits for a verdict
    with pytest.raises(ZeroDivisionError):
        team.submit([Entry("2", "A", Answer(text="Red"))])

    with closing(Team(DresClient(dres.url, USERNAME, PASSWORD), log, poll_seconds=3600)) as restarted:
        assert restarted.view()["feed"][1:] == before
        restarted.submit([Entry("3", "B", wrong)])
        assert statuses(restarted) == ["wrong", "unknown", "refused"]
        assert len(dres.answers) == 1


def test_each_task_has_its_own_feed(dres, team):
    team.submit([Entry("1", "A", Answer(text="Red"))])
    dres.task_id = "task-2"
    team.refresh()
    assert (team.view()["task"]["name"], statuses(team)) == ("Name of task-2", [])
    team.submit([Entry("2", "A", Answer(text="Red"))])
    assert statuses(team) == ["wrong"]
    dres.task_id = None
    team.refresh()
    assert team.view()["task"] is None


def test_a_task_that_is_run_again_starts_afresh_where_dres_hides_its_state(dres, team):
    dres.shows_state = False
    for number, task in enumerate(["task-1", None, "task-1"]):
        dres.task_id = task
        team.refresh()
        if task:
            team.submit([Entry(str(number), "A", Answer(text="Red"))])
    assert (statuses(team), len(dres.answers)) == (["wrong"], 2)


def test_with_several_evaluations_the_team_must_choose(dres, client, log):
    dres.evaluations["e2"] = "ACTIVE"
    team = Team(client, log, poll_seconds=3600)
    with pytest.raises(TapseekError, match="none has been chosen"):
        team.submit([Entry("1", "A", Answer(text="Red"))])
    with pytest.raises(TapseekError, match="no longer running"):
        team.choose("old")
    team.choose("e2")
    team.refresh()
    assert team.view()["evaluation"] == "e2"
    team.close()


def test_the_task_stands_while_dres_is_down(log):
    with dres_server() as dres:
        team = Team(DresClient(dres.url, USERNAME, PASSWORD), log, poll_seconds=0.02)
    eventually(lambda: team.view()["problem"])
    assert team.view()["task"]["id"] == "task-1"
    team.close()


def test_logs_follow_in_the_background(dres, team):
    query = Query(text="a red bus", concepts=["outdoor"], like=[7])
    team.log_search(query, [Answer(item="a", time=2), Answer(item="b")])
    team.log_search(query.model_copy(update={"offset": 2}), [Answer(item="c")])
    eventually(lambda: len(dres.logs["result"]) == 2)
    [sent] = dres.logs["query"]
    assert [(event["category"], event["value"]) for event in sent["events"]] == [
        ("TEXT", "a red bus"),
        ("TEXT", "outdoor"),
        ("IMAGE", "7"),
    ]
    assert [result["rank"] for log in dres.logs["result"] for result in log["results"]] == [1, 2, 3]


def test_logs_that_dres_will_not_take_are_counted(dres, team, monkeypatch):
    monkeypatch.setattr(logs, "RETRY_SECONDS", 0)
    dres.log_status = 400
    team.log_events([logs.event(1, "BROWSING", "tap", "a")])
    assert eventually(lambda: team.view()["lost_logs"]) == 1


def test_a_batch_does_not_spill_into_the_next_task(dres, team):
    def end_the_task(answer):
        dres.task_id = "task-2"
        team.refresh()
        return "WRONG"

    dres.judge = end_the_task
    team.submit([Entry(name, "A", Answer(item=name)) for name in "abc"])
    assert dres.answers == [{"mediaItemName": "a"}]


def test_a_team_submits_where_the_state_is_kept_from_participants(dres, team):
    dres.shows_state = False
    for number in (1, 2):
        dres.task_id = f"task-{number}"
        team.refresh()
        team.submit([Entry(str(number), "A", Answer(item="a"))])
    assert (len(dres.answers), team.view()["task"]["name"]) == (2, "Name of task-2")
