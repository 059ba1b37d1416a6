import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from socketio.exceptions import SocketIOError

from support.server import serve
from support.study import CAT, event, make_study
from tapseek.study.ledger import Ledger
from tapseek.study.planning import make_plan
from tapseek.study.records import load_study

CLIENTS, BATCHES, BATCH = 20, 30, 5


def test_no_acknowledged_event_is_lost_or_doubled_by_drops_and_a_kill(tmp_path, searcher):
    collection = searcher.collection.path
    folder = make_study(tmp_path / "study", collection, ["cat"], groups=[{"name": "all", "participants": CLIENTS}])
    with closing(Ledger(folder.path, make_plan(folder, searcher.generation))) as ledger:
        codes = ledger.codes
    sent, acknowledged = {}, set()
    all_started, halfway, back = threading.Barrier(CLIENTS), threading.Event(), threading.Event()

    def take_part(who):
        chance = random.Random(who)
        socket = served.socket(code=codes[who])
        socket.call("study.consent", {"version": "1"})
        while "error" in (state := socket.call("study.start")):
            assert "loading" in state["error"]
        attempt = state["task"]["attempt"]
        all_started.wait(120)
        for number in range(BATCHES):
            events = [event(attempt=attempt) for _ in range(BATCH)]
            sent.update({made["id"]: who for made in events})
            if number == BATCHES // 2:
                halfway.set()
            if number == BATCHES - 1:
                assert back.wait(120)
            while True:
                try:
                    socket = socket if socket.connected else served.socket(code=codes[who])
                    if chance.random() < 0.1:  # the connection drops before the acknowledgement
                        socket.emit("log", {"events": events})
                        socket.disconnect()
                        continue
                    acknowledged.update(socket.call("log", {"events": events}, timeout=3)["stored"])
                    break
                except SocketIOError:
                    assert back.wait(120)
        while (task := socket.call("study.state")["task"])["paused"]:
            socket.sleep(0.2)
        assert task["attempt"] == attempt
        guess = {"attempt": attempt, "item": searcher.generation.item_named(CAT).id}
        assert socket.call("study.check", guess)["check"]["verdict"] == "CORRECT"
        with suppress(SocketIOError):
            socket.disconnect()

    with serve(collection, "--study", folder.path) as served, ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(take_part, who) for who in codes]
        assert halfway.wait(120)
        served.stop(signal.SIGKILL)
        before_the_kill = acknowledged.copy()
        assert before_the_kill and before_the_kill <= {event.id for event in load_study(folder.path).events}
        served.start()
        back.set()
        for client in clients:
            client.result()

    data = load_study(folder.path)
    stored = [(event.id, event.participant) for event in data.events if event.type == "tap"]
    assert len(stored) == CLIENTS * BATCHES * BATCH and dict(stored) == sent
    assert [attempt.outcome for attempt in data.attempts] == ["found"] * CLIENTS
    assert sum(outage.kind == "server" for outage in data.outages) == CLIENTS
