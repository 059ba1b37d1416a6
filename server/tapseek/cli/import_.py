"""`tapseek import`."""

from pathlib import Path

import click

from tapseek.cli.options import counted, existing_file
from tapseek.ingest.importing import import_keyframes


@click.command("import")
@click.argument("table", type=existing_file)
@click.argument("embeddings", type=existing_file)
@click.option("-c", "--collection", required=True, type=click.Path(path_type=Path), metavar="DIR")
@click.option("--model", required=True, metavar="NAME", help="The open_clip ARCHITECTURE/WEIGHTS that made them.")
@click.option("--media", type=click.Path(exists=True, path_type=Path), help="The videos, for playing and sidecars.")
def import_(table: Path, embeddings: Path, collection: Path, model: str, media: Path | None) -> None:
    """Take keyframes and embeddings that you already have.

    TABLE has the columns keyframe (a picture's path), video, time and, if known, start (of the shot). A row without
    a video is a photo. EMBEDDINGS is a .npy file with a row for each row of the table.
    """
    added = import_keyframes(table, embeddings, model, collection, media)
    click.echo(f"Imported {counted(added, 'item')} into {collection}.")
