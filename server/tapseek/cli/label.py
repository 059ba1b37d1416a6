"""`tapseek label`."""

from pathlib import Path

import click

from tapseek.cli.options import collection_option, counted, existing_file, json_option, print_json, printable
from tapseek.collection.label_tables import read_label, read_labels
from tapseek.collection.store import Collection


@click.command()
@click.argument("parts", nargs=-1, metavar="[ACTIVITY START END]")
@collection_option
@click.option("--import", "table", type=existing_file, help="A table with the columns start, end and activity.")
@click.option("--remove", is_flag=True, help="Remove the label, and do not add it.")
@json_option
def label(parts: tuple[str, ...], collection: Collection, table: Path | None, remove: bool, as_json: bool) -> None:
    """Label a stretch of time with an activity, or list the labels.

    Times are on the clock of the place, such as 2024-05-18T09:30.
    """
    store = collection.annotations
    if len(parts) not in (0, 3) or (remove and not parts):
        raise click.UsageError("Give an activity, a start and an end.")
    try:
        given = [read_label(*parts)] if parts else []
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    if remove:
        store.remove_label(given[0])
    elif given or table:
        store.add_labels(given + (read_labels(table) if table else []))
    labels = store.current().labels
    if as_json:
        print_json([one.model_dump(mode="json") for one in labels])
    elif parts or table or not labels:
        click.echo(f"{collection.name} has {counted(len(labels), 'label')}.")
    else:
        click.echo("\n".join(printable(f"{one.start}  {one.end}  {one.activity}") for one in labels))
