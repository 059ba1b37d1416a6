"""Taught events against the zero-shot query: python experiments/lifelog/taught_events.py -c DIR --topics F --qrels F

Each topic is taught from a few of its relevant photos on every third day, and judged on the other days alone.
"""

from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score
from trials import Days, difference, experiment, print_table

from tapseek.collection.store import Collection
from tapseek.search.evaluation import read_test_set
from tapseek.search.lifelog.features import features_of
from tapseek.search.lifelog.teaching import learn
from tapseek.search.searcher import Searcher

EXAMPLES = 12


@experiment
def main(collection: Collection, topics: Path, qrels: Path) -> None:
    searcher = Searcher(collection)
    texts, judgements = read_test_set(searcher, topics, qrels)
    days, generation = Days.of(searcher, judgements), searcher.generation
    photos, held_out = generation.diary.photos, ~days.fitting
    usable = [
        t
        for t in texts
        if t in judgements and all((days.relevant[t] & part).any() for part in (days.fitting, held_out))
    ]
    if len(usable) < 2:
        raise click.ClickException("Too few topics have relevant photos both on the fitting days and on the others.")

    def precision(topic: str, scores: NDArray) -> float:
        return float(average_precision_score(days.relevant[topic][held_out], scores))

    def taught(topic: str, *without: str) -> NDArray:
        marked = photos[days.relevant[topic] & days.fitting]
        marked = np.random.default_rng(0).permutation(marked)[:EXAMPLES]
        shows = np.ones(len(marked), bool)
        model = learn(generation, texts[topic], marked, shows, unmarked=photos[days.fitting], without=without)
        return model.scores(generation, photos[held_out])

    results = {
        "Zero-shot query": [
            precision(t, days.scores(text=texts[t], annotations="automatic")[held_out]) for t in usable
        ],
        "Taught": [precision(topic, taught(topic)) for topic in usable],
    }
    for left_out in (*features_of(generation, ""), "thresholds", "smoothing"):
        name = "Fixed thresholds" if left_out == "thresholds" else f"Without {left_out}"
        results[name] = [precision(topic, taught(topic, left_out)) for topic in usable]
    rows = {name: [float(np.mean(values))] for name, values in results.items()}
    print_table(f"{len(usable)} topics, up to {EXAMPLES} examples each", ["", "mAP"], rows)
    for name in ("Taught", "Without smoothing"):
        click.echo(f"{name}, over zero-shot: {difference(results[name], results['Zero-shot query'])}")


if __name__ == "__main__":
    main()
