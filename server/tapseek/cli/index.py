"""`tapseek index`."""

import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from tapseek.cli.options import INDEXES, counted, folder_option, note_missing_java, only_collection
from tapseek.cli.serve import Serving, serve_collection, serve_options
from tapseek.collection.store import Collection
from tapseek.collection.writer import open_writer
from tapseek.errors import TapseekError
from tapseek.ingest import indexing

model_option = click.option("--model", metavar="NAME", help="default, fast, or an open_clip ARCHITECTURE/WEIGHTS.")


@click.command()
@click.argument("media", nargs=-1, type=click.Path(path_type=Path))
@folder_option
@click.option(
    "--stages",
    metavar="LIST",
    help=f"Among {', '.join(indexing.STAGES)}. [default: the first three, and any that has been used before]",
)
@model_option
@click.option("--second-model", metavar="NAME", help="A further model to rank by, or none.")
@click.option("--vectors", type=click.Choice(["auto", "exact", "annoy"]), help="The index for similarity search.")
@click.option("--retry", is_flag=True, help="Try skipped files again, although they have not changed.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster that shares this file system.")
@click.option("--serve", is_flag=True, help="Serve at once, while the collection fills in.")
@serve_options
def index(media: Sequence[Path], folder: Path | None, serve: bool, serving: Serving, **options: Any) -> None:
    """Create or update a collection from folders of videos and photos.

    With no MEDIA, the folders that were indexed before are looked at again.
    """
    media = indexing.existing_paths(media)
    if not (folder := folder or only_collection()):
        if not media:
            raise TapseekError("Name a folder of videos or photos to index.")
        folder = INDEXES / (media[0].name or "collection")
    if serve:
        index_and_serve(media, folder, serving, **options)
        return
    if serving != Serving():
        raise click.UsageError("--port, --lan, --https and --allow-host go with --serve.")
    if options["stages"] is not None:
        options["stages"] = options["stages"].replace(",", " ").split()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        outcome = indexing.index(media, folder, **options)
    except KeyboardInterrupt:
        click.echo("Indexing stopped. Finished files are kept, and the same command carries on.", err=True)
        raise SystemExit(130) from None
    summary = f"{folder} has {counted(outcome.items, 'item')}, {outcome.added:,} of them new."
    if outcome.skipped:
        summary += f" Skipped {counted(len(outcome.skipped), 'file')}; `tapseek status` says why."
    click.echo(summary)
    note_missing_java()


def index_and_serve(media: Sequence[Path], folder: Path, serving: Serving, **options: Any) -> None:
    """Indexing gets a process of its own, so that it never holds up a search."""
    command = [sys.executable, "-m", "tapseek", "index", *map(os.fspath, media), f"--collection={folder}"]
    flags = {f"--{name.replace('_', '-')}": value for name, value in options.items() if value}
    command += [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]
    with open_writer(folder):
        collection = Collection(folder)
    indexers: list[subprocess.Popen[bytes]] = []
    try:
        serve_collection(collection, serving, on_ready=lambda: indexers.append(subprocess.Popen(command)))
    finally:
        for indexer in indexers:
            with suppress(subprocess.TimeoutExpired):
                indexer.wait(1)  # a Ctrl-C has reached it too, and it is tidying up
            indexer.terminate()
            indexer.wait()
