"""EAGLE's strategies beside fusion: python experiments/lifelog/strategies.py -c DIR --topics F --qrels F

If the topics have a column called narrative, each strategy also runs with it. People's labels are left out.
"""

from pathlib import Path

import click
from trials import difference, experiment, print_table

from tapseek.collection.annotations import Annotations
from tapseek.collection.store import Collection
from tapseek.search.evaluation import make_run, read_test_set, score_run
from tapseek.search.searcher import Searcher
from tapseek.search.topics import topic_rows

MEASURES = ("AP", "P@5", "P@10", "P@100", "R@5", "R@10", "R@100")
STRATEGIES = ("keyword", "embedding", "rerank", "intersection", "highlight", "fusion")


@experiment
def main(collection: Collection, topics: Path, qrels: Path) -> None:
    plain, highlighting = (
        Searcher(collection, None, collection.settings().model_copy(update={"highlight": on}), Annotations())
        for on in (False, True)
    )
    texts, judgements = read_test_set(plain, topics, qrels)
    wordings = {"": {topic: text for topic, text in texts.items() if topic in judgements}}
    if narratives := {
        r["topic"]: r["narrative"] for r in topic_rows(topics, {"narrative": "narrative narr"}) if "narrative" in r
    }:
        wordings[", narrative"] = {t: f"{text}. {narratives.get(t, '')}" for t, text in wordings[""].items()}
    ways = {name: (plain, name) for name in STRATEGIES} | {"fusion with highlighting": (highlighting, "fusion")}
    runs = {
        name + suffix: make_run(searcher, wording.items(), strategy)
        for name, (searcher, strategy) in ways.items()
        for suffix, wording in wordings.items()
    }
    rows = {name: list(score_run(run, judgements, MEASURES).values())[1:] for name, run in runs.items()}
    print_table(f"{len(wordings[''])} topics", ["Strategy", "mAP", *MEASURES[1:]], rows)
    for suffix in wordings:
        with_it, without = (
            [score_run({topic: ranked}, judgements, ["AP"])["AP"] for topic, ranked in runs[name + suffix].items()]
            for name in ("fusion with highlighting", "fusion")
        )
        click.echo(f"mAP that highlighting adds to fusion{suffix}: {difference(with_it, without)}")


if __name__ == "__main__":
    main()
