"""The search screen as a searcher uses it, and what that leaves in the log."""

import json
import time
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from tapseek.study.log import reading

expect.set_options(timeout=30_000)


class Screen:
    def __init__(self, page: Page, collection: Path) -> None:
        self.page = page
        self.collection = collection
        self.box = page.get_by_role("searchbox")
        self.results = page.locator(".results .result")
        self.first = self.results.first
        self.chips = page.locator(".chip.active")
        self.viewer = page.locator(".viewer")

    def open(self, link: str) -> "Screen":
        self.page.goto(link)
        self.first.wait_for(timeout=120_000)
        return self

    def button(self, name: str, within: Locator | None = None) -> Locator:
        area = within or self.page.locator("dialog, .screen:not([inert]), .notices")
        return area.get_by_role("button", name=name, exact=True).last

    def settle(self) -> None:
        expect(self.page.locator(".results")).to_have_attribute("aria-busy", "false", timeout=120_000)

    def search(self, text: str) -> None:
        self.box.fill(text)
        self.box.press("Enter")
        self.settle()

    def choose(self, result: Locator, action: str) -> None:
        """Take an action from a result's options."""
        result.get_by_role("button", name="Options for").tap()
        self.button(action, self.page.get_by_role("dialog")).tap()
        self.settle()

    def titles(self) -> list[str]:
        return self.results.locator("h2").all_inner_texts()

    def wait_for_video(self, condition: str) -> None:
        """`condition` is JavaScript about `video`."""
        expect(self.viewer.locator(".video.ready")).to_be_attached()
        self.until(lambda: self.viewer.locator("video").evaluate(f"video => {condition}"))

    def events(self, kind: str | None = None) -> list[dict]:
        """This browser's events in the log, each with its data and `type`."""
        device = self.page.evaluate("JSON.parse(localStorage['tapseek.device'])")
        with reading(self.collection / "log.db") as log:
            rows = log.execute("SELECT type, data FROM events WHERE device = ? ORDER BY seq", (device,)).fetchall()
        return [json.loads(row["data"]) | {"type": row["type"]} for row in rows if kind in (None, row["type"])]

    def logged(self, kind: str) -> dict:
        """Wait for an event of this type, and give the latest."""
        return self.until(lambda: self.events(kind))[-1]

    def query(self) -> dict:
        self.settle()
        return self.logged("query")["query"]

    def until(self, probe):
        deadline = time.monotonic() + 30
        while not (found := probe()):
            assert time.monotonic() < deadline, "gave up waiting"
            self.page.wait_for_timeout(50)
        return found
