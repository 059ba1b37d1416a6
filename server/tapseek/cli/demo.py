"""`tapseek demo`."""

from pathlib import Path

import click

from tapseek.cli.index import index_and_serve, model_option
from tapseek.cli.options import DEMO
from tapseek.cli.serve import Serving, serve_options
from tapseek.collection.settings import change_settings
from tapseek.collection.writer import open_writer


@click.command()
@click.option("-c", "--collection", "folder", type=click.Path(path_type=Path), default=DEMO, show_default=True)
@model_option
@serve_options
def demo(folder: Path, model: str | None, serving: Serving) -> None:
    """Index a small built-in collection and serve it."""
    from tapseek.demo import EXAMPLES, write_library

    with open_writer(folder):
        change_settings(folder / "settings.toml", examples=[example.text for example in EXAMPLES])
        write_library(folder / "media")
    click.echo("Queries to try:")
    for example in EXAMPLES:
        click.echo(f"  {example.text:42} {example.shows}")
    index_and_serve([(folder / "media").resolve()], folder, serving, model=model)
