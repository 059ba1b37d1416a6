"""Makes a decoded frame look as a player shows it: upright, with square pixels, in standard dynamic range."""

import av
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from PIL import Image

from tapseek.media.photo import reduced_size
from tapseek.media.tone import HDR_TRANSFERS, tone_curve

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
        unturned = max(1, round(first.width * aspect)), first.height
        self.turn = _turn(first)
        self.is_mirrored = self.turn in _MIRRORED
        self.is_interlaced = bool(first.interlaced_frame)
        self._transfer = first.color_trc
        self.is_hdr = self._transfer in HDR_TRANSFERS
        self.size = unturned[::-1] if self.turn in _SIDEWAYS else unturned
        self._to_rgb, self._to_yuv, self._to_field = VideoReformatter(), VideoReformatter(), VideoReformatter()

    def image(self, frame: av.VideoFrame, min_side: int | None) -> Image.Image:
        """The frame as shown, with its short side reduced to `min_side`."""
        return self._image(frame, reduced_size(self.size, min_side))

    def even_size(self, min_side: int) -> tuple[int, int]:
        """The size of what `yuv` gives. H.264 needs even sides."""
        width, height = reduced_size(self.size, min_side)
        return max(2, width - width % 2), max(2, height - height % 2)

    def yuv(self, frame: av.VideoFrame, min_side: int) -> av.VideoFrame:
        """Like `image`, for an encoder: a new frame in 8-bit 4:2:0 with BT.709 colours."""
        size = self.even_size(min_side)
        if self.is_hdr or self.turn is not None or frame.interlaced_frame:
            frame = av.VideoFrame.from_ndarray(np.asarray(self._image(frame, size)), "rgb24")
        converted = self._to_yuv.reformat(
            frame, *size, "yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range="MPEG", threads=1
        )
        # Building it anew sheds the source's side data, such as captions, which the encoder would pass on.
        return av.VideoFrame.from_ndarray(converted.to_ndarray(), "yuv420p")

    def _image(self, frame: av.VideoFrame, size: tuple[int, int]) -> Image.Image:
        width, height = size[::-1] if self.turn in _SIDEWAYS else size
        if frame.interlaced_frame:  # one field alone has no combs
            frame = self._to_field.reformat(frame, height=frame.height // 2, interpolation="POINT", threads=1)
        rgb = self._to_rgb.reformat(frame, width, height, "rgb24", interpolation="BICUBIC", threads=1)
        image = Image.fromarray(rgb.to_ndarray())
        if self.is_hdr:
            image = image.filter(tone_curve(self._transfer))
        return image if self.turn is None else image.transpose(self.turn)


def _turn(frame: av.VideoFrame) -> Image.Transpose | None:
    data = frame.side_data.get("DISPLAYMATRIX")
    if data is None:
        return None
    matrix = np.frombuffer(bytes(data), np.int32)[[0, 1, 3, 4]].astype(float)
    a, b, c, d = (int(value) for value in np.rint(matrix / max(np.abs(matrix).max(), 1)))
    return _TURNS.get((a, b, c, d))
