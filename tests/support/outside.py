"""A stand-in for the web. Names resolve from a table, and every connection goes to one local mock."""

import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from tapseek.search.fetching import Fetcher

PUBLIC = "93.184.216.34"  # only ever compared, never contacted


class Web:
    def __init__(self):
        self.pages = {}  # path: bytes, or a function of the request handler
        self.names = {}  # host: the answers to successive look-ups; others are public
        self.dialled, self.requests = [], []
        self.port = None

    def resolve(self, host):
        answers = self.names.get(host, [[PUBLIC]])
        return answers.pop(0) if len(answers) > 1 else answers[0]

    def connect(self, address, timeout):
        self.dialled.append(address)
        return socket.create_connection(("127.0.0.1", self.port), timeout)

    def fetcher(self, **options):
        return Fetcher(**{"resolve": self.resolve, "connect": self.connect, "tls": _NoTls, **options})

    def prelude(self):
        """Python that makes another process fetch from this mock."""
        return (
            f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); from support.outside import Web\n"
            f"web = Web(); web.port, web.names = {self.port}, {self.names}\n"
            "import tapseek.search.searcher; tapseek.search.searcher.Fetcher = web.fetcher"
        )


class _NoTls:
    def wrap_socket(self, connected, server_hostname):
        return connected


def redirect(address):
    def answer(handler):
        handler.send_response(302)
        handler.send_header("Location", address)
        handler.end_headers()

    return answer


@contextmanager
def mock_web(tls=None):
    web = Web()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            web.requests.append((self.headers["Host"], self.path))
            page = web.pages.get(urlsplit(self.path).path)
            with suppress(OSError):
                if callable(page):
                    return page(self)
                self.send_response(404 if page is None else 200)
                self.end_headers()
                self.wfile.write(page or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        web.port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield web
        finally:
            server.shutdown()
