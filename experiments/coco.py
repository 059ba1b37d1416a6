"""The labelled photos that regions are measured on, and the pictures that are derived from them."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from measuring import SHARED

DATA = SHARED / "data" / "coco-287"
OBJECTS, PASTES_OF_EACH = 32, 3

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Photo:
    name: str
    size: tuple[int, int]
    captions: list[str]
    objects: list[tuple[str, Box]]

    def open(self) -> Image.Image:
        return Image.open(DATA / "media" / f"{self.name}.jpg").convert("RGB")

    def share(self, box: Box) -> float:
        return (box[2] - box[0]) * (box[3] - box[1]) / (self.size[0] * self.size[1])

    def largest(self, label: str) -> float:
        """The share of the picture that the label's largest box covers, or 0."""
        return max((self.share(box) for name, box in self.objects if name == label), default=0)


@dataclass(frozen=True)
class Instance:
    """An object in its own photo, and the photos that it is pasted into."""

    label: str
    photo: Photo
    box: Box
    hosts: list[Photo]

    @property
    def outline(self) -> list[tuple[float, float]]:
        """A loop inside the box, as a finger would draw it, in shares of the photo."""
        left, top, right, bottom = np.divide(self.box, self.photo.size * 2)
        turn = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        x, y = left + (right - left) * (1 + np.cos(turn)) / 2, top + (bottom - top) * (1 + np.sin(turn)) / 2
        return list(zip(x.clip(0, 1).tolist(), y.clip(0, 1).tolist(), strict=True))

    @property
    def pasted_names(self) -> list[str]:
        return [f"{self.photo.name}-in-{host.name}" for host in self.hosts]


def photos() -> list[Photo]:
    rows = map(json.loads, (DATA / "labels.jsonl").read_text().splitlines())
    return [
        Photo(r["id"], (r["width"], r["height"]), r["captions"], [(o["label"], tuple(o["xyxy"])) for o in r["objects"]])
        for r in rows
    ]


def labels() -> list[str]:
    return sorted({label for photo in photos() for label, _ in photo.objects} - {"person"})


def instances() -> list[Instance]:
    """One object for each of some labels, each from another photo. No photo is used twice."""
    random = np.random.default_rng(0)
    shuffled = [photos()[at] for at in random.permutation(len(photos()))]
    chosen: dict[str, tuple[Photo, Box]] = {}
    for photo in shuffled:
        for label, box in photo.objects:
            clear = min(box[2] - box[0], box[3] - box[1]) >= 64 and photo.share(box) < 0.3
            if clear and label not in (*chosen, "person") and len(chosen) < OBJECTS:
                chosen[label] = photo, box
                break
    hosts = iter([photo for photo in shuffled if all(photo is not used for used, _ in chosen.values())])
    return [Instance(label, *found, [next(hosts) for _ in range(PASTES_OF_EACH)]) for label, found in chosen.items()]


def write_pasted(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(1)
    for instance in instances():
        for host, name in zip(instance.hosts, instance.pasted_names, strict=True):
            _paste(instance, host.open(), random).save(folder / f"{name}.jpg", quality=88)


def _paste(instance: Instance, host: Image.Image, random: np.random.Generator) -> Image.Image:
    """Masked, relit, warped in perspective, turned, scaled to 2 to 8% of the host, and a fifth covered."""
    crop = instance.photo.open().crop(instance.box)
    crop = ImageEnhance.Contrast(ImageEnhance.Brightness(crop).enhance(random.uniform(0.7, 1.3)))
    tinted = np.asarray(crop.enhance(random.uniform(0.8, 1.2))) * random.uniform(0.9, 1.1, 3)
    piece = Image.fromarray(tinted.clip(0, 255).astype(np.uint8))
    width, height = piece.size
    mask = Image.new("L", piece.size)
    ImageDraw.Draw(mask).ellipse((0, 0, width, height), 255)
    covers = [(0, 0, width / 4, height), (width * 3 / 4, 0, width, height), (0, height * 3 / 4, width, height)]
    ImageDraw.Draw(mask).rectangle(covers[random.integers(3)], 0)
    piece.putalpha(mask.filter(ImageFilter.GaussianBlur(1.5)))

    corners = np.array([(0, 0), (0, 1), (1, 1), (1, 0)]) + random.uniform(-0.12, 0.12, (4, 2))
    piece = piece.transform(
        piece.size, Image.Transform.QUAD, (corners * piece.size).ravel().tolist(), Image.Resampling.BICUBIC
    )
    scale = (random.uniform(0.02, 0.08) * host.width * host.height / (width * height)) ** 0.5
    piece = piece.resize((round(width * scale), round(height * scale)))
    piece = piece.rotate(random.uniform(-20, 20), Image.Resampling.BICUBIC, expand=True)
    at = (random.random(2) * np.maximum(np.subtract(host.size, piece.size), 0)).astype(int)
    host.paste(piece, tuple(at.tolist()), piece)
    return host
