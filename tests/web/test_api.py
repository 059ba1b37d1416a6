import json
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.study import CAT, LESSON, event
from tapseek.search.query import Query
from tapseek.study.log import get_records, reading

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


def logged(served_path, **where):
    with reading(served_path / "log.db") as connection:
        events = [{**row, **json.loads(row["data"])} for row in connection.execute("SELECT * FROM events")]
    return [one for one in events if where.items() <= one.items()]


def test_a_search_is_the_same_by_http_and_socket_and_is_logged(served, served_path, http, socket):
    query = {"text": "a tabby cat", "limit": 3}
    response = http.post(f"{served.url}/api/search", json=query)
    assert response.headers["Content-Encoding"] == "gzip"
    replies = response.json(), socket.call("search", {"query": query, "context": {"device": "d"}})
    assert replies[0]["results"] == replies[1]["results"] and replies[0]["results"][0]["item"] == CAT
    for reply in replies:
        asked, found = logged(served_path, search_id=reply["search_id"])
        assert asked["query"] == query
        assert [result["item"] for result in found["results"]] == [result["item"] for result in reply["results"]]
    with reading(served_path / "log.db") as connection:
        assert "weights" in get_records(connection, "settings")[0]


def test_an_event_is_on_disk_when_acknowledged_and_is_stored_once(served_path, socket):
    tap = event(keyframe=3)
    for _ in range(2):
        assert socket.call("log", {"events": [tap]}) == {"stored": [tap["id"]]}
        assert [one["keyframe"] for one in logged(served_path, id=tap["id"])] == [3]


def test_media_is_served_in_ranges_and_thumbnails_are_cached(served, http):
    results = http.post(f"{served.url}/api/search", json={"text": LESSON}).json()["results"]
    thumbnail = http.get(served.url + results[0]["keyframes"][0]["thumbnail"])
    assert thumbnail.content[:2] == b"\xff\xd8" and thumbnail.headers["Cache-Control"].startswith("private, max-age")
    details = http.get(f"{served.url}/api/items/{results[0]['id']}").json()
    part = http.get(served.url + details["media"], headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.content, part.headers["Content-Type"]) == (206, b"ftyp", "video/mp4")
    assert LESSON in http.get(served.url + details["original"]).headers["Content-Disposition"]


def test_a_picture_finds_itself(served, http, library):
    photo = next(library.rglob(f"{CAT}.jpg")).read_bytes()
    picture = http.post(f"{served.url}/api/pictures", data=photo).json()
    assert http.get(served.url + picture["thumbnail"]).headers["Content-Type"] == "image/jpeg"
    assert http.post(f"{served.url}/api/search", json={"pictures": [picture["id"]]}).json()["results"][0]["item"] == CAT


def test_the_client_is_public_compressed_and_cacheable(served):
    stranger = served.http(None)
    page = stranger.get(served.url)
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert stranger.get(served.url, headers={"If-None-Match": page.headers["ETag"]}).status_code == 304
    script = stranger.get(served.url + re.search(r'src="(/assets/[^"]+)"', page.text)[1])
    assert script.headers["Content-Encoding"] == "gzip" and "immutable" in script.headers["Cache-Control"]


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/api/search", b'{"txet": "cat"}', 400, "txet: there is no such field"),
        ("/api/search", b'{"limit": 0}', 400, "limit"),
        ("/api/search", b"{", 400, "JSON"),
        ("/api/search", b"\xff", 400, "JSON"),
        ("/api/search", b"[" * 100_000, 400, "JSON"),
        ("/api/search", b'{"similar_to": 99999}', 404, "99999"),
        ("/api/search", b" " * 1_000_001, 413, "1 MB"),
        ("/api/pictures", b"not a picture", 400, ""),
        ("/api/pictures", b" " * 20_000_001, 413, "20 MB"),
        ("/api/log", json.dumps({"events": [event()] * 201}), 400, "200"),
        ("/api/log", json.dumps({"events": [event(note="x" * 40_000)]}), 400, "32000"),
        ("/api/log", json.dumps({"events": [event(number=10**30)]}), 400, "64-bit"),
        ("/api/items/1", b"", 405, "method"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_is_refused_with_its_cause(served, http, path, body, status, words):
    reply = http.post(served.url + path, data=body)
    assert reply.status_code == status and words in reply.json()["error"]


def test_a_body_of_unstated_length_is_limited_too(served, http):
    assert http.post(f"{served.url}/api/search", data=iter([b" " * 100_000, b"{}"])).status_code == 200
    assert http.post(f"{served.url}/api/search", data=iter([b" " * 100_000] * 11)).status_code == 413


def test_a_bad_socket_message_is_refused_and_a_huge_one_ends_the_connection(socket):
    assert "query" in socket.call("search", {"query": 3})["error"]
    assert "not valid" in socket.call("log", "words")["error"]
    dropped = threading.Event()
    socket.on("disconnect", lambda *_: dropped.set())
    socket.emit("log", "x" * 1_100_000)
    assert dropped.wait(30)


@given(st.dictionaries(st.sampled_from(sorted(Query.model_fields)), JSON, max_size=2))
def test_no_query_makes_the_server_fail(served, fields):
    with served.http() as http:
        assert http.post(f"{served.url}/api/search", data=json.dumps(fields)).status_code in (200, 400, 404)


def test_the_description_holds_every_shape_that_it_refers_to(served, http):
    response = http.get(f"{served.url}/api/openapi.json")
    schemas = response.json()["components"]["schemas"]
    assert set(re.findall(r'#/components/schemas/([^"]+)', response.text)) <= set(schemas)
    assert set(schemas["Query"]["properties"]) == set(Query.model_fields)
