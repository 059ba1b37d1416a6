import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tapseek.errors import TapseekError
from tapseek.study.log import Entry, Log, add_events, reading
from tapseek.study.records import Attempt, read_events, save


@pytest.fixture
def log(tmp_path):
    with closing(Log(tmp_path / "a b?#%.db")) as opened:
        yield opened


def ids_in(log):
    with reading(log.path) as connection:
        return sorted(row["id"] for row in connection.execute("SELECT id FROM events"))


def test_events_sent_many_times_from_many_threads_are_stored_once(log):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: log.append([Entry("tap", {}, id=f"{n % 50:02}")]), range(400)))
    assert ids_in(log) == [f"{n:02}" for n in range(50)]


def test_a_failed_write_leaves_nothing_and_spares_those_beside_it(log):
    def write(n):
        fault = [lambda connection: connection.execute("nonsense")] * (n % 2)
        log.write(add_events([Entry("tap", {}, id=f"{n:02}")]), *fault)

    with ThreadPoolExecutor(16) as pool:
        outcomes = [pool.submit(write, n) for n in range(40)]
    assert [outcome.exception() is not None for outcome in outcomes] == [False, True] * 20
    assert ids_in(log) == [f"{n:02}" for n in range(0, 40, 2)]


def test_a_late_event_from_a_tablet_with_a_wrong_clock_gets_its_true_time(log):
    attempt = Attempt("a", "P01", 0, "t", "full", False, 300, started_at=1_000_000, pauses=((1_015_000, 1_018_000),))
    log.write(save(attempt))
    wrong_by = 3_600_000
    log.append(
        Entry(kind, {}, server_time=arrived, client_time=made + wrong_by, device="d", attempt="a")
        for kind, made, arrived in [("prompt", 1_030_000, 1_030_000), ("late", 1_010_000, 1_900_000)]
    )
    with reading(log.path) as connection:
        assert [(e.type, e.seconds) for e in read_events(connection, attempt)] == [("late", 10), ("prompt", 27)]


def test_a_newer_or_damaged_log_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(TapseekError, match="Upgrade Tapseek"):
        Log(tmp_path / "newer.db")
    (tmp_path / "damaged.db").write_bytes(b"not a database" * 100)
    with pytest.raises(TapseekError, match="backup"):
        Log(tmp_path / "damaged.db")
    assert (tmp_path / "damaged.db").read_bytes() == b"not a database" * 100
