"""The date and place reader over real LSC hints: python experiments/lifelog/reader.py

A date that was read is checked against the times in the names of the topic's target images, which are UTC or the
camera's clock; so hours cannot be checked that way, nor can places. `--show` prints every reading, to be judged by eye.
"""

from collections import Counter
from datetime import timedelta

import click
import numpy as np
from trials import SHARED, print_table

from tapseek.collection.gazetteer import gazetteer
from tapseek.media.capture import capture_in_name
from tapseek.search.filters import calendar_of
from tapseek.search.lifelog.phrases import place_key
from tapseek.search.lifelog.place_names import ALSO_CALLED
from tapseek.search.lifelog.reading import Guess, read_filters
from tapseek.search.topics import read_topics
from tapseek.study.topic_files.load import load_topics

FILES = ("lsc2020_dres0_tasks.json", "lsc2022_dres1_tasks.json", "lsc22_topics.txt", "lsc2025_dres2_template.json")
FIELDS = ("years", "months", "days", "weekdays")


def everywhere() -> dict[str, tuple[str, str]]:
    """Every country and town: the worst case, as a real collection knows only the places that it has been."""
    pairs = gazetteer().towns
    known = {place_key(city): ("city", city) for _, city in pairs} | {place_key(c): ("country", c) for c, _ in pairs}
    for name, others in ALSO_CALLED.items():
        known |= {place_key(other): known.get(place_key(name), ("city", name)) for other in others.split(",")}
    return known


def fits(guess: Guess, names: list[str]) -> bool | None:
    """Whether any target is on such a date; None if the guess is not about dates."""
    times = [time for name in names if (time := capture_in_name(name.rstrip("eE").replace("_000", "_")).taken_at)]
    if not (times and any(getattr(guess.condition, field) for field in FIELDS)):
        return None
    dates = np.array([time.date() for time in times], "datetime64[D]").astype(int)
    if guess.condition.days == [-1]:
        return any((time + timedelta(1)).day == 1 for time in times)
    parts = zip(calendar_of(dates), FIELDS, strict=True)
    return any(np.isin(part, getattr(guess.condition, field)).any() for part, field in parts)


@click.command()
@click.option("--show", is_flag=True, help="Print each hint with what was read from it.")
def main(show: bool) -> None:
    places, rows = everywhere(), {}
    for file in FILES:
        counts = Counter[str]()
        for topic in load_topics(SHARED / "formats" / "lsc" / file):
            text = topic.hints[-1].text if topic.hints else topic.text
            guesses = read_filters(text, places)
            verdicts = [fits(guess, [target.item for target in topic.targets]) for guess in guesses]
            counts.update(topics=1, filters=len(guesses), checked=len(guesses) - verdicts.count(None))
            counts.update(against=verdicts.count(False))
            if show:
                marks = [
                    guess.label + "(!)" * (verdict is False) for guess, verdict in zip(guesses, verdicts, strict=True)
                ]
                click.echo(f"{topic.id} {text!r}\n  -> {marks}")
        rows[file] = [counts[name] for name in ("topics", "filters", "checked", "against")]
    print_table("Last hints", ["File", "Topics", "Filters read", "Dates checked", "Dates that miss the target"], rows)
    captions = [
        text
        for name in ("msrvtt-300", "coco-287")
        for text in read_topics(SHARED / "data" / name / "topics.tsv").values()
    ]
    read = {text: [guess.label for guess in guesses] for text in captions if (guesses := read_filters(text, places))}
    click.echo(f"\n{len(read)} of {len(captions)} captions of videos and photos set a filter.")
    if show:
        click.echo("\n".join(f"{text!r} -> {labels}" for text, labels in read.items()))


if __name__ == "__main__":
    main()
