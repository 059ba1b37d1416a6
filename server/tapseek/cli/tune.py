"""`tapseek tune`."""

from dataclasses import asdict
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from tapseek.cli.evaluate import qrels_option, topics_option
from tapseek.cli.options import collection_option, json_option, print_json
from tapseek.collection.settings import change_settings
from tapseek.collection.store import Collection
from tapseek.search import tuning
from tapseek.search.evaluation import read_test_set
from tapseek.search.searcher import Searcher


@click.command()
@collection_option
@topics_option
@qrels_option
@json_option
def tune(collection: Collection, topics: Path, qrels: Path, as_json: bool) -> None:
    """Fit the text model and the fusion weights to training topics.

    The result is stored in the collection's settings.toml if it also does better on topics held out of the fit.
    """
    searcher = Searcher(collection, collection.current())
    with Progress(console=Console(stderr=True), transient=True) as progress:
        found = tuning.tune(searcher, *read_test_set(searcher, topics, qrels), progress.track)
    if better := bool(found.after > found.before):
        weights = searcher.settings.weights.model_dump(exclude_defaults=True) | found.weights
        change_settings(collection.settings_path, weighting_model=found.weighting_model, weights=weights)
    if as_json:
        print_json({**asdict(found), "stored": better})
        return
    click.echo(
        f"Mean reciprocal rank over {found.topics} topics: {found.before:.3f} now, {found.after:.3f} when tuned "
        f"({tuning.FOLDS}-fold cross-validation, gain {found.after - found.before:+.3f})."
    )
    fitted = ", ".join([found.weighting_model, *(f"{name} {weight:g}" for name, weight in found.weights.items())])
    click.echo(f"Stored in {collection.settings_path}: {fitted}." if better else "No gain, so nothing was changed.")
