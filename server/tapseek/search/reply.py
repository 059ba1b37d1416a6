"""What a search gives back. The command line, Python and HTTP all return these shapes."""

from typing import NotRequired

from typing_extensions import TypedDict

from tapseek.media.records import Kind


class KeyframeView(TypedDict):
    id: int
    time: float | None  # seconds into the recording; null for a photo
    thumbnail: str | None  # an address; null for sound alone


class Reason(TypedDict):
    """One source's part in a result's score."""

    source: str  # metadata, speech, phonetic, screen, concept, visual, similar or feedback
    share: float
    text: NotRequired[str]  # the matching words in their context, or a concept's name
    highlights: NotRequired[list[tuple[int, int]]]  # [start, end) in code points of `text`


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
    why: list[Reason]


class Reply(TypedDict):
    results: list[Result]
    total: int
    offset: int
    steps: list[str]  # the text as it was read, one entry for each step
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
    concepts: list[str]
    examples: list[str]  # queries to try


class Suggestion(TypedDict):
    text: str  # the whole query with its last word completed, or a concept's name
    concept: bool
