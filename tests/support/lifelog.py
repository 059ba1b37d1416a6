"""A small lifelog of the demo's pictures: two cities, a flight, a long spell at one spot and a late night."""

from datetime import datetime, timedelta

import numpy as np
from PIL import ExifTags, Image, ImageFilter

from tapseek.demo.recipes import recipes

DUBLIN, ATHENS, TOKYO = (53.35, -6.26), (37.98, 23.73), (35.68, 139.76)
# A name, the demo's picture, the local time at which it starts, the place, and the number of photos.
EVENTS = [
    ("coffee_home", "coffee", "2019-05-06 09:00", DUBLIN, 24),
    ("cat_home", "cat", "2019-05-06 09:12", DUBLIN, 14),
    ("bike_home", "motorcycle", "2019-05-06 15:00", DUBLIN, 4),
    ("launch", "rocket", "2019-05-08 11:00", DUBLIN, 4),
    ("cat_before", "cat", "2019-05-09 19:00", ATHENS, 4),
    ("coffee_abroad", "coffee", "2019-05-11 10:00", ATHENS, 4),
    ("cat_abroad", "cat", "2019-05-11 16:00", ATHENS, 4),
    ("late", "motorcycle", "2019-05-20 23:30", TOKYO, 3),
]


def picture(subject):
    return recipes().sources[subject].picture()


def save_photo(path, image, taken_at=None, position=None, orientation=None):
    exif = Image.Exif()
    if orientation:
        exif[ExifTags.Base.Orientation] = orientation
    if taken_at:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = f"{taken_at:%Y:%m:%d %H:%M:%S}"
    if position:
        lat, lon = position
        sides = {1: "NS"[lat < 0], 2: (abs(lat), 0.0, 0.0), 3: "EW"[lon < 0], 4: (abs(lon), 0.0, 0.0)}
        exif.get_ifd(ExifTags.IFD.GPSInfo).update(sides)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, exif=exif, quality=90)


def write_lifelog(folder):
    """Files are named by number, so that no name gives a query away. Returns the items' names for each event."""
    random, names = np.random.default_rng(0), {}

    def add(event, image, *facts):
        name = f"{sum(map(len, names.values())):04}"
        names.setdefault(event, []).append(name)
        save_photo(folder / f"{name}.jpg", image, *facts)

    for event, subject, start, position, count in EVENTS:
        source = picture(subject)
        for number in range(count):
            left, top = random.random(2) * 0.1 * np.array(source.size)
            view = source.resize((320, 240), box=(left, top, left + 0.9 * source.width, top + 0.9 * source.height))
            add(event, view, datetime.fromisoformat(start) + timedelta(seconds=30 * number), position, 1)
    day = datetime(2019, 5, 6)
    add("blurred", picture("coffee").filter(ImageFilter.GaussianBlur(8)), day.replace(hour=9, second=40), DUBLIN, 1)
    add("covered", Image.new("RGB", (320, 240), (9, 4, 4)), day.replace(hour=9, minute=1, second=10), DUBLIN, 1)
    add("sideways", picture("astronaut").resize((400, 300)).rotate(90, expand=True), day.replace(hour=20), DUBLIN)
    add("undated", picture("cat"))
    return names
