"""The bytes of the demo's photos and text files."""

import io
import json
from datetime import datetime, timedelta

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from tapseek.demo.recipes import Entry, Photo, Video, recipes

_CREDITS_PREFACE = """\
Credits for the Tapseek demo library

The pictures are real. The titles, descriptions, tags, subtitles, times and places are made up for the demo,
and nobody speaks in the videos. The photos were saved again as JPEG. The videos that list photos were made by
cropping them and panning over them. The authors do not endorse Tapseek.
"""


def photo_jpeg(photo: Photo) -> bytes:
    """The picture, with its time and place in EXIF as a phone writes them."""
    latitude, longitude = photo.place
    exif = Image.Exif()
    exif[IFD.Exif] = {
        Base.DateTimeOriginal: photo.taken_at.strftime("%Y:%m:%d %H:%M:%S"),
        Base.OffsetTimeOriginal: photo.taken_at.isoformat()[-len("+00:00") :],
    }
    exif[IFD.GPSInfo] = {
        GPS.GPSLatitudeRef: "N" if latitude >= 0 else "S",
        GPS.GPSLatitude: _degrees_minutes_seconds(latitude),
        GPS.GPSLongitudeRef: "E" if longitude >= 0 else "W",
        GPS.GPSLongitude: _degrees_minutes_seconds(longitude),
    }
    jpeg = io.BytesIO()
    recipes().sources[photo.source].picture().save(jpeg, "JPEG", quality=92, exif=exif)
    return jpeg.getvalue()


def info_json(entry: Entry) -> bytes:
    """The sidecar that yt-dlp would write."""
    info = entry.model_dump(include={"title", "description", "tags"})
    if isinstance(entry, Video):
        info["upload_date"] = entry.uploaded.strftime("%Y%m%d")
    return f"{json.dumps(info, ensure_ascii=False, indent=2)}\n".encode()


def subtitles(video: Video) -> bytes:
    header, decimal_mark = ("WEBVTT\n\n", ".") if video.subtitle_format == "vtt" else ("", ",")
    cues = (
        f"{number}\n{_timestamp(start, decimal_mark)} --> {_timestamp(end, decimal_mark)}\n{text}\n"
        for number, (start, end, text) in enumerate(video.cues, start=1)
    )
    return (header + "\n".join(cues)).encode()


def credits_text() -> bytes:
    """The author and licence of everything in each file."""
    files = {f"{photo.name}.jpg": [photo.source] for photo in recipes().photos}
    files |= {f"{video.name}.mp4": video.sources for video in recipes().videos}
    lines = [_CREDITS_PREFACE]
    for name, keys in files.items():
        lines.append(name)
        for source in (recipes().sources[key] for key in keys):
            lines += [f"  {source.work}, from {source.package}", f"    {source.author}", f"    {source.licence}"]
        lines.append("")
    return "\n".join(lines).encode()


def _degrees_minutes_seconds(angle: float) -> tuple[float, float, float]:
    minutes, seconds = divmod(abs(angle) * 3600, 60)
    return (*divmod(minutes, 60), round(seconds, 2))


def _timestamp(seconds: float, decimal_mark: str) -> str:
    clock = (datetime.min + timedelta(seconds=seconds)).time()
    return clock.isoformat("milliseconds").replace(".", decimal_mark)
