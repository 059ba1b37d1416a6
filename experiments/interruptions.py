"""Kills indexing at random moments, lets it finish, and compares the results with those of a single run.

python experiments/interruptions.py MEDIA [--kills 20]
"""

import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import click

import tapseek

QUERIES = ["", "a man talking", "an animal outdoors", "the eye", "Hellmholts", "a car, then a person", "video"]


def finish_despite_kills(media: Path, folder: Path, kills: int, options: Sequence[str]) -> list[int]:
    """Returns the catalog's revision at each kill, which shows that they fell all through the work."""
    command = [sys.executable, "-m", "tapseek", "index", str(media), "-c", str(folder), *options]
    chance, revisions = random.Random(0), []
    for number in range(kills):
        before = _revision(folder)
        with subprocess.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as run:
            # Starting up takes most of a short run, so most kills first wait for something to be stored.
            while number % 4 and _revision(folder) == before and run.poll() is None:
                time.sleep(0.02)
            time.sleep(chance.uniform(0, 1))
            if run.poll() is None:
                run.kill()
                revisions.append(_revision(folder))
    subprocess.run(command, check=True)
    return revisions


def results_of(folder: Path) -> list[tuple]:
    """Everything but the ids, which follow the order in which files happened to finish."""
    searcher = tapseek.open(folder)
    return [
        (text, result["item"], result["score"], [keyframe["time"] for keyframe in result["keyframes"]], result["why"])
        for text in QUERIES
        for result in searcher.search(text)["results"]
    ]


def _revision(folder: Path) -> int:
    address = f"{(folder / 'catalog.db').as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as catalog:
        return catalog.execute("SELECT revision FROM state").fetchone()[0]
    return 0


@click.command()
@click.argument("media", type=click.Path(exists=True, path_type=Path))
@click.option("--kills", default=20, show_default=True)
def main(media: Path, kills: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        whole, killed = Path(scratch, "whole"), Path(scratch, "killed")
        finish_despite_kills(media, whole, 0, ["--model=fast"])
        revisions = finish_despite_kills(media, killed, kills, ["--model=fast"])
        print(f"{len(revisions)} kills, at revisions {revisions} of {_revision(killed)}")
        print("The results are", "the same." if results_of(whole) == results_of(killed) else "DIFFERENT.")


if __name__ == "__main__":
    main()
