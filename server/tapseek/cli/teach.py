"""`tapseek teach`."""

import re

import click

from tapseek.cli.options import collection_option, counted, json_option, print_json, printable
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.search.searcher import Searcher


@click.command()
@click.argument("name", required=False)
@click.argument("examples", nargs=-1, metavar="[ITEM]...")
@collection_option
@click.option("--not", "others", multiple=True, metavar="ITEM", help="A photo that does not show it.")
@click.option("--concept", is_flag=True, help="Teach a concept, such as a pet or a logo, and not an event.")
@click.option("--forget", is_flag=True, help="Remove it and its examples.")
@json_option
def teach(
    name: str | None,
    examples: tuple[str, ...],
    collection: Collection,
    others: tuple[str, ...],
    concept: bool,
    forget: bool,
    as_json: bool,
) -> None:
    """Teach an event such as "eating lunch" from photos that show it, or list what has been learned.

    An ITEM is a photo's name, or a video's name and a time in seconds, as holiday@12.5.
    """
    searcher = Searcher(collection)
    if forget:
        if not name:
            raise click.UsageError("Name what to forget.")
        collection.annotations.forget("concept" if concept else "event", name)
        return
    if name and (examples or others):
        shown, not_shown = ([_keyframe(searcher, n) for n in names] for names in (examples, others))
        (searcher.teach_concept if concept else searcher.teach)(name, shown, not_shown)
    if concept:
        counts = {known: len(marked) for known, marked in searcher.annotations.concepts.items()}
        listed = [printable(f"{known}: {counted(count, 'example')}") for known, count in counts.items()]
        print_json(counts) if as_json else click.echo("\n".join(listed) or "No concept has been taught.")
        return
    learned = [searcher.taught(one) for one in ([name] if name else searcher.annotations.events)]
    if as_json:
        print_json(learned)
        return
    for event in learned:
        weights = ", ".join(f"{feature} {weight:.0%}" for feature, weight in event["weights"].items())
        click.echo(printable(f"{event['name']}: {weights}; smoothed over {event['width']} photos each way"))
        for family, chosen in event["concepts"].items():
            click.echo(f"  {family}: {', '.join(chosen['relevant'])}; not {', '.join(chosen['avoid'][:6]) or '-'}")
    if not learned:
        click.echo("No event has been taught.")


def _keyframe(searcher: Searcher, example: str) -> int:
    generation, timed = searcher.generation, re.fullmatch(r"(.+)@(\d+\.?\d*)", example)
    item = generation.item_named(timed[1] if timed else example)
    if item.keyframes > 1 and not timed:
        raise TapseekError(f"Say which moment of {example} shows it, in seconds, as {example}@12.5.")
    return generation.keyframe_at(item, float(timed[2]) if timed else 0)
