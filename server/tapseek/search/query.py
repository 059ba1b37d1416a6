"""What a searcher asks for: the body of `POST /api/search`."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime, model_validator

Text = Annotated[str, Field(max_length=2000)]
Name = Annotated[str, Field(max_length=200)]
Id = Annotated[int, Field(ge=0, lt=2**31)]
Hour = Annotated[float, Field(ge=0, le=24)]
Share = Annotated[float, Field(ge=0, le=1)]
Point = tuple[Share, Share]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Strategy = Literal["fusion", "keyword", "embedding", "highlight", "intersection", "rerank"]


class Strict(BaseModel):
    """Refuses unknown fields, so that a misspelt one cannot be silently ignored."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)


class Near(Strict):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=180)
    km: float = Field(gt=0)


class Box(Strict):
    """It crosses the date line if `west` is greater than `east`."""

    south: float = Field(ge=-90, le=90)
    west: float = Field(ge=-180, le=180)
    north: float = Field(ge=-90, le=90)
    east: float = Field(ge=-180, le=180)


class Condition(Strict):
    """An item must meet every part that is given, and any one entry of a list. Times are those of the place."""

    after: NaiveDatetime | None = None
    """On the clock of the place of capture, inclusive."""
    before: NaiveDatetime | None = None
    """On the clock of the place of capture, exclusive."""
    near: Near | None = None
    box: Box | None = None
    years: list[Annotated[int, Field(ge=1, le=9999)]] = Field(default=[], max_length=100)
    months: list[Annotated[int, Field(ge=1, le=12)]] = Field(default=[], max_length=12)
    days: list[Annotated[int, Field(ge=-1, le=31)]] = Field(default=[], max_length=32)
    """Of the month; -1 is its last."""
    weekdays: list[Annotated[int, Field(ge=1, le=7)]] = Field(default=[], max_length=7)
    """Monday is 1."""
    hours: list[tuple[Hour, Hour]] = Field(default=[], max_length=24)
    """Ranges such as [6, 11.5], or [22, 5] across midnight."""
    places: list[Name] = Field(default=[], max_length=50)
    """Countries, cities or named places; "Paris, France" gives one within another."""
    same_scene: Id | None = None
    """A keyframe whose scene is wanted, on any day."""
    set_aside: bool | None = None
    """Only the photos that are blurred or covered, or only the others."""


class Filters(Condition):
    any_of: list[Condition] = Field(default=[], max_length=10)
    """At least one of these must be met too."""
    none_of: list[Condition] = Field(default=[], max_length=10)

    @model_validator(mode="after")
    def _dates_are_in_order(self) -> Self:
        conditions: list[Condition] = [self, *self.any_of, *self.none_of]
        if any(one.after and one.before and one.after >= one.before for one in conditions):
            raise ValueError("a range of dates must end after it starts, and its end is not included")
        return self


class Instance(Strict):
    """One view of an object, in a `keyframe` or an uploaded `picture`. With no outline or mask it is all of that."""

    keyframe: Id | None = None
    picture: Name | None = None
    outline: tuple[Point, ...] = Field(default=(), max_length=256)
    """At least three corners around the object, as shares of the width and height."""
    mask: Name | None = None
    """An uploaded picture in which the object is white and the rest black."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.keyframe is None) == (self.picture is None):
            raise ValueError("give either a keyframe or a picture")
        if self.outline and (self.mask or len(self.outline) < 3):
            raise ValueError("give either a mask, or an outline of three points or more")
        return self


class Query(Strict):
    text: Text = ""
    """Plain words. "A, then B" is read as a sequence unless `sequences` is false."""
    concepts: list[Name] = Field(default=[], max_length=50)
    similar_to: Id | None = None
    """A keyframe to find more of."""
    pictures: list[Name] = Field(default=[], max_length=8)
    """Uploaded examples, by the ids that `POST /api/pictures` gave."""
    same_look: bool = False
    """Compare `similar_to` and `pictures` by their colours and edges, and not by what they show."""
    instances: list[Instance] = Field(default=[], max_length=8)
    """Views of one object to find."""
    sketch: list[Annotated[list[Colour | None], Field(min_length=1, max_length=64)]] = Field(default=[], max_length=64)
    """Rows of colours such as "#3570c9" over the whole picture, with null where nothing is painted."""
    then: list[Text] = Field(default=[], max_length=5)
    """Later steps of a sequence. One with a gap, such as "a flight three days earlier", is timed from the first."""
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
    read_filters: bool = True
    """Whether dates and places in the text become filters."""
    literal: list[Name] = Field(default=[], max_length=50)
    """Labels from the reply's `understood`, whose words are to stay plain words."""
    taught: list[Name] = Field(default=[], max_length=8)
    """Events that have been taught."""
    strategy: Strategy = "fusion"
    """The others are for experiments."""
    annotations: Literal["automatic", "manual", "fused"] = "fused"
    """For experiments: "automatic" leaves out people's labels, and "manual" the keyword strategy's concepts."""
    group: Literal["auto", "item", "shot"] = "auto"
    """A result for each item, or for each shot. "auto" gives one for each video, and for each event of dated photos."""
    limit: int | None = Field(default=None, ge=1, le=1000)
    """100 by default, and 50 when `similar_to` is given."""
    offset: Id = 0

    @model_validator(mode="after")
    def _check_sketch(self) -> Self:
        if self.sketch and (len(set(map(len, self.sketch))) > 1 or not any(map(any, self.sketch))):
            raise ValueError("a sketch needs rows of one length, and at least one colour")
        return self
