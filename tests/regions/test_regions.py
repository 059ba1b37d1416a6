import io
import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from pydantic import ValidationError

import tapseek
from support.cluttered import CAT_AT, picture
from tapseek.cli.main import main
from tapseek.collection.looks import LAYOUT, describe
from tapseek.collection.patches import BOXES, informative_patches
from tapseek.ingest.status import status
from tapseek.search.sources.look import similarities
from tapseek.search.timings import Timings

WITH_A_CAT = {"cat", "rocket-too", "motorcycle-too"}
AROUND_THE_CAT = [(CAT_AT[x], CAT_AT[y]) for x, y in ((0, 1), (2, 1), (2, 3), (0, 3))]


@pytest.fixture
def searcher(cluttered_path, tmp_path):
    return tapseek.open(shutil.copytree(cluttered_path, tmp_path / "collection"))


def names(searcher, count, text="", **query):
    return {result["item"] for result in searcher.search(text, limit=count, **query)["results"]}


def keyframe(searcher, name):
    return searcher.generation.item_named(name).first_keyframe


def png(image):
    image.save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def test_empty_patches_are_dropped():
    plain = Image.new("RGB", (400, 300), "skyblue")
    assert not informative_patches(plain)
    plain.paste(picture("flower").resize((90, 90)), (5, 5))
    assert all(BOXES[box, :2].tolist() == [0, 0] for box in informative_patches(plain))
    assert len(informative_patches(picture("motorcycle"))) == 6 + 12


@pytest.mark.parametrize("text", ["a cat", "a cat AND NOT a flower"])
def test_a_small_thing_is_found_and_its_patch_is_outlined(searcher, text):
    results = {result["item"]: result for result in searcher.search(text, limit=3)["results"]}
    assert set(results) == WITH_A_CAT
    (region,) = [reason["region"] for reason in results["rocket-too"]["why"] if "region" in reason]
    assert region == pytest.approx([0.75, 2 / 3, 1, 1], abs=1e-3)


def test_patches_do_not_bury_a_word_that_only_one_item_has(searcher, tmp_path):
    words = ["Pinchflat", "Lisbon", "gooseberry", "Omas Geburtstag"]
    (media := tmp_path / "media").mkdir()
    for shade, word in enumerate(words):
        Image.new("L", (400, 300), 100 + shade).save(media / f"{word}.png")
    tapseek.index(media, searcher.collection.path, stages=["visual", "regions"])
    assert [searcher.search(word)["results"][0]["item"] for word in words] == words


def test_a_circled_object_is_found_where_the_whole_picture_is_not_alike(searcher):
    example = keyframe(searcher, "rocket-too")
    assert names(searcher, 2, similar_to=example) == {"rocket", "rocket-too"}
    assert names(searcher, 3, instances=[{"keyframe": example, "outline": AROUND_THE_CAT}]) == WITH_A_CAT


def test_an_object_is_given_by_pictures_and_masks_on_the_command_line(searcher, cluttered_path, tmp_path):
    mask = Image.new("1", (80, 60))
    ImageDraw.Draw(mask).polygon([(80 * x, 60 * y) for x, y in AROUND_THE_CAT], 1)
    mask.save(tmp_path / "mask.png")
    photo = cluttered_path.parent / "media" / "motorcycle-too.jpg"
    command = ["search", "-c", searcher.collection.path, "--object", photo, tmp_path / "mask.png", "--json"]
    reply = json.loads(CliRunner().invoke(main, list(map(str, command))).stdout)
    assert {result["item"] for result in reply["results"][:3]} == WITH_A_CAT
    black = searcher.add_picture(png(Image.new("L", (8, 8))))
    with pytest.raises(tapseek.TapseekError, match="covers nothing"):
        searcher.search(instances=[{"keyframe": 0, "mask": black}])


def test_marks_train_an_objects_classifier(searcher):
    def score_of(name, **marks):
        reply = searcher.search(instances=[{"keyframe": keyframe(searcher, "cat")}], **marks)
        return next(result["score"] for result in reply["results"] if result["item"] == name)

    marked = [keyframe(searcher, "coffee")]
    assert score_of("coffee", like=marked) > score_of("coffee") >= score_of("coffee", unlike=marked)


def test_regions_stay_on_for_new_files(searcher, tmp_path):
    picture("coffee").transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(tmp_path / "new.jpg")
    tapseek.index(tmp_path / "new.jpg", searcher.collection.path, stages=["visual"])
    assert status(searcher.collection)["waiting"]["regions"] == 1
    assert "new" in names(searcher, 2, "a cup of coffee")
    before = len(searcher.generation.patches.rows)
    tapseek.index([], searcher.collection.path, stages=["regions"])
    assert 0 < len(searcher.generation.patches.rows) - before <= 18


def test_a_taught_concept_outlives_a_new_index_with_another_model(searcher, cluttered_path, tmp_path):
    searcher.teach_concept("Number 7", [keyframe(searcher, "rocket")], [keyframe(searcher, "pagoda")])
    assert searcher.summary()["concepts"][0] == "Number 7"
    assert names(searcher, 2, concepts=["number 7"]) == {"rocket", "rocket-too"}
    tapseek.index(cluttered_path.parent / "media", tmp_path / "again", stages=["visual"])
    shutil.copy(searcher.collection.path / "annotations.db", tmp_path / "again")
    assert names(tapseek.open(tmp_path / "again"), 2, concepts=["Number 7"]) == {"rocket", "rocket-too"}
    searcher.collection.annotations.forget("concept", "NUMBER 7")
    with pytest.raises(tapseek.TapseekError, match="no concept"):
        searcher.search(concepts=["Number 7"])


def test_a_sketch_and_the_same_look_find_by_colour(searcher):
    blots = np.asarray(picture("flower").resize((4, 3), Image.Resampling.BOX))
    sketch = [["#" + bytes(colour).hex() for colour in row] for row in blots]
    sketch[0][0] = None
    assert names(searcher, 1, sketch=sketch) == names(searcher, 1, "a photo", sketch=sketch) == {"flower"}
    blurred = searcher.add_picture(png(picture("coffee").resize((24, 18))))
    assert names(searcher, 1, pictures=[blurred], same_look=True) == {"coffee"}
    assert names(searcher, 2, similar_to=keyframe(searcher, "rocket"), same_look=True) == {"rocket", "rocket-too"}


@given(st.binary(min_size=12, max_size=12), st.binary(min_size=12, max_size=12))
def test_the_layouts_dot_product_is_a_squared_distance(first, second):
    looks = np.array([describe(Image.frombytes("RGB", (2, 2), pixels))[0] for pixels in (first, second)])
    cells = looks[:, LAYOUT].reshape(2, -1, 4)[:, :, :3].astype(float)
    # A cell's squared length is stored in hundreds.
    assert similarities(looks, looks[0], 1)[0, 1] ** 2 == pytest.approx(
        ((cells[0] - cells[1]) ** 2).sum(), abs=36 * 150
    )


@pytest.mark.parametrize(
    "query",
    [
        {"sketch": [[None]]},
        {"sketch": [["#000000"], ["#000000", None]]},
        {"sketch": [["red"]]},
        {"instances": [{}]},
        {"instances": [{"keyframe": 0, "outline": [(0, 0), (1, 1)]}]},
    ],
)
def test_a_malformed_sketch_or_object_is_refused(query):
    with pytest.raises(ValidationError):
        tapseek.Query(**query)


def test_a_second_model_is_a_further_list_that_follows_the_collection(searcher, tmp_path):
    def lists():
        return len(searcher.ranking(tapseek.Query(text="xylophones"), searcher.generation, Timings()).sources)

    path, before = searcher.collection.path, lists()
    tapseek.index([], path, second_model="default", stages=[])
    picture("coffee").rotate(5).save(tmp_path / "new.jpg")
    tapseek.index(tmp_path / "new.jpg", path, stages=["visual"])
    assert (lists(), len(searcher.generation.second.rows)) == (before + 1, 10)
    assert names(searcher, 2, "an espresso") == {"coffee", "new"}
    tapseek.index([], path, second_model="none", stages=[])
    assert lists() == before
