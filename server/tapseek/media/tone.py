"""Brings HDR pictures into the standard range, where they would otherwise look washed out.

FFmpeg's own conversion clips the sky to white, and takes a second or two to set up for each clip.
The transfer functions are those of ITU-R BT.2100.
"""

from functools import cache

import numpy as np
from av.video.reformatter import ColorTrc
from PIL import ImageFilter

HDR_TRANSFERS = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)  # PQ and HLG
STEPS = 33  # on each axis of the colour cube
REFERENCE_WHITE = 203.0  # cd/m², a white page in HDR
HLG_PEAK = 1000.0  # cd/m²
KNEE = 0.4  # share of white up to which light is left as it is

_BT2020_LUMINANCE = np.array([0.2627, 0.6780, 0.0593])
_BT2020_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])


@cache
def tone_curve(transfer: int) -> ImageFilter.Color3DLUT:
    """A filter from BT.2020 signals with this transfer function to sRGB."""
    blue, green, red = np.meshgrid(*[np.linspace(0, 1, STEPS)] * 3, indexing="ij")
    signal = np.stack([red, green, blue], axis=-1).reshape(-1, 3)
    light = (_pq_light(signal) if transfer == ColorTrc.SMPTE2084 else _hlg_light(signal)) / REFERENCE_WHITE
    light = (light @ _BT2020_TO_BT709.T).clip(0)
    # Highlights approach white without reaching it, and lose colour on the way as they do on film.
    excess = (light - KNEE).clip(0) / (1 - KNEE)
    light = light.clip(0, KNEE) + (1 - KNEE) * excess / (1 + excess)
    return ImageFilter.Color3DLUT(STEPS, (light ** (1 / 2.2)).astype(np.float32).ravel())


def _pq_light(signal: np.ndarray) -> np.ndarray:
    root = signal ** (1 / 78.84375)
    return 10_000 * ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)


def _hlg_light(signal: np.ndarray) -> np.ndarray:
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return HLG_PEAK * scene * (scene @ _BT2020_LUMINANCE)[:, None] ** 0.2
