"""Time the client in Chromium at iPad size, with the CPU slowed. Run it alone on the machine.

    python experiments/synthetic.py 300000 DIR
    python experiments/client_speed.py DIR

Goals: first thumbnails within 150 ms of the server's reply, smooth scrolling through 5,000 results with a
bounded DOM, and under 150 kB of gzipped script for the first screen.
"""

import gzip
import sys
from pathlib import Path

import click
import numpy as np
from playwright.sync_api import Page

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.browser import chromium, tablet
from support.server import serve

SUBJECTS = ["a dog", "a red car", "people", "a boat", "children"]
PLACES = ["on a beach", "at night", "in the snow", "in a city"]

# Runs before the client, so that it hears of a reply first. A frame with a thumbnail is drawn
# just after the animation callbacks that follow its load.
STOPWATCH = """
const Socket = WebSocket;
window.WebSocket = class extends Socket {
    constructor(...options) {
        super(...options);
        this.addEventListener('message', ({data, timeStamp}) => {
            if (data.includes('"search_id"')) window.replied = timeStamp;
        });
    }
};
window.timeSearch = async text => {
    const frame = () => new Promise(requestAnimationFrame);
    const old = document.querySelector('.scroller');
    const box = document.querySelector('input[type=search]');
    box.value = text;
    box.dispatchEvent(new Event('input'));
    box.form.requestSubmit();
    const drawn = async enough => {
        for (;;) {
            await frame();
            const scroller = document.querySelector('.scroller');
            const images = scroller && scroller !== old ? [...scroller.querySelectorAll('.lead img')] : [];
            if (images.length && enough(images.map(image => image.complete))) break;
        }
        await new Promise(resolve => setTimeout(resolve));
        return performance.now() - window.replied;
    };
    return [await drawn(loaded => loaded.includes(true)), await drawn(loaded => !loaded.includes(false))];
};
"""

SCROLL = """async ([results, speed]) => {
    const scroller = document.querySelector('.scroller');
    const reached = () => Number(scroller.querySelector('.slot:last-child .result').dataset.rank);
    const run = {frames: [], elements: 0, waiting: 0};
    let last = await new Promise(requestAnimationFrame);
    while (reached() < results) {
        const now = await new Promise(requestAnimationFrame);
        const before = scroller.scrollTop;
        scroller.scrollTop += Math.max(1, speed * (now - last) / 1000);
        if (scroller.scrollTop === before) {
            if (!scroller.querySelector('.list-end .spinner')) break;
            run.waiting++;
        }
        if (run.frames.push(now - last) % 30 === 1) {
            run.elements = Math.max(run.elements, document.getElementsByTagName('*').length);
        }
        last = now;
    }
    return {...run, reached: reached()};
}"""


def script_size(page: Page) -> None:
    addresses = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    scripts = [page.request.get(address).body() for address in addresses if address.endswith(".js")]
    print(f"Script for the first screen: {sum(len(gzip.compress(script)) for script in scripts) / 1000:.1f} kB gzipped")


def thumbnail_times(page: Page) -> None:
    times = []
    for text in (f"{subject} {place}" for place in PLACES for subject in SUBJECTS):
        times.append(page.evaluate("text => timeSearch(text)", text))
        page.wait_for_timeout(700)
    for name, column in zip(("First thumbnail", "Every row's best thumbnail"), np.array(times).T, strict=True):
        median, high = np.percentile(column, [50, 95])
        print(f"{name} after the reply: median {median:.0f} ms, 95th percentile {high:.0f} ms ({len(times)} queries)")


def scrolling(page: Page, layout: str, results: int, speed: int) -> None:
    run = page.evaluate(SCROLL, [results, speed])
    frames = np.array(run["frames"])
    median, high = np.percentile(frames, [50, 95])
    print(
        f"Scrolling {run['reached']} results as {layout} at {speed} px/s: {1000 / frames.mean():.0f} frames a second, "
        f"median frame {median:.0f} ms, 95th percentile {high:.0f} ms, {run['waiting']} of {len(frames)} frames "
        f"waiting for a page, at most {run['elements']} elements"
    )


@click.command(help=__doc__)
@click.argument("collection", type=click.Path(exists=True, path_type=Path))
@click.option("--slowdown", default=4, show_default=True)
@click.option("--results", default=5000, show_default=True, help="How far to scroll in the grid.")
@click.option("--rows", default=500, show_default=True, help="How far to scroll in rows, which is 4 times slower.")
@click.option("--speed", default=3000, show_default=True, help="Pixels a second: a brisk flick.")
def main(collection: Path, slowdown: int, results: int, rows: int, speed: int) -> None:
    with serve(collection) as server, chromium() as browser, tablet(browser) as page:
        page.add_init_script(STOPWATCH)
        page.goto(server.link)
        page.get_by_role("button", name="Got it").tap(timeout=120_000)
        script_size(page)
        page.evaluate("timeSearch('warming up')")
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
        thumbnail_times(page)
        scrolling(page, "rows", rows, speed)
        page.get_by_role("button", name="Show as a grid").tap()
        page.evaluate("timeSearch('a street')")
        scrolling(page, "a grid", results, speed)


if __name__ == "__main__":
    main()
