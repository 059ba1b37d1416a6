"""Feeds one stage's tasks to the workers, stores what comes back, and publishes it every so often."""

import logging
import shutil
import time
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

from tapseek.collection.records import readable
from tapseek.collection.writer import Writer
from tapseek.errors import TapseekError, UnreadableError
from tapseek.ingest.workers import Job, Workers, run_job, start_workers

COMMIT_SECONDS = 0.5
# Enough to keep the workers busy while the writer publishes.
QUEUED_FOR_EACH_WORKER = 48
PLAIN_PROGRESS_SECONDS = 30

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """One file's share of a stage, or a batch's. `work` runs in a worker; `store` and `skip` run in a transaction."""

    path: Path
    cost: float
    work: Callable[..., Any]
    arguments: tuple[Any, ...]
    store: Callable[[Any], None]
    skip: Callable[[str], None]
    files: int = 1


class Runner:
    def __init__(self, writer: Writer, console: Console, scheduler: str | None = None) -> None:
        self.writer, self._console, self._scheduler = writer, console, scheduler
        self._reports = writer.path / "cache" / "progress"
        self._numbers = count()
        self._publish_after, self._interval = 0.0, 1.0

    def run(self, title: str, tasks: Iterable[Task], files: int, cost: float, publish: bool = True) -> None:
        if not files:
            return
        shutil.rmtree(self._reports, ignore_errors=True)
        self._reports.mkdir(parents=True)
        pending: dict[Future, tuple[Task, Job]] = {}
        remaining = iter(tasks)
        with start_workers(files, self._scheduler) as workers, _Bar(self._console, title, files, cost) as bar:
            while True:
                # Making a task can mean reading a large file, so finished work is not kept waiting for a full queue.
                deadline = time.monotonic() + COMMIT_SECONDS
                while len(pending) < QUEUED_FOR_EACH_WORKER * workers.count and (task := next(remaining, None)):
                    job = Job(workers.threads, self._reports / str(next(self._numbers)))
                    pending[workers.submit(run_job, task.work, job, *task.arguments)] = task, job
                    if time.monotonic() > deadline:
                        break
                if not pending:
                    break
                finished, _ = wait(pending, max(0, deadline - time.monotonic()))
                if finished:
                    with self.writer.transaction():
                        for future in [future for future in pending if future in finished]:
                            task, _ = pending.pop(future)
                            self._store(task, future, workers)
                            bar.finish(task.files, task.cost)
                running = list(pending.values())[: workers.count]
                bar.show(sum(task.cost * job.share_done() for task, job in running))
                if publish and finished and pending:
                    self.publish_if_due()

    def publish_if_due(self) -> None:
        """Often at first, so that results appear at once; later seldom enough to cost a twentieth of the time."""
        if (start := time.monotonic()) >= self._publish_after:
            self.writer.publish(finished=False)
            self._interval = min(2 * self._interval, 60)
            self._publish_after = time.monotonic() + max(self._interval, min(20 * (time.monotonic() - start), 600))

    @staticmethod
    def _store(task: Task, future: Future, workers: Workers) -> None:
        try:
            result = future.result()
        except CancelledError:
            raise TapseekError("The workers were lost. Finished work is kept: run the same command again.") from None
        except (UnreadableError, workers.crash) as error:
            reason = str(error) if isinstance(error, UnreadableError) else "the decoder crashed or hung"
            if task.files == 1:  # in a batch, it is not known which file is at fault
                logger.warning("Skipped %s: %s", readable(task.path), reason)
            # A file on a drive that has gone is not at fault, so the next run tries it again.
            if task.files > 1 or task.path.exists():
                task.skip(reason)
        else:
            task.store(result)


class _Bar:
    """A progress bar with the time left. Without a terminal it is a line every half minute."""

    def __init__(self, console: Console, title: str, files: int, cost: float) -> None:
        columns = TextColumn(title), BarColumn(), TextColumn("{task.fields[done]:,} of " + f"{files:,} files")
        self._progress = Progress(
            *columns, TimeRemainingColumn(elapsed_when_finished=True), console=console, speed_estimate_period=120
        )
        self._task = self._progress.add_task(title, total=cost, done=0)
        self._files, self._cost, self._printed = 0, 0.0, time.monotonic()

    def __enter__(self) -> "_Bar":
        self._progress.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not failure:
            self._progress.update(self._task, completed=self._progress.tasks[0].total)
        self._progress.stop()

    def finish(self, files: int, cost: float) -> None:
        self._files += files
        self._cost += cost

    def show(self, partly_done: float) -> None:
        self._progress.update(self._task, completed=self._cost + partly_done, done=self._files)
        console = self._progress.console
        if not console.is_terminal and time.monotonic() - self._printed > PLAIN_PROGRESS_SECONDS:
            self._printed = time.monotonic()
            console.print(self._progress)
