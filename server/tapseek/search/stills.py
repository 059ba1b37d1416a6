"""A keyframe's picture at a size that small things can be circled in."""

import io

from PIL import Image

from tapseek.collection.generation import Generation
from tapseek.errors import UnreadableError

SHORT_SIDE = 720


def keyframe_picture(generation: Generation, keyframe: int) -> Image.Image:
    """From the media file, or from the thumbnail if that is out of reach."""
    from tapseek.media.keyframes import frames_at
    from tapseek.media.probe import probe

    thumbnail = generation.thumbnail(keyframe)
    item_id, time = generation.locate(keyframe)
    item = generation.item(item_id)
    try:
        (picture,) = frames_at(item.path, probe(item.path), [time], min_side=SHORT_SIDE)
    except UnreadableError:
        return Image.open(io.BytesIO(thumbnail)).convert("RGB")
    return picture.rotate(item.turn, expand=True)
