import io
import json
import shutil

import pytest
from playwright.sync_api import expect

from support.browser import accessibility_faults, finish_animations, small_targets, tablet, touch
from support.cluttered import CAT_AT, picture
from support.outside import mock_web
from support.searching import Screen
from support.server import serve
from tapseek.collection.settings import change_settings


@pytest.fixture(scope="module")
def served(cluttered_path, tmp_path_factory):
    folder = shutil.copytree(cluttered_path, tmp_path_factory.mktemp("regions") / "collection")
    change_settings(folder / "settings.toml", image_search="openverse")
    picture("coffee").save(jpeg := io.BytesIO(), "JPEG")
    found = {"results": [{"thumbnail": "https://a.example/cup.jpg", "title": "Cup", "license": "by"}]}
    with mock_web() as web:
        web.pages = {"/cup.jpg": jpeg.getvalue(), "/v1/images/": json.dumps(found).encode()}
        web.names["inside.example"] = [["10.0.0.5"]]
        with serve(folder, web=web) as server:
            yield server, folder


@pytest.fixture
def screen(browser, served):
    with tablet(browser) as page:
        yield Screen(page, served[1]).open(served[0].link)


def draw(easel, *shares):
    finish_animations(easel.page)  # the sheet slides in
    box = easel.bounding_box()
    points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in shares]
    for number, point in enumerate(points):
        touch(easel.page, "Move" if number else "Start", point)
    touch(easel.page, "End")


def test_a_finger_circles_an_object_and_the_results_outline_it(screen):
    screen.search("rocket-too")
    screen.first.locator(".lead").tap()
    screen.button("Find an object").tap()
    easel = screen.page.locator(".easel")
    screen.until(lambda: easel.locator("img").last.evaluate("image => image.naturalWidth === 800"))
    draw(easel, *((CAT_AT[x], CAT_AT[y]) for x, y in ((0, 1), (2, 1), (2, 3), (0, 3))))
    screen.button("Find this object").tap()
    expect(screen.chips).to_have_text(["This object"])
    assert len(screen.query()["instances"][0]["outline"]) >= 4
    assert set(screen.titles()[:3]) == {"cat", "rocket-too", "motorcycle-too"}
    expect(screen.results.filter(has_text="motorcycle-too").locator(".outline")).to_be_visible()
    assert screen.logged("circle")["views"] == 1


def test_a_sketch_and_the_same_look(screen):
    screen.button("Search by picture").tap()
    screen.button("Paint a sketch").tap()
    screen.button("Orange").tap()
    draw(screen.page.locator(".easel"), (0.45, 0.5), (0.55, 0.5))
    screen.button("Dark green").tap()
    screen.button("Fill the rest").tap()
    screen.button("Search by sketch").tap()
    assert len(screen.query()["sketch"]) == 18
    assert screen.titles()[0] == "flower"
    screen.choose(screen.first, "Find similar")
    screen.button("Same look").tap()
    assert screen.query()["same_look"]


def test_marked_keyframes_become_a_concept_chip(screen):
    screen.search("rocket")
    for name in ("rocket", "rocket-too"):
        screen.choose(
            screen.results.filter(has=screen.page.get_by_role("heading", name=name, exact=True)), "More like this"
        )
    screen.button("Teach as a concept…").tap()
    screen.page.get_by_label("Name of the concept").fill("<b>Lift-off")
    assert accessibility_faults(screen.page) + small_targets(screen.page) == []
    screen.button("Teach").tap()
    expect(screen.chips).to_have_text(["<b>Lift-off"])
    assert screen.query() == {"concepts": ["<b>Lift-off"]}
    assert set(screen.titles()[:2]) == {"rocket", "rocket-too"}


def test_an_address_and_an_outside_search_give_examples(screen):
    screen.search("http://inside.example/cup.jpg")
    expect(screen.page.locator(".notices")).to_contain_text("private network")
    screen.search("https://a.example/cup.jpg")
    expect(screen.chips).to_have_text(["Your picture"])
    screen.settle()
    assert screen.titles()[0] == "coffee"
    screen.chips.first.tap()
    screen.button("Search by picture").tap()
    screen.button("Look up a word").tap()
    screen.page.get_by_label("Words to look up").fill("ristretto")
    screen.button("Look up").tap()
    screen.button("Search by Cup").wait_for()
    assert accessibility_faults(screen.page) + small_targets(screen.page) == []
    screen.button("Search by Cup").tap()
    screen.until(lambda: screen.logged("picture")["source"] == "look_up")
    assert screen.query()["pictures"] and screen.titles()[0] == "coffee"
