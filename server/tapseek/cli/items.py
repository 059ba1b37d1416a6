"""`tapseek items`."""

import click

from tapseek.cli.options import collection_option, counted, json_option, print_json, printable
from tapseek.collection.records import readable
from tapseek.collection.store import Collection

_FIELDS = ("kind", "width", "height", "duration", "taken_at", "lat", "lon", "shots", "keyframes", "id", "title", "hash")


@click.command()
@collection_option
@json_option
def items(collection: Collection, as_json: bool) -> None:
    """List a collection's videos, photos and recordings."""
    found = collection.current().items()
    if as_json:
        print_json(
            [{"item": i.name, **{name: getattr(i, name) for name in _FIELDS}, "path": readable(i.path)} for i in found]
        )
        return
    for item in found:
        size = f"{item.width}x{item.height}" if item.width else None
        length = f"{item.duration:.0f} s, {counted(item.shots, 'shot')}" if item.duration else None
        click.echo(printable("  ".join(filter(None, [item.name, item.kind, size, length, item.taken_at]))))
