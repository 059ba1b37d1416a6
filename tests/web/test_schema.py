"""Requests generated from the server's own OpenAPI description never make it fail."""

import shutil
import subprocess
import sys
from pathlib import Path

from support.outside import mock_web
from support.server import serve


def test_schemathesis_finds_no_server_error(collection_path, tmp_path):
    # Generated addresses reach the mock, and nothing else.
    with mock_web() as web, serve(shutil.copytree(collection_path, tmp_path / "collection"), web=web) as served:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{served.url}/api/openapi.json"]
        command += ["--header", f"Authorization: Bearer {served.token}", "--checks", "not_a_server_error"]
        # Wrong tokens would shut this address out, and the rest would then test nothing.
        command += ["--exclude-path", "/api/session", "--phases", "fuzzing", "--max-examples", "25", "--seed", "0"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        assert "Traceback" not in served.output
