"""Runs jobs in other processes, so that a decoder that crashes or hangs costs one file."""

import faulthandler
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tapseek.errors import TapseekError, UnreadableError
from tapseek.models.encoder import cores, has_cuda

# Each worker holds a model, so beyond this number they get more threads instead.
MOST_WORKERS = 8
STALL_SECONDS = float(os.environ.get("TAPSEEK_STALL_SECONDS", 300))


@dataclass(frozen=True)
class Job:
    """What a worker knows of the run. It reports through a file, which also works across machines."""

    threads: int
    report: Path

    def progress(self, share: float) -> None:
        """Show signs of life. The watchdog needs no interpreter lock, so it also ends a hang in native code."""
        global _last_report
        if time.monotonic() - _last_report > min(1, STALL_SECONDS / 4):
            _last_report = time.monotonic()
            _arm_watchdog()
            with suppress(OSError):  # a full disk is for the writer to report
                self.report.write_text(f"{share:.4f}")

    def share_done(self) -> float:
        try:
            return min(float(self.report.read_text()), 1)
        except (OSError, ValueError):
            return 0


_last_report = 0.0


@dataclass(frozen=True)
class Workers:
    submit: Callable[..., Future]
    count: int
    threads: int
    crash: type[Exception]  # how the executor says that a worker died


@contextmanager
def start_workers(jobs: int, scheduler: str | None) -> Iterator[Workers]:
    with _cluster(scheduler) if scheduler else _local(jobs) as workers:
        yield workers


def run_job(function: Callable[..., Any], job: Job, *arguments: Any) -> Any:
    global _last_report
    _last_report = time.monotonic()
    _arm_watchdog()
    try:
        return function(job, *arguments)
    except (TapseekError, ImportError):
        raise
    except Exception as error:  # decoders fail in many ways on damaged files, and none may stop the run
        raise UnreadableError(f"{type(error).__name__}: {error}") from error
    finally:
        faulthandler.cancel_dump_traceback_later()
        job.report.unlink(missing_ok=True)


def _arm_watchdog() -> None:
    faulthandler.dump_traceback_later(STALL_SECONDS, exit=True, file=_silence)


_silence = os.open(os.devnull, os.O_WRONLY)


@contextmanager
def _local(jobs: int) -> Iterator[Workers]:
    from loky.backend import get_context
    from pebble import ProcessExpired, ProcessPool

    count = max(1, min(jobs, cores(), MOST_WORKERS // 2 if has_cuda() else MOST_WORKERS))
    threads = max(1, cores() // count)
    # loky starts fresh interpreters as `spawn` does, but without running the caller's script again.
    pool = ProcessPool(count, initializer=_start_worker, initargs=(os.getpid(),), context=get_context("loky"))
    try:
        yield Workers(lambda function, *arguments: pool.schedule(function, arguments), count, threads, ProcessExpired)
    finally:
        pool.stop()
        pool.join()


@contextmanager
def _cluster(scheduler: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise TapseekError("Dask is not installed. Install Tapseek with its `cluster` extra.") from None
    try:
        client = Client(scheduler, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TapseekError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        slots = sum(client.nthreads().values())
        yield Workers(client.get_executor(pure=False).submit, max(slots, MOST_WORKERS), 1, KilledWorker)


def _start_worker(parent: int) -> None:
    import psutil

    def end_with_parent() -> None:
        process = psutil.Process(parent)
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    if hasattr(os, "nice"):
        os.nice(5)  # searches come first while the collection fills in
    threading.Thread(target=end_with_parent, daemon=True).start()
