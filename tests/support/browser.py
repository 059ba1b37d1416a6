"""Chromium with touch at iPad size, and the checks that every screen must pass."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from weakref import WeakKeyDictionary

import pytest
from playwright.sync_api import Browser, CDPSession, Locator, Page, sync_playwright

ROOT = Path(__file__).parents[2]
AXE = ROOT / "client_pwa/node_modules/axe-core/axe.min.js"
IPAD = {"width": 820, "height": 1180}
IPAD_SIDEWAYS = {"width": 1180, "height": 820}
PHONE = {"width": 390, "height": 844}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]

# A gesture lasts only as long as the session that began it.
_touching: WeakKeyDictionary[Page, CDPSession] = WeakKeyDictionary()


@contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    """Playwright allows one of these at a time, so hold it no longer than a test module."""
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        pytest.skip("needs chromium on PATH")
    if not (ROOT / "server/tapseek/web/static/index.html").exists():
        pytest.fail("the client is not built: run `npm ci && npm run build` in client_pwa")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*QUIET, *flags])
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def tablet(browser: Browser, **options) -> Iterator[Page]:
    """A page with its own cookies and storage. An uncaught script error fails the test.

    `options` go to Playwright's `new_context`, for example `viewport=PHONE` or `color_scheme="dark"`.
    """
    defaults = {"viewport": IPAD, "has_touch": True, "is_mobile": True, "locale": "en-GB", "service_workers": "block"}
    context = browser.new_context(**defaults | options)
    context.set_default_timeout(20_000)
    errors = []
    context.on("weberror", lambda problem: errors.append(problem.error))
    try:
        yield context.new_page()
    finally:
        context.close()
    assert not errors


def centre(target: Locator) -> dict[str, float]:
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def double_tap(target: Locator) -> None:
    """The page's timers are slowed meanwhile, so that a busy machine cannot stretch the gap between the taps."""
    page, place = target.page, centre(target)
    page.evaluate("window.quick = setTimeout; window.setTimeout = (run, ms) => quick(run, ms * 10); 0")
    for _ in range(2):
        page.touchscreen.tap(**place)
    page.evaluate("window.setTimeout = quick; 0")


def finish_animations(page: Page) -> None:
    page.evaluate(
        "document.getAnimations().filter(a => a.effect.getTiming().iterations === 1).forEach(a => a.finish())"
    )


def accessibility_faults(page: Page) -> list[str]:
    """The serious and critical findings of axe-core on the screen as it is."""
    page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
    finish_animations(page)  # text that is fading in has not reached its contrast yet
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(report => report.violations)")
    return [
        f"{violation['id']}: {node['html']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]


def small_targets(page: Page) -> list[str]:
    """The visible controls that are under 44 px wide or high. A control's label counts as part of it."""
    return page.evaluate(
        """[...document.querySelectorAll('button, a[href], input, select, textarea, summary, [role=option]')]
        .filter(control => control.checkVisibility({visibilityProperty: true}))
        .filter(control => {
            const {width, height} = (control.closest('label') ?? control).getBoundingClientRect();
            return Math.min(width, height) < 43.5;
        })
        .map(control => control.outerHTML.slice(0, 120))"""
    )


def touch(page: Page, phase: str, *fingers: tuple[float, float]) -> None:
    """One step of a gesture: `phase` is "Start", "Move" or "End"."""
    if page not in _touching:
        _touching[page] = page.context.new_cdp_session(page)
    points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
    _touching[page].send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})


def drag(target: Locator, dx: float) -> None:
    """Move one finger sideways from the middle of `target`."""
    x, y = centre(target).values()
    touch(target.page, "Start", (x, y))
    for step in range(1, 5):
        touch(target.page, "Move", (x + dx * step / 4, y))
    touch(target.page, "End")
