"""Photos: their upright pixels, and what their Exif and XMP say."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pillow_heif
from defusedxml import ElementTree
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from tapseek.errors import UnreadableError
from tapseek.media.capture import make_capture, parse_moment
from tapseek.media.records import Capture, Description, Facts

MAX_PIXELS = 120_000_000  # a 108-megapixel phone photo fits
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "GIF", "BMP")  # some of Pillow's others start programs
SHOWN_BY_BROWSERS = ("JPEG", "MPO", "PNG", "GIF", "WEBP")

_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_TOO_LARGE = f"it has more than {MAX_PIXELS // 1_000_000} million pixels; save a smaller copy"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def open_photo(source: Path | BinaryIO, *, min_side: int | None = None) -> Image.Image:
    """The upright RGB picture, without metadata. With `min_side`, its short side is reduced to that."""
    with _opened(source) as photo:
        size = reduced_size(photo.size, min_side)
        photo.draft(None, size)  # JPEG then decodes at a half, a quarter or an eighth of the size
        photo.load()
        size = reduced_size(photo.size, min_side)
        image = _eight_bit(photo).resize(size, Image.Resampling.BICUBIC, reducing_gap=3)
        image = _in_srgb(image, photo.info.get("icc_profile"))
        if (turn := _UPRIGHT.get(_orientation(photo))) is not None:
            image = image.transpose(turn)
        image.info = {}
        return image


def reduced_size(size: tuple[int, int], min_side: int | None) -> tuple[int, int]:
    """The size with its short side brought down to `min_side`. Nothing is enlarged."""
    scale = 1.0 if min_side is None else min(1.0, min_side / min(size))
    return round(size[0] * scale), round(size[1] * scale)


def probe_photo(path: Path) -> Facts:
    with _opened(path) as photo:
        width, height = photo.size
        orientation = _orientation(photo)
        if orientation >= 5 and photo.format != "TIFF":  # Pillow gives a TIFF's size already turned
            width, height = height, width
        # Browsers agree on the orientation tag only in JPEG.
        playable = photo.format in SHOWN_BY_BROWSERS and (orientation == 1 or photo.format in ("JPEG", "MPO"))
        return Facts("photo", width, height, capture=_capture(photo), playable=playable)


def has_orientation(path: Path) -> bool:
    """Whether the file says which way is up."""
    with _opened(path) as photo:
        return _tag(photo, ExifTags.Base.Orientation) in range(1, 9)


def photo_words(path: Path) -> Description:
    """The title, caption and keywords that a photo manager wrote into the file."""
    with _opened(path) as photo:
        xmp = photo.info.get("xmp")
    try:
        root = ElementTree.fromstring(xmp.rstrip(b"\0 ") if isinstance(xmp, bytes) else "<none/>")
    except (ElementTree.ParseError, ValueError, LookupError):
        return Description()
    titles, captions, keywords = (
        [text.strip() for element in root.iter(_DUBLIN_CORE + name) for text in element.itertext() if text.strip()]
        for name in ("title", "description", "subject")
    )
    return Description(" ".join(titles[:1]), " ".join(captions[:1]), tuple(keywords))


@contextmanager
def _opened(source: Path | BinaryIO) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(source, formats=FORMATS) as photo:
            if photo.width * photo.height > MAX_PIXELS:
                raise UnreadableError(_TOO_LARGE)
            yield photo
    except Image.DecompressionBombError as error:
        raise UnreadableError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise UnreadableError("it is not a JPEG, PNG, WebP, TIFF, HEIC, AVIF, GIF or BMP picture") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, LookupError, TypeError) as error:
        raise UnreadableError(getattr(error, "strerror", None) or f"the picture is damaged ({error})") from error


def _tag(photo: Image.Image, tag: int, directory: int | None = None) -> Any:
    """Pillow parses a tag when it is asked for. A broken one must cost neither the picture nor the other tags."""
    with suppress(SyntaxError, ValueError, TypeError, LookupError):
        exif = photo.getexif()
        return (exif.get_ifd(directory) if directory else exif).get(tag)
    return None


def _orientation(photo: Image.Image) -> int:
    value = _tag(photo, ExifTags.Base.Orientation)
    return value if isinstance(value, int) and value in _UPRIGHT else 1


def _eight_bit(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I") or photo.mode == "F":  # converting would clip these to white
        values = np.nan_to_num(np.asarray(photo, np.float32))
        return Image.fromarray((values.clip(0) * (255 / max(float(values.max()), 1e-6))).astype(np.uint8))
    if photo.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", photo.size, "white"), photo.convert("RGBA")).convert("RGB")
    return photo if photo.mode in ("RGB", "L", "CMYK") else photo.convert("RGB")


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and image.mode != "L" and b"sRGB" not in profile:
        with suppress(ImageCms.PyCMSError, OSError):
            srgb = ImageCms.createProfile("sRGB")
            return ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB") or image
    return image.convert("RGB")


def _capture(photo: Image.Image) -> Capture:
    def text(tag: int) -> str:
        return str(_tag(photo, tag, ExifTags.IFD.Exif) or _tag(photo, tag) or "").strip("\0 ")

    gps = partial(_tag, photo, directory=ExifTags.IFD.GPSInfo)
    moment = None
    for time_tag, offset_tag in (
        (ExifTags.Base.DateTimeOriginal, ExifTags.Base.OffsetTimeOriginal),
        (ExifTags.Base.DateTimeDigitized, ExifTags.Base.OffsetTimeDigitized),
    ):
        time, offset = text(time_tag), text(offset_tag)
        moment = moment or parse_moment(time + offset) or parse_moment(time)
    lat = _degrees(gps(ExifTags.GPS.GPSLatitude), gps(ExifTags.GPS.GPSLatitudeRef))
    lon = _degrees(gps(ExifTags.GPS.GPSLongitude), gps(ExifTags.GPS.GPSLongitudeRef))
    return make_capture(moment, lat, lon)


def _degrees(parts: Any, hemisphere: Any) -> float | None:
    try:
        degrees, minutes, seconds = (float(part) for part in parts)
    except (TypeError, ValueError, ZeroDivisionError):
        return None
    sign = -1 if str(hemisphere).upper().startswith(("S", "W")) else 1
    return round(sign * (degrees + minutes / 60 + seconds / 3600), 7)
