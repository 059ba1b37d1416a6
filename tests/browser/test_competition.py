import pytest
from playwright.sync_api import expect

from support.browser import accessibility_faults, small_targets, tablet
from support.dres import PASSWORD, USERNAME, dres_server
from support.searching import Screen
from support.server import serve


@pytest.fixture
def competition(demo_path):
    credentials = {"TAPSEEK_DRES_USER": USERNAME, "TAPSEEK_DRES_PASSWORD": PASSWORD}
    with dres_server() as dres, serve(demo_path, "--dres", dres.url, env=credentials) as served:
        yield dres, served


def test_two_teammates_submit_a_frame_many_shots_and_text(browser, competition, demo_path):
    dres, served = competition
    with tablet(browser) as page, tablet(browser, color_scheme="dark") as other:
        screen, teammate = Screen(page, demo_path).open(served.link), Screen(other, demo_path).open(served.link)
        bar, seen_by_teammate = page.get_by_role("region", name="Competition"), other.locator(".competition-latest")
        expect(bar).to_contain_text("Name of task-1 4:05")
        screen.button("Team", bar).tap()
        page.get_by_label("Your name").fill("Left tablet")
        screen.button("Done").tap()

        screen.results.get_by_role("button", name="Play ").first.tap()
        screen.wait_for_video("!video.paused && video.currentTime > 0")
        screen.button("Pause").tap()
        paused_at = screen.viewer.locator("video").evaluate("video => video.currentTime")
        screen.button("Submit", screen.viewer).tap()
        expect(seen_by_teammate).to_contain_text("Wrong")
        assert dres.answers[0]["start"] == dres.answers[0]["end"] == pytest.approx(1000 * paused_at, abs=1)
        expect(teammate.results.get_by_text("Wrong at 0:")).to_be_visible()
        page.go_back()

        dres.judge = lambda answer: "INDETERMINATE"
        screen.button("Collect many", bar).tap()
        for place in (0, 1, 2, 0):  # a second tap puts one back
            screen.results.filter(has_not_text="Collect…").nth(place).get_by_role("button", name="Collect").tap()
        assert len(dres.answers) == 1
        screen.button("Submit 2", bar).tap()
        expect(teammate.results.get_by_text("With the judges")).to_have_count(2)

        dres.judge = lambda answer: "CORRECT"
        screen.button("Type answer", bar).tap()
        page.get_by_role("textbox", name="Answer").fill("<b>Red</b>")
        assert accessibility_faults(page) == small_targets(page) == []
        screen.button("Submit answer").tap()
        expect(seen_by_teammate).to_contain_text("Correct “<b>Red</b>” · Left tablet")
        assert accessibility_faults(page) == accessibility_faults(other) == []
        other.get_by_role("button", name="Team (4)").tap()
        expect(other.locator(".competition-feed li")).to_have_count(4)
        assert accessibility_faults(other) == small_targets(other) == []

        screen.search("picnic spot")
        screen.button("Collect…", screen.first).tap()
        which = page.get_by_role("dialog")
        expect(which.locator(".answer")).to_have_count(2)
        for photo in which.locator(".answer").all():
            photo.tap()
        expect(which.get_by_text("Collected")).to_have_count(2)
        assert accessibility_faults(page) == small_targets(page) == []
        screen.button("Close").tap()
        dres.judge, top = lambda answer: 500, teammate.first.bounding_box()["y"]
        screen.button("Submit 2", bar).tap()
        expect(other.get_by_role("button", name="Team (6)")).to_be_visible()
        expect(seen_by_teammate).to_contain_text("Failed")
        assert teammate.first.bounding_box()["y"] == top

        dres.task_id = "task-2"
        expect(bar).to_contain_text("Name of task-2")
        expect(bar).to_contain_text("Nothing submitted")
        expect(screen.box).to_have_value("")
