"""Options and output that several commands share."""

import functools
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import click
import orjson

from tapseek.collection import terrier
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.search.query import Strategy

INDEXES = Path("indexes")
DEMO = INDEXES / "demo"

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
folder_option = click.option(
    "-c",
    "--collection",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The collection. It may be left out when there is one under indexes/.",
)
strategy_option = click.option(
    "--strategy", type=click.Choice(get_args(Strategy)), default="fusion", help="For experiments: rank another way."
)
existing_file = click.Path(exists=True, dir_okay=False, path_type=Path)


def collection_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add -c, and pass the opened collection as `collection`."""

    @folder_option
    @functools.wraps(command)
    def with_collection(folder: Path | None, **others: Any) -> None:
        if not (folder := folder or only_collection()):
            if not (DEMO / "manifest.json").exists():
                raise TapseekError("There is no collection under indexes/. Name one with -c, or run `tapseek index`.")
            folder = DEMO
        command(collection=Collection(folder), **others)

    return with_collection


def only_collection() -> Path | None:
    """The user's one collection under indexes/. The demo does not count."""
    found = sorted(path.parent for path in INDEXES.glob("*/manifest.json") if path.parent != DEMO)
    if len(found) > 1:
        raise TapseekError(f"Choose a collection with -c: {', '.join(map(str, found))}.")
    return found[0] if found else None


def print_json(value: object) -> None:
    click.echo(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS))


def printable(text: str) -> str:
    """Titles and file names may hold control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def note_missing_java() -> None:
    if not terrier.has_java():
        click.echo("Java was not found, so text is ranked by the built-in engine in place of Terrier.", err=True)
