"""Chromium with touch at iPad size, and the checks that every screen must pass."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Locator, Page, sync_playwright

ROOT = Path(__file__).parents[2]
AXE = ROOT / "client_pwa/node_modules/axe-core/axe.min.js"
IPAD = {"width": 820, "height": 1180}
IPAD_SIDEWAYS = {"width": 1180, "height": 820}
PHONE = {"width": 390, "height": 844}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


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
    """Chromium times the two taps itself, so a busy machine cannot stretch the gap."""
    gesture = centre(target) | {"tapCount": 2, "duration": 20, "gestureSourceType": "touch"}
    target.page.context.new_cdp_session(target.page).send("Input.synthesizeTapGesture", gesture)


def accessibility_faults(page: Page) -> list[str]:
    """The serious and critical findings of axe-core on the screen as it is."""
    page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
    # Text that is fading in has not reached its contrast yet.
    page.evaluate(
        "document.getAnimations().filter(a => a.effect.getTiming().iterations === 1).forEach(a => a.finish())"
    )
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
