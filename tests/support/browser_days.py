"""Gestures and a search that only lifelogs have."""

from playwright.sync_api import Locator, expect

from support.browser import centre, touch
from support.searching import Screen


def pinch(target: Locator, start: float, end: float) -> None:
    """Move two fingers from `start` to `end` pixels apart, about the middle of `target`."""
    x, y = centre(target).values()
    touch(target.page, "Start", (x - start / 2, y), (x + start / 2, y))
    for step in range(1, 9):
        apart = start + (end - start) * step / 8
        touch(target.page, "Move", (x - apart / 2, y), (x + apart / 2, y))
    touch(target.page, "End")


def look_back(screen: Screen, result: Locator, jump: str) -> Locator:
    """Open a result's day and jump back from it. Gives the day's screen."""
    result.get_by_role("button", name="Show the day around").tap()
    day = screen.page.get_by_role("region", name="Day")
    expect(day.locator(".moment.focus")).to_be_visible()
    heading = day.locator("h2").inner_text()
    day.get_by_label("Jump by").select_option(label=jump)
    screen.button("Earlier").tap()
    expect(day.locator("h2")).not_to_have_text(heading)
    return day
