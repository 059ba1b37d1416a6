import pytest
from playwright.sync_api import expect

from support.browser import centre, drag, touch


def open_first(screen, text):
    screen.search(text)
    screen.first.locator(".lead").tap()
    expect(screen.viewer.locator(".facts")).to_be_visible()


def test_the_transcript_filmstrip_seek_bar_and_thumb_all_seek(screen):
    open_first(screen, "Helmholtz")
    screen.wait_for_video("!video.paused")
    screen.button("Pause").tap()
    screen.viewer.get_by_role("button", name="Robert Hooke").tap()
    screen.wait_for_video("Math.abs(video.currentTime - 8.3) < 0.01")
    expect(screen.viewer.locator(".transcript [aria-current=true]")).to_contain_text("Robert Hooke")
    screen.viewer.locator(".filmstrip .tile").first.tap()
    screen.wait_for_video("video.currentTime < 4")
    screen.viewer.get_by_role("slider").tap()
    screen.wait_for_video("Math.abs(video.currentTime - 6) < 0.2")
    drag(screen.viewer.locator(".video"), 205)  # a quarter of the picture, and so of the 12 seconds
    screen.wait_for_video("video.paused && Math.abs(video.currentTime - 9) < 0.2")
    screen.until(lambda: len(screen.events("seek")) == 4)
    assert screen.logged("seek")["time"] == pytest.approx(9, abs=0.2)


def test_a_slow_copy_is_announced_and_a_failed_one_can_be_tried_again(screen):
    held = []
    screen.page.route("**/media/*", lambda route: held.append(route))
    open_first(screen, "postcards")
    expect(screen.viewer.get_by_role("status")).to_contain_text("Getting this ready")
    screen.until(lambda: held)
    for route in held:
        route.abort()
    expect(screen.viewer.get_by_role("alert")).to_contain_text("could not be played")
    screen.page.unroute("**/media/*")
    screen.button("Try again").tap()
    screen.wait_for_video("video.played.length")


def test_a_photo_shows_its_own_clock_and_swipes_zooms_and_saves(screen, library):
    open_first(screen, "espresso at the café")
    expect(screen.viewer).to_contain_text("Saturday, 18 May 2024 at 09:05")
    expect(screen.viewer).to_contain_text("IMG_20240518_0905.jpg")
    picture = screen.viewer.locator(".zoomable")
    drag(picture, -200)
    expect(screen.viewer.locator("h2")).to_have_text("Lecture notes")
    screen.button("Previous photo").tap()
    expect(screen.viewer.locator("h2")).to_have_text("Quick stop at the café")

    x, y = centre(picture).values()
    touch(screen.page, "Start", (x - 50, y), (x + 50, y))
    touch(screen.page, "Move", (x - 150, y), (x + 150, y))
    touch(screen.page, "End")
    assert screen.logged("zoom")["scale"] == pytest.approx(3)
    drag(picture, -200)  # now a pan
    expect(screen.viewer.locator("h2")).to_have_text("Quick stop at the café")

    with screen.page.expect_download() as saving:
        screen.viewer.get_by_role("link", name="Save").tap()
    assert saving.value.path().read_bytes() == (library / "IMG_20240518_0905.jpg").read_bytes()
    screen.logged("save")
    assert [event["direction"] for event in screen.events("swipe")] == ["next", "previous"]


def test_a_photo_leads_to_its_day_as_a_filter_chip(screen):
    open_first(screen, "espresso at the café")
    screen.button("Same day").tap()
    expect(screen.chips).to_have_text(["18 May 2024"])
    assert screen.query() == {"filters": {"after": "2024-05-18T00:00:00", "before": "2024-05-19T00:00:00"}}
    screen.chips.tap()
    expect(screen.box).to_have_value("espresso at the café")
