"""Blur, cover, sideways and object detection on COCO photos: python experiments/lifelog/photos.py"""

import json

import click
import numpy as np
from PIL import Image, ImageFilter
from scipy.ndimage import uniform_filter1d
from trials import SHARED, precision_recall, print_table

from tapseek.media.flaws import SIDE, flaw_of
from tapseek.media.photo import open_photo
from tapseek.models.detector import SHORT_SIDE, Detector
from tapseek.models.encoder import ImageEncoder, cores
from tapseek.models.upright import Uprighter

USED_FOR_TUNING = 100  # the first photos, on which the margin for turning was chosen
SPOILERS = {
    "As taken": lambda photo: photo,
    "Out of focus": lambda photo: photo.filter(ImageFilter.GaussianBlur(3)),
    "Smeared by motion": lambda photo: Image.fromarray(uniform_filter1d(np.asarray(photo), 21, axis=1)),
    "Covered": lambda photo: photo.point(lambda level: level // 16),
}


@click.command()
@click.option("--model", default="default", show_default=True)
@click.option("--photos", "count", default=187, show_default=True, help="How many to turn.")
@click.option("--detect", default=0, help="How many to run the object detector on.")
def main(model: str, count: int, detect: int) -> None:
    folder = SHARED / "data" / "coco-287"
    rows = sorted(map(json.loads, (folder / "labels.jsonl").read_text().splitlines()), key=lambda row: row["id"])
    paths = [folder / "media" / f"{row['id']}.jpg" for row in rows]
    photos = [open_photo(path, min_side=SIDE) for path in paths]
    flagged = {name: [sum(bool(flaw_of(spoil(photo))) for photo in photos)] for name, spoil in SPOILERS.items()}
    print_table(f"{len(photos)} photos", ["", "Set aside"], flagged)

    encoder, turned = ImageEncoder(model), {}
    uprighter, photos = Uprighter(encoder), photos[USED_FOR_TUNING:][:count]
    for name, angles in (("Upright", [0]), ("Sideways", [90, 270])):
        angles = np.resize(angles, len(photos))
        given = [photo.rotate(angle, expand=True) for photo, angle in zip(photos, angles, strict=True)]
        turns = np.array(list(map(uprighter.turn_of, given, encoder.embed(given))))
        right = (angles + turns) % 360 == 0
        turned[name] = [np.sum(turns == 0), np.sum(right & (turns != 0)), np.sum(~right & (turns != 0))]
    print_table(f"{len(photos)} photos", ["", "Left alone", "Turned upright", "Turned wrongly"], turned)

    if detect:
        detector = Detector(cores())
        found = [detector.detect(open_photo(path, min_side=SHORT_SIDE)).count("person") for path in paths[:detect]]
        true = [sum(one["label"] == "person" for one in row["objects"]) for row in rows[:detect]]
        people = precision_recall(int(np.minimum(found, true).sum()), sum(found), sum(true))
        exact = float(np.mean(np.equal(found, true)))
        print_table(f"{detect} photos", ["", "Precision", "Recall", "F1", "Exact count"], {"People": [*people, exact]})


if __name__ == "__main__":
    main()
