"""Gives a position to a photo or video from the GPX tracks that were recorded beside it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tapseek.errors import UnreadableError
from tapseek.media.capture import make_capture
from tapseek.media.records import Capture
from tapseek.media.text_files import read_text

NEAR_SECONDS = 15 * 60
# A logger stops while it is indoors or at rest, and starts again at the same spot.
REST_SECONDS, REST_DEGREES = 12 * 3600, 0.003


@dataclass(frozen=True)
class Tracks:
    """Rows of time, latitude and longitude, in time order: by UTC, and by the clock of each point's own place."""

    by_utc: NDArray
    by_local_time: NDArray
    problems: tuple[tuple[Path, str], ...]

    def locate(self, capture: Capture) -> Capture:
        """The position at a time of capture, if a track passes close to that time."""
        if not capture.taken_at:
            return Capture()
        moment = _seconds(capture.taken_at) - 60 * (capture.utc_offset or 0)
        points = self.by_utc if capture.zone_unknown or capture.utc_offset is not None else self.by_local_time
        after = int(points[:, 0].searchsorted(moment))
        around = points[max(after - 1, 0) : after + 1]
        if not len(around):
            return Capture()
        seconds, north, east = np.ptp(around, axis=0)
        at_rest = seconds <= REST_SECONDS and max(north, east) <= REST_DEGREES
        if len(around) == 2 and (at_rest or (seconds <= NEAR_SECONDS and east < 180)):
            lat, lon = (np.interp(moment, around[:, 0], around[:, column]) for column in (1, 2))
        else:
            time, lat, lon = around[np.abs(around[:, 0] - moment).argmin()]
            if abs(time - moment) > NEAR_SECONDS:
                return Capture()
        return make_capture(None, round(float(lat), 7), round(float(lon), 7))


@lru_cache(maxsize=2)
def read_tracks(paths: tuple[Path, ...], stamp: str) -> Tracks:
    """`stamp` changes when one of the files does."""
    points, problems = [], []
    for path in paths:
        try:
            points += _points(path)
        except UnreadableError as error:
            problems.append((path, str(error)))
    table = np.array(points, float).reshape(-1, 4)
    by_utc, by_local_time = (table[np.argsort(table[:, clock])][:, [clock, 2, 3]] for clock in (0, 1))
    # Column order, so that a search of the times does not copy them.
    return Tracks(np.asfortranarray(by_utc), np.asfortranarray(by_local_time), tuple(problems))


def _points(path: Path) -> list[tuple[float, float, float, float]]:
    import gpxpy.gpx

    text = read_text(path)
    if "<!ENTITY" in text:
        raise UnreadableError("it declares XML entities, which a GPX file does not need; export it again")
    try:
        document = gpxpy.parse(text)
    except (gpxpy.gpx.GPXException, ValueError) as error:
        raise UnreadableError(f"it is not a readable GPX file ({error}); export it again") from error
    points = []
    for point in document.walk(only_points=True):
        if not (point.time and point.time.year >= 1980):  # before GPS: a logger's placeholder
            continue
        # The format's times are UTC, whether or not they say so.
        instant = point.time.astimezone(UTC) if point.time.tzinfo else point.time.replace(tzinfo=UTC)
        local = make_capture(instant, point.latitude, point.longitude)
        if local.taken_at and local.lat is not None:
            points.append((instant.timestamp(), _seconds(local.taken_at), point.latitude, point.longitude))
    if not points:
        raise UnreadableError("it has no track points with times; export a recorded track, not a route")
    return points


def _seconds(clock: datetime) -> float:
    return clock.replace(tzinfo=UTC).timestamp()
