"""The second scenario of the FIRST 3.0 paper, by touch in Chromium, on the synthetic lifelog.

python experiments/lifelog/scenario.py COLLECTION QRELS [--pictures DIR]

"I was taking a photo of a man sitting at a table. I took a flight to this city 3 days ago. I was in Greece then."
"""

import sys
from pathlib import Path

import click

from tapseek.search.topics import read_qrels

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from support.browser import chromium, tablet
from support.browser_days import look_back, pinch
from support.searching import Screen
from support.server import serve

HINTS = (
    "I was taking a photo of a man sitting at a table.",
    "I took a flight to this city 3 days ago.",
    "I was in Greece then.",
)
TARGET_DAY = "20190514"


@click.command()
@click.argument("collection", type=click.Path(exists=True, path_type=Path))
@click.argument("qrels", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--pictures", type=click.Path(exists=True, file_okay=False, path_type=Path), help="Save screenshots here."
)
def main(collection: Path, qrels: Path, pictures: Path | None) -> None:
    judged = read_qrels(qrels)
    targets = {name for name in judged["table"] if name.startswith(TARGET_DAY)}
    with serve(collection) as served, chromium() as browser, tablet(browser) as page:
        screen = Screen(page, collection).open(served.link)
        screen.button("Got it").tap()

        def snap(name: str) -> None:
            if pictures:
                page.wait_for_timeout(800)
                page.screenshot(path=pictures / f"{name}.png")

        def ask(*hints: str) -> None:
            screen.search(" ".join(hints))
            rank = next((rank for rank, title in enumerate(screen.titles(), 1) if title in targets), "below the screen")
            click.echo(f"Target at rank {rank}: {' '.join(hints)}")
            snap(f"{len(hints)}-hints-{len(' '.join(hints))}")

        for count in range(1, len(HINTS) + 1):
            ask(*HINTS[:count])
        # As the paper does it: filter by place, and then look three days back.
        ask(HINTS[0], HINTS[2])
        day = look_back(screen, screen.first, "3 days")
        pinch(day.locator(".day-events"), 300, 180)
        snap("day")
        day.locator(".moment .tile").first.tap()
        name = screen.until(lambda: (title := screen.viewer.locator("h2").inner_text()) != "photo" and title)
        click.echo(f"Three days earlier, the day opens with {'a flight' if name in judged['flying'] else 'no flight'}.")
        snap("photo")


if __name__ == "__main__":
    main()
