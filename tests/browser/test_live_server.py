"""A collection that grows, and a server that goes away."""

import shutil
import wave

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import tapseek
from support.browser import double_tap, tablet
from support.searching import Screen
from support.server import serve
from tapseek.collection.store import Collection

ADDED = 110  # more than a page


@pytest.fixture(scope="module")
def folder(collection_path, tmp_path_factory):
    return shutil.copytree(collection_path, tmp_path_factory.mktemp("live") / "demo")


@pytest.fixture(scope="module")
def server(folder):
    with serve(folder) as served:
        yield served


def test_new_items_are_offered_and_a_long_list_pages_and_keeps_its_place(browser, server, folder, library, tmp_path):
    random = np.random.default_rng(0)
    for number in range(ADDED):
        Image.fromarray(random.integers(0, 256, (6, 8, 3), np.uint8)).resize((320, 240)).save(
            tmp_path / f"{number}.jpg"
        )

    with wave.open(str(tmp_path / "static.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(random.integers(-3000, 3000, 40_000, np.int16).tobytes())

    with tablet(browser) as page:
        screen = Screen(page, folder).open(server.link)
        total = screen.logged("results")["total"] + ADDED + 1
        items = len(Collection(folder).current().items()) + ADDED + 1
        screen.button("Got it").tap()
        screen.button("Show as rows").tap()
        before = screen.titles()[:5]
        tapseek.index([library, tmp_path], folder, stages=["visual"])
        expect(screen.button("Show new results")).to_be_visible()
        assert screen.titles()[:5] == before
        expect(page.locator(".status")).to_contain_text(f"{items} items")
        expect(page.locator(".indexing")).to_have_count(0)
        screen.button("Show new results").tap()
        screen.settle()

        scroller = page.locator(".scroller")
        last = page.locator(f"[data-rank='{total}']")
        screen.until(lambda: scroller.evaluate("list => { list.scrollTop = list.scrollHeight }") or last.count())
        expect(page.locator(".list-end")).to_have_text("No more results")
        assert screen.results.count() < 15

        for go_back in (page.go_back, lambda: screen.button("Back").tap()):
            scroller.evaluate("list => { list.scrollTop = 10_007 }")
            double_tap(page.locator("[data-rank='57'] .lead"))
            expect(screen.chips).to_have_text(["Similar to this"])
            screen.settle()
            go_back()
            expect(page.locator("[data-rank='57']")).to_be_in_viewport()
            assert scroller.evaluate("list => list.scrollTop") == 10_007
        screen.logged("scroll")

        screen.search("static")
        recording = screen.results.filter(has=page.locator(".icon-sound"))
        expect(recording.locator("img, .quick-similar")).to_have_count(0)
        recording.locator(".lead").tap()
        screen.wait_for_video("video.played.length && !video.videoWidth")


def test_the_shell_and_the_log_outlast_the_server(browser, server, folder):
    with tablet(browser, service_workers="allow") as page:
        screen = Screen(page, folder).open(server.link)
        assert page.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []
        screen.until(lambda: page.evaluate("navigator.serviceWorker.controller !== null"))
        server.stop()
        expect(page.locator(".toast")).to_contain_text("Reconnecting")
        screen.button("Show as rows").tap()
        page.reload()
        expect(page.get_by_role("heading")).to_have_text("Reconnecting…")
        server.start()
        expect(screen.first).to_be_visible(timeout=120_000)
        screen.logged("layout")
        screen.until(lambda: page.evaluate("!Object.keys(localStorage).some(key => key.includes('outbox'))"))
        assert len(screen.events("layout")) == 1
