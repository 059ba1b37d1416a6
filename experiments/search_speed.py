"""Searching over HTTP beside the baseline, on synthetic collections. Run it alone on the machine.

python experiments/search_speed.py 1000000 [--load] [--engines]
"""

import itertools
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
import numpy as np
import psutil

import synthetic
import tapseek
from measuring import WORK, indexed, labels, other_captions
from tapseek.collection.settings import change_settings
from tapseek.collection.store import Collection
from tapseek.search import ranking
from tapseek.search.searcher import Searcher

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.server import serve

QUERIES = 30
QUERIES_FOR_RECALL = 150  # a few queries hold most of the misses
FILTERS = {
    "no filter": {},
    "a narrow filter": {"after": "2019-03-01", "before": "2019-04-01"},
    "a wide filter": {"after": "2019-01-01", "before": "2021-01-01"},
}
SEARCHERS, SECONDS_BETWEEN_ACTIONS, LOAD_SECONDS = 20, 5, 60
MOST_FOR_THE_BASELINE = 2_000_000  # it needs 6 GB of memory for each million while it loads


def collection_of(size: int) -> Path:
    folder = WORK / f"synthetic-{size}"
    synthetic.main(
        [str(size), str(folder), "--like", str(indexed("msrvtt-300").collection.path)], standalone_mode=False
    )
    return folder


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


class Client:
    def __init__(self, served, texts: Iterator[str]) -> None:
        self.served, self.http, self.texts = served, served.http(), texts
        self.seen = [result["keyframes"][0]["id"] for result in self.search(text=next(texts))["results"]]

    def post(self, path: str, body: dict) -> dict:
        reply = self.http.post(self.served.url + path, json=body)
        reply.raise_for_status()
        return reply.json()

    def search(self, **query: object) -> dict:
        return self.post("/api/search", query)

    def actions(self, turn: int) -> dict[str, Callable[[], object]]:
        """Every text is new to the server, except that feedback follows its own search."""
        text, seen = next(self.texts), self.seen[:20]
        return {
            "search": lambda: self.search(text=text),
            "next page": lambda: self.search(text=text, offset=100),
            "feedback": lambda: self.search(text=text, like=[seen[turn % 20]], seen=seen),
            "double-tap": lambda: self.search(similar_to=self.seen[turn % len(self.seen)], group="shot"),
            "two steps": lambda: self.search(text=next(self.texts), then=[next(self.texts)]),
            "with a concept": lambda: self.search(text=next(self.texts), concepts=["outdoor"]),
            "narrow filter": lambda: self.search(text=next(self.texts), filters=FILTERS["a narrow filter"]),
            "wide filter": lambda: self.search(text=next(self.texts), filters=FILTERS["a wide filter"]),
        }


@contextmanager
def client_of(folder: Path, texts: Iterator[str]) -> Iterator[Client]:
    start = time.perf_counter()
    with serve(folder) as served:
        client = Client(served, texts)
        print(f"  first result {time.perf_counter() - start:.1f} s after starting")
        time.sleep(3)  # the rest of the warm-up
        yield client
        memory = psutil.Process(served.process.pid).memory_info()
        print(f"  private memory {(memory.rss - memory.shared) / 1e9:.2f} GB")


def medians(client: Client, others: dict[str, Callable[[], object]]) -> dict[str, float]:
    """All take turns, so a slow spell of the machine meets them alike."""
    times: dict[str, list[float]] = {}
    for turn in range(QUERIES):
        for name, action in (client.actions(turn) | others).items():
            times.setdefault(name, []).append(milliseconds(action))
        time.sleep(0.25 * bool(others))  # the baseline's threads spin for a while after their work
    found = {name: float(np.median(values)) for name, values in times.items()}
    print("  median ms: " + ", ".join(f"{name} {value:.0f}" for name, value in found.items()))
    return found


def baseline_actions(folder: Path, texts: Iterator[str]) -> dict[str, Callable[[], object]]:
    from baseline import Baseline, flat_index

    generation = tapseek.open(folder).generation
    baseline, index = Baseline(generation.model.name), flat_index(generation.vectors.rows[:, :-1])
    return {
        "baseline search": lambda: index.search(baseline.embed_text(next(texts)), 100),
        "baseline scan": lambda: index.search(index.reconstruct(0)[None], 50),
    }


def recall(folder: Path, texts: Iterator[str]) -> None:
    """Against the same fusion over every keyframe."""
    collection = Collection(folder)

    def best(text: str, filters: dict, depth: int) -> set[int]:
        usual, ranking.DEPTH = ranking.DEPTH, depth
        found = {result["id"] for result in Searcher(collection).search(text, filters=filters)["results"]}
        ranking.DEPTH = usual
        return found

    for name, filters in FILTERS.items():
        asked = itertools.islice(texts, 0, 5 * QUERIES_FOR_RECALL, 5)  # a clip's captions lie together
        pairs = [(best(text, filters, ranking.DEPTH), best(text, filters, 10**9)) for text in asked]
        print(f"  kept of the exact top 100 with {name}: {np.mean([len(a & b) / len(b) for a, b in pairs]):.3f}")


def under_load(served, texts: Iterator[str], idle: float) -> None:
    """Each searcher acts at random moments. Four in ten actions are plain searches."""
    clients = [Client(served, texts) for _ in range(SEARCHERS)]
    mix = ["search"] * 4 + ["double-tap"] * 2 + ["feedback", "next page", "two steps", "with a concept"]

    def act(number: int) -> list[float]:
        chance, times, start = np.random.default_rng(number), [], time.monotonic()
        actions = clients[number].actions(number)
        for turn in range(LOAD_SECONDS // SECONDS_BETWEEN_ACTIONS):
            time.sleep(max(0, start + (turn + chance.random()) * SECONDS_BETWEEN_ACTIONS - time.monotonic()))
            if (name := chance.choice(mix)) not in ("feedback", "next page"):
                actions = clients[number].actions(number + SEARCHERS * turn)
            times.append(milliseconds(actions[name]))
        return times

    def write(number: int) -> float:
        time.sleep(0.25)
        event = {"id": f"{time.time()}-{number}", "type": "tap", "client_time": 0}
        return milliseconds(partial(other.post, "/api/log", {"events": [event]}))

    other = Client(served, texts)
    with ThreadPoolExecutor(SEARCHERS) as pool:
        acting = pool.map(act, range(SEARCHERS))
        writes = [write(number) for number in range(3 * LOAD_SECONDS)]
        p95 = np.percentile(np.concatenate(list(acting)), 95)
    print(f"  {SEARCHERS} searchers: p95 {p95:.0f} ms, {p95 / idle:.1f} times the idle median, no errors")
    print(f"  a committed write beside them, as a check is: p95 {np.percentile(writes, 95):.0f} ms")


def other_engines(folder: Path, texts: Iterator[str]) -> None:
    settings = folder / "settings.toml"
    usual = settings.read_bytes()
    for change in ({"text_engine": "terrier"}, {"text_engine": "builtin"}, {"vectors": "annoy"}):
        try:
            change_settings(settings, **change)
            print(
                f"  with {change}, built in {milliseconds(partial(tapseek.index, [], folder, stages=[])) / 1000:.0f} s:"
            )
            with client_of(folder, texts) as client:
                medians(client, {})
        finally:
            settings.write_bytes(usual)


@click.command()
@click.argument("sizes", nargs=-1, required=True, type=int)
@click.option("--load", is_flag=True, help="Also time 20 searchers at once.")
@click.option("--engines", is_flag=True, help="Also time each text engine, and Annoy.")
@click.option("--alone", is_flag=True, help="Leave out the baseline and the recall.")
def main(sizes: tuple[int, ...], load: bool, engines: bool, alone: bool) -> None:
    texts = iter(
        dict.fromkeys(text for clip in labels("msrvtt-300") for text in other_captions(clip) if "then" not in text)
    )
    for size in sizes:
        folder = collection_of(size)
        print(f"{size:,} keyframes", flush=True)
        others = {} if alone or size > MOST_FOR_THE_BASELINE else baseline_actions(folder, texts)
        with client_of(folder, texts) as client:
            ms = medians(client, others)
            if others:
                print(f"  search {ms['baseline search'] / ms['search']:.1f} times as fast as the baseline, ", end="")
                print(f"double-tap {ms['baseline scan'] / ms['double-tap']:.1f} times as fast as its scan")
            if load:
                under_load(client.served, texts, ms["search"])
        if not alone:
            recall(folder, texts)
        if engines:
            other_engines(folder, texts)


if __name__ == "__main__":
    main()
