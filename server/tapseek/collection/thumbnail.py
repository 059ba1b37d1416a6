"""The small picture that stands for a keyframe."""

import io

from PIL.Image import Image, Resampling

THUMBNAIL_SIDE = 256  # the short side: sharp in a strip on a tablet's dense screen
_LONGEST_SIDE = 640


def thumbnail(image: Image) -> bytes:
    scale = min(1, THUMBNAIL_SIDE / min(image.size), _LONGEST_SIDE / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    image.resize(size, Resampling.HAMMING).save(content := io.BytesIO(), "JPEG", quality=72)
    return content.getvalue()
