"""A long mixed load on a server whose collection is being indexed: python experiments/soak.py MEDIA [--minutes 30]

Give it enough media, or costly enough stages, for indexing to last.
"""

import subprocess
import sys
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle
from pathlib import Path

import click
import numpy as np
import psutil

import tapseek
from measuring import labels, other_captions
from search_speed import Client, milliseconds, serve
from tapseek.collection.writer import open_writer
from tapseek.study.log import reading

SEARCHERS, SECONDS_BETWEEN_ACTIONS = 6, 5


def searcher(served, number: int, until: float) -> tuple[list[str], list[float], list[str]]:
    """The ids of its acknowledged events and searches, its times, and its errors."""
    texts = cycle([text for clip in labels("msrvtt-300") for text in other_captions(clip)][number::SEARCHERS])
    chance, socket, ids, times, errors = np.random.default_rng(number), served.socket(), [], [], []

    def act() -> None:
        client = Client(served, texts)
        keyframe = int(chance.choice(client.seen))
        actions = [
            *client.actions(int(chance.integers(min(20, len(client.seen))))).values(),
            lambda: client.search(instances=[{"keyframe": keyframe}]),
            lambda: client.search(similar_to=keyframe, same_look=True),
            lambda: socket.call("search", {"query": {"text": next(texts)}}),
        ]
        ids.append(actions[chance.integers(len(actions))]()["search_id"])
        client.http.get(f"{served.url}/thumbnails/{keyframe}.jpg").raise_for_status()
        ids.extend(
            socket.call("log", {"events": [{"id": uuid.uuid4().hex, "type": "tap", "client_time": 0}]})["stored"]
        )

    while time.monotonic() < until:
        time.sleep(chance.exponential(SECONDS_BETWEEN_ACTIONS))
        try:
            times.append(milliseconds(act))
        except Exception as error:
            errors.append(repr(error))
    socket.disconnect()
    return ids, times, errors


@click.command()
@click.argument("media", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--minutes", default=30.0, show_default=True)
@click.option("--stages", default="visual,speech,ocr", show_default=True)
def main(media: tuple[str, ...], minutes: float, stages: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with open_writer(folder := Path(scratch, "collection")):
            command = [sys.executable, "-m", "tapseek", "index", *media, "-c", str(folder), f"--stages={stages}"]
        with serve(folder) as served, subprocess.Popen(command) as indexing, ThreadPoolExecutor(SEARCHERS) as pool:
            while tapseek.open(folder).summary()["items"] < 20:
                time.sleep(1)
            start, memory, indexing_for = time.monotonic(), [], 0.0
            runs = [pool.submit(searcher, served, number, start + 60 * minutes) for number in range(SEARCHERS)]
            while not all(run.done() for run in runs):
                used = psutil.Process(served.process.pid).memory_info()
                memory.append((used.rss - used.shared) / 1e6)
                indexing_for = time.monotonic() - start if indexing.poll() is None else indexing_for
                time.sleep(2)
            indexing.terminate()
            ids, times, errors = (
                [x for part in parts for x in part] for parts in zip(*(r.result() for r in runs), strict=True)
            )
            errors += [line for line in served.output.splitlines() if "Traceback" in line]
        with reading(folder / "log.db") as log:
            sql = "SELECT ifnull(json_extract(data, '$.search_id'), id) FROM events WHERE type != 'results'"
            logged = {row[0] for row in log.execute(sql)}
        generations = tapseek.open(folder).generation.number
    print(f"{minutes:g} minutes, {indexing_for / 60:.0f} of them while indexing, {generations} generations")
    print(f"{len(times):,} turns, {len(errors)} errors {errors[:3]}")
    print(f"{len(logged & set(ids)):,} of {len(ids):,} acknowledged events are in the log")
    print("Private MB, by sixths:", [round(np.median(part)) for part in np.array_split(memory, 6)])


if __name__ == "__main__":
    main()
