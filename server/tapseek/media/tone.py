"""Brings HDR pictures into the standard range, where they would otherwise look washed out."""

from functools import cache

import av
import numpy as np
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc
from PIL import ImageFilter

HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)  # PQ and HLG
STEPS = 52  # on each axis of the colour cube; 255 divides evenly


@cache
def tone_curve(transfer: int) -> ImageFilter.Color3DLUT:
    """FFmpeg's own mapping from BT.2020 to BT.709, as a table.

    FFmpeg takes a second or two to set it up for each picture size, and phones record every clip in HDR.
    """
    levels = np.linspace(0, 255, STEPS).astype(np.uint8)
    blue, green, red = np.meshgrid(levels, levels, levels, indexing="ij")
    cube = av.VideoFrame.from_ndarray(np.stack([red, green, blue], axis=-1).reshape(STEPS, -1, 3), "rgb24")
    cube.color_trc, cube.color_primaries, cube.color_range = transfer, ColorPrimaries.BT2020, ColorRange.JPEG
    mapped = cube.reformat(dst_color_trc=ColorTrc.BT709, dst_color_primaries=ColorPrimaries.BT709).to_ndarray()
    return ImageFilter.Color3DLUT(STEPS, (mapped.reshape(-1) / 255).astype(np.float32))
