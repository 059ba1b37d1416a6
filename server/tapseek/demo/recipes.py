"""What the demo library holds, as described in library.toml."""

import tomllib
from datetime import date
from functools import cache
from importlib import metadata, resources
from pathlib import Path
from typing import Literal

from PIL import Image
from pydantic import AwareDatetime, BaseModel

from tapseek.errors import TapseekError

# The centre of a view and its width, as shares of the picture's size.
View = tuple[float, float, float]


class Source(BaseModel, extra="forbid"):
    """A file that ships in another package, with its credit."""

    package: str
    file: str
    work: str
    author: str
    licence: str

    def path(self) -> Path:
        """Find the file without importing its package, which would be slow."""
        try:
            path = Path(str(metadata.distribution(self.package).locate_file(self.file)))
        except metadata.PackageNotFoundError:
            path = None
        if path is None or not path.is_file():
            raise TapseekError(
                f"The demo needs {self.file} from the package {self.package}, and it is not installed. "
                f"Run: pip install --force-reinstall --no-deps {self.package}"
            )
        return path

    def picture(self) -> Image.Image:
        with Image.open(self.path()) as image:
            return image.convert("RGB")


class Entry(BaseModel, extra="forbid"):
    name: str
    title: str
    description: str
    tags: list[str]


class Photo(Entry):
    source: str
    taken_at: AwareDatetime
    place: tuple[float, float]  # latitude and longitude


class Pan(BaseModel, extra="forbid"):
    """One shot: a slow move over a photo."""

    source: str
    seconds: int
    start: View
    end: View


class Video(Entry):
    """A real clip, or else a run of pans."""

    uploaded: date
    clip: str | None = None
    pans: list[Pan] = []
    subtitle_format: Literal["srt", "vtt"]
    cues: list[tuple[float, float, str]]

    @property
    def sources(self) -> list[str]:
        return [self.clip] if self.clip else [pan.source for pan in self.pans]


class Recipes(BaseModel, extra="forbid"):
    sources: dict[str, Source]
    photos: list[Photo]
    videos: list[Video]


@cache
def recipes() -> Recipes:
    text = resources.files(__package__).joinpath("library.toml").read_text(encoding="utf-8")
    return Recipes.model_validate(tomllib.loads(text))
