"""Pictures on which an encoder's 8-bit ranges are measured."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import av
from PIL import Image

from tapseek.demo.pans import render_view
from tapseek.demo.recipes import recipes

_CLIP_FRAME_STEP = 25


def calibration_pictures() -> list[Image.Image]:
    """The demo's photos, a view from each pan and frames of the clip: RGB, and the same on every call."""
    sources = recipes().sources
    pictures = [sources[photo.source].picture() for photo in recipes().photos]
    for video in recipes().videos:
        pictures += [render_view(sources[pan.source].picture(), pan.end) for pan in video.pans]
        if video.clip:
            pictures += _clip_frames(sources[video.clip].path())
    return pictures


def _clip_frames(path: Path) -> Iterator[Image.Image]:
    with av.open(str(path)) as container:
        for frame in islice(container.decode(video=0), 0, None, _CLIP_FRAME_STEP):
            yield frame.to_image()
