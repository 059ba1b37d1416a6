from pathlib import PurePath

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tapseek.collection.arrays import ranges
from tapseek.collection.embeddings import STRETCH_SECONDS, stretches
from tapseek.collection.manifest import Span, with_new_span
from tapseek.collection.passages import align
from tapseek.collection.publish import distinct_names
from tapseek.media.records import Cue


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 5))))
def test_ranges_joins_each_range(pairs):
    starts, lengths = np.array(pairs, int).reshape(-1, 2).T
    assert ranges(starts, lengths).tolist() == [n for start, length in pairs for n in range(start, start + length)]


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=200))
def test_segments_stay_few_and_cover_every_id(sizes):
    spans, stop = [], 0
    for size in sizes:
        spans = with_new_span(spans, Span(start=stop, stop=stop + size, count=size))
        stop += size
    assert [span.start for span in spans] == [0, *(span.stop for span in spans[:-1])]
    assert spans[-1].stop == stop
    assert len(spans) <= np.log2(stop) + 1


@given(st.lists(st.floats(0, 5000), min_size=1, unique=True).map(sorted))
def test_stretches_are_short_and_consecutive(times):
    times = np.array(times)
    numbers = stretches(times)
    assert numbers[0] == 0
    assert set(np.diff(numbers)) <= {0, 1}
    assert all(np.ptp(times[numbers == number]) <= STRETCH_SECONDS for number in set(numbers))


def test_words_go_to_the_shot_in_which_they_are_said():
    times, shot_starts = np.array([1.0, 3.0, 9.0]), np.array([0.0, 0.0, 8.0])
    cues = [Cue(0, 1.5, "one"), Cue(7, 8.1, "two"), Cue(7, 10, "three"), Cue(99, 100, "late")]
    assert align(cues, times, shot_starts, " ") == {0: "one", 1: "two three", 2: "three late"}


def test_files_with_one_name_are_told_apart_by_their_paths():
    assert distinct_names([PurePath("/m/a/x.jpg"), PurePath("/m/a/x.mp4")]) == ["x.jpg", "x.mp4"]
    assert distinct_names([PurePath("/m/a/x.jpg"), PurePath("/m/b/x.jpg")]) == ["a/x.jpg", "b/x.jpg"]
