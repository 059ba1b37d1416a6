"""Makers of small videos, recordings and photos for tests."""

from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageDraw, ImageFont

from tapseek.media.discover import discover

SAMPLE_RATE = 16_000

pillow_heif.register_heif_opener()


def scene(seed: int, size=(160, 120)) -> Image.Image:
    """A smooth, colourful picture. Different seeds, turns and mirrorings look nothing alike."""
    blocks = np.random.default_rng(seed).integers(30, 256, (3, 4, 3), dtype=np.uint8)
    return Image.fromarray(blocks).resize(size, Image.Resampling.BICUBIC)


def with_text(image: Image.Image, text: str, height=32, at=(20, 20)) -> Image.Image:
    image = image.copy()
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(height)
    left, top, right, bottom = draw.textbbox(at, text, font)
    draw.rectangle((left - 8, top - 8, right + 8, bottom + 8), "white")
    draw.text(at, text, "black", font)
    return image


def still(image: Image.Image, seconds: float, fps=10) -> list[Image.Image]:
    return [image] * round(seconds * fps)


def panning(seed: int, seconds: float, fps=10, size=(160, 120)) -> list[Image.Image]:
    """One shot in which the view slides sideways, by a tenth of its width each second."""
    pixels = np.asarray(scene(seed, size))
    pixels = np.hstack([pixels, pixels[:, ::-1]])
    shifts = (round(number / fps * size[0] / 10) for number in range(round(seconds * fps)))
    return [Image.fromarray(np.roll(pixels, -shift, axis=1)[:, : size[0]]) for shift in shifts]


def tone(seconds: float, pitch=440.0) -> np.ndarray:
    return (0.3 * np.sin(2 * np.pi * pitch * np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE)).astype(np.float32)


def silence(seconds: float) -> np.ndarray:
    return np.zeros(round(seconds * SAMPLE_RATE), np.float32)


def write_video(
    path: Path,
    frames=(),
    *,
    fps=10,
    codec="libx264",
    sound=None,
    sound_codec="aac",
    sound_start=None,
    start=0.0,
    rotation=0,
    mirrored=False,
    tags=None,
    options=None,
    container_options=None,
) -> Path:
    """Pictures and mono samples at SAMPLE_RATE, in the container that the suffix names. Either may be left out.

    `start` is the first timestamp, and `rotation` counter-clockwise degrees that a player must apply.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    frames = list(frames)
    with av.open(str(path), "w", container_options=container_options or {}) as container:
        container.metadata.update(tags or {})
        if frames:
            video = container.add_stream(codec, fps, options or ({"preset": "veryfast"} if codec == "libx264" else {}))
            video.width, video.height = frames[0].size
            video.pix_fmt = "yuv420p"
            if rotation or mirrored:
                video.set_display_rotation(rotation, hflip=mirrored)
        if sound is not None:
            audio = container.add_stream(sound_codec, 48_000 if frames else SAMPLE_RATE, layout="mono")
        packets = []
        for number, image in enumerate(frames):
            frame = av.VideoFrame.from_image(image)
            frame.pts, frame.time_base = round(start * fps) + number, Fraction(1, fps)
            packets += video.encode(frame)
        if frames:
            packets += video.encode(None)
        if sound is not None:
            frame = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            frame.sample_rate, frame.time_base = SAMPLE_RATE, Fraction(1, SAMPLE_RATE)
            frame.pts = round((start if sound_start is None else sound_start) * SAMPLE_RATE)
            packets += audio.encode(frame) + audio.encode(None)
        container.mux(sorted(packets, key=lambda packet: packet.dts * packet.time_base))
    return path


def write_shots(path: Path, seeds=(1, 2, 3), seconds=2.0, **settings) -> Path:
    """A video of one still scene for each seed."""
    fps = settings.get("fps", 10)
    return write_video(path, [frame for seed in seeds for frame in still(scene(seed), seconds, fps)], **settings)


def write_photo(path: Path, image=None, *, taken_at=None, offset=None, position=None, orientation=None) -> Path:
    """`taken_at` is a datetime, `offset` like "+02:00" and `position` (lat, lon). The pixels are stored as given."""
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    if orientation:
        exif[ExifTags.Base.Orientation] = orientation
    tags = {
        ExifTags.Base.DateTimeOriginal: taken_at and f"{taken_at:%Y:%m:%d %H:%M:%S}",
        ExifTags.Base.OffsetTimeOriginal: offset,
    }
    if taken_at:
        exif[ExifTags.IFD.Exif] = {tag: value for tag, value in tags.items() if value}
    if position:
        lat, lon = position
        exif[ExifTags.IFD.GPSInfo] = {1: "NS"[lat < 0], 2: (abs(lat), 0, 0), 3: "EW"[lon < 0], 4: (abs(lon), 0, 0)}
    (image or scene(0)).save(path, exif=exif.tobytes())
    return path


def difference(first: Image.Image, second: Image.Image) -> float:
    """The mean difference of two pictures out of 255, whatever their sizes."""
    a, b = (np.asarray(image.convert("RGB").resize((32, 32), Image.Resampling.BOX), float) for image in (first, second))
    return float(np.abs(a - b).mean())


def described(path: Path, root: Path | None = None):
    """The Description of one file, found as indexing finds it."""
    from tapseek.media.probe import probe
    from tapseek.media.sidecars import describe

    (file,) = (file for file in discover([root or path.parent]).files if file.path == path)
    return describe(file, probe(path))
