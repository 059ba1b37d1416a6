"""What a searcher asks for: the body of `POST /api/search`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime

Text = Annotated[str, Field(max_length=2000)]
Name = Annotated[str, Field(max_length=200)]
Id = Annotated[int, Field(ge=0, lt=2**31)]


class Strict(BaseModel):
    """Refuses unknown fields, so that a misspelt one cannot be silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


class Near(Strict):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)
    km: float = Field(gt=0)


class Filters(Strict):
    after: NaiveDatetime | None = None
    """On the clock of the place of capture, inclusive."""
    before: NaiveDatetime | None = None
    """On the clock of the place of capture, exclusive."""
    near: Near | None = None


class Query(Strict):
    text: Text = ""
    """Plain words. "A, then B" is read as a sequence unless `sequences` is false."""
    concepts: list[Name] = Field(default=[], max_length=50)
    similar_to: Id | None = None
    """A keyframe to find more of."""
    pictures: list[Name] = Field(default=[], max_length=8)
    """Uploaded examples, by the ids that `POST /api/pictures` gave."""
    then: list[Text] = Field(default=[], max_length=5)
    """Later steps of a sequence."""
    sequences: bool = True
    like: list[Id] = Field(default=[], max_length=50)
    """Keyframes marked "more like this"."""
    unlike: list[Id] = Field(default=[], max_length=50)
    """Keyframes marked "less like this"."""
    seen: list[Id] = Field(default=[], max_length=500)
    """Keyframes that were on screen when the likes were given, oldest first."""
    hide: list[Id] = Field(default=[], max_length=5000)
    """Items that are ruled out, by `id`."""
    filters: Filters = Filters()
    group: Literal["auto", "item", "shot"] = "auto"
    """A result for each item, or for each shot. "auto" gives a result for each video."""
    limit: int | None = Field(default=None, ge=1, le=1000)
    """100 by default, and 50 when `similar_to` is given."""
    offset: Id = 0
