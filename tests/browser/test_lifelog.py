"""Days, the map, filters, labels and teaching, by touch on a tablet far from the photos' time zones."""

import pytest
from playwright.sync_api import expect

import tapseek
from support.browser import PHONE, accessibility_faults, small_targets, tablet
from support.browser_days import look_back, pinch
from support.lifelog import write_lifelog
from support.searching import Screen
from support.server import serve


@pytest.fixture(scope="module")
def life(tmp_path_factory):
    folder = tmp_path_factory.mktemp("life")
    names = write_lifelog(folder / "media")
    tapseek.index(folder / "media", folder / "collection", model="fast", stages=["visual"])
    with serve(folder / "collection") as served:
        yield served, folder / "collection", names


@pytest.fixture
def screen(browser, life):
    with tablet(browser, timezone_id="Pacific/Honolulu") as page:
        opened = Screen(page, life[1]).open(life[0].link)
        opened.button("Got it").tap()
        yield opened


def open_filters(screen, then=None):
    screen.button("When and where…").tap()
    screen.button("Browse days").wait_for()
    if then:
        screen.button(then).tap()


def test_a_place_in_words_is_a_chip_and_the_day_three_days_earlier_confirms_the_find(screen, life):
    screen.search("a cup of coffee in Greece")
    expect(screen.first).to_contain_text("Sat, 11 May 2019 · 10:00\N{EN DASH}10:01 · Athens, Greece")
    day = look_back(screen, screen.first, "3 days")
    expect(day.locator("h2")).to_have_text("Wednesday, 8 May 2019")
    assert screen.logged("jump")["shift"] == -3 * 86_400
    day.locator(".moment.focus .tile").tap()
    expect(screen.viewer.locator("h2")).to_contain_text(life[2]["launch"][0])
    screen.button("Back").tap()
    screen.button("Close the day").tap()
    screen.button("Remove Greece").tap()
    assert screen.query()["literal"] == ["Greece"]
    expect(screen.page.get_by_text("Outside the filters")).to_have_count(0)


def test_a_late_photo_in_tokyo_stays_on_its_day(screen):
    expect(screen.results.filter(has_text="Tokyo")).to_contain_text("20 May 2019")
    screen.button("Show as rows").tap()
    expect(screen.results.filter(has_text="Tokyo")).to_contain_text("Mon, 20 May 2019 · 23:30")
    open_filters(screen, "Browse days")
    expect(screen.page.locator(".day-screen h2")).to_have_text("Monday, 20 May 2019")
    expect(screen.page.locator(".day-event h3")).to_contain_text("23:30\N{EN DASH}23:31")


def test_a_pinch_changes_the_level_of_detail(screen):
    open_filters(screen, "Browse days")
    screen.page.get_by_label("Go to a date").fill("2019-05-06")
    events, tiles = screen.page.locator(".day-events"), screen.page.locator(".moment")
    expect(tiles).to_have_count(13)
    pinch(events, 120, 400)
    expect(tiles).to_have_count(43)
    screen.button("Show 2 blurred or covered photos").tap()
    expect(tiles).to_have_count(45)
    pinch(events, 500, 80)
    expect(tiles).to_have_count(4)
    assert screen.page.evaluate("visualViewport.scale") == 1
    assert screen.until(lambda: screen.logged("detail")["level"] == "Events")


def test_filters_are_chosen_by_touch_and_removed_as_chips(screen):
    open_filters(screen)
    for name in ("Sat", "Afternoon", "Greece", "Athens"):
        screen.button(name).tap()
    screen.button("Show 1 result").tap()
    assert screen.query()["filters"] == {"weekdays": [6], "hours": [[12, 17]], "places": ["Athens, Greece"]}
    screen.button("Remove Afternoon").tap()
    expect(screen.results).to_have_count(2)
    open_filters(screen)
    screen.page.get_by_label("From", exact=True).fill("2019-05-11")
    screen.page.get_by_label("To", exact=True).fill("2019-05-06")
    expect(screen.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("earlier than")


def test_each_step_of_a_sequence_shows_when_it_was(screen):
    screen.search("a cat in Greece, a rocket three days earlier")
    expect(screen.first.locator(".tile .badge")).to_contain_text(["11 May 2019", "8 May 2019"])


def test_the_map_works_offline_follows_the_results_and_filters_them(screen, life):
    asked = []
    screen.page.on("request", lambda request: asked.append(request.url))
    screen.search("a cat")
    open_filters(screen, "Map")
    expect(screen.page.locator("path.land")).to_be_visible()
    screen.page.locator(".pin", has_text="Athens").tap()
    expect(screen.page.locator(".pin")).to_have_count(1)
    screen.button("Search this area").tap()
    expect(screen.button("Remove Area on the map")).to_be_visible()
    expect(screen.results).to_have_count(3)
    open_filters(screen, "Map")
    expect(screen.page.locator(".pin")).to_have_text(["3Athens"])
    assert all(url.startswith((life[0].url, "data:")) for url in asked)


def test_a_stretch_is_labelled_and_an_event_is_taught(screen, life):
    open_filters(screen, "Browse days")
    screen.page.get_by_label("Go to a date").fill("2019-05-06")
    tiles = screen.page.locator(".moment .tile")
    expect(tiles).to_have_count(13)
    for action in ("Label", "Teach"):
        screen.button("Label or teach…").tap()
        tiles.nth(0).tap()
        tiles.nth(3).tap()
        screen.button(action).tap()
        if action == "Label":
            screen.button("relaxing").tap()
            expect(screen.button("Remove 09:00\N{EN DASH}09:11 relaxing")).to_be_visible()
    screen.page.get_by_label("Name of the event").fill("<b>ritual</b>")
    screen.button("These show it").tap()
    expect(screen.button("Remove <b>ritual</b>")).to_be_visible()
    expect(screen.results.nth(1)).to_contain_text(" · 10:00")
    assert (screen.logged("label")["activity"], len(screen.logged("teach")["keyframes"])) == ("relaxing", 24)


def test_the_new_screens_are_accessible_on_a_phone(browser, life):
    with tablet(browser, viewport=PHONE) as page:
        screen = Screen(page, life[1]).open(life[0].link)
        for opener, shown, closer in (
            (None, ".choices .chip", "Close"),
            ("Browse days", ".moment", "Close the day"),
            ("Map", ".pin", "Close the map"),
        ):
            open_filters(screen, opener)
            page.locator(shown).first.wait_for()
            assert accessibility_faults(page) + small_targets(page) == []
            screen.button(closer).tap()
