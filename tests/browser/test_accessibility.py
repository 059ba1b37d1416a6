import pytest
from playwright.sync_api import expect

from support.browser import IPAD, PHONE, accessibility_faults, small_targets, tablet
from support.searching import Screen


def tour(screen, server):
    """Stop on each screen, giving its name."""
    screen.page.goto(server.url)
    screen.page.get_by_label("Access token or link").wait_for()
    yield "sign in"
    screen.open(server.link)
    yield "first screen"
    screen.search("a red motorbike, then a cup of coffee")
    yield "sequence"
    screen.search("Helmholtz")
    screen.choose(screen.first, "Shortlist")
    screen.choose(screen.results.nth(1), "Hide")
    yield "rows"
    for opener in ("Options for", "Help", "Earlier searches", "Search by picture", "then…"):
        screen.page.get_by_role("button", name=opener).first.tap()
        yield opener
        screen.button("Close").tap()
    screen.first.locator(".lead").tap()
    screen.wait_for_video("video.played.length")
    yield "player"
    screen.button("Back").tap()
    screen.button("Compare the shortlist").tap()
    yield "shortlist"
    screen.button("Back").tap()
    screen.search("espresso at the café")
    screen.button("Show as a grid").tap()
    yield "grid"
    screen.first.locator(".lead").tap()
    expect(screen.viewer.locator(".facts")).to_be_visible()
    yield "photo"
    screen.button("Find an object").tap()
    expect(screen.page.locator(".easel")).to_be_visible()
    yield "circle"
    screen.button("Close").tap()
    screen.button("Back").tap()
    screen.button("Search by picture").tap()
    screen.button("Paint a sketch").tap()
    expect(screen.page.locator(".palette")).to_be_visible()
    yield "sketch"


@pytest.mark.parametrize(("scheme", "viewport"), [("light", IPAD), ("dark", PHONE)])
def test_every_screen_passes_axe_has_large_targets_and_fits(browser, demo_server, demo_path, scheme, viewport):
    faults = {}
    with tablet(browser, color_scheme=scheme, viewport=viewport) as page:
        for name in tour(Screen(page, demo_path), demo_server):
            too_wide = ["too wide"] * (page.evaluate("document.documentElement.scrollWidth") > viewport["width"])
            faults[name] = accessibility_faults(page) + small_targets(page) + too_wide
    assert {name: found for name, found in faults.items() if found} == {}
