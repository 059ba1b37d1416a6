"""Times lifelog queries on a large synthetic collection: python experiments/lifelog/speed.py -c DIR"""

import time

import click
import numpy as np
from trials import print_table

from tapseek.cli.options import collection_option
from tapseek.collection.store import Collection
from tapseek.search.searcher import Searcher

SUBJECTS = ("a dog", "a red car", "coffee", "a rocket", "a flower", "a motorbike", "a cat", "the sky")
QUERIES = {
    "Items, no events": lambda text: {"text": text, "group": "item"},
    "Events": lambda text: {"text": text},
    "Date and place in words": lambda text: {"text": f"{text} on a Saturday morning in Greece"},
    "Weekday and place filters": lambda text: {"text": text, "filters": {"weekdays": [6], "places": ["Greece"]}},
    "A gap of three days": lambda text: {"text": text, "then": ["an aeroplane three days earlier"]},
    "AND NOT": lambda text: {"text": f"{text} NOT a person"},
}


@click.command()
@collection_option
def main(collection: Collection) -> None:
    searcher, rows = Searcher(collection), {}
    for name, query in QUERIES.items():
        timings = [searcher.search(**query(subject))["timings"] for subject in SUBJECTS][1:]
        stages = [[one.get(stage, 0) for stage in ("filters", "candidates", "fusion", "results")] for one in timings]
        total = np.median([one["total"] - one.get("encode", 0) for one in timings])
        rows[name] = [f"{value:.1f}" for value in (*np.median(stages, axis=0), total)]
    title = f"Median ms, {searcher.summary()['keyframes']:,} keyframes"
    print_table(title, ["", "Filters", "Candidates", "Fusion", "Results", "All but encoding"], rows)
    start = time.perf_counter()
    searcher.day()
    click.echo(f"A day: {1000 * (time.perf_counter() - start):.1f} ms")


if __name__ == "__main__":
    main()
