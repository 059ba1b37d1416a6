import stat

import pytest
import websocket
from flask import Flask
from socketio.exceptions import ConnectionError as Refused
from werkzeug.exceptions import TooManyRequests

from tapseek.web.access import GUESS_SECONDS, GUESSES, Access, Throttle


def test_every_operation_but_signing_in_needs_the_token(served, http):
    paths = http.get(f"{served.url}/api/openapi.json").json()["paths"]
    assert {"/api/search", "/thumbnails/{keyframe}.jpg", "/media/{item}", "/media/{item}/original"} <= set(paths)
    for path, methods in paths.items():
        for method in methods.keys() - ({"post"} if path == "/api/session" else set()):
            for token in (None, "wrong"):
                reply = served.http(token).request(method, served.url + path.format(keyframe=1, item=1, picture=1))
                assert reply.status_code == 401 and "token" in reply.json()["error"], path


@pytest.mark.parametrize("token", [None, "wrong", 7])
def test_the_socket_needs_the_token(served, token):
    with pytest.raises(Refused):
        served.socket(token)


def test_the_link_sets_a_cookie_and_takes_the_token_out_of_the_address(served):
    browser = served.http(None)
    reply = browser.get(served.link + "&code=ABC", allow_redirects=False)
    assert reply.headers["Location"] == "/?code=ABC"
    assert "HttpOnly" in reply.headers["Set-Cookie"] and served.token not in reply.headers["Set-Cookie"]
    assert browser.get(f"{served.url}/api/session").json()["mode"] == "search"
    assert served.output.count(served.token) == 1


def test_a_token_lasts_is_private_and_has_cookies_of_its_own(tmp_path, monkeypatch):
    monkeypatch.delenv("TAPSEEK_TOKEN", raising=False)
    names = []
    for folder in (tmp_path / "a", tmp_path / "b"):
        folder.mkdir()
        access, app = Access(folder), Flask(__name__)
        assert Access(folder).token == access.token
        assert stat.S_IMODE((folder / "token").stat().st_mode) == 0o600
        with app.test_request_context():
            access.sign_in(access.token)
            cookies = app.process_response(app.response_class()).headers.getlist("Set-Cookie")
        names.append({cookie.partition("=")[0] for cookie in cookies})
    assert names[0] and names[0].isdisjoint(names[1])


def test_guessing_stops_an_address_for_a_while_but_one_stale_token_does_not():
    now = 0
    throttle, secrets = Throttle(lambda: now), {"access": "right"}
    for _ in range(50):
        assert throttle.match("a", "stale", secrets) is None
    for guess in range(GUESSES - 1):
        throttle.match("a", f"é{guess}", secrets)
    with pytest.raises(TooManyRequests):
        throttle.match("a", "right", secrets)
    assert throttle.match("b", "right", secrets) == "access"
    now += GUESS_SECONDS
    assert throttle.match("a", "right", secrets) == "access"


@pytest.mark.parametrize("path", ["/api/session", "/socket.io/?EIO=4&transport=polling"])
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "elsewhere.example"}, 400),
        ({"Host": "localhost.elsewhere.example"}, 400),
        ({"Host": "127.0.0.1:x"}, 400),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:80", "Origin": "http://localhost:80"}, 200),
    ],
)
def test_other_sites_are_refused(served, http, path, headers, status):
    assert http.get(served.url + path, headers=headers).status_code == status


def test_another_sites_page_cannot_open_the_websocket(served):
    address = f"ws://127.0.0.1:{served.port}/socket.io/?EIO=4&transport=websocket"
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        websocket.create_connection(address, origin="http://elsewhere.example", http_no_proxy=["*"])


@pytest.mark.parametrize(
    "path",
    ["/..%2faccess.py", "/assets/..%2f..%2fapp.py", "/media/..%2f..%2ftoken", "/thumbnails/..%2ftoken.jpg", "/%00"],
)
def test_no_address_leads_out_of_the_served_files(served, http, path):
    reply = http.get(served.url + path)
    assert reply.status_code == 404 and reply.json()["error"]
