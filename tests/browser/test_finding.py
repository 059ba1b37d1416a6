import base64

from PIL import Image
from playwright.sync_api import expect

from support.browser import centre, touch


def test_results_and_suggestions_follow_the_typing(screen):
    screen.box.press_sequentially("postc")
    screen.page.locator(".chip.suggestion", has_text="postcards").tap()
    expect(screen.box).to_have_value("postcards")
    expect(screen.first.locator("mark").first).to_have_text("Postcards")
    screen.box.fill("Helmholtz")
    expect(screen.first.locator(".why")).to_contain_text("Said: Helmholtz")
    assert screen.logged("suggestion")["typed"] == "postc"


def test_an_answer_that_was_overtaken_is_never_shown(screen):
    shown = screen.page.evaluate(
        """() => new Promise(resolve => {
            const box = document.querySelector('input[type=search]');
            new MutationObserver(() => {
                const title = document.querySelector('.row h2');
                if (title) resolve(title.textContent);
            }).observe(document.body, {childList: true, subtree: true});
            for (const text of ['postcards', 'Helmholtz']) {
                box.value = text;
                box.dispatchEvent(new Event('input'));
                box.form.requestSubmit();
            }
        })"""
    )
    assert shown == "The body up close"
    assert [event["query"].get("text") for event in screen.events("query")][-2:] == ["postcards", "Helmholtz"]


def test_chips_undo_and_history(screen):
    screen.search("garden")
    concept = screen.page.locator(".chip.concept").first
    name = concept.inner_text()
    concept.tap()
    assert screen.query() == {"text": "garden", "concepts": [name]}
    both = screen.titles()[:5]
    screen.button("Remove garden").tap()
    assert screen.query() == {"concepts": [name]}
    expect(screen.box).to_have_value("")
    screen.button("Undo").tap()
    expect(screen.chips).to_have_text(["garden", name])
    assert screen.titles()[:5] == both
    screen.button("Earlier searches").tap()
    screen.button("garden").tap()
    assert screen.query() == {"text": "garden"}
    screen.logged("history")
    assert {"concept", "chip_removed", "undo"} <= {event["type"] for event in screen.events()}


def test_feedback_sends_the_marks_and_what_was_on_screen(screen):
    screen.search("something outdoors")
    leads = [int(tile.get_attribute("data-keyframe")) for tile in screen.results.locator(".lead").all()]
    liked = screen.titles()[3]
    screen.button("More like this", screen.results.nth(3)).tap()
    query = screen.query()
    assert (query["text"], query["like"], query["seen"][:4]) == (
        "something outdoors",
        [leads[3]],
        [*leads[:3], leads[4]],
    )
    assert screen.titles().index(liked) < 3
    screen.button("Less like this", screen.results.nth(2)).tap()
    assert len(screen.query()["unlike"]) == 1
    expect(screen.chips).to_have_text(["something outdoors", "More like this", "Less like this"])
    assert screen.logged("like")["rank"] == 4


def test_a_sequence_is_typed_or_built_and_shows_each_step(screen):
    steps = ["1. a red motorbike", "2. a cup of coffee"]
    screen.search("a red motorbike, then a cup of coffee")
    expect(screen.first.locator(".step")).to_have_text(steps)
    screen.button("Remove then a cup of coffee").tap()
    expect(screen.box).to_have_value("a red motorbike")
    screen.button("then…").tap()
    screen.page.keyboard.type("a cup of coffee\n")
    assert screen.query() == {"text": "a red motorbike", "then": ["a cup of coffee"]}
    expect(screen.first.locator(".step")).to_have_text(steps)


def test_a_chosen_picture_is_shrunk_and_finds_its_photo(screen, library, tmp_path):
    large = tmp_path / "cat.bmp"
    Image.open(library / "IMG_20240518_0740.jpg").resize((4000, 2660)).save(large)
    assert large.stat().st_size > 25_000_000  # more than the server takes
    screen.button("Search by picture").tap()
    screen.page.get_by_label("Choose a picture").set_input_files(large)
    expect(screen.chips).to_have_text(["Your picture"])
    expect(screen.first).to_contain_text("Waiting for breakfast")


def test_pictures_are_pasted_and_dropped_and_a_bad_one_is_explained(screen, library):
    def send(event, content):
        screen.page.evaluate(
            """([type, encoded]) => {
                const data = new DataTransfer();
                data.items.add(new File([Uint8Array.from(atob(encoded), c => c.charCodeAt(0))], 'a.jpg'));
                dispatchEvent(type === 'drop' ? new DragEvent(type, {dataTransfer: data})
                                              : new ClipboardEvent(type, {clipboardData: data}));
            }""",
            [event, base64.b64encode(content).decode()],
        )

    send("paste", (library / "IMG_20240518_0740.jpg").read_bytes())
    expect(screen.chips).to_have_count(1)
    send("drop", (library / "IMG_20240518_0905.jpg").read_bytes())
    expect(screen.chips).to_have_count(2)
    with screen.page.expect_response("**/api/pictures") as refusal:
        send("drop", b"not a picture")
    expect(screen.page.locator(".toast")).to_have_text(refusal.value.json()["error"])
    assert len(screen.query()["pictures"]) == 2


def test_a_hidden_item_stays_out_until_its_chip_is_removed(screen):
    screen.search("postcards")
    screen.choose(screen.first, "Hide")
    expect(screen.first).not_to_contain_text("Postcards")
    screen.search("Beijing postcards")
    assert screen.query()["hide"] == [screen.logged("hide")["item"]]
    screen.button("Remove 1 hidden").tap()
    expect(screen.first).to_contain_text("Postcards from Beijing")


def test_the_shortlist_keeps_candidates_from_several_searches(screen):
    for text in ("postcards", "Helmholtz"):
        screen.search(text)
        screen.choose(screen.first, "Shortlist")
    screen.button("Compare the shortlist").tap()
    candidates = screen.page.locator(".shortlist .result")
    expect(candidates.locator("h2")).to_have_text(["Postcards from Beijing", "The body up close"])
    candidates.first.locator(".tile").tap()
    screen.wait_for_video("!video.paused")
    screen.page.go_back()
    screen.button("Remove Postcards from Beijing").tap()
    expect(candidates).to_have_count(1)


def test_a_long_press_previews_without_sound_and_opens_nothing(screen):
    screen.search("postcards")
    touch(screen.page, "Start", tuple(centre(screen.first.locator(".lead")).values()))
    video = screen.page.locator(".preview video")
    screen.until(lambda: video.evaluate("video => video.muted && video.played.length"))
    touch(screen.page, "End")
    expect(video).to_have_count(0)
    assert screen.logged("long_press")["rank"] == 1
    screen.choose(screen.first, "Preview")
    video.tap()
    expect(video).to_have_count(0)
    screen.button("Show as a grid").tap()
    assert screen.logged("layout")["layout"] == "grid"
    assert not screen.events("tap")


def test_markup_in_a_query_stays_text(screen):
    text = '<img src=x onerror="alert(1)"> AC/DC "live 12:30'
    screen.search(text)
    expect(screen.chips).to_have_text([text])
    expect(screen.first).to_be_visible()
