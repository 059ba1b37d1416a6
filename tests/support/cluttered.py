"""A few of the demo's photos, two of them with a small cat pasted into a corner."""

import tapseek
from tapseek.demo.recipes import recipes

CAT_AT = (0.76, 0.68, 0.99, 0.99)  # within the last cell of the grid


def picture(source):
    return recipes().sources[source].picture().convert("RGB").resize((800, 600))


def cluttered_collection(folder):
    media = folder / "media"
    media.mkdir()
    for source in ("cat", "coffee", "astronaut", "rocket", "motorcycle", "flower", "pagoda"):
        picture(source).save(media / f"{source}.jpg")
    left, top, right, bottom = (round(share * side) for share, side in zip(CAT_AT, (800, 600) * 2, strict=True))
    for source in ("rocket", "motorcycle"):
        host = picture(source)
        host.paste(picture("cat").crop((80, 0, 680, 600)).resize((right - left, bottom - top)), (left, top))
        host.save(media / f"{source}-too.jpg")
    tapseek.index(media, folder / "collection", model="fast", stages=["visual", "regions"])
    return folder / "collection"
