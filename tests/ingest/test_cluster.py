"""Indexing on a real Dask scheduler, with workers as separate local processes."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest

import tapseek
from interruptions import results_of

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_same_collection(library, collection_path, tmp_path):
    contact = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host=127.0.0.1", "--no-dashboard"]
            process = subprocess.Popen([*command, f"--scheduler-file={contact}"], stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port=0", "--dashboard-address=127.0.0.1:0")
        workers = {name: start("worker", "--nthreads=1", "--no-nanny", f"--name={name}") for name in "ab"}
        client = stack.enter_context(distributed.Client(scheduler_file=contact, timeout=120, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        victim = next(address for address, w in client.scheduler_info()["workers"].items() if w["name"] == "a")

        def kill_when_busy():
            while not client.processing()[victim]:
                time.sleep(0.05)
            workers["a"].kill()

        threading.Thread(target=kill_when_busy, daemon=True).start()
        outcome = tapseek.index(
            library, tmp_path / "c", model="fast", stages=["visual"], scheduler=client.scheduler.address
        )
        assert workers["a"].poll() is not None
    assert (outcome.items, outcome.skipped) == (21, [])
    assert results_of(tmp_path / "c") == results_of(collection_path)
