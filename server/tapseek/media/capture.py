"""Puts times on the clock of the place of capture. The zone of this machine is never used."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from tapseek.media.records import Capture

YEARS = range(1826, 2200)
MAX_OFFSET = timedelta(hours=14, minutes=15)

_NAME_TIME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?:[-_T ]| at )?"
    r"(\d\d|(?<=at )\d)[-_.:h]?(\d\d)[-_.:m]?(\d\d)(?:\d{3})?(?!\d)"
    r"(?:\s?([AP]M)\b)?"
)
_WHATSAPP_DAY = re.compile(r"(?:IMG|VID|AUD|PTT)-(\d{4})(\d\d)(\d\d)-WA")
_NAMED_IN_UTC = re.compile(r"PXL_|\d{8}_\d{6}_000$")  # Pixel phones, and the Lifelog Search Challenge


def make_capture(moment: datetime | None = None, lat: float | None = None, lon: float | None = None) -> Capture:
    """From a local time (naive or with its offset) or an instant in UTC, and a position.

    Only a `moment` whose tzinfo is `datetime.UTC` itself counts as an instant whose zone is still to be found.
    """
    if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180) or (lat == 0 and lon == 0):
        lat = lon = None
    if moment is None or moment.year not in YEARS:
        return Capture(lat=lat, lon=lon)
    zone_unknown = moment.tzinfo is UTC
    if lat is not None and lon is not None and (zone_unknown or moment.tzinfo is None):
        zone = _zone_at(lat, lon)
        moment = moment.astimezone(zone) if zone_unknown else moment.replace(tzinfo=zone)
        zone_unknown = False
    offset = moment.utcoffset()
    minutes = None if offset is None else round(offset.total_seconds() / 60)
    return Capture(moment.replace(tzinfo=None, microsecond=0), minutes, lat, lon, zone_unknown)


def parse_moment(text: str) -> datetime | None:
    """An ISO 8601 or Exif time. A final Z gives an instant in UTC, and +00:00 a local time in London or Lisbon."""
    text = re.sub(r"^(\d{4})[:/](\d\d)[:/]", r"\1-\2-", text.strip("\0 "))
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment.replace(tzinfo=ZoneInfo("UTC")) if moment.tzinfo is UTC and not text.endswith("Z") else moment


def completed(first: Capture, second: Capture) -> Capture:
    """`first`, with what it lacks taken from `second`."""
    place = first if first.lat is not None else second
    clock = first if first.taken_at else second
    if clock.zone_unknown and second.taken_at and not second.zone_unknown:
        clock = _on_local_clock(clock, second.taken_at)
    if clock.taken_at and (clock.zone_unknown or clock.utc_offset is None):
        return make_capture(clock.taken_at.replace(tzinfo=UTC if clock.zone_unknown else None), place.lat, place.lon)
    return replace(clock, lat=place.lat, lon=place.lon)


def capture_in_name(stem: str) -> Capture:
    """The time in a name such as IMG_20230509_124146 or "Screenshot 2023-05-09 at 12.41.46"."""
    try:
        if match := _NAME_TIME.search(stem):
            year, month, day, hour, minute, second = map(int, match.groups()[:6])
            if match[7]:
                hour = hour % 12 + (12 if match[7] == "PM" else 0)
            zone = UTC if _NAMED_IN_UTC.match(stem) else None
            return make_capture(datetime(year, month, day, hour, minute, second, tzinfo=zone))
        if match := _WHATSAPP_DAY.match(stem):
            return make_capture(datetime(int(match[1]), int(match[2]), int(match[3]), 12))
    except ValueError:  # digits that only look like a date
        pass
    return Capture()


def _on_local_clock(instant: Capture, local: datetime) -> Capture:
    """A local time within a zone's reach of the instant tells the offset."""
    assert instant.taken_at
    ahead = local - instant.taken_at
    if abs(ahead) > MAX_OFFSET:
        return instant
    return Capture(local, 15 * round(ahead / timedelta(minutes=15)))


def _zone_at(lat: float, lon: float) -> tzinfo:
    import tzfpy  # loads the world's zone borders, which most files do not need

    return ZoneInfo(tzfpy.get_tz(lon, lat) or f"Etc/GMT{-round(lon / 15):+d}")
