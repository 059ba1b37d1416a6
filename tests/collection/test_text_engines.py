import random
import subprocess
import sys
from collections import Counter
from math import log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapseek.collection import terms, terrier
from tapseek.collection.postings import MODELS, Postings, read_documents, write_postings

needs_java = pytest.mark.skipif(not terrier.has_java(), reason="needs Java")


def test_tf_idf_follows_terriers_formula(tmp_path):
    write_postings(tmp_path, [["dog", "dog", "beach", "sun"], ["cat"], ["dog"]])
    documents, scores = Postings([tmp_path]).retrieve({"dog": 1}, "TF_IDF")
    idf = log2(3 / 2 + 1)
    assert documents.tolist() == [0, 2]
    assert scores == pytest.approx([1.2 * 2 / (2 + 1.2 * (0.25 + 0.75 * 2)) * idf, 1.2 / (1 + 1.2 * 0.625) * idf])


@needs_java
def test_both_engines_give_the_published_map_on_vaswani(shared, tmp_path):
    from vaswani import PUBLISHED, mean_average_precision

    figures = mean_average_precision(shared / "formats" / "vaswani", tmp_path)
    assert len(figures) == 6
    for (_, model), figure in figures.items():
        assert figure == pytest.approx(PUBLISHED[model], abs=0.001)


@needs_java
def test_both_engines_score_awkward_text_alike_over_several_segments(tmp_path):
    chance = random.Random(1)
    words = ["the", "Dog", "café", "12:30", "AC/DC", "東京", "aaaaaa", "1234567", "x" * 30, "#combine", "up", "ß", ""]
    folders = [tmp_path / name for name in "abc"]
    for folder, size in zip(folders, (1500, 7, 1), strict=True):
        texts = [" ".join(chance.choices(words, k=chance.randint(number == 0, 6))) for number in range(size)]
        write_postings(folder, map(terms.word_terms, [texts[0] + " dog", *texts[1:]]))
        terrier.build_index(folder / "terrier", read_documents(folder))
    builtin, java = Postings(folders), terrier.TerrierIndex([folder / "terrier" for folder in folders])
    for model in MODELS:
        for _ in range(15):
            query = Counter(terms.word_terms("dog absent " + " ".join(chance.choices(words, k=4))))
            (found, scores), (expected, expected_scores) = java.retrieve(query, model), builtin.retrieve(query, model)
            assert found.tolist() == expected.tolist()
            np.testing.assert_allclose(scores, expected_scores, rtol=1e-6, atol=1e-9)


@given(st.text())
def test_any_text_gives_terms_that_terrier_accepts(text):
    for _, analyse in terms.INDEXES.values():
        assert all(term.isascii() and term.isalnum() and len(term) <= terms.TERM_BYTES for term in analyse(text))


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Café", "cafe"),
        ("cafe\u0301", "CAFÉ"),
        ("running", "runs"),
        ("IMG_0042", "42"),
        ("Tromsø", "tromso"),
        ("東京タワー", "東京"),
    ],
)
def test_a_word_is_found_however_it_is_typed(written, typed):
    assert set(terms.word_terms(typed)) <= set(terms.word_terms(written))


def test_a_thread_that_frees_a_java_object_keeps_its_stack():
    """Freeing one attaches the thread to the JVM, which fences off the main thread's stack. LAPACK needs megabytes."""
    program = """
import numpy as np
from tapseek.collection import terrier
held = terrier._thread.submit(lambda: terrier._pyterrier().java.autoclass("java.util.ArrayList")()).result()
del held
np.linalg.solve(np.eye(768), np.ones(768))
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
