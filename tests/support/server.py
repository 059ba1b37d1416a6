"""A real `tapseek serve` in a process of its own."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import requests
import socketio

TOKEN = "test-token-for-everyone"
CONSOLE_TOKEN = "test-token-for-the-console"


class Served:
    """`url` has no path; `link` signs a browser in."""

    def __init__(self, arguments, env, output, prelude=""):
        self._arguments = [str(argument) for argument in arguments]
        self._env = {**os.environ, "TAPSEEK_TOKEN": TOKEN, "TAPSEEK_CONSOLE_TOKEN": CONSOLE_TOKEN, **env}
        self._output, self._prelude = output, prelude
        self.token = TOKEN
        self.port = 0

    def start(self):
        """Start, or start again on the same port."""
        command = [
            sys.executable,
            "-c",
            f"{self._prelude}\nfrom tapseek.cli.main import main; main()",
            *self._arguments,
        ]
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                [*command, "--port", str(self.port)], env=self._env, stdout=output, stderr=subprocess.STDOUT
            )
        deadline = time.monotonic() + 300
        while not (found := re.search(r"((https?://127\.0\.0\.1:(\d+))/\?token=\S+)\n", self.output)):
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            time.sleep(0.05)
        self.link, self.url, self.port = found[1], found[2], int(found[3])

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    @property
    def output(self):
        return self._output.read_text()

    def http(self, token=TOKEN):
        session = requests.Session()
        session.trust_env = False
        if token:
            session.headers["Authorization"] = f"Bearer {token}"
        return session

    def socket(self, token=TOKEN, **auth):
        client = socketio.Client(reconnection=False, http_session=self.http(None))
        client.connect(self.url, auth={"token": token, **auth}, transports=["websocket"], wait_timeout=30)
        return client


@contextmanager
def serve(collection, *options, env=None, web=None):
    """Serve a collection's folder on a free port, with any further options of the command.

    With a mock `web`, whatever the server fetches comes from that.
    """
    prelude = web.prelude() if web else ""
    with tempfile.TemporaryDirectory() as folder:
        served = Served(["serve", "-c", collection, *options], env or {}, Path(folder) / "output", prelude)
        try:
            served.start()
            yield served
        finally:
            served.stop()
