"""Take the pictures in docs/images from a running `tapseek demo`.

python experiments/screenshots.py 'http://127.0.0.1:PORT/?token=...'
"""

import io
import sys
from pathlib import Path

import click
from PIL import Image
from playwright.sync_api import Page

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from support.browser import IPAD_SIDEWAYS, chromium, tablet  # noqa: E402


def save(page: Page, path: Path) -> None:
    page.wait_for_timeout(800)  # for thumbnails and fades
    Image.open(io.BytesIO(page.screenshot())).convert("RGB").save(path, quality=76, optimize=True, subsampling=0)
    print(f"{path}: {path.stat().st_size / 1000:.0f} kB")


def search(page: Page, text: str) -> None:
    page.get_by_role("searchbox").fill(text)
    page.keyboard.press("Enter")
    page.locator(".results[aria-busy=false] .row").first.wait_for(timeout=120_000)


@click.command(help=__doc__)
@click.argument("link")
@click.option("--out", type=click.Path(path_type=Path), default=ROOT / "docs/images")
def main(link: str, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    with chromium() as browser, tablet(browser, viewport=IPAD_SIDEWAYS, device_scale_factor=1.25) as page:
        page.goto(link)
        page.locator(".card").first.wait_for()
        save(page, out / "start.jpg")
        page.get_by_role("button", name="Got it").tap()
        search(page, "rocket countdown at Cape Canaveral")
        save(page, out / "results.jpg")
        page.locator(".row", has_text="launch pad to the edge").locator(".lead").tap()
        page.locator(".video.ready").wait_for()
        save(page, out / "player.jpg")
        page.go_back()
        page.emulate_media(color_scheme="dark")
        search(page, "a red motorbike, then a cup of coffee")
        save(page, out / "sequence.jpg")


if __name__ == "__main__":
    main()
