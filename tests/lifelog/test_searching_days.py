"""Events, filters, gaps, days and the map, on a small real index."""

import os
import subprocess
import sys
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tapseek
from support.lifelog import ATHENS, picture
from tapseek.search import ranking


def found(life, text="", **fields):
    """The events of the fixture that the results inside the filters belong to, in order."""
    event_of = {name: event for event, names in life.names.items() for name in names}
    results = life.searcher.search(text, **fields)["results"]
    return list(dict.fromkeys(event_of[result["item"]] for result in results if not result.get("outside")))


def test_a_long_spell_is_one_result_and_stops_where_the_scene_changes(life):
    results = life.searcher.search("a cup of coffee")["results"]
    (spell,) = [result for result in results if set(result["members"]) & set(life.names["coffee_home"])]
    assert set(spell["members"]) == {*life.names["coffee_home"], *life.names["blurred"], *life.names["covered"]}
    assert spell["item"] in life.names["coffee_home"]
    assert (spell["event"]["first"], spell["event"]["place"]) == ("2019-05-06T09:00:00", "Dublin, Ireland")
    member = life.searcher.generation.item_named(life.names["coffee_home"][-1]).id
    assert life.searcher.rank_of(tapseek.Query(text="a cup of coffee"), [member]) == results.index(spell) + 1


@pytest.mark.parametrize("depth", [2, 1600])
@pytest.mark.parametrize("text", ["", "a cat", "a cat in Greece", "Saturday", "coffee, then a cat", "NOT a cat"])
def test_paging_gives_every_photo_in_exactly_one_result(life, monkeypatch, text, depth):
    monkeypatch.setattr(ranking, "DEPTH", depth * 4)
    searcher, results = tapseek.open(life.path), []
    while len(results) < (reply := searcher.search(text, offset=len(results), limit=3))["total"]:
        assert reply["results"]
        results += reply["results"]
    assert sorted(name for result in results for name in result["members"]) == [i.name for i in searcher.items()]
    assert (np.diff([result["score"] for result in results]) <= 0).all()


def test_blurred_and_covered_photos_are_set_aside_and_can_still_be_reached(life):
    assert sorted(found(life, filters={"set_aside": True}, group="item")) == ["blurred", "covered"]
    order = found(life, "a cup of coffee", group="item")
    assert order.index("blurred") > max(order.index("coffee_home"), order.index("coffee_abroad"))


def test_only_the_sideways_photo_is_turned(life):
    turned = [item for item in life.searcher.items() if item.turn]
    assert [(i.name, i.turn, i.width, i.height) for i in turned] == [(life.names["sideways"][0], 270, 400, 300)]


@pytest.mark.parametrize(
    ("filters", "events"),
    [
        ({"weekdays": [6], "hours": [[5, 12]]}, {"coffee_abroad"}),
        ({"hours": [[23, 5]]}, {"late"}),
        ({"places": ["greece"], "days": [9]}, {"cat_before"}),
        ({"places": ["Tokyo, Japan"], "years": [2019], "months": [5]}, {"late"}),
        ({"places": ["Tokyo, Greece"]}, set()),
        ({"box": {"south": 30, "north": 40, "west": 100, "east": -170}}, {"late"}),
        ({"near": {"lat": ATHENS[0], "lon": ATHENS[1], "km": 5}, "none_of": [{"weekdays": [6]}]}, {"cat_before"}),
        ({"any_of": [{"places": ["Japan"]}, {"weekdays": [3]}]}, {"late", "launch"}),
    ],
)
def test_filters(life, filters, events):
    assert set(found(life, filters=filters)) == events


def test_one_scene_is_linked_across_days(life):
    scene = found(life, filters={"same_scene": life.keyframes("coffee_home")[0]})
    assert set(scene) - {"blurred"} == {"coffee_home", "coffee_abroad"}


def test_words_become_filters_and_what_lies_outside_follows(life):
    reply = life.searcher.search("Saturday morning in Greece in 2019")
    assert [one["label"] for one in reply["understood"] if one["applied"]] == ["Greece", "2019", "Saturday", "morning"]
    assert reply["results"][0]["members"] == life.names["coffee_abroad"]
    assert [bool(result.get("outside")) for result in reply["results"]] == [False] + [True] * (reply["total"] - 1)
    assert reply["inside"] == 1


def test_a_guess_can_be_turned_down_and_one_that_fits_nothing_is_not_applied(life):
    assert found(life, "a rocket in Japan") == ["late", "undated"]
    assert found(life, "a rocket in Japan", literal=["Japan"])[0] == "launch"
    reply = life.searcher.search("a rocket in 1987")
    assert reply["understood"] == [{"kind": "year", "label": "1987", "applied": False}]
    assert reply["results"][0]["item"] in life.names["launch"]


def test_a_place_among_keywords_lifts_what_is_from_there_and_sets_no_filter(life):
    assert [found(life, text)[0] for text in ("coffee Greece", "Dublin coffee")] == ["coffee_abroad", "coffee_home"]
    assert life.searcher.search("coffee Greece")["understood"] == []


def test_photos_that_have_only_a_date_are_not_one_event(tmp_path):
    subjects = ["cat", "coffee", "rocket", "motorcycle"]
    (media := tmp_path / "media").mkdir()
    for number, subject in enumerate(subjects):
        picture(subject).save(media / f"IMG-20190506-WA000{number}.jpg")
    tapseek.index(media, tmp_path / "collection", model="fast", stages=["visual"])
    searcher = tapseek.open(tmp_path / "collection")
    assert len(searcher.day()["events"]) == searcher.search("")["total"] == len(subjects)


def test_a_result_without_the_place_that_was_asked_for_says_so(life):
    results = life.searcher.search("a rocket in Japan")["results"]
    assert [result["item"] for result in results if result.get("unconfirmed")] == life.names["undated"]


def test_dates_in_the_wrong_order_are_refused(life):
    with pytest.raises(ValueError, match="must end after it starts"):
        life.searcher.search(filters={"after": "2019-05-11T00:00:00", "before": "2019-05-06T00:00:00"})


def test_a_gap_is_measured_across_days_and_outside_the_filters(life):
    assert found(life, "a cat in Greece, a rocket three days earlier")[0] == "cat_abroad"
    assert found(life, "a cat", then=["a rocket the day before"])[0] == "cat_before"
    first = life.searcher.search("a cat", then=["a motorbike 6 hours later"])["results"][0]
    assert first["item"] in life.names["cat_home"]
    assert first["steps"][1]["id"] in life.keyframes("bike_home")
    assert first["steps"][1]["taken_at"] == life.searcher.generation.item(first["steps"][1]["item_id"]).taken_at


def test_and_or_not(life):
    assert set(found(life, "a rocket OR a motorbike")[:3]) == {"launch", "bike_home", "late"}
    assert found(life, "(a rocket OR a motorbike) AND NOT a red motorbike")[0] == "launch"


@pytest.mark.parametrize("strategy", ["keyword", "embedding", "highlight", "intersection", "rerank"])
def test_every_strategy_finds_the_cat(life, strategy):
    assert found(life, "cat", strategy=strategy)[0] in ("cat_home", "cat_before", "cat_abroad", "undated")


def test_moments_are_described_by_their_time_and_place(life):
    assert found(life, "Thursday evening Athens", strategy="keyword")[0] == "cat_before"


def test_a_day_has_its_events_and_jumps_reach_other_days(life):
    day = life.searcher.day(date=date(2019, 5, 6))
    assert [len(event["photos"]) for event in day["events"]] == [26, 14, 4, 1]
    assert len({photo["shot"] for photo in day["events"][0]["photos"]}) < 6
    assert (day["previous"], day["next"]) == (None, life.keyframes("launch")[0])
    assert life.searcher.day(life.keyframes("cat_abroad")[0], shift=-3 * 86_400)["date"] == "2019-05-08"
    assert life.searcher.day(life.keyframes("coffee_home")[0], shift=300)["focus"] == life.keyframes("coffee_home")[10]
    with pytest.raises(tapseek.TapseekError, match="no time of capture"):
        life.searcher.day(life.keyframes("undated")[0])


@given(st.floats(-1e9, 1e9).filter(lambda shift: abs(shift) >= 1))
def test_a_jump_always_moves_the_way_it_was_asked_to(life, shift):
    start, position = life.keyframes("launch")[1], life.searcher.generation.diary.position
    assert np.sign(position[life.searcher.day(start, shift=shift)["focus"]] - position[start]) == np.sign(shift)


def test_places_nest_and_the_map_follows_the_query(life):
    assert life.searcher.places()[2:4] == [
        {"path": ["Greece"], "items": 12},
        {"path": ["Greece", "Athens"], "items": 12},
    ]
    points = life.searcher.map(tapseek.Query(filters={"weekdays": [6]}))
    assert [(point["place"], point["count"]) for point in points] == [("Athens, Greece", 8)]
    assert life.searcher.map(tapseek.Query(text="a rocket"))[0]["place"] == "Dublin, Ireland"


@pytest.mark.parametrize("zone", ["Pacific/Honolulu", "Pacific/Kiritimati"])
def test_a_late_photo_in_tokyo_stays_on_its_day_whatever_the_zone_of_the_server(life, tmp_path, zone):
    script = """import sys, tapseek
tapseek.index(sys.argv[1], sys.argv[2], model="fast", stages=["visual"])
searcher = tapseek.open(sys.argv[2])
monday_night = searcher.search(filters={"weekdays": [1], "hours": [[23, 24]]})
print(searcher.day()["date"], monday_night["results"][0]["taken_at"])"""
    # Named in UTC, as the Lifelog Search Challenge does, with only a track to say where.
    (media := tmp_path / "media").mkdir()
    picture("cat").save(media / "20190520_143000_000.jpg")
    point = '<trkpt lat="35.68" lon="139.76"><time>2019-05-20T14:29:00Z</time></trkpt>'
    (media / "walk.gpx").write_text(f'<gpx version="1.1"><trk><trkseg>{point}</trkseg></trk></gpx>')
    (tmp_path / "run.py").write_text('if __name__ == "__main__":\n    ' + script.replace("\n", "\n    "))
    command = [sys.executable, tmp_path / "run.py", media, tmp_path / "collection"]
    output = subprocess.run(command, env=os.environ | {"TZ": zone}, capture_output=True, text=True, check=True)
    assert output.stdout.split() == ["2019-05-20", "2019-05-20T23:30:00"]
