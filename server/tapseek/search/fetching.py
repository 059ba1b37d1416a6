"""Fetches from the public web on a searcher's behalf, and never from the server's own network."""

import ipaddress
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection, HTTPException, HTTPResponse
from urllib.parse import urljoin

import certifi
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

from tapseek import __version__
from tapseek.errors import TapseekError

MOST_REDIRECTS = 4
LONGEST_ADDRESS = 2000
MOST_AT_ONCE = 32
_PORTS = {"http": 80, "https": 443}
_IPV6_UNICAST, _NAT64 = ipaddress.ip_network("2000::/3"), ipaddress.ip_network("64:ff9b::/96")
_slots = threading.BoundedSemaphore(MOST_AT_ONCE)


def is_public(address: str) -> bool:
    """An IPv6 address that wraps an IPv4 one is judged by that."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        if wrapped := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(wrapped))
        return ip.is_global and ip in _IPV6_UNICAST
    return ip.is_global and not ip.is_multicast


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context(cafile=certifi.where())


@dataclass(frozen=True)
class Fetcher:
    """Each name is looked up once, and the connection goes to the very address that was checked.

    No proxy, cookie or password is used.
    """

    most_bytes: int = 20_000_000
    seconds: float = 10  # for everything: look-ups, redirects and the last byte
    contact: str = ""  # of whoever runs the server
    resolve: Callable[[str], list[str]] = look_up
    connect: Callable[[tuple[str, int], float], socket.socket] = socket.create_connection
    tls: Callable[[], ssl.SSLContext] = _tls

    def fetch(self, address: str) -> bytes:
        if not _slots.acquire(blocking=False):
            raise TapseekError("The server is fetching too many pictures at once. Try again in a moment.")
        visit, outcome = _Visit(self), Future[bytes]()

        def run() -> None:
            try:
                outcome.set_result(visit.follow(address))
            except Exception as error:
                outcome.set_exception(error)
            finally:
                _slots.release()

        # A socket's own timeout starts again with each byte, and a look-up has none.
        threading.Thread(target=run, daemon=True).start()
        try:
            return outcome.result(self.seconds)
        except TimeoutError:
            visit.abandon()
            raise TapseekError(f"That address did not answer in full within {self.seconds:g} seconds.") from None
        except ssl.SSLCertVerificationError:
            raise TapseekError("That site's certificate is not valid, so nothing was fetched.") from None
        except (OSError, HTTPException, ValueError):
            raise TapseekError("That address could not be reached. Check it, and that the server is online.") from None


class _Visit:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._socket: socket.socket | None = None
        self._abandoned = False

    def follow(self, address: str) -> bytes:
        agent = f"Tapseek/{__version__} ({self._fetcher.contact or 'picture search'})"
        headers = {"User-Agent": agent, "Accept": "image/*, application/json"}
        for _ in range(MOST_REDIRECTS + 1):
            url = _parse(address)
            with self._open(url) as connected:
                connection = HTTPConnection(url.netloc or "")
                connection.sock = connected
                connection.request("GET", url.request_uri, headers={"Host": url.netloc or "", **headers})
                with connection.getresponse() as response:
                    if not (response.status // 100 == 3 and (onward := response.getheader("Location"))):
                        return self._read(response)
            address = urljoin(url.url, onward)
        raise TapseekError(f"That address redirects more than {MOST_REDIRECTS} times.")

    def abandon(self) -> None:
        self._abandoned = True
        if self._socket:
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _open(self, url: Url) -> socket.socket:
        host = (url.host or "").strip("[]")
        addresses = self._fetcher.resolve(host)
        if not all(map(is_public, addresses)):
            raise TapseekError("That address is on a private network, so it is not fetched. Upload the picture itself.")
        # Many networks have no route for IPv6.
        for address in sorted(addresses, key=lambda address: ":" in address):
            if self._abandoned:
                break
            try:
                self._socket = self._fetcher.connect(
                    (address, url.port or _PORTS[url.scheme or ""]), self._fetcher.seconds
                )
            except OSError:
                continue
            if url.scheme == "https":
                self._socket = self._fetcher.tls().wrap_socket(self._socket, server_hostname=host)
            if not self._abandoned:
                return self._socket
            self._socket.close()
        raise ConnectionError

    def _read(self, response: HTTPResponse) -> bytes:
        if response.status == 429:
            raise TapseekError("That site wants fewer requests. Try again in a minute.")
        if response.status != 200:
            raise TapseekError(f"That site answered with status {response.status}. Save the picture and upload it.")
        limit = self._fetcher.most_bytes
        if (response.length or 0) > limit or len(content := response.read(limit + 1)) > limit:
            raise TapseekError(f"What is at that address is larger than the limit of {limit / 1e6:g} MB.")
        return content


def _parse(address: str) -> Url:
    with suppress(LocationParseError):
        url = parse_url(address.strip()[:LONGEST_ADDRESS])
        if url.scheme in _PORTS and url.host and not url.auth and len(address) <= LONGEST_ADDRESS:
            return url
    raise TapseekError(f"Give an http:// or https:// address, with no password, of up to {LONGEST_ADDRESS} characters.")
