"""What a search gives back. The command line, Python and HTTP all return these shapes."""

from typing import NotRequired

from typing_extensions import TypedDict

from tapseek.media.records import Kind


class KeyframeView(TypedDict):
    id: int
    time: float | None  # seconds into the recording; null for a photo
    thumbnail: str | None  # an address; null for sound alone
    item_id: NotRequired[int]  # for a photo, and for a step that lies in another item than its result's
    taken_at: NotRequired[str]  # for a step that is a dated photo


class Reason(TypedDict):
    """One source's part in a result's score."""

    source: str  # metadata, speech, phonetic, screen, concept, visual, similar, feedback, label, taught, gap...
    share: float
    text: NotRequired[str]  # the matching words in their context, or a concept's name
    highlights: NotRequired[list[tuple[int, int]]]  # [start, end) in code points of `text`
    region: NotRequired[list[float]]  # the patch that matched: left, top, right and bottom, as shares of the picture


class EventView(TypedDict):
    first: str  # the time of its first photo
    last: str
    place: str
    item_ids: list[int]  # of `members`


class Result(TypedDict):
    id: int  # of the best item
    item: str
    members: list[str]
    kind: Kind
    title: str
    description: str
    width: int | None
    height: int | None
    duration: float | None
    taken_at: str | None
    start: float | None  # of the best shot or matching sequence, in seconds
    end: float | None
    score: float
    keyframes: list[KeyframeView]  # the best, then the rest in time order
    steps: NotRequired[list[KeyframeView | None]]  # for a sequence; null where a step is missing
    event: NotRequired[EventView]  # for dated photos, unless they were asked for one by one
    outside: NotRequired[bool]  # of the filters in `understood`; such results follow all the others
    unconfirmed: NotRequired[bool]  # it lacks the time or the place that those filters ask about
    why: list[Reason]


class Understood(TypedDict):
    """A filter that was read from the words."""

    kind: str  # country, city, place, year, month, day, dates, weekday, time or clock
    label: str
    applied: bool  # false if nothing would have passed it


class Reply(TypedDict):
    results: list[Result]
    total: int  # an estimate, where events have yet to be cut
    inside: int  # how many of those come before the first that is `outside`
    offset: int
    steps: list[str]  # the text as it was read, one entry for each step
    understood: list[Understood]
    generation: int
    timings: dict[str, float]  # milliseconds for each stage


class CueView(TypedDict):
    start: float
    end: float
    text: str


class Neighbour(TypedDict):
    id: int
    keyframe: KeyframeView


class Details(TypedDict):
    """All that the player and the photo viewer show."""

    id: int
    item: str
    kind: Kind
    title: str
    description: str
    path: str  # below the folder that was indexed
    width: int | None
    height: int | None
    duration: float | None
    taken_at: str | None
    lat: float | None
    lon: float | None
    place: str  # such as "Home, Dublin, Ireland"; it may be empty
    keyframes: list[KeyframeView]  # all of them, in time order
    transcript: list[CueView]
    previous: Neighbour | None  # photos only
    next: Neighbour | None
    media: str  # the address of a form that tablets can show
    original: str


class Summary(TypedDict):
    name: str
    uid: str
    generation: int
    finished: bool  # false while indexing is under way
    items: int
    keyframes: int
    concepts: list[str]  # the taught ones first
    taught_concepts: list[str]
    image_search: str  # the outside service that gives example pictures, or "off"
    examples: list[str]  # queries to try
    days: int  # that have photos
    placed: bool  # whether anything has a position
    taught: list[str]  # events
    map_tiles: str  # a tile server's address pattern; empty for the built-in outline


class Suggestion(TypedDict):
    text: str  # the whole query with its last word completed, or a concept's name
    concept: bool


class DayPhoto(TypedDict):
    keyframe: KeyframeView
    taken_at: str
    shot: int  # shared by a run of near-identical photos
    flaw: str | None  # blurred or covered


class DayEvent(TypedDict):
    place: str
    photos: list[DayPhoto]


class Day(TypedDict):
    date: str
    focus: int  # the keyframe that was asked for, or the nearest to the time
    events: list[DayEvent]
    labels: list[dict[str, str]]  # activity, start and end
    previous: int | None  # the last keyframe of the day before that has photos
    next: int | None


class PlaceCount(TypedDict):
    path: list[str]  # country, then city, then name, as far as they go
    items: int


class MapPoint(TypedDict):
    lat: float
    lon: float
    count: int
    place: str
    thumbnail: str | None


class Taught(TypedDict):
    """What was learned from an event's examples."""

    name: str
    weights: dict[str, float]  # by feature
    concepts: dict[str, dict[str, list[str]]]  # by feature: those that are `relevant`, and those to `avoid`
    width: int  # of smoothing, in photos on each side
