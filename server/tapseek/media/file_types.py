"""The file name endings that are looked at, in lower case."""


def _suffixes(names: str) -> frozenset[str]:
    return frozenset(f".{name}" for name in names.split())


PHOTOS = _suffixes("avif bmp gif heic heif hif jfif jpe jpeg jpg png tif tiff webp")
VIDEOS = _suffixes(
    "3g2 3gp asf avi divx dv f4v flv m2t m2ts m2v m4v mkv mov mp4 mpe mpeg mpg mts mxf ogv ps qt rm rmvb ts vob "
    "webm wmv"
)
SOUNDS = _suffixes("aac ac3 aif aiff amr caf flac m4a m4b mka mp2 mp3 oga ogg opus wav weba wma")
MEDIA = PHOTOS | VIDEOS | SOUNDS
CAMERA_RAW = _suffixes("arw cr2 cr3 dng nef orf pef raf rw2 srw")

SUBTITLES = _suffixes("ass srt ssa vtt")
FRAME_LISTS = _suffixes("msb sb")
SIDECARS = SUBTITLES | FRAME_LISTS | _suffixes("json tsv xml")
TRACKS = _suffixes("gpx")
SPREADSHEETS = _suffixes("ods xls xlsx")
TABLES = SPREADSHEETS | _suffixes("csv tsv")


def split_name(name: str) -> tuple[str, str]:
    """A file name's stem and its lower-case suffix. Much quicker than going through a Path."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, dot + suffix.lower()) if dot else (name, "")
