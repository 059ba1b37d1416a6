"""What a study lets its participants do with days, maps, labels and taught events."""

from support.study import CAT, copy_of, make_study
from tapseek.collection.annotations import Label
from tapseek.collection.store import Collection
from tapseek.search.searcher import Searcher
from tapseek.study.planning import pinned_searcher

LABEL = {"activity": "gardening", "start": "2024-05-18T07:00", "end": "2024-05-18T08:00"}


def test_participants_can_browse_days_and_write_nothing(room_for):
    room = room_for("cat")
    participant = room.searching()
    assert participant.get("/api/day?date=2024-05-18")["activities"] == []
    assert participant.post("/api/map", text="a cat")["points"]
    for path, body in {
        "labels": LABEL,
        "labels/remove": LABEL,
        "taught": {"name": "x"},
        "taught/forget": {"name": "x"},
    }.items():
        assert "during a study" in participant.post(f"/api/{path}", 403, **body)["error"]
    assert not (room.searcher.collection.path / "annotations.db").exists()


def test_a_condition_switches_off_days_the_map_events_and_filters_in_words(room_for):
    room = room_for("cat", conditions=[{"name": "plain", "disable": ["timeline", "map", "events", "filters"]}])
    participant = room.searching()
    participant.get("/api/day", 403)
    participant.get("/api/places", 403)
    participant.post("/api/map", 403)
    reply = participant.post("/api/search", text="a cat in Dublin on Saturday")
    assert reply["understood"] == []
    assert not any("event" in result for result in reply["results"])


def test_a_study_keeps_the_annotations_that_it_was_made_with(collection_path, tmp_path_factory, tmp_path):
    collection = Collection(copy_of(collection_path, tmp_path_factory))
    collection.annotations.add_labels([Label(**LABEL)])
    folder = make_study(tmp_path / "study", collection.path, ["cat"])
    before = pinned_searcher(folder).search("gardening")["results"]
    assert "label" in [reason["source"] for result in before for reason in result["why"]]
    collection.annotations.remove_label(Label(**LABEL))
    Searcher(collection).teach("pets", [collection.current().item_named(CAT).first_keyframe])
    assert pinned_searcher(folder).search("gardening")["results"] == before
    assert pinned_searcher(folder).summary()["taught"] == []
