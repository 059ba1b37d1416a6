"""Pooling, FAISS and Annoy against exact scoring, with the thresholds lowered to suit a small synthetic collection."""

import numpy as np
import pytest

import synthetic
import tapseek
from tapseek.collection import vectors
from tapseek.collection.settings import Settings, Weights, change_settings
from tapseek.collection.store import Collection
from tapseek.collection.writer import open_writer
from tapseek.media.records import Cue, Description, Facts
from tapseek.models.encoder import prepare
from tapseek.search import ranking
from tapseek.search.encoders import text_encoder
from tapseek.search.searcher import Searcher

FILTER = {"after": "2018-01-01"}


@pytest.fixture(scope="module")
def large(collection_path, tmp_path_factory):
    folder = tmp_path_factory.mktemp("large") / "collection"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "MOST_FOR_EXACT_SCAN", 1000)
        patch.setattr(ranking, "DEPTH", 400)
        for keyframes in (6000, 6500):
            synthetic.main([str(keyframes), str(folder), "--like", str(collection_path)], standalone_mode=False)
        yield folder


def ids(folder, **query):
    return [result["keyframes"][0]["id"] for result in tapseek.open(folder).search(**query)["results"]]


def test_growth_adds_a_segment_and_keeps_the_earlier_one(large):
    manifest = tapseek.open(large).generation.manifest
    assert [(span.start, span.stop) for span in manifest.codes] == [(0, 6000), (6000, 6500)]
    assert len(manifest.text) == 2


@pytest.mark.parametrize(
    "query",
    [
        {"text": "a cat"},
        {"text": "a rocket", "concepts": ["sky"], "filters": FILTER},
        {"text": "coffee, then a motorbike"},
        {"text": "a flower", "like": [17], "seen": [100, 900, 2000]},
        {"similar_to": 3000, "group": "shot"},
    ],
)
def test_a_pool_keeps_the_exact_best_results(large, monkeypatch, query):
    pooled = ids(large, **query, limit=20)
    monkeypatch.setattr(ranking, "DEPTH", 10_000)
    assert len(set(pooled) & set(ids(large, **query, limit=20))) >= 18


def test_a_pool_keeps_a_video_whose_words_and_best_picture_lie_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(ranking, "DEPTH", 40)
    query = text_encoder("fast").embed("gooseberry")
    with open_writer(tmp_path) as writer:
        writer.use_model(prepare("fast"))
        maker = synthetic.Maker(writer, query[None], seed=0, small_thumbnails=True)

        def video(likeness, cues=()):
            times = [60.0 * number for number in range(len(likeness))]
            facts = Facts("video", 1280, 720, times[-1] + 60)
            maker.add(".mp4", facts, Description(cues=cues), times, np.outer(likeness, query))

        # Its words come with a middling picture, and fifty other videos beat its best.
        with writer.transaction():
            video([0.45, 0, 0, 0.8], (Cue(0, 1, "gooseberry"),))
            for _ in range(50):
                video([1] + [0] * 9)
        writer.publish(finished=True)
    settings = Settings(text_engine="builtin", hubness=0, context=0, weights=Weights(speech=0.4, phonetic=0))
    assert Searcher(Collection(tmp_path), settings=settings).search("gooseberry", limit=1)["results"][0]["id"] == 0


def test_paging_through_deeper_pools_gives_every_item_once(large):
    searcher = tapseek.open(large)
    results = []
    while len(results) < (reply := searcher.search("a cat", offset=len(results)))["total"]:
        results += reply["results"]
    members = [name for result in results for name in result["members"]]
    assert len(set(members)) == len(members) == searcher.summary()["items"]
    assert (np.diff([result["score"] for result in results]) <= 0).all()
    assert max(len(result["keyframes"]) for result in results) == 10


def test_annoy_serves_the_top_50_for_similarity(large):
    expected = ids(large, similar_to=3000, group="shot")
    change_settings(large / "settings.toml", vectors="annoy")
    with open_writer(large) as writer:
        writer.publish(finished=True)
        assert writer.manifest.forest.stop == 6500
    found = ids(large, similar_to=3000, group="shot")
    assert len(found) == 50
    assert len(set(found) & set(expected)) >= 48
