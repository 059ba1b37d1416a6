"""Makes a decoded frame look as a player shows it: upright, with square pixels, in standard dynamic range."""

from typing import Any

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter
from PIL import Image

from tapseek.media.photo import reduced_size

_Turn = Image.Transpose
# By the signs of a, b, c and d in the display matrix, which sends (x, y) to (ax + cy, bx + dy).
_TURNS = {
    (-1, 0, 0, 1): _Turn.FLIP_LEFT_RIGHT,
    (1, 0, 0, -1): _Turn.FLIP_TOP_BOTTOM,
    (-1, 0, 0, -1): _Turn.ROTATE_180,
    (0, 1, -1, 0): _Turn.ROTATE_270,
    (0, -1, 1, 0): _Turn.ROTATE_90,
    (0, 1, 1, 0): _Turn.TRANSPOSE,
    (0, -1, -1, 0): _Turn.TRANSVERSE,
}
_SIDEWAYS = (_Turn.ROTATE_90, _Turn.ROTATE_270, _Turn.TRANSPOSE, _Turn.TRANSVERSE)
_MIRRORED = (_Turn.FLIP_LEFT_RIGHT, _Turn.FLIP_TOP_BOTTOM, _Turn.TRANSPOSE, _Turn.TRANSVERSE)
MAX_PIXEL_ASPECT = 8


class Display:
    """How one video stream is shown, learnt from its first frame."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        aspect = float(stream.sample_aspect_ratio or 1)
        if not 1 / MAX_PIXEL_ASPECT <= aspect <= MAX_PIXEL_ASPECT:
            aspect = 1
        self._unturned_size = max(1, round(first.width * aspect)), first.height
        self.turn = _turn(first)
        self.is_mirrored = self.turn in _MIRRORED
        self.is_interlaced = bool(first.interlaced_frame)
        self.is_hdr = first.color_trc in (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
        self.size = self._unturned_size[::-1] if self.turn in _SIDEWAYS else self._unturned_size
        # Kept, because setting up the tone curve takes about a second.
        self._reformatter = VideoReformatter()
        self._field_picker = VideoReformatter()

    def image(self, frame: av.VideoFrame, min_side: int | None) -> Image.Image:
        """The frame as shown, with its short side reduced to `min_side`."""
        rgb = self._converted(frame, reduced_size(self._unturned_size, min_side), "rgb24")
        return self._turned(rgb.to_ndarray())

    def even_size(self, min_side: int) -> tuple[int, int]:
        """The size of what `yuv` gives. H.264 needs even sides."""
        width, height = reduced_size(self.size, min_side)
        return max(2, width - width % 2), max(2, height - height % 2)

    def yuv(self, frame: av.VideoFrame, min_side: int) -> av.VideoFrame:
        """Like `image`, for an encoder: a new frame in 8-bit 4:2:0 with BT.709 colours."""
        width, height = self.even_size(min_side)
        size = (height, width) if self.turn in _SIDEWAYS else (width, height)
        packed = self._converted(frame, size, "yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG").to_ndarray()
        if self.turn is not None:
            planes = packed[: size[1]], *packed[size[1] :].reshape(2, size[1] // 2, size[0] // 2)
            packed = np.concatenate([np.ravel(self._turned(plane)) for plane in planes]).reshape(-1, width)
        # Building it anew also sheds the rotation and HDR notes, which the encoder would pass on.
        return av.VideoFrame.from_ndarray(packed, "yuv420p")

    def _converted(self, frame: av.VideoFrame, size: tuple[int, int], layout: str, **colours: Any) -> av.VideoFrame:
        if frame.interlaced_frame:  # one field alone has no combs
            frame = self._field_picker.reformat(frame, height=frame.height // 2, interpolation="POINT", threads=1)
        if self.is_hdr:
            colours |= {"dst_color_trc": ColorTrc.BT709, "dst_color_primaries": ColorPrimaries.BT709}
        return self._reformatter.reformat(frame, *size, layout, interpolation="BICUBIC", threads=1, **colours)

    def _turned(self, pixels: np.ndarray) -> Image.Image:
        image = Image.fromarray(pixels)
        return image if self.turn is None else image.transpose(self.turn)


def _turn(frame: av.VideoFrame) -> Image.Transpose | None:
    data = frame.side_data.get("DISPLAYMATRIX")
    if data is None:
        return None
    matrix = np.frombuffer(bytes(data), np.int32)[[0, 1, 3, 4]].astype(float)
    a, b, c, d = (int(value) for value in np.rint(matrix / max(np.abs(matrix).max(), 1)))
    return _TURNS.get((a, b, c, d))
