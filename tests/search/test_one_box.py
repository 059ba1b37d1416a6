"""Everything typed into the one search box, on the demo's media."""

import contextlib
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tapseek
from tapseek.collection import terms, terrier
from tapseek.demo import EXAMPLES
from tapseek.search.searcher import Searcher


def names(reply):
    return [result["item"] for result in reply["results"]]


@pytest.mark.parametrize(
    ("text", "item", "source"),
    [
        ("Helmholtz", "biology_lesson", "speech"),
        ("Hellmholts", "biology_lesson", "phonetic"),
        ("postcards", "holiday_reel", "metadata"),
        ("Helmholtz AND NOT postcards", "biology_lesson", "speech"),
        ("weekend_vlog", "weekend_vlog", "metadata"),
        ("IMG_20240518_0905", "IMG_20240518_0905", "metadata"),
        ("a fat cartoon rabbit", "big_buck_bunny", "visual"),
    ],
)
def test_each_kind_of_memory_finds_its_item(searcher, text, item, source):
    best = searcher.search(text)["results"][0]
    assert best["item"] == item
    assert source in [reason["source"] for reason in best["why"]]


def test_a_formula_highlights_the_words_that_are_wanted_and_no_others(searcher):
    def marked(text):
        reasons = [reason for result in searcher.search(text)["results"] for reason in result["why"]]
        return {reason["text"][start:end].lower() for reason in reasons for start, end in reason.get("highlights", [])}

    assert marked("Helmholtz OR postcards") == {"helmholtz", "postcards"}
    assert marked("Helmholtz OR NOT postcards") == {"helmholtz"}
    assert marked("NOT postcards") == set()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.text)
def test_the_demos_examples_work(searcher, example):
    assert names(searcher.search(example.text))[0] == example.item


def test_a_spoken_word_leads_to_its_moment_and_is_highlighted(searcher):
    best = searcher.search("helmholtz")["results"][0]
    (cue,) = [cue for cue in searcher.details(best["id"])["transcript"] if "Helmholtz" in cue["text"]]
    assert best["start"] < cue["end"]
    assert cue["start"] < best["end"]
    (reason,) = [reason for reason in best["why"] if reason["source"] == "speech"]
    assert [reason["text"][start:end] for start, end in reason["highlights"]] == ["Helmholtz"]


@pytest.mark.parametrize(
    "text", ["12:30", "café", 'AC/DC "live', "", " ", "#combine(", "^2", "the", "then", "😀", "a " * 1000]
)
def test_awkward_queries_give_results(searcher, text):
    assert sum(len(result["members"]) for result in searcher.search(text)["results"]) == 21


@given(st.text(max_size=30))
def test_no_text_fails(searcher, text):
    scores = [result["score"] for result in searcher.search(text, limit=5)["results"]]
    assert len(scores) == 5
    assert scores == sorted(scores, reverse=True)


@pytest.mark.skipif(not terrier.has_java(), reason="needs Java")
@pytest.mark.parametrize("model", ["TF_IDF", "BM25", "PL2"])
def test_terrier_is_the_default_and_the_builtin_engine_ranks_alike(searcher, model):
    def using(engine):
        settings = searcher.settings.model_copy(update={"text_engine": engine, "weighting_model": model})
        return Searcher(searcher.collection, settings=settings)

    assert searcher.generation.text.engine(using("auto").settings) == "terrier"
    for text in ["Hellmholts", "a living eye", "postcards from Dublin", "img"]:
        assert names(using("auto").search(text)) == names(using("builtin").search(text))


def test_pages_run_to_the_end_without_reshuffling(searcher):
    whole = names(searcher.search("something green"))
    assert [
        name for offset in range(0, 28, 4) for name in names(searcher.search("something green", limit=4, offset=offset))
    ] == whole


def test_with_nothing_asked_the_newest_photo_comes_before_older_ones(searcher):
    times = [result["taken_at"] for result in searcher.search()["results"] if result["kind"] == "photo"]
    assert times == sorted(times, reverse=True)


def test_text_concepts_and_an_example_work_alone_and_together(searcher):
    rabbit = searcher.search("rabbit")["results"][0]["keyframes"][0]["id"]
    assert len(searcher.summary()["concepts"]) == 33
    assert "flower" in searcher.search(concepts=["flower"])["results"][0]["why"][0]["text"]
    assert names(searcher.search(concepts=["flower"]))[0] in names(searcher.search("a flower"))[:2]
    assert searcher.search(similar_to=rabbit, group="shot")["results"][0]["keyframes"][0]["id"] == rabbit
    together = searcher.search("cartoon", concepts=["Animal"], similar_to=rabbit, group="item")
    assert together["total"] == 21  # a concept boosts and never filters
    assert {"visual", "concept", "similar"} <= {reason["source"] for reason in together["results"][0]["why"]}


def test_a_picture_finds_its_original(searcher, library):
    picture = searcher.add_picture((library / "IMG_20240518_0740.jpg").read_bytes())
    assert "IMG_20240518_0740" in names(searcher.search(pictures=[picture]))[:2]
    searcher.forget_pictures([picture])
    with pytest.raises(tapseek.TapseekError, match="no longer"):
        searcher.search("again", pictures=[picture])
    with pytest.raises(tapseek.TapseekError, match="cannot be used"):
        searcher.add_picture(b"not a picture")


def test_marks_move_a_result_up_or_down(searcher):
    results = searcher.search("outdoors")["results"]
    seen = [result["keyframes"][0]["id"] for result in results[:10]]
    assert names(searcher.search("outdoors", like=[seen[8]], seen=seen)).index(results[8]["item"]) < 2
    assert names(searcher.search("outdoors", unlike=[seen[0]], seen=seen)).index(results[0]["item"]) > 3
    assert results[0]["item"] not in names(searcher.search("outdoors", hide=[results[0]["id"]]))


def test_a_sequence_prefers_its_own_order(searcher):
    right = searcher.search("a red motorbike, then a cup of coffee")["results"][0]
    wrong = searcher.search("a cup of coffee", then=["a red motorbike"])["results"]
    assert right["steps"][0]["time"] < right["steps"][1]["time"]
    assert right["score"] > next(result["score"] for result in wrong if result["item"] == right["item"])


def test_filters_go_by_the_local_clock_and_by_distance(searcher):
    day = names(searcher.search("sky", filters={"after": "2023-10-09", "before": "2023-10-10"}))
    assert len(day) == 2
    assert names(searcher.search("sky", filters={"near": {"lat": 39.9, "lon": 116.4, "km": 100}})) == day
    assert searcher.search("sky", filters={"before": "1900-01-01"})["results"] == []


def test_photos_lead_to_their_neighbours_across_days(searcher):
    photos = sorted((item for item in searcher.items() if item.kind == "photo"), key=lambda item: item.taken_at)
    ids = [None, *(photo.id for photo in photos), None]
    for before, photo, after in zip(ids, photos, ids[2:], strict=False):
        details = searcher.details(photo.id)
        assert [side and side["id"] for side in (details["previous"], details["next"])] == [before, after]


def test_suggestions_come_from_the_collections_words_and_concepts(searcher):
    assert {"text": "about helmholtz", "concept": False} in searcher.suggest("about Helm")
    assert {"text": "vegetation", "concept": True} in searcher.suggest("veg")


def test_editing_the_concepts_needs_no_indexing(collection_path, tmp_path):
    folder = shutil.copytree(collection_path, tmp_path / "copy")
    searcher = tapseek.open(folder)
    with pytest.raises(tapseek.TapseekError, match="no concept 'bunny'"):
        searcher.search(concepts=["bunny"])
    with contextlib.closing((folder / "settings.toml").open("a")) as settings:
        settings.write('bunny = "a cartoon rabbit"\n')
    assert names(searcher.search(concepts=["bunny"]))[0] == "big_buck_bunny"


@pytest.mark.parametrize("fields", [{"similar_to": 10**6}, {"like": [10**6]}, {"unlike": [10**6]}])
def test_an_unknown_keyframe_is_named(searcher, fields):
    with pytest.raises(tapseek.TapseekError, match="no keyframe 1000000"):
        searcher.search(**fields)


def test_spelt_numbers_and_titles_meet_their_transcribed_forms():
    assert terms.word_terms("Mister Lee has fifteen") == terms.word_terms("Mr. Lee has 15")
