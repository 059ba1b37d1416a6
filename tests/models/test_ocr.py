import pytest
from PIL import Image

from support.media import scene, with_text
from tapseek.models.ocr import ScreenReader


@pytest.fixture(scope="module")
def reader():
    return ScreenReader(threads=2)


@pytest.mark.parametrize(("size", "height"), [((320, 224), 20), ((1280, 720), 28), ((720, 1280), 40)])
def test_signs_and_plates_are_read_from_top_to_bottom(reader, size, height):
    image = with_text(with_text(scene(1, size), "KX19 4TB", height, (30, 150)), "Old Harbour", height)
    assert reader.read(image) == "Old Harbour\nKX19 4TB"


def test_the_gate_stops_a_picture_without_text(reader):
    assert not reader.may_show_text(Image.new("RGB", (1280, 720), "skyblue"))
    assert reader.read(scene(2, (1280, 720))) == ""


@pytest.mark.parametrize("size", [(1, 1), (20_000, 3), (3, 20_000)])
def test_a_picture_of_any_shape_is_safe(reader, size):
    assert reader.read(Image.new("RGB", size)) == reader.read_closely(Image.new("RGB", size)) == ""
