"""Runs gunicorn's threaded worker in this very process.

Its usual master process would fork, which is unsafe once the JVM or OpenVINO has started, and would reap the
indexer that `tapseek demo` runs beside the server.
"""

import logging
import os
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.config import Config
from gunicorn.glogging import Logger
from gunicorn.workers.gthread import ThreadWorker

THREADS = 200  # each open socket and each video stream holds one


class _DaemonPool:
    """Unlike ThreadPoolExecutor's, these threads do not keep the process alive while a tablet stays connected."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        for _ in range(THREADS):
            threading.Thread(target=self._work, name="http", daemon=True).start()

    def submit(self, job: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((future, partial(job, *arguments)))
        return future

    def _work(self) -> None:
        while True:
            future, job = self._jobs.get()
            try:
                future.set_result(job())
            except Exception as error:
                future.set_exception(error)


class _QuietLogger(Logger):
    def exception(self, message: str, *arguments: Any, **options: Any) -> None:
        """Leave out the arguments: one is the address asked for, which may hold the token."""
        logging.getLogger(__name__).error("Failed to answer a request", exc_info=True)


class _Worker(ThreadWorker):
    def __init__(self, app: WSGIApplication, listener: socket.socket, config: Config) -> None:
        super().__init__(0, os.getppid(), [listener], None, 0, config, _QuietLogger(config))
        self.wsgi = app

    def load_wsgi(self) -> None:
        """It is loaded already."""

    def init_signals(self) -> None:
        """Ctrl-C reaches the caller as KeyboardInterrupt."""

    def is_parent_alive(self) -> bool:
        return True

    def get_thread_pool(self) -> _DaemonPool:
        return _DaemonPool()


def run(app: WSGIApplication, listener: socket.socket, certificate: Path | None = None) -> None:
    """Serve until interrupted."""
    config = Config()
    settings = {"threads": THREADS, "keepalive": 30, "loglevel": "error", "forwarded_allow_ips": ""}
    for name, value in settings.items():
        config.set(name, value)
    if certificate:
        config.set("certfile", str(certificate))
    _Worker(app, listener, config).init_process()
