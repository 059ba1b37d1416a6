"""`tapseek evaluate`."""

from functools import partial
from pathlib import Path

import click
from rich.console import Console
from rich.progress import track

from tapseek.cli.options import (
    collection_option,
    existing_file,
    json_option,
    note_missing_java,
    print_json,
    strategy_option,
)
from tapseek.collection.store import Collection
from tapseek.search import evaluation
from tapseek.search.query import Strategy
from tapseek.search.searcher import Searcher

topics_option = click.option("--topics", required=True, type=existing_file, help="A table of topic ids and texts.")
qrels_option = click.option("--qrels", required=True, type=existing_file, help="Which items answer each topic.")


@click.command()
@collection_option
@topics_option
@qrels_option
@click.option("--run", type=click.Path(dir_okay=False, path_type=Path), help="Also write the rankings as a TREC run.")
@strategy_option
@json_option
def evaluate(
    collection: Collection, topics: Path, qrels: Path, run: Path | None, strategy: Strategy, as_json: bool
) -> None:
    """Score the rankings for a file of topics."""
    note_missing_java()
    console = Console(stderr=True)
    bar = partial(track, description="Topics", console=console, transient=True, disable=not console.is_terminal)
    scores = evaluation.evaluate(Searcher(collection, collection.current()), topics, qrels, run, bar, strategy)
    if as_json:
        print_json(scores)
        return
    for name, value in scores.items():
        click.echo(f"{name:8} {value:.4g}")
