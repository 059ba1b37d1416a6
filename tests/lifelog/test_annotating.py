"""Labels and taught events, and what happens to them and to the days when a collection changes."""

import json
import shutil
from datetime import datetime

import numpy as np
import pytest
from click.testing import CliRunner

import tapseek
from support.lifelog import DUBLIN, picture, save_photo
from tapseek.cli.label import label
from tapseek.cli.teach import teach
from tapseek.collection.annotations import Label
from tapseek.collection.diary import build_diary
from tapseek.collection.label_tables import read_labels
from tapseek.collection.writer import open_writer
from tapseek.search.searcher import Searcher

GARDENING = Label(activity="Gardening", start="2019-05-11T16:00", end="2019-05-11T16:01:30")


def test_a_label_is_found_by_its_words_at_once_and_a_pinned_searcher_does_not_see_it(life, own):
    searcher = tapseek.open(own)
    pinned = Searcher(searcher.collection, searcher.generation, searcher.settings, searcher.annotations)
    before = searcher.search("a cat, gardening")["results"]
    tapseek.open(own).collection.annotations.add_labels([GARDENING])
    first = searcher.search("a cat, gardening")["results"][0]
    assert first["members"] == life.names["cat_abroad"]
    assert {"source": "label", "text": "gardening"}.items() <= first["why"][-1].items()
    assert pinned.search("a cat, gardening")["results"] == before
    keyword = {"strategy": "keyword", "group": "item"}
    assert searcher.search("gardening", annotations="manual", **keyword)["total"] == 4
    searcher.collection.annotations.remove_label(GARDENING)
    assert searcher.search("a cat, gardening")["results"] == before


def test_a_taught_event_finds_another_day_and_survives_a_new_index_with_its_labels(life, own, tmp_path):
    searcher = tapseek.open(own)
    learned = searcher.teach("Our Ritual", life.keyframes("coffee_home")[:5])
    assert learned["concepts"]["objects"]["relevant"][0] == "cup of coffee"
    assert sum(learned["weights"].values()) == pytest.approx(1)
    searcher.collection.annotations.add_labels([GARDENING])

    wanted = [
        *life.names["coffee_home"][:5],
        *life.names["coffee_abroad"],
        *life.names["cat_abroad"],
        *life.names["late"],
    ]
    tapseek.index([life.media / f"{name}.jpg" for name in wanted], tmp_path / "new", model="fast", stages=["visual"])
    shutil.copy(own / "annotations.db", tmp_path / "new")
    again = tapseek.open(tmp_path / "new")
    assert again.summary()["taught"] == ["Our Ritual"]
    assert again.search(taught=["our ritual"])["results"][1]["members"] == life.names["coffee_abroad"]
    assert again.search("gardening")["results"][0]["members"] == life.names["cat_abroad"]


@pytest.mark.parametrize(
    ("name", "examples", "message"), [(" ", [0], "name"), ("x", [], "at least one"), ("x", [999], "no keyframe")]
)
def test_a_lesson_that_cannot_be_learned_is_refused_and_leaves_nothing(own, name, examples, message):
    searcher = tapseek.open(own)
    with pytest.raises(tapseek.TapseekError, match=message):
        searcher.teach(name, examples, [1])
    assert searcher.summary()["taught"] == []


@pytest.mark.parametrize(
    "content",
    [
        b"start,end,activity\n2019-05-11 16:00,2019-05-11 16:01:30,gardening\n",
        b"start,end,activity\n11 May 2019 4:00 PM,2019-05-11 4:01:30 PM,gardening\n",
        "My labels\r\nActivity;From;To\r\n Gardening ;2019/05/11 16:00;2019-05-11T16:01:30+03:00\r\n".encode("utf-16"),
    ],
)
def test_labels_are_imported_as_people_save_them(tmp_path, content):
    (tmp_path / "labels.csv").write_bytes(content)
    assert read_labels(tmp_path / "labels.csv") == [GARDENING]


@pytest.mark.parametrize(
    "row",
    [
        "11/05/2019 16:00,11/05/2019 17:00,reading",
        "2019-05-11 16:00,2019-05-11 15:00,reading",
        "2019-05-20T14:30Z,2019-05-20T14:40Z,reading",
    ],
)
def test_a_bad_row_is_named(tmp_path, row):
    (tmp_path / "labels.csv").write_text(f"start,end,activity\n{row}\n")
    with pytest.raises(tapseek.TapseekError, match=r"labels\.csv: the row .*reading"):
        read_labels(tmp_path / "labels.csv")


def test_the_commands_label_and_teach(life, own):
    def run(command, *arguments):
        return json.loads(CliRunner().invoke(command, [*arguments, "-c", own, "--json"], catch_exceptions=False).stdout)

    span = ["reading", "2019-05-06T09:00", "2019-05-06T09:05"]
    assert [one["activity"] for one in run(label, *span)] == ["reading"]
    assert run(label, *span, "--remove") == []
    assert run(label, "reading", "2019-05-09", "2019-05-09")[0]["end"] == "2019-05-09T23:59:59"
    assert run(teach, "pets", *life.names["cat_home"][:3], "--not", life.names["late"][0])[0]["name"] == "pets"
    CliRunner().invoke(teach, ["PETS", "--forget", "-c", own], catch_exceptions=False)
    assert run(teach) == []


def test_days_that_are_kept_from_the_last_generation_equal_days_cut_afresh(own, tmp_path):
    save_photo(tmp_path / "more" / "new.jpg", picture("rocket"), datetime(2019, 5, 9, 12), DUBLIN, 1)
    tapseek.index(tmp_path / "more", own, stages=["visual"])
    generation = tapseek.open(own).generation
    with open_writer(own) as writer:
        afresh = build_diary(writer.db.conn, generation.layout, generation.vectors.rows, None)
    assert all(np.array_equal(value, getattr(generation.diary, name)) for name, value in vars(afresh).items())


def test_the_detector_makes_people_searchable_and_teachable(tmp_path):
    for hour, subject in enumerate(("astronaut", "coffee")):
        save_photo(tmp_path / "media" / f"{hour}.jpg", picture(subject), datetime(2019, 5, 9, hour), None, 1)
    tapseek.index(tmp_path / "media", tmp_path / "collection", model="fast", stages=["visual", "objects"])
    searcher = tapseek.open(tmp_path / "collection")
    first = searcher.search("person")["results"][0]
    assert (first["item"], "person" in [reason.get("text") for reason in first["why"]]) == ("0", True)
    learned = searcher.teach("meeting someone", [first["keyframes"][0]["id"]])
    assert "person" in learned["concepts"]["detections"]["relevant"]
    assert learned["weights"]["people"] > 0
