"""What a study's conditions switch off leaves no control behind."""

from playwright.sync_api import expect

from support.browser import double_tap

CONTROLS = {
    "concepts": ".chip.concept",
    "similarity": ".icon-similar",
    "feedback": ".icon-like, .icon-unlike",
    "sequences": ".chip:has-text('then…')",
    "pictures": "input[type=file]",
    "filters": "button:has-text('Same day'), button:has-text('Nearby')",
    "hide": ".icon-hide",
    "suggestions": ".chip.suggestion",
    "why": ".reason",
    "grid": ".icon-grid, .icon-rows, .card",
    "shortlist": ".icon-shortlist",
    "history": ".toolbar .icon-undo, .toolbar .icon-history",
    "preview": ".icon-preview",
    "transcript": ".transcript",
    "filmstrip": ".filmstrip",
    "save": ".icon-save",
    "timeline": "button:has-text('Before and after')",
    "objects": ".icon-circle",
    "sketch": ".icon-brush",
}


def disable(screen, features):
    session = screen.page.evaluate("fetch('/api/session').then(reply => reply.json())")
    screen.page.route("**/api/session", lambda route: route.fulfill(json=session | {"disabled": features}))
    screen.open(screen.page.url)


def features_on_a_tour(screen, suggesting):
    found = set()

    def look():
        found.update(name for name, selector in CONTROLS.items() if screen.page.locator(selector).count())

    screen.box.fill("Helmh")
    expect(screen.chips).to_have_text(["Helmh"])
    screen.settle()
    if suggesting:
        screen.page.locator(CONTROLS["suggestions"]).first.wait_for()
    else:
        screen.page.wait_for_timeout(500)  # for any that come all the same
    look()
    screen.search("Helmholtz")
    screen.first.get_by_role("button", name="Options for").tap()
    look()
    screen.button("Close").tap()
    if screen.page.locator(".search-box .icon-camera").count():
        screen.button("Search by picture").tap()
        look()
        screen.button("Close").tap()
    for text in ("Helmholtz", "espresso at the café"):
        screen.search(text)
        screen.first.locator(".lead").tap()
        expect(screen.viewer.locator(".facts")).to_be_visible()
        look()
        screen.button("Back").tap()
        expect(screen.viewer).to_have_count(0)
    return found


def test_each_feature_goes_alone(screen):
    # Two halves, so that a control tied to the wrong feature is likely to show.
    for off in (list(CONTROLS)[::2], list(CONTROLS)[1::2]):
        disable(screen, off)
        assert features_on_a_tour(screen, "suggestions" not in off) == set(CONTROLS) - set(off)


def test_gestures_keys_and_live_search_go_too(screen):
    disable(screen, [*CONTROLS, "live_search"])
    before = len(screen.events("query"))
    screen.box.fill("a dog, then a fire")
    screen.first.locator(".lead").focus()
    for key in "smlbhpguo":
        screen.page.keyboard.press(key)
    screen.page.wait_for_timeout(400)
    assert len(screen.events("query")) == before
    screen.box.press("Enter")
    assert screen.query() == {"text": "a dog, then a fire", "sequences": False}
    double_tap(screen.first.locator(".lead"))
    screen.logged("tap")
    assert {event["type"] for event in screen.events()} <= {"query", "results", "seen", "tap", "play", "pause"}


def test_without_text_concepts_still_search(screen):
    disable(screen, ["text"])
    expect(screen.box).to_have_count(0)
    screen.page.locator(".chip.concept").first.tap()
    assert list(screen.query()) == ["concepts"]
