"""Short videos made by moving slowly over photos."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import av
from PIL import Image

from tapseek.demo.recipes import Pan, View, recipes

WIDTH, HEIGHT = 640, 360
FRAME_RATE = 20


def render_view(picture: Image.Image, view: View) -> Image.Image:
    """Cut one video frame from a picture. A view that reaches over an edge is moved back inside."""
    x, y, share = view
    width = share * picture.width
    height = width * HEIGHT / WIDTH
    left = min(max(x * picture.width - width / 2, 0), picture.width - width)
    top = min(max(y * picture.height - height / 2, 0), picture.height - height)
    return picture.resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR, box=(left, top, left + width, top + height))


def write_pans(pans: Sequence[Pan], path: Path) -> None:
    """Write a silent H.264 MP4 with a cut between the pans."""
    # A fixed thread count gives the same bytes, and so the same item, on any number of cores.
    options = {"preset": "veryfast", "crf": "22", "g": str(FRAME_RATE), "threads": "1"}
    with av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", rate=FRAME_RATE, options=options)
        stream.width, stream.height, stream.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        for pan in pans:
            for frame in _frames(pan):
                container.mux(stream.encode(av.VideoFrame.from_image(frame)))
        container.mux(stream.encode())


def _frames(pan: Pan) -> Iterator[Image.Image]:
    picture = recipes().sources[pan.source].picture()
    count = pan.seconds * FRAME_RATE
    for number in range(count):
        x, y, share = (start + (end - start) * number / count for start, end in zip(pan.start, pan.end, strict=True))
        yield render_view(picture, (x, y, share))
