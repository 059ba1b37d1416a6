import io
import ipaddress
import json
import ssl
import threading
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from support.outside import PUBLIC, mock_web, redirect
from tapseek.collection.settings import Settings
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.search.fetching import Fetcher, is_public
from tapseek.search.image_search import find_examples
from tapseek.search.pictures import Pictures
from tapseek.search.searcher import Searcher

INSIDE = [
    "127.0.0.0/8",
    "10.0.0.0/8",
    "172.16.0.0/12",
    "192.168.0.0/16",
    "169.254.0.0/16",
    "100.64.0.0/10",
    "0.0.0.0/8",
]


@pytest.fixture
def web():
    with mock_web() as web:
        web.pages["/cat.jpg"] = b"a cat"
        yield web


@given(st.sampled_from([*INSIDE, "224.0.0.0/3"]).flatmap(lambda network: st.ip_addresses(network=network)))
def test_inside_addresses_are_known_however_they_are_wrapped(address):
    six_to_four = ipaddress.IPv6Address(0x2002 << 112 | int(address) << 80)
    for form in (address, f"::ffff:{address}", f"64:ff9b::{address}", f"::{address}", six_to_four):
        assert not is_public(str(form))


def test_ipv6_is_public_only_in_the_global_range():
    assert not any(map(is_public, ["::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1"]))
    assert all(map(is_public, [PUBLIC, f"64:ff9b::{PUBLIC}", "2606:2800:220:1::1"]))


def test_redirects_are_followed_and_odd_characters_are_escaped(web):
    web.pages["/old%20caf%C3%A9"] = redirect("/cat.jpg?size=2")
    assert web.fetcher().fetch(" http://Pictures.example:8080/old café#top\n") == b"a cat"
    assert web.requests[1] == ("pictures.example:8080", "/cat.jpg?size=2")
    assert web.dialled == [(PUBLIC, 8080)] * 2


@pytest.mark.parametrize("answer", [["10.1.2.3"], ["127.0.0.1"], ["169.254.7.7"], ["::1"], [PUBLIC, "192.168.1.9"]])
def test_a_name_with_any_inside_address_is_refused_directly_and_after_a_redirect(web, answer):
    web.names["inside.example"] = [answer]
    web.pages["/on"] = redirect("http://inside.example/cat.jpg")
    for address in ("http://inside.example/cat.jpg", "http://pictures.example/on"):
        with pytest.raises(TapseekError, match="private network"):
            web.fetcher().fetch(address)
    assert web.dialled == [(PUBLIC, 80)]


def test_a_name_that_changes_its_answer_never_gets_a_connection_inside(web):
    web.names["fickle.example"] = [[PUBLIC], ["10.0.0.5"]]
    web.pages["/again"] = redirect("/cat.jpg")
    with pytest.raises(TapseekError, match="private network"):
        web.fetcher().fetch("http://fickle.example/again")
    assert web.dialled == [(PUBLIC, 80)]


def test_the_default_fetcher_refuses_the_mock_itself(web):
    with pytest.raises(TapseekError, match="private network"):
        Fetcher().fetch(f"http://127.0.0.1:{web.port}/cat.jpg")
    assert not web.requests


@pytest.mark.parametrize(
    "address",
    [
        "",
        "cat.jpg",
        "file:///cat.jpg",
        "ftp://a.example/",
        "http://me:pw@a.example/",
        "http://a.example:99999/",
        "http://",
    ],
)
def test_only_plain_web_addresses_are_taken(web, address):
    with pytest.raises(TapseekError, match="Give an http"):
        web.fetcher().fetch(address)
    assert not web.dialled


def test_failures_name_their_cause(web):
    web.pages |= {"/loop": redirect("/loop"), "/file": redirect("file:///cat.jpg"), "/big": b"x" * 1001}
    web.pages["/noise"] = lambda handler: handler.wfile.write(b"not HTTP\r\n")
    causes = {"loop": "redirects", "file": "Give an http", "big": "larger", "gone": "404", "noise": "not be reached"}
    for path, cause in causes.items():
        with pytest.raises(TapseekError, match=cause):
            web.fetcher(most_bytes=1000).fetch(f"http://pictures.example/{path}")


def test_a_site_that_drips_is_cut_off(web):
    hung_up = threading.Event()

    def drip(handler):
        try:
            handler.wfile.write(b"HTTP/1.0 200 OK\r\nX-Slow: ")
            while not hung_up.wait(0.02):
                handler.wfile.write(b"x")
        finally:
            hung_up.set()

    web.pages["/slow"] = drip
    with pytest.raises(TapseekError, match="did not answer"):
        web.fetcher(seconds=1).fetch("http://pictures.example/slow")
    assert hung_up.wait(30)


def test_the_certificate_is_checked_against_the_name(tmp_path):
    key, name, now = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=a"), datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("pictures.example")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "site.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + certificate.public_bytes(pem))
    site = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    site.load_cert_chain(path)
    with mock_web(site) as web:
        web.pages["/cat.jpg"] = b"a cat"
        trusting = web.fetcher(tls=lambda: ssl.create_default_context(cafile=path))
        assert trusting.fetch("https://pictures.example/cat.jpg") == b"a cat"
        for fetcher, host in ((trusting, "other"), (web.fetcher(tls=Fetcher().tls), "pictures")):
            with pytest.raises(TapseekError, match="certificate"):
                fetcher.fetch(f"https://{host}.example/cat.jpg")


@pytest.mark.parametrize("service", ["commons", "openverse"])
def test_image_search_keeps_the_pictures_that_can_be_fetched(web, service):
    Image.new("RGB", (40, 30), "red").save(picture := io.BytesIO(), "PNG")
    web.names["inside.example"] = [["10.0.0.5"]]
    links = ["http://inside.example/red.png", "https://a.example/cat.jpg", "https://a.example/red.png"]
    pages = [
        {"index": at, "title": "File:Red", "imageinfo": [{"thumburl": link, "descriptionurl": "javascript:x"}]}
        for at, link in enumerate(links)
    ]
    results = [{"thumbnail": link, "title": "Red", "license": "by", "creator": None} for link in links]
    web.pages["/red.png"] = picture.getvalue()
    web.pages["/w/api.php"] = json.dumps({"query": {"pages": pages}}).encode()
    web.pages["/v1/images/"] = json.dumps({"results": results}).encode()
    held = Pictures()
    (found,) = find_examples(service, "red & square", web.fetcher(), held.add)
    assert (found["title"], found["page"], held.image(found["id"]).size) == ("Red", "", (40, 30))
    assert any(value.endswith("red & square") for (value,) in parse_qs(urlsplit(web.requests[0][1]).query).values())
    assert {address for address, _ in web.dialled} == {PUBLIC}


def test_the_contact_goes_to_the_image_search_and_not_to_a_pasted_address(web, cluttered_path):
    agents = []

    def note_agent(handler):
        agents.append(handler.headers["User-Agent"])
        handler.send_error(404)

    web.pages = {"/v1/images/": note_agent, "/a.jpg": note_agent}
    settings = Settings(image_search="openverse", image_search_contact="lab@example.org")
    searcher = Searcher(Collection(cluttered_path), settings=settings)
    searcher.fetcher = web.fetcher()
    for ask, what in ((searcher.look_up, "durian"), (searcher.fetch_picture, "https://a.example/a.jpg")):
        with pytest.raises(TapseekError, match="404"):
            ask(what)
    assert ["lab@example.org" in agent for agent in agents] == [True, False]


def test_image_search_is_off_until_configured_and_reports_a_strange_answer(web):
    with pytest.raises(TapseekError, match="is off"):
        find_examples("off", "durian", web.fetcher(), Pictures().add)
    assert not web.dialled
    web.pages["/v1/images/"] = b"[1]"
    with pytest.raises(TapseekError, match="not be understood"):
        find_examples("openverse", "durian", web.fetcher(), Pictures().add)
