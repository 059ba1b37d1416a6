"""The settings that shape a collection's rankings. Users edit them in settings.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tapseek.errors import TapseekError, explain
from tapseek.media.text_files import read_text

WeightingModel = Literal["TF_IDF", "BM25", "PL2"]
Weight = Annotated[float, Field(ge=0, le=100)]

TEMPLATE = Path(__file__).with_name("settings.toml")


class Weights(BaseModel):
    """Each list's weight in CombSUM when it matches the whole query."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    visual: Weight = 1.0
    second: Weight = 0.25
    metadata: Weight = 1.1
    speech: Weight = 1.0
    screen: Weight = 0.9
    phonetic: Weight = 0.9
    concept: Weight = 0.5
    similar: Weight = 1.0
    feedback: Weight = 1.0
    label: Weight = 0.6
    taught: Weight = 1.0
    region: Weight = 3.0
    instance: Weight = 1.0
    sketch: Weight = 1.0


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    text_engine: Literal["auto", "terrier", "builtin"] = "auto"
    weighting_model: WeightingModel = "TF_IDF"
    vectors: Literal["auto", "exact", "annoy"] = "auto"
    second_model: str = ""
    hubness: float = Field(default=0.9, ge=0, le=2)
    context: float = Field(default=0.4, ge=0, le=1)
    event_cut: float = Field(default=1.5, ge=0, le=10)
    highlight: bool = False
    map_tiles: str = Field(default="", pattern=r"^(https?://[A-Za-z0-9.-]+(:\d+)?/\S*\{z\}\S*)?$")
    image_search: Literal["off", "commons", "openverse"] = "off"
    image_search_contact: str = Field(default="", pattern=r"^[!-~]{0,200}$")
    weights: Weights = Weights()
    examples: tuple[str, ...] = ()
    concepts: dict[str, str] = {}

    @property
    def text_vectors(self) -> str:
        """Annoy finds too few neighbours of a probe that is not a picture, so it serves similarity alone."""
        return "auto" if self.vectors == "annoy" else self.vectors


def read_settings(path: Path) -> Settings:
    try:
        return Settings.model_validate(tomllib.loads(read_text(path)))
    except ValidationError as error:
        raise TapseekError(f"{path}: {explain(error)}") from None
    except (tomllib.TOMLDecodeError, TapseekError) as error:
        raise TapseekError(f"{path}: {error}") from None


def change_settings(path: Path, **changes: object) -> None:
    """Set top-level values, keeping the user's comments and layout."""
    import tomlkit

    from tapseek.collection.arrays import replace_file

    document = tomlkit.parse(read_text(path))
    if any(document.get(key) != value for key, value in changes.items()):
        document.update(changes)
        replace_file(path, tomlkit.dumps(document).encode())
