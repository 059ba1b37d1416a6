import threading

import pytest

from support.dres import PASSWORD, USERNAME, dres_server
from tapseek.study.dres.client import DresClient, DresError

FRAME = {"mediaItemName": "00031", "start": 1500, "end": 1500}


@pytest.mark.parametrize(
    ("reply", "status", "words"),
    [
        ("CORRECT", "correct", ""),
        ("WRONG", "wrong", ""),
        ("UNDECIDABLE", "undecidable", ""),
        ("INDETERMINATE", "judging", ""),
        (400, "failed", "team is unknown"),
        (404, "failed", "does not know this evaluation"),
        (412, "refused", "without a penalty. Reason for 412."),
        (500, "failed", "no task is running"),
        (504, "unknown", "answered 504"),
    ],
)
def test_each_outcome_is_explained_and_never_retried(dres, client, reply, status, words):
    dres.judge = lambda answer: reply
    outcome = client.submit("e1", "task-1", FRAME)
    assert (outcome.status, dres.answers) == (status, [FRAME])
    assert words in outcome.message


def test_an_expired_token_is_renewed_and_the_answer_stored_once(dres, client):
    client.login()
    dres.tokens.clear()
    assert client.submit("e1", "task-1", FRAME).status == "wrong"
    assert (dres.logins, dres.answers) == (2, [FRAME])


def test_an_account_that_may_not_submit_is_told_so(dres, client):
    dres.judge = lambda answer: 401
    assert "PARTICIPANT" in client.submit("e1", None, FRAME).message
    dres.role = "VIEWER"
    with pytest.raises(DresError, match="role VIEWER"):
        client.login()


def test_a_wrong_password_is_named_but_not_shown(dres):
    with pytest.raises(DresError, match="refused the user name or the password") as refusal:
        DresClient(dres.url + "/api/v2/", USERNAME, "hunter2").login()
    assert "hunter2" not in str(refusal.value)


def test_a_reply_that_never_comes_leaves_the_outcome_unknown(dres):
    release = threading.Event()
    dres.judge = lambda answer: release.wait(30) and "CORRECT"
    outcome = DresClient(dres.url, USERNAME, PASSWORD, timeout=1).submit("e1", "task-1", FRAME)
    release.set()
    assert (outcome.status, dres.answers) == ("unknown", [FRAME])


def test_a_server_that_is_down_means_not_submitted():
    with dres_server() as dres:
        client = DresClient(dres.url, USERNAME, PASSWORD)
    outcome = client.submit("e1", "task-1", FRAME)
    assert outcome.status == "failed"
    assert "Not submitted. Cannot reach DRES" in outcome.message


@pytest.mark.parametrize("url", ["dres.example.org", "ftp://example.org", "https://", "http://[", ""])
def test_a_malformed_address_is_refused_before_any_request(url):
    with pytest.raises(DresError, match="not the address"):
        DresClient(url, USERNAME, PASSWORD)


def test_the_mock_notices_a_request_that_breaks_the_schema(shared):
    with pytest.raises(AssertionError, match="integer"), dres_server(shared / "formats/dres/oas-client.json") as dres:
        DresClient(dres.url, USERNAME, PASSWORD).submit("e1", None, FRAME | {"start": 1.5})
