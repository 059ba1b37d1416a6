"""Runs Werkzeug's threaded server, for Windows, which has no gunicorn."""

import logging
import socket
from pathlib import Path
from wsgiref.types import WSGIApplication

from werkzeug.serving import make_server


def run(app: WSGIApplication, listener: socket.socket, certificate: Path | None = None) -> None:
    """Serve until interrupted."""
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # its request lines would show the token
    host, port = listener.getsockname()
    tls = (str(certificate), str(certificate)) if certificate else None
    make_server(host, port, app, threaded=True, ssl_context=tls, fd=listener.fileno()).serve_forever()
