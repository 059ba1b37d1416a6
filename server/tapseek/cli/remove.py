"""`tapseek remove`."""

from pathlib import Path

import click

from tapseek.cli.options import collection_option, counted
from tapseek.collection.store import Collection
from tapseek.ingest import removal


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@collection_option
@click.option("--missing", is_flag=True, help="Only files that are no longer there. Plug in every drive first.")
def remove(paths: tuple[Path, ...], collection: Collection, missing: bool) -> None:
    """Take files or folders out of a collection. The files themselves are not touched."""
    if not (paths or missing):
        raise click.UsageError("Name the files or folders to take out, or give --missing.")
    click.echo(f"Removed {counted(removal.remove(collection, paths, missing), 'item')}.")
