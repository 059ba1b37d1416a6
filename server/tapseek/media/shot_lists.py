"""Master shots in plain text: V3C's tables of seconds and TRECVID's lists of frame numbers."""

import re
from pathlib import Path

from tapseek.errors import UnreadableError
from tapseek.media import container as recordings
from tapseek.media.tables import read_table
from tapseek.media.text_files import read_text


def read_shot_table(path: Path) -> tuple[float, ...]:
    """One start for each row, so that shot numbers still fit. Empty for a table of something else."""
    header, *rows = read_table(path) or [[]]
    names = [name.lower() for name in header]
    if "starttime" not in names or "startframe" not in names:
        return ()
    try:
        return tuple(float(row[names.index("starttime")].replace(",", ".")) for row in rows)
    except (ValueError, IndexError) as error:
        raise UnreadableError(f"every row needs a starttime in seconds ({error})") from error


def read_frame_list(path: Path, video: Path) -> tuple[float, ...]:
    first_frames = re.findall(r"^[ \t]*(\d{1,9})[ \t]+\d+[ \t]*$", read_text(path), re.MULTILINE)
    if not first_frames:
        raise UnreadableError("it has no line with a shot's first and last frame")
    with recordings.open_recording(video) as container:
        stream = recordings.video_stream(container)
        if stream is None:
            return ()
        # Frame numbers become times through the timestamps, since the rate need not be even.
        times = sorted(
            float(packet.pts * packet.time_base) - recordings.origin(container)
            for packet in recordings.packets(container, stream)
            if packet.pts is not None and not packet.is_discard
        )
    return tuple(times[frame] for frame in map(int, first_frames) if frame < len(times))
