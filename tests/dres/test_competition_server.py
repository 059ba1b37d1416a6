import shutil

import pytest
from click.testing import CliRunner

from support.dres import PASSWORD, USERNAME, dres_server, eventually
from support.server import serve
from tapseek.cli.main import main


@pytest.fixture(scope="module")
def competition(collection_path, tmp_path_factory):
    collection = shutil.copytree(collection_path, tmp_path_factory.mktemp("competition") / "demo")
    credentials = {"TAPSEEK_DRES_USER": USERNAME, "TAPSEEK_DRES_PASSWORD": PASSWORD}
    with dres_server() as dres, serve(collection, "--dres", dres.url, env=credentials) as served:
        first, second = served.socket(), served.socket()
        yield dres, served, first, second
        first.disconnect()
        second.disconnect()


def test_a_teammate_sees_submissions_and_verdicts_live_and_logs_follow(competition):
    dres, served, first, second = competition
    views = []
    second.on("competition", views.append)
    assert served.http().get(f"{served.url}/api/session").json()["mode"] == "competition"

    results = first.call("search", {"query": {"text": "a cat"}}, timeout=300)["results"]
    video, photo = (next(result for result in results if result["kind"] == kind) for kind in ("video", "photo"))
    dres.judge = lambda answer: "CORRECT" if "start" in answer else "INDETERMINATE"
    answers = [
        {"id": "1", "item": video["id"], "time": 1.5},
        {"id": "2", "item": photo["id"], "time": 0},
        {"id": "3", "text": " Red "},
    ]
    first.call("competition_submit", {"member": "Left tablet", "answers": answers})
    assert dres.answers == [
        {"mediaItemName": video["item"], "start": 1500, "end": 1500},
        {"mediaItemName": photo["item"]},
        {"text": "Red"},
    ]
    settled = [("Left tablet", status) for status in ("judging", "judging", "correct")]
    eventually(lambda: any([(entry["member"], entry["status"]) for entry in view["feed"]] == settled for view in views))

    first.call("log", {"events": [{"id": "e", "type": "tap", "client_time": 1.7e12, "data": {"item": video["id"]}}]})
    eventually(lambda: len(dres.logs["query"]) == 2)
    assert [log["events"][0]["category"] for log in dres.logs["query"]] == ["TEXT", "BROWSING"]
    logged = [entry["answer"]["mediaItemName"] for entry in dres.logs["result"][0]["results"]]
    assert logged == [result["item"] for result in results]


@pytest.mark.parametrize("answer", [{"text": " "}, {"item": 10**6}, {"item": 0, "time": -1}, {"item": 0, "text": "a"}])
def test_a_faulty_answer_stops_the_whole_request_before_dres(competition, answer):
    dres, _, first, _ = competition
    before = len(dres.answers)
    assert first.call("competition_submit", {"answers": [{"id": "ok", "text": "fine"}, {"id": "x", **answer}]})["error"]
    assert len(dres.answers) == before


def test_the_password_is_asked_for_and_a_wrong_one_stops_the_server(collection_path):
    with dres_server() as dres:
        arguments = ["serve", "-c", str(collection_path), "--port", "0", "--dres", dres.url]
        result = CliRunner().invoke(main, arguments, input=f"{USERNAME}\nhunter2\n")
    assert result.exit_code == 1
    assert "refused the user name or the password" in result.output
    assert "hunter2" not in result.output
