"""`tapseek search`."""

from pathlib import Path
from typing import Any

import click
from pydantic import ValidationError

from tapseek.cli.options import (
    collection_option,
    existing_file,
    json_option,
    note_missing_java,
    print_json,
    printable,
    strategy_option,
)
from tapseek.collection.store import Collection
from tapseek.errors import explain
from tapseek.search.lifelog.phrases import WEEKDAYS
from tapseek.search.query import Filters, Query
from tapseek.search.reply import Result
from tapseek.search.searcher import Searcher

ROWS_SHOWN = 10


@click.command()
@click.argument("words", nargs=-1, metavar="[TEXT]")
@collection_option
@click.option("--concept", "concepts", multiple=True, metavar="NAME", help="Boost a concept.")
@click.option("--similar-to", type=int, metavar="KEYFRAME", help="Find keyframes like this one.")
@click.option("--picture", "pictures", multiple=True, metavar="FILE|URL", help="Find keyframes like this picture.")
@click.option("--same-look", is_flag=True, help="Compare examples by colours and edges.")
@click.option(
    "--object",
    "objects",
    multiple=True,
    type=(existing_file, existing_file),
    metavar="PICTURE MASK",
    help="Find the object that is white in the mask.",
)
@click.option("--then", multiple=True, metavar="TEXT", help="A later step of a sequence.")
@click.option("--like", multiple=True, type=int, metavar="KEYFRAME", help="More like this.")
@click.option("--unlike", multiple=True, type=int, metavar="KEYFRAME", help="Less like this.")
@click.option("--after", metavar="TIME", help="Taken at or after, as 2024-05-18 or 2024-05-18T09:30.")
@click.option("--before", metavar="TIME", help="Taken before.")
@click.option("--place", "places", multiple=True, metavar="NAME", help="Taken in this country, city or place.")
@click.option("--weekday", "weekdays", multiple=True, type=click.Choice(WEEKDAYS, case_sensitive=False), metavar="DAY")
@click.option("--hours", multiple=True, type=(float, float), metavar="FROM TO", help="Taken between these hours.")
@click.option("--set-aside", is_flag=True, default=None, help="Only blurred and covered photos.")
@click.option("--literal", "read_filters", flag_value=False, default=True, help="Read no dates or places from TEXT.")
@click.option("--taught", multiple=True, metavar="NAME", help="An event that has been taught.")
@click.option("--group", type=click.Choice(["auto", "item", "shot"]), default="auto", help="item gives no events.")
@strategy_option
@click.option("--limit", type=int, help=f"Results to give. [default: {ROWS_SHOWN}; with --json, 100]")
@click.option("--offset", type=int, default=0, help="Results to pass over.")
@json_option
def search(words: tuple[str, ...], collection: Collection, as_json: bool, **fields: Any) -> None:
    """Search a collection."""
    searcher = Searcher(collection)
    fields["weekdays"] = [WEEKDAYS.index(day) + 1 for day in fields["weekdays"]]
    fields["filters"] = {name: fields.pop(name) for name in Filters.model_fields if name in fields}
    fields["pictures"] = [_hold(searcher, picture) for picture in fields["pictures"]]
    fields["instances"] = [
        {"picture": _hold(searcher, picture), "mask": _hold(searcher, mask)} for picture, mask in fields.pop("objects")
    ]
    if fields["limit"] is None and not as_json:
        fields["limit"] = ROWS_SHOWN
    try:
        query = Query(text=" ".join(words), **fields)
    except ValidationError as error:
        raise click.UsageError(explain(error)) from None
    note_missing_java()
    reply = searcher.search(query)
    if as_json:
        print_json(reply)
        return
    if guesses := [one["label"] + ("" if one["applied"] else " (nothing matches)") for one in reply["understood"]]:
        click.echo(printable(f"Read as filters: {', '.join(guesses)}. With --literal they stay words."), err=True)
    for rank, result in enumerate(reply["results"], query.offset + 1):
        click.echo(printable(f"{rank:3}  {_row(result)}"))
    if not reply["results"]:
        click.echo("Nothing was found.")


def _hold(searcher: Searcher, picture: str | Path) -> str:
    if str(picture).startswith(("http://", "https://")):
        return searcher.fetch_picture(str(picture))
    return searcher.add_picture(Path(picture).read_bytes())


def _row(result: Result) -> str:
    best = result["keyframes"][0]
    when = result["taken_at"] if best["time"] is None else "at {}:{:02}".format(*divmod(int(best["time"]), 60))
    quoted = next((f"{reason['source']}: {reason['text']}" for reason in result["why"] if "text" in reason), None)
    parts = [f"{result['score']:.2f}", result["item"], when, f"(keyframe {best['id']})"]
    if event := result.get("event"):
        parts += [f"{len(result['members'])} photos" * (len(result["members"]) > 1), event["place"]]
    doubt = "[outside the filters]" * result.get("outside", False) + "[time or place unknown]" * result.get(
        "unconfirmed", False
    )
    return "  ".join(filter(None, [*parts, quoted, doubt]))
