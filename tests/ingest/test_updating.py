"""Indexing again does only what is new, and loses nothing."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tapseek
from tapseek.collection.store import Collection
from tapseek.collection.writer import open_writer
from tapseek.ingest import visual
from tapseek.ingest.removal import remove
from tapseek.ingest.runner import Runner
from tapseek.ingest.status import status
from tapseek.models.encoder import ImageEncoder
from tapseek.search.lessons import marked_keyframes
from tapseek.search.searcher import Searcher


def names(folder):
    return sorted(item.name for item in tapseek.open(folder).items())


def best(searcher, text):
    return searcher.search(text)["results"][0]


def test_unreadable_files_are_named_and_the_rest_indexed(media, folder, index, caplog):
    (media / "broken.mp4").write_bytes(b"not a video" * 100)
    (media / "cut.jpg").write_bytes((media / "a.jpg").read_bytes()[:60])
    outcome = index(media)
    assert names(folder) == ["a", "b", "biology_lesson", "c"]
    assert [Path(path).name for path, reason in outcome.skipped if reason] == ["broken.mp4", "cut.jpg"]
    assert "broken.mp4" in caplog.text
    assert len(status(Collection(folder))["skipped"]) == 2
    assert tapseek.open(folder).generation.model.preprocessing.resize_mode == "shortest"


def test_photos_go_in_batches_and_a_damaged_one_takes_no_other_with_it(tmp_path, folder, index, monkeypatch, caplog):
    monkeypatch.setattr(visual, "LARGEST_BATCH", 3)
    batches, run = [], Runner.run

    def counting(runner, title, tasks, *totals, **options):
        run(runner, title, (batches.append(task.files) or task for task in tasks), *totals, **options)

    monkeypatch.setattr(Runner, "run", counting)
    (media := tmp_path / "colours").mkdir()
    colours = ["red", "green", "blue", "yellow", "black", "white", "pink", "orange", "purple", "brown", "grey", "teal"]
    for colour in colours:
        Image.new("RGB", (64, 48), colour).save(media / f"{colour}.png")
    (media / "cut.png").write_bytes((media / "red.png").read_bytes()[:60])
    os.utime(media / "cut.png", (2e9, 2e9))  # the newest, and so in the first batch

    outcome = index(media)
    assert batches[:2] == [3, 3]
    assert names(folder) == sorted(colours)
    assert [Path(path).name for path, _ in outcome.skipped] == ["cut.png"] and caplog.text.count("Skipped") == 1
    generation = tapseek.open(folder).generation
    stored = generation.vectors.rows[[generation.item_named(colour).first_keyframe for colour in colours], :-1]
    alone = ImageEncoder("fast").embed(Image.open(media / f"{colour}.png") for colour in colours)
    assert stored == pytest.approx(alone, abs=1e-3)


def test_an_unchanged_folder_starts_no_worker_and_publishes_nothing(media, folder, index, monkeypatch):
    index(media)
    generation = Collection(folder).current().number
    monkeypatch.setattr("tapseek.ingest.runner.start_workers", None)
    assert index(media).added == index([]).added == 0
    assert Collection(folder).current().number == generation


def test_moves_copies_and_an_unplugged_drive_cost_nothing_and_lose_nothing(media, folder, index, monkeypatch):
    index(media)
    monkeypatch.setattr(visual, "prepare", None)
    moved = media.rename(media.with_name("moved"))
    assert index([]).items == 4
    with pytest.raises(tapseek.TapseekError, match="plug"):
        index(media)
    assert len(status(Collection(folder))["missing"]) == 4

    (moved / "a.jpg").rename(moved / "zanzibar.jpg")
    shutil.copy(moved / "b.jpg", moved / "b again.jpg")
    assert index(moved).added == 0
    assert names(folder) == ["b", "biology_lesson", "c", "zanzibar"]
    assert all(item.path.parent == moved for item in tapseek.open(folder).items())
    assert best(tapseek.open(folder), "zanzibar")["item"] == "zanzibar"
    assert status(Collection(folder))["missing"] == []


def test_status_names_what_is_skipped_until_it_is_mended_and_live_photos_are_no_fault(media, folder, index, caplog):
    shutil.copy(media / "b.jpg", media / "IMG_0001.jpg")
    shutil.copy(media / "biology_lesson.mp4", media / "IMG_0001.mov")
    (media / "empty.jpg").touch()
    (media / "raw.CR2").write_bytes(b"raw")
    (media / "broken.mp4").write_bytes(b"not a video")

    def skipped():
        listed = [Path(problem["path"]).name for problem in status(Collection(folder))["skipped"]]
        assert listed == [Path(path).name for path, _ in outcome.skipped]
        return listed

    for _ in range(2):
        outcome = index(media)
        assert skipped() == ["broken.mp4", "empty.jpg", "raw.CR2"] and caplog.text.count("Skipped") == 3
    Image.new("RGB", (64, 48), "red").save(media / "empty.jpg")
    (media / "raw.CR2").unlink()
    outcome = index(moved := media.rename(media.with_name("moved")))
    assert skipped() == ["broken.mp4"] and "empty" in names(folder)
    assert status(Collection(folder))["folders"] == [str(moved)]
    (moved / "broken.mp4").unlink()
    (moved / "a.jpg").write_bytes(b"")
    outcome = index([])
    assert skipped() == [] and "a" in names(folder)


def test_a_removed_folder_stays_out_and_an_unplugged_one_is_named(media, folder, index, tmp_path, caplog):
    (other := tmp_path / "media too").mkdir()
    (media / "a.jpg").rename(other / "a.jpg")
    index([media, other])
    assert remove(Collection(folder), [media]) == 3
    other.rename(tmp_path / "unplugged")
    assert index([]).items == 1
    assert "media too is not there now" in caplog.text
    assert status(Collection(folder))["folders"] == [str(other)]


def test_a_taught_example_follows_an_edit_but_not_another_picture_under_its_name(media, folder, index):
    index(media)
    searcher = tapseek.open(folder)
    searcher.teach_concept("mine", [searcher.generation.item_named(name).first_keyframe for name in "ab"])
    Image.open(media / "a.jpg").copy().save(media / "a.jpg", quality=70, comment="five stars")
    Image.new("RGB", (300, 200), "red").save(media / "b.jpg")
    assert index(media).added == 2
    marked, _ = marked_keyframes(searcher.generation, searcher.annotations.concepts["mine"])
    assert marked.tolist() == [searcher.generation.item_named("a").first_keyframe]
    assert searcher.search(concepts=["mine"])["results"][0]["item"] == "a"


def test_edits_reach_a_running_searcher_but_not_a_pinned_one(media, folder, index):
    index(media)
    collection = Collection(folder)
    following = Searcher(collection)
    collection.pin(number := collection.current().number)
    before = following.search("Helmholtz")["results"]

    (subtitles,) = [*media.glob("*.srt"), *media.glob("*.vtt")]
    subtitles.write_text(subtitles.read_text().replace("Helmholtz", "Okonkwo"))
    Image.new("RGB", (300, 200), "red").save(media / "a.jpg")
    assert index(media).added == 1
    assert names(folder) == ["a", "b", "biology_lesson", "c"]
    assert "Okonkwo" in best(following, "okonkwo")["why"][0]["text"]
    assert best(following, "plain red")["width"] == 300

    pinned = Searcher(collection, collection.generation(number))
    assert pinned.search("Helmholtz")["results"] == before
    assert all(pinned.generation.thumbnail(result["keyframes"][0]["id"]) for result in before)


def test_removal_is_explicit_and_leaves_the_files(media, folder, index):
    index(media)
    collection = Collection(folder)
    (media / "a.jpg").unlink()
    assert index(media).items == 4
    assert remove(collection, missing=True) == 1
    assert remove(collection, [media / "biology_lesson.mp4"]) == 1
    assert [result["item"] for result in Searcher(collection).search("Helmholtz")["results"]] in (
        ["b", "c"],
        ["c", "b"],
    )
    assert index(media).added == 1
    assert best(Searcher(collection), "Helmholtz")["item"] == "biology_lesson"


def test_any_file_name_works_and_clashes_are_told_apart(media, folder, index):
    (media / "trip").mkdir()
    (media / "a.jpg").rename(media / "trip" / "b.jpg")
    (media / "c.jpg").rename(os.fsdecode(os.fsencode(media) + b"/caf\xe9 <b>%s'\n.jpg"))
    index(media)
    assert names(folder) == ["biology_lesson", "caf\ufffd <b>%s'\n", "media/b.jpg", "trip/b.jpg"]
    assert all(item.path.exists() for item in tapseek.open(folder).items())
    assert best(tapseek.open(folder), "trip")["item"] == "trip/b.jpg"


def test_changing_the_model_rebuilds_only_the_embeddings(media, folder, index):
    index(media)
    before = Collection(folder).current()
    (media / "a.jpg").unlink()
    assert index(media, model="default").added == 0
    after = Collection(folder).current()
    assert (before.model.dimensions, after.model.dimensions) == (512, 768)
    assert after.manifest.text == before.manifest.text
    np.testing.assert_allclose(np.linalg.norm(after.vectors.rows[:, :-1].astype(float), axis=1), 1, atol=0.01)
    assert best(tapseek.open(folder), "the back of an eye")["item"] == "biology_lesson"


def test_a_second_run_on_one_collection_is_refused(media, folder, index):
    with open_writer(folder), pytest.raises(tapseek.TapseekError, match="Another run"):
        index(media)


def test_a_folder_with_other_files_is_not_made_a_collection(media):
    before = sorted(media.iterdir())
    with pytest.raises(tapseek.TapseekError, match="holds other files"):
        tapseek.index(media, media)
    assert sorted(media.iterdir()) == before


def test_a_newer_format_is_refused(folder, index):
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 99'))
    for attempt in (lambda: tapseek.open(folder), lambda: index([])):
        with pytest.raises(tapseek.TapseekError, match="Upgrade Tapseek"):
            attempt()


def test_names_without_any_word_can_be_indexed_and_found(library, tmp_path):
    (media := tmp_path / "media").mkdir()
    for name, source in zip(["0042.jpg", "-.jpg"], library.glob("*.jpg"), strict=False):
        shutil.copy(source, media / name)
    tapseek.index(media, tmp_path / "numbers", model="fast", stages=["visual"])
    shutil.copy(library / "weekend_vlog.mp4", media)
    tapseek.index(media, tmp_path / "numbers", stages=["visual"])
    assert best(tapseek.open(tmp_path / "numbers"), "42")["item"] == "0042"
    assert best(tapseek.open(tmp_path / "numbers"), "weakend")["item"] == "weekend_vlog"
