import pytest
from playwright.sync_api import expect

from support.browser import double_tap, tablet
from support.searching import Screen


def test_search_tap_double_tap_and_back_work_and_are_logged(screen):
    screen.search("postcards")
    expect(screen.first).to_contain_text("Postcards from Beijing")
    tiles = screen.first.locator(".tile")
    shown = screen.logged("results")
    tile = max(tiles.all(), key=lambda one: one.inner_text())
    keyframe, item = int(tile.get_attribute("data-keyframe")), int(tile.get_attribute("data-item"))
    details = screen.page.evaluate(f"fetch('/api/items/{item}').then(reply => reply.json())")
    start = next(one["time"] for one in details["keyframes"] if one["id"] == keyframe)
    assert start > 4
    screen.until(lambda: any(event["search_id"] == shown["search_id"] for event in screen.events("seen")))

    tile.tap()
    screen.wait_for_video(f"!video.muted && video.currentTime > {start + 0.2}")
    assert screen.viewer.locator("video").evaluate("video => video.played.start(0)") == pytest.approx(start, abs=0.1)
    screen.button("Back").tap()
    expect(screen.viewer).to_have_count(0)

    double_tap(tile)
    expect(screen.chips).to_have_text(["Similar to this"])
    assert screen.query() == {"similar_to": keyframe, "group": "shot"}
    expect(screen.viewer).to_have_count(0)
    screen.button("Back").tap()
    expect(screen.box).to_have_value("postcards")
    expect(screen.first).to_contain_text("Postcards from Beijing")

    screen.until(lambda: len(screen.events("back")) == 2)
    path = [event for event in screen.events() if event["type"] in ("tap", "play", "double_tap", "back")]
    assert [event["type"] for event in path] == ["tap", "play", "back", "double_tap", "back"]
    assert path[0] == {"type": "tap", "keyframe": keyframe, "item": item, "rank": 1}
    assert path[1]["time"] == pytest.approx(start, abs=0.1)
    assert screen.logged("close_player")["time"] > start
    assert shown["results"][0]["id"] == item


def test_without_the_token_the_page_asks_for_it(browser, demo_server, demo_path):
    with tablet(browser) as page:
        page.goto(demo_server.url)
        field = page.get_by_label("Access token or link")
        field.fill("wrong")
        field.press("Enter")
        expect(page.get_by_role("alert")).not_to_be_empty()
        field.fill(demo_server.link)
        field.press("Enter")
        expect(Screen(page, demo_path).first).to_be_visible()


def test_keys_reach_what_gestures_do(screen):
    keys = screen.page.keyboard
    keys.press("/")
    keys.type("postcards")
    keys.press("Enter")
    screen.settle()
    keys.press("ArrowDown")
    expect(screen.first.locator(".lead")).to_be_focused()
    keys.press("p")
    expect(screen.page.locator(".preview")).to_be_visible()
    keys.press("Enter")
    screen.wait_for_video("!video.paused")
    keys.press(" ")
    screen.wait_for_video("video.paused")
    keys.press("Escape")
    expect(screen.first.locator(".lead")).to_be_focused()
    keys.press("s")
    expect(screen.chips).to_have_text(["Similar to this"])
