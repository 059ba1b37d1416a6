import io
import struct
import zlib
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from support.media import described, difference, scene, write_photo
from tapseek.errors import UnreadableError
from tapseek.media.photo import open_photo
from tapseek.media.probe import probe
from tapseek.media.records import Capture
from tapseek.media.tables import read_table

Turn = Image.Transpose
STORED_AS = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}
NOON = datetime(2021, 7, 1, 12)


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "heic", "avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(tmp_path, suffix, orientation):
    upright = scene(1, (96, 64))
    stored = upright.transpose(STORED_AS[orientation]) if orientation > 1 else upright
    path = write_photo(tmp_path / f"a.{suffix}", stored, orientation=orientation, taken_at=NOON, position=(48.2, 16.4))
    facts, image = probe(path), open_photo(path, min_side=32)
    assert (facts.width, facts.height, image.size) == (96, 64, (48, 32))
    assert difference(image, upright) < 6
    assert facts.capture == Capture(NOON, 120, 48.2, 16.4)


def test_real_photos_give_their_expected_size_time_and_position(shared):
    header, *rows = read_table(shared / "formats/photos/expected.tsv")
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        path = shared / "formats/photos" / row["file"]
        facts = probe(path)
        capture = facts.capture
        assert f"{facts.width}x{facts.height}" == row["upright_size"]
        assert (f"{capture.taken_at:%Y:%m:%d %H:%M:%S}" if capture.taken_at else "") == row["DateTimeOriginal"]
        position = (float(row["lat"]), float(row["lon"])) if row["lat"] else (None, None)
        assert (capture.lat, capture.lon) == pytest.approx(position, abs=1e-5)
        image = open_photo(path, min_side=64)
        assert image.width / image.height == pytest.approx(facts.width / facts.height, rel=0.02)


def test_real_orientation_samples_look_alike(shared):
    first, *others = (open_photo(shared / f"formats/photos/orientation/landscape_{n}.jpg") for n in range(1, 9))
    assert max(difference(first, other) for other in others) < 20 < difference(first, first.rotate(180))


def test_position_zero_is_none_and_a_stated_offset_wins(tmp_path):
    assert probe(write_photo(tmp_path / "a.jpg", taken_at=NOON, position=(0, 0))).capture == Capture(NOON)
    path = write_photo(tmp_path / "b.jpg", taken_at=NOON, offset="+00:00", position=(-33.9, -70.6))
    assert probe(path).capture == Capture(NOON, 0, -33.9, -70.6)


def test_deep_and_transparent_pictures_keep_their_look(tmp_path):
    Image.fromarray(np.linspace(0, 65535, 64 * 64).reshape(64, 64).astype(np.uint16)).save(tmp_path / "deep.png")
    Image.new("RGBA", (8, 8)).save(tmp_path / "clear.png")
    assert np.mean(open_photo(tmp_path / "deep.png")) == pytest.approx(127, abs=2)
    assert open_photo(tmp_path / "clear.png").getpixel((0, 0)) == (255, 255, 255)


@pytest.mark.parametrize("side", [11_500, 60_000])
def test_a_picture_past_the_pixel_limit_is_refused_from_its_header(side):
    data = io.BytesIO()
    Image.new("L", (1, 1)).save(data, "PNG")
    png = bytearray(data.getvalue())
    png[16:24] = struct.pack(">II", side, side)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    with pytest.raises(UnreadableError, match="million pixels"):
        open_photo(io.BytesIO(png))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.mark.parametrize("suffix", ["jpg", "png", "tiff", "webp", "heic"])
@given(damage=st.lists(st.tuples(st.integers(0, 500), st.integers(0, 255)), max_size=6), length=st.integers(0, 3000))
def test_a_damaged_photo_opens_or_is_refused(folder, suffix, damage, length):
    whole = folder / f"whole.{suffix}"
    if not whole.exists():
        write_photo(whole, scene(1, (24, 16)), taken_at=NOON, position=(1.5, 2.5), orientation=6)
    data = bytearray(whole.read_bytes())
    for place, value in damage:
        data[place % len(data)] = value
    path = folder / f"a.{suffix}"
    path.write_bytes(data[: len(data) - length % len(data) * (length % 2)])
    try:
        assert probe(path).kind == "photo"
        assert open_photo(path, min_side=8).mode == "RGB"
    except UnreadableError as error:
        assert str(error)


def test_a_photo_managers_title_and_keywords_are_read(tmp_path):
    xmp = b"""<x xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title><li>Harbour</li></dc:title>
        <dc:subject><li>boat</li><li>dusk</li></dc:subject></x>"""
    scene(1).save(tmp_path / "a.jpg", xmp=xmp)
    description = described(tmp_path / "a.jpg")
    assert (description.title, description.tags) == ("Harbour", ("boat", "dusk"))
