"""Makes a labelled, synthetic lifelog: python experiments/lifelog/synthetic_lifelog.py OUT

The pictures are crops of COCO photos, sorted into activities by their human labels. Times, places and the activity
labels are generated. Three weeks run through Dublin, Athens and Tokyo. Every third day is for fitting, and those days
share no source photo with the others. OUT/media has the photos, an LSC metadata table for Dublin and a GPX track for
the trips; beside it are topics.tsv, qrels.txt and labels.csv.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import click
import numpy as np
from gpxpy import gpx
from PIL import Image, ImageFilter
from trials import FIT_EVERY, SHARED

FIRST_DAY = datetime(2019, 5, 6)
ITINERARY = ["Dublin"] * 5 + ["Athens"] * 5 + ["Dublin"] * 4 + ["Tokyo"] * 4 + ["Dublin"] * 3
CITIES = {
    "Dublin": (53.35, -6.26, "Europe/Dublin"),
    "Athens": (37.98, 23.73, "Europe/Athens"),
    "Tokyo": (35.68, 139.76, "Asia/Tokyo"),
}
TABLE_DAYS = (2, 6, 8, 11, 15)  # a man sits at a table; only day 8 is in Greece and three days after a flight
SECONDS_APART = 45
GLANCES, BLURRED, COVERED, SIDEWAYS = 0.15, 0.03, 0.02, 0.02  # shares of photos


@dataclass(frozen=True)
class Activity:
    """`pattern` is sought in a photo's objects and captions. `hours` are those at which it may begin a block."""

    pattern: str
    hours: tuple[int, ...]
    place: str
    label: str
    topic: str
    narrative: str


ACTIVITIES = {
    "flying": Activity(
        r"aeroplane|airport",
        (),
        "Airport",
        "travelling",
        "taking a flight",
        "I am at an airport or can see an aeroplane.",
    ),
    "table": Activity(
        r"\b(man|guy) (that is +)?(sitting |seated |sits )?(down )?at a (dining )?table|man cutting up his meal",
        (),
        "Taverna",
        "socialising",
        "a man sitting at a table",
        "He is across from me, and there may be food.",
    ),
    "computer": Activity(
        r"laptop|keyboard", (9, 13), "Work", "using a computer", "working", "I am at a desk with a laptop or a screen."
    ),
    "cooking": Activity(
        r"oven|refrigerator|kitchen",
        (18,),
        "Home",
        "preparing meals",
        "preparing meals",
        "I am in a kitchen, near the stove or the fridge.",
    ),
    "eating": Activity(
        r"pizza|sandwich|hot dog|donut|cake",
        (13, 18),
        "Canteen",
        "eating or drinking",
        "eating lunch or dinner",
        "Food such as pizza or a sandwich is in view.",
    ),
    "commuting": Activity(
        r"\bbus\b|\btrain\b", (9, 18), "Station", "commuting to work", "commuting", "A bus or a train can be seen."
    ),
    "surfing": Activity(
        r"surfboard",
        (9, 13),
        "Beach",
        "physical activity",
        "a day at the seaside",
        "There are waves and people with surfboards.",
    ),
    "skiing": Activity(
        r"\bskis\b|snowboard",
        (9, 13),
        "Slope",
        "physical activity",
        "winter sports",
        "People are skiing or snowboarding on snow.",
    ),
    "tennis": Activity(
        r"tennis racket", (13, 18), "Club", "physical activity", "playing tennis", "Someone holds a racket on a court."
    ),
    "skating": Activity(
        r"skateboard", (13, 18), "Park", "physical activity", "at the skate park", "Someone rides a skateboard."
    ),
    "resting": Activity(
        r"\bbed\b|sofa", (18,), "Home", "relaxing", "resting", "Someone is lying or sitting on a bed or a sofa."
    ),
    "phoning": Activity(
        r"cell phone",
        (9, 13, 18),
        "Street",
        "using a phone or tablet",
        "making a phone call",
        "A mobile phone is in someone's hand.",
    ),
}
# Topics that also say when or where: an activity, the words, and which of its events they mean.
NARROW = [
    ("computer", "working in the morning", lambda event: event.start.hour < 12),
    ("eating", "eating in Greece", lambda event: event.city == "Athens"),
    ("commuting", "commuting in Dublin", lambda event: event.city == "Dublin"),
    ("phoning", "making a phone call at the weekend", lambda event: event.start.weekday() > 4),
    ("table", "a man sitting at a table in Japan", lambda event: event.city == "Tokyo"),
    ("cooking", "preparing meals in Ireland", lambda event: event.city == "Dublin"),
]


@dataclass(frozen=True)
class Event:
    activity: str
    city: str
    start: datetime
    photos: int
    fitting: bool

    @property
    def times(self) -> list[datetime]:
        return [self.start + timedelta(seconds=SECONDS_APART * number) for number in range(self.photos)]

    @property
    def names(self) -> list[str]:
        return [f"{time.astimezone(UTC):%Y%m%d_%H%M%S}_000" for time in self.times]

    @property
    def position(self) -> tuple[float, float]:
        number = sorted({one.place for one in ACTIVITIES.values()}).index(ACTIVITIES[self.activity].place)
        lat, lon, _ = CITIES[self.city]
        return round(lat + 0.02 * np.sin(number), 5), round(lon + 0.02 * np.cos(number) - 0.02, 5)


def sort_photos(coco: Path) -> dict[str, list[Path]]:
    """Each photo goes to the first activity that it fits. The rest are glances at other things."""
    pools: dict[str, list[Path]] = {name: [] for name in (*ACTIVITIES, "glance")}
    for row in map(json.loads, (coco / "labels.jsonl").read_text().splitlines()):
        words = "; ".join([*(found["label"] for found in row["objects"]), *row["captions"]]).lower()
        name = next((name for name, one in ACTIVITIES.items() if re.search(one.pattern, words)), "glance")
        pools[name].append(coco / "media" / f"{row['id']}.jpg")
    return pools


def plan(random: np.random.Generator) -> Iterator[Event]:
    """Each day has blocks of events that follow one another without a pause, so gaps alone do not give them away."""
    for day, city in enumerate(ITINERARY):
        for hour in (9, 13, 18):
            names = random.choice([name for name, one in ACTIVITIES.items() if hour in one.hours], 2, False).tolist()
            if hour == 9 and day and ITINERARY[day - 1] != city:
                names[0] = "flying"
            if hour == 13 and day in TABLE_DAYS:
                names[1] = "table"
            start = FIRST_DAY.replace(tzinfo=ZoneInfo(CITIES[city][2])) + timedelta(day, hours=hour - random.random())
            for name in names:
                event = Event(name, city, start.replace(microsecond=0), random.integers(10, 29), day % FIT_EVERY == 0)
                start = event.times[-1] + timedelta(seconds=SECONDS_APART)
                yield event


def pictures(event: Event, pools: dict[str, list[Path]], random: np.random.Generator) -> Iterator[Image.Image]:
    def pool(name: str) -> list[Path]:
        return [path for number, path in enumerate(pools[name]) if (number % FIT_EVERY == 0) == event.fitting]

    sources = random.choice(pool(event.activity), 2)
    for _ in range(event.photos):
        source = random.choice(pool("glance") if random.random() < GLANCES else sources)
        with Image.open(source) as photo:
            share = random.uniform(0.35, 0.95)  # a close crop often misses the point, as a wearable camera does
            width = share * min(photo.width, photo.height * 4 / 3)
            left, top = random.random(2) * (photo.width - width, photo.height - width * 3 / 4)
            picture = photo.convert("RGB").resize((384, 288), box=(left, top, left + width, top + width * 0.749))
        chance = random.random()
        if chance < BLURRED:
            picture = picture.filter(ImageFilter.GaussianBlur(6))
        elif chance < BLURRED + COVERED:
            picture = picture.point(lambda level: level // 16)
        elif chance < BLURRED + COVERED + SIDEWAYS:
            picture = picture.rotate(random.choice([90, 270]), expand=True)
        yield picture


def write_table(path: Path, rows: Iterable[Iterable[object]], separator: str = ",") -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)


def write_places(media: Path, events: list[Event]) -> None:
    minutes, trips = {}, gpx.GPXTrackSegment()
    for event in events:
        for time in event.times:
            if event.city == "Dublin":
                place = ACTIVITIES[event.activity].place
                minutes[f"{time.astimezone(UTC):%Y%m%d_%H%M}"] = (time.tzinfo, *event.position, place)
            else:
                trips.points.append(gpx.GPXTrackPoint(*event.position, time=time.astimezone(UTC)))
    header = ("minute_id", "timezone", "lat", "lon", "semantic_name")
    write_table(media / "metadata.csv", [header, *((minute, *cells) for minute, cells in minutes.items())])
    document = gpx.GPX()
    document.tracks.append(gpx.GPXTrack())
    document.tracks[0].segments.append(trips)
    (media / "trips.gpx").write_text(document.to_xml(), encoding="utf-8")


def write_judgements(out: Path, events: list[Event], random: np.random.Generator) -> None:
    topics, qrels = [("topic", "text", "narrative")], []
    broad = [(name, one.topic, lambda event: True) for name, one in ACTIVITIES.items()]
    for number, (name, text, meant) in enumerate([*broad, *NARROW]):
        topic = name if number < len(broad) else f"{name}-narrow"
        topics.append((topic, text, ACTIVITIES[name].narrative))
        qrels += [(topic, 0, item, 1) for e in events if e.activity == name and meant(e) for item in e.names]
    write_table(out / "topics.tsv", topics, "\t")
    write_table(out / "qrels.txt", qrels, " ")
    # The simulated annotator skips one event in seven, and is up to two minutes out at each end.
    labels = [("start", "end", "activity")]
    for event in events:
        start, end = (time + timedelta(minutes=random.uniform(-2, 2)) for time in (event.start, event.times[-1]))
        if random.random() > 1 / 7:
            labels.append((f"{start:%Y-%m-%d %H:%M:%S}", f"{end:%Y-%m-%d %H:%M:%S}", ACTIVITIES[event.activity].label))
    write_table(out / "labels.csv", labels)


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
def main(out: Path) -> None:
    random, pools = np.random.default_rng(0), sort_photos(SHARED / "data" / "coco-287")
    events = list(plan(random))
    for event in events:
        folder = out / "media" / f"{event.start:%Y-%m-%d}"
        folder.mkdir(parents=True, exist_ok=True)
        for name, picture in zip(event.names, pictures(event, pools, random), strict=True):
            picture.save(folder / f"{name}.jpg", quality=85)
    write_places(out / "media", events)
    write_judgements(out, events, random)
    click.echo(f"{sum(event.photos for event in events):,} synthetic photos in {len(events)} events")
    click.echo(f"Source photos: {', '.join(f'{name} {len(pool)}' for name, pool in pools.items())}")


if __name__ == "__main__":
    main()
