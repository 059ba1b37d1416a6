import os
import re
import signal
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.browser import IPAD_SIDEWAYS, accessibility_faults, double_tap, small_targets, tablet
from support.server import CONSOLE_TOKEN, serve
from support.study import copy_of, make_study
from tapseek.study.ledger import Ledger
from tapseek.study.planning import make_plan, pinned_searcher
from tapseek.study.records import load_study

CAT_TITLE = "Waiting for breakfast"
NAMES = ["coffee", "cat", "clip", "animals", "essay"]


@pytest.fixture
def study(collection_path, tmp_path_factory):
    collection = copy_of(collection_path, tmp_path_factory)
    topics = {"training": "coffee", "use": NAMES[1:]}
    folder = make_study(collection.parent / "study", collection, NAMES, topics=topics, questionnaires=None)
    with closing(Ledger(folder.path, make_plan(folder, pinned_searcher(folder).generation))) as ledger:
        codes = ledger.codes
    with serve(collection, "--study", folder.path) as served:
        yield served, folder.path, codes


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def inspect(page, name):
    assert accessibility_faults(page) == [] and small_targets(page) == []
    if folder := os.environ.get("TAPSEEK_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"study-{name}.png")


def fill_in(page, title):
    expect(page.get_by_role("heading", name=title)).to_be_visible()
    for question in page.locator(".study-options").all():
        question.get_by_role("radio").nth(2).tap()
    inspect(page, title)
    button(page, "Continue").tap()


def find(page, text):
    box = page.locator(".search-box input")
    box.fill(text)
    box.press("Enter")
    expect(page.locator(".result").first).to_contain_text(text, ignore_case=True, timeout=30_000)
    expect(page.get_by_role("region", name="Results")).not_to_have_attribute("aria-busy", "true", timeout=30_000)
    return page.locator(".result")


def do_cat(page, console):
    results = find(page, CAT_TITLE)
    results.filter(has_not_text=CAT_TITLE).get_by_role("button", name="Check", exact=True).first.tap()
    expect(page.get_by_text("That is not it")).to_be_visible()
    inspect(page, "wrong")

    card = console.get_by_role("region", name="P01")
    # The console polls, so for a moment it still shows the task before, where the target also came first.
    expect(card).to_contain_text(f"“{CAT_TITLE}” (target at rank 1)")
    inspect(console, "console")
    button(card, "Pause").tap()
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    page.reload()
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()
    button(card, "Resume").tap()
    expect(page.get_by_role("heading", name="Paused")).to_be_hidden()
    expect(page.get_by_label("Your task")).to_contain_text("a tabby cat")
    find(page, CAT_TITLE).first.locator(".answer").tap()


def do_clip(page, console):
    page.wait_for_function("() => document.querySelector('.study-shown video').currentTime > 0")
    find(page, "bunny").first.locator(".tile").first.tap()
    page.wait_for_function("() => document.querySelector('.viewer video')?.currentTime > 0")
    inspect(page, "clip")
    page.locator(".viewer .answer").tap()


def do_animals(page, console):
    answer = find(page, "bunny").first.locator(".answer")
    answer.tap()
    button(console, "Judge (1)").tap()
    console.wait_for_function("() => document.querySelector('video').readyState > 1")
    inspect(console, "judge")
    button(console.get_by_role("region", name="To judge"), "Right").tap()
    expect(answer).to_contain_text("Right")
    button(console, "Participants").tap()
    button(page, "Finish").tap()
    button(page, "End it").tap()


def do_essay(page, console):
    page.get_by_label("Your answer").fill("<script>throw 1</script>")
    inspect(page, "question")
    button(page, "Check").tap()
    button(console, "Judge (1)").tap()
    expect(console.locator("blockquote")).to_have_text("<script>throw 1</script>")
    button(console.get_by_role("region", name="To judge"), "Wrong").tap()
    button(console, "Participants").tap()


def test_a_participant_goes_the_whole_way_while_the_console_watches(browser, study):
    served, folder, codes = study
    with tablet(browser) as page, tablet(browser, viewport=IPAD_SIDEWAYS) as console:
        console.goto(f"{served.url}/console?token={CONSOLE_TOKEN}")
        button(console, "Topics").tap()
        button(console, "Mark an item as a topic").tap()
        find(console, CAT_TITLE).first.locator(".answer").tap()
        console.get_by_label("Description").fill("a tabby cat")
        inspect(console, "mark")
        button(console, "Add topic").tap()
        expect(console.get_by_text("Added marked-1. It is easy")).to_be_visible(timeout=30_000)
        button(console, "Done").tap()
        inspect(console, "topics")
        button(console, "Participants").tap()

        page.goto(served.link)
        button(page, "Test this tablet").tap()
        double_tap(button(page, "Double-tap here"))
        expect(page.get_by_text("This tablet is ready")).to_be_visible(timeout=20_000)
        inspect(page, "self-test")
        button(page, "Close").tap()
        page.get_by_label("Personal code").fill("nonsense")
        button(page, "Begin").tap()
        expect(page.get_by_role("alert")).to_contain_text("not in this study")
        inspect(page, "code")
        page.get_by_label("Personal code").fill(codes["P01"].lower())
        button(page, "Begin").tap()
        button(page, "I agree to take part").wait_for()
        inspect(page, "consent")
        button(page, "I agree to take part").tap()
        fill_in(page, "About you")

        expect(page.get_by_role("heading", name="Practice task")).to_be_visible()
        inspect(page, "ready")
        button(page, "Start").tap()
        expect(page.get_by_role("timer")).to_contain_text("4:5")
        results = find(page, "bunny")
        served.stop(signal.SIGKILL)
        results.first.locator(".tile").first.tap()  # waits in the outbox
        button(page, "Back").tap()
        served.start()
        expect(console.get_by_role("region", name="P01")).to_contain_text("1 outage", timeout=60_000)
        expect(console.get_by_role("region", name="P01")).not_to_contain_text("paused", timeout=60_000)
        expect(page.locator(".search-box input")).to_have_value("bunny")
        button(page, "End practice").tap()
        button(page, "End it").tap()
        ways = {"cat": do_cat, "clip": do_clip, "animals": do_animals, "essay": do_essay}
        for task in load_study(folder).participants[0].tasks[1:]:
            button(page, "Start").tap()
            expect(page.locator(".search-box input")).to_have_value("")
            ways[task.topic](page, console)
            fill_in(page, "About that task")
        fill_in(page, "About the system")
        fill_in(page, "How far do you agree?")
        expect(page.get_by_text("Thank you")).to_be_visible()

        page.goto(f"{served.url}/console")
        expect(page.get_by_text("The console is for the experimenter")).to_be_visible()
        page.goto(f"{served.link}&code={codes['P02']}")
        expect(page.locator("header")).to_contain_text("P02")
        assert page.url == f"{served.url}/" and page.evaluate("Object.keys(localStorage)") == ["tapseek.device"]
        button(page, "Hand over").tap()
        expect(page.get_by_label("Personal code")).to_be_visible()

        card = console.get_by_role("region", name="P01")
        card.get_by_text("4 of 4 done, 3 found").tap()
        button(card, "Withdraw").wait_for()
        inspect(console, "history")
        button(card.locator(".console-attempt", has_text="(cat,"), "Replay").tap()
        expect(console.get_by_role("button", name="checked")).to_have_count(2)
        # What follows this step depends on how the tablet's events fall among the server's.
        step = console.get_by_role("button", name=re.compile("got results, target at rank 1$")).first
        step.tap()
        button(console, "Next").tap()
        expect(step).to_have_attribute("aria-current", "false")
        button(console, "Previous").tap()
        expect(console.locator("figure").first).to_contain_text("target")
        inspect(console, "replay")

    data = load_study(folder)
    outcomes = {attempt.topic: attempt.outcome for attempt in data.attempts}
    assert outcomes == {
        "coffee": "gave_up",
        "cat": "found",
        "clip": "found",
        "animals": "finished",
        "essay": "finished",
    }
    assert len(data.responses) == 7 and len(data.responses[-1].answers) == 10
    clip = next(attempt.id for attempt in data.attempts if attempt.topic == "clip")
    assert {"query", "results", "seen", "tap", "play", "check"} <= {e.type for e in data.events if e.attempt == clip}
    assert sum(event.type == "tap" for event in data.events if event.attempt == data.attempts[0].id) == 1
