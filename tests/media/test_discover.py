import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapseek.errors import UnreadableError
from tapseek.media import discover as discovering
from tapseek.media.discover import content_hash, discover
from tapseek.media.sidecar_names import SidecarIndex, name_key


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def found(root):
    return {
        file.path.relative_to(root).as_posix(): sorted(sidecar.name for sidecar in file.sidecars)
        for file in discover([root]).files
    }


def test_hidden_files_trash_and_previews_are_passed_over(tmp_path):
    kept = ["Photos Library.photoslibrary/originals/A/a.heic", "trip/b.MP4", "trip/thumbnails/c.jpg"]
    make(tmp_path, *kept, ".a.jpg", "trip/._b.MP4", ".Trashes/a.jpg", "$RECYCLE.BIN/a.jpg", "@eaDir/a.jpg", "notes.txt")
    make(tmp_path, "Photos Library.photoslibrary/resources/derivatives/a.jpeg", "Previews.lrdata/a.jpg")
    make(tmp_path, "Google Photos/Bin/a.jpg", "Trash/a.jpg")
    assert list(found(tmp_path)) == kept


def test_what_cannot_be_used_is_named_with_a_reason(tmp_path):
    make(tmp_path, "raw.CR2", "notes.txt")
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "gone.jpg").symlink_to("nowhere")
    skipped = {path.name: why for path, why in discover([tmp_path, tmp_path / "no", tmp_path / "notes.txt"]).skipped}
    assert skipped.keys() == {"raw.CR2", "empty.mp4", "gone.jpg", "no", "notes.txt"}
    assert "empty" in skipped["empty.mp4"]


def test_links_and_overlapping_roots_give_each_file_once(tmp_path):
    make(tmp_path, "real/a.jpg")
    (tmp_path / "real/loop").symlink_to(tmp_path)
    (tmp_path / "alias").symlink_to(tmp_path / "real")
    files = discover([tmp_path, tmp_path / "real", tmp_path / "real/a.jpg"]).files
    assert [file.path for file in files] == [tmp_path / "real/a.jpg"]


def test_a_single_file_keeps_its_sidecars(tmp_path):
    make(tmp_path, "a.mp4", "a.srt", "b.mp4")
    (file,) = discover([tmp_path / "a.mp4"]).files
    assert file.sidecars == (tmp_path / "a.srt",)


def test_a_live_photo_is_one_item_but_a_film_with_a_poster_is_two(tmp_path):
    make(tmp_path, "IMG_0001.HEIC", "IMG_0001.MOV", "IMG_0002.JPG", "IMG_0002.mov", "film.jpg", "film.mov")
    make(tmp_path, "talk [x].webm", "talk [x].webp", "talk [x].info.json")
    assert list(found(tmp_path)) == ["IMG_0001.HEIC", "IMG_0002.JPG", "film.jpg", "film.mov", "talk [x].webm"]


@pytest.mark.parametrize(
    ("media", "sidecar"),
    [
        ("a.mp4", "A.SRT"),
        ("a.mp4", "a.mp4.srt"),
        ("a.b.mp4", "a.b.pt-BR.forced.vtt"),
        ("a.mp4", "a_en.srt"),
        ("caf\u00e9.mp4", "cafe\u0301.srt"),
        ("a [id].mkv", "a [id].info.json"),
        ("a.JPG", "a.JPG.json"),
        ("a.JPG", "a.JPG.supplemental-metadata.json"),
        ("a.JPG", "a.JPG.suppl.json"),
        ("a(1).JPG", "a.JPG(1).json"),
        ("a(1).JPG", "a.JPG.supplemental-metadata(1).json"),
        ("a-modifié.JPG", "a.JPG.json"),
        ("n" * 60 + ".jpg", "n" * 46 + ".json"),
        ("item/a.mp4", "item/item_meta.xml"),
        ("item._-o-_.a.mp4", "meta/item_meta.xml"),
        ("a.mp4", "a.mp7.xml"),
        ("videos/00007/00007.mp4", "info/00007.json"),
        ("videos/00007/00007.mp4", "msb/00007.tsv"),
        ("deep/er/a.mp4", "titles.xlsx"),
    ],
)
def test_a_sidecar_finds_its_file(tmp_path, media, sidecar):
    make(tmp_path, media, sidecar)
    assert found(tmp_path) == {media: [sidecar.split("/")[-1]]}


def test_a_sidecar_is_not_given_to_a_file_with_a_similar_name(tmp_path):
    make(tmp_path, "a.mp4", "a.de.mp4", "a.de.srt", "b.jpg", "b(1).jpg", "b.jpg.json", "x/c.mp4", "y/c.mp4", "z/c.srt")
    assert {name: sidecars for name, sidecars in found(tmp_path).items() if sidecars} == {
        "a.de.mp4": ["a.de.srt"],
        "b.jpg": ["b.jpg.json"],
    }


@given(st.text(min_size=1))
def test_subtitles_match_whatever_the_name(stem):
    assert SidecarIndex([(stem + ".en.srt", 1)], {name_key(stem)}).of(stem + ".mp4") == [1]


def test_the_stamp_follows_the_sidecars(tmp_path):
    make(tmp_path, "a.mp4")
    stamps = [discover([tmp_path]).files[0].sidecar_stamp]
    for text in ("one", "longer"):
        (tmp_path / "a.srt").write_text(text)
        stamps.append(discover([tmp_path]).files[0].sidecar_stamp)
    assert len(set(stamps)) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_any_bytes_can_be_in_a_name(tmp_path):
    stem = os.fsdecode(b"caf\xe9 \n%d:#?")
    make(tmp_path, stem + ".mp4", stem + ".srt")
    assert found(tmp_path) == {stem + ".mp4": [stem + ".srt"]}


def test_listing_loads_no_decoder():
    code = "import sys, tapseek.media.discover; sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("whole", [10_000, 100])
def test_the_hash_follows_the_content_alone(tmp_path, monkeypatch, whole):
    monkeypatch.setattr(discovering, "HASHED_WHOLE_BYTES", whole)
    monkeypatch.setattr(discovering, "HASH_BLOCK_BYTES", 2)
    zeros = bytes(4000)
    contents = [
        zeros,
        zeros + b"\0",
        b"1" + zeros[1:],
        zeros[1:] + b"1",
        zeros[:2000] + b"1" * 20 + zeros[2020:],
        zeros,
    ]
    for number, content in enumerate(contents):
        (tmp_path / str(number)).write_bytes(content)
    hashes = [content_hash(tmp_path / str(number)) for number in range(len(contents))]
    assert hashes[0] == hashes[-1]
    assert len(set(hashes)) == len(contents) - 1
    with pytest.raises(UnreadableError):
        content_hash(tmp_path / "missing")
