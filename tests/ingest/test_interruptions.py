"""Crashes, hangs, kills and a full disk."""

import errno

import pytest
from rich.console import Console

import tapseek
from interruptions import finish_despite_kills, results_of
from support.faults import misbehave
from tapseek.collection.embeddings import EmbeddingWriter
from tapseek.collection.writer import open_writer
from tapseek.errors import UnreadableError
from tapseek.ingest import indexing, jobs
from tapseek.ingest.runner import Runner, Task
from tapseek.ingest.workers import Job
from tapseek.media.discover import discover


def test_a_worker_that_crashes_or_hangs_costs_one_file(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("TAPSEEK_STALL_SECONDS", "1")
    stored, skipped = [], []
    faults = ["none", "crash", "none", "hang", "raise", "slow"]
    tasks = [Task(tmp_path, 1, misbehave, (fault,), stored.append, skipped.append) for fault in faults]
    with open_writer(folder) as writer:
        Runner(writer, Console(quiet=True)).run("Test", tasks, len(tasks), len(tasks))
    assert sorted(stored) == ["none", "none", "slow"]
    assert sorted(skipped) == ["IndexError: damaged", "the decoder crashed or hung", "the decoder crashed or hung"]


def test_a_full_disk_is_named_and_the_next_run_finishes(media, folder, index, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (later := media / "later").mkdir()
    (media / "a.jpg").rename(later / "a.jpg")
    index(later)
    with monkeypatch.context() as patch, pytest.raises(tapseek.TapseekError, match="disk is full"):
        patch.setattr(EmbeddingWriter, "sync", no_room)
        index(media)
    assert tapseek.open(folder).search("anything")["total"] == 1
    assert index(media).items == 4


def test_killed_runs_end_in_the_same_results_as_one_run(library, collection_path, tmp_path):
    finish_despite_kills(library, tmp_path / "killed", kills=3, options=["--model=fast", "--stages=visual"])
    assert results_of(tmp_path / "killed") == results_of(collection_path)


def test_a_first_run_that_stops_before_it_publishes_is_finished_by_the_next(media, folder, index, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(indexing, "retire_replaced", lambda writer: 1 / 0)
        index(media / "a.jpg")
    index(media / "a.jpg")
    assert tapseek.open(folder).search("a photo")["results"][0]["item"] == "a"


def test_a_model_that_cannot_load_stops_the_run_and_blames_no_file(media, monkeypatch):
    monkeypatch.setattr(jobs, "ImageEncoder", lambda *_: 1 / 0)
    with pytest.raises(tapseek.TapseekError, match="model could not") as raised:
        jobs.analyse(Job(1, media / "report"), discover([media / "a.jpg"]).files, "none")
    assert not isinstance(raised.value, UnreadableError)
