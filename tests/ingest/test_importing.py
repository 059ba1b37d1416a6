import av
import numpy as np
import pytest
from PIL import Image

import tapseek
from tapseek.demo.recipes import recipes
from tapseek.ingest.importing import import_keyframes
from tapseek.ingest.removal import remove
from tapseek.ingest.status import status
from tapseek.models.encoder import ImageEncoder

ROWS = [("b.jpg", "00031", 7.5), ("a.jpg", "00031", 2), ("c.jpg", "biology_lesson.mp4", 1), ("c.jpg", "", "")]


@pytest.fixture
def given(media):
    """A table of keyframes, and their embeddings at another length and precision."""
    table, embeddings = media / "keyframes.csv", media / "embeddings.npy"
    table.write_text("Keyframe;Video;Time\n" + "".join(";".join(map(str, row)) + "\n" for row in ROWS))
    vectors = ImageEncoder("fast").embed(Image.open(media / name).convert("RGB") for name, _, _ in ROWS)
    np.save(embeddings, (9 * vectors).astype(np.float16))
    return table, embeddings


def test_imported_keyframes_are_found_at_their_times(given, media, folder, index):
    assert import_keyframes(*given, "fast", folder, media) == 3
    assert import_keyframes(*given, "fast", folder, media) == 0
    searcher = tapseek.open(folder)
    best = searcher.search(pictures=[searcher.add_picture((media / "b.jpg").read_bytes())])["results"][0]
    assert (best["item"], [keyframe["time"] for keyframe in best["keyframes"]]) == ("00031", [7.5, 2])
    assert searcher.generation.thumbnail(best["keyframes"][0]["id"])
    assert searcher.search("Helmholtz")["results"][0]["item"] == "biology_lesson"
    assert searcher.generation.item_named("c").taken_at


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda vectors: vectors[:, ::-1], "not what"),
        (lambda vectors: np.roll(vectors, 1, axis=0), "table's order"),
        (lambda vectors: vectors[:, :100], "100 dimensions"),
        (lambda vectors: vectors[1:], "a row for each of 4"),
    ],
)
def test_embeddings_that_do_not_fit_are_refused_before_anything_is_stored(given, folder, spoil, message):
    table, embeddings = given
    np.save(embeddings, spoil(np.load(embeddings)))
    with pytest.raises(tapseek.TapseekError, match=message):
        import_keyframes(table, embeddings, "fast", folder)
    assert not folder.exists()


def test_a_time_that_is_not_in_seconds_is_named(given, folder):
    table, embeddings = given
    table.write_text(table.read_text().replace("7.5", "soon"))
    with pytest.raises(tapseek.TapseekError, match=r"soon.* needs times in seconds"):
        import_keyframes(table, embeddings, "fast", folder)


def test_videos_without_files_are_not_missing_and_get_their_files_later(given, media, folder, index):
    (media / "videos").mkdir()
    (media / "biology_lesson.mp4").rename(media / "videos" / "biology_lesson.mp4")
    import_keyframes(*given, "fast", folder)
    collection = tapseek.open(folder).collection
    assert (status(collection)["missing"], remove(collection, missing=True)) == ([], 0)
    index([])
    for source in (media / "videos", None):
        import_keyframes(*given, "fast", folder, source)
        assert [item.name for item in collection.current().items()] == ["00031", "biology_lesson", "c"]
        assert collection.current().item_named("biology_lesson").path.exists()


@pytest.mark.parametrize("how", ["import", "index"])
def test_a_video_takes_the_place_of_its_stand_in_and_keeps_what_was_taught(media, folder, index, tmp_path, how):
    (given := tmp_path / "given").mkdir()
    with av.open(media / "biology_lesson.mp4") as video:
        pictures = [frame.to_image() for frame in video.decode(video=0) if frame.time >= 1][:1]
    pictures.append(Image.new("RGB", (300, 200), "red"))
    for number, picture in enumerate(pictures):
        picture.save(given / f"{number}.png")
    (given / "k.csv").write_text("keyframe,video,time\n0.png,biology_lesson,1\n1.png,other,1\n")
    np.save(given / "e.npy", ImageEncoder("fast").embed(pictures))
    arguments = given / "k.csv", given / "e.npy", "fast", folder
    import_keyframes(*arguments)
    searcher = tapseek.open(folder)
    searcher.teach_concept("mine", [searcher.generation.item_named("biology_lesson").first_keyframe])

    import_keyframes(*arguments, media) if how == "import" else index(media / "biology_lesson.mp4")
    assert [item.name for item in searcher.items()] == ["biology_lesson", "other"]
    assert searcher.generation.item_named("biology_lesson").path.exists()
    assert searcher.search(concepts=["mine"])["results"][0]["item"] == "biology_lesson"


def test_another_video_of_the_same_name_leaves_a_stand_in_alone(media, folder, index, tmp_path):
    (given := tmp_path / "given").mkdir()
    with av.open(media / "biology_lesson.mp4") as video:
        in_common = next(frame.to_image() for frame in video.decode(video=0) if frame.time >= 1)
    pictures = [in_common, *(recipes().sources[name].picture().convert("RGB") for name in ("cat", "motorcycle"))]
    for number, picture in enumerate(pictures):
        picture.save(given / f"{number}.png")
    (given / "k.csv").write_text("keyframe,video,time\n" + "".join(f"{n}.png,biology_lesson,{n}\n" for n in range(3)))
    np.save(given / "e.npy", ImageEncoder("fast").embed(pictures))
    import_keyframes(given / "k.csv", given / "e.npy", "fast", folder)
    assert index(media / "biology_lesson.mp4").items == 2
