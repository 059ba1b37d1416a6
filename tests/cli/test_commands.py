import json
import os
import shutil
import subprocess
import sys
from datetime import datetime

import pytest
from click.testing import CliRunner

import tapseek
from tapseek.cli.main import main
from tapseek.collection.settings import change_settings


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_search_prints_what_python_gives(collection_path):
    printed = json.loads(run("search", "-c", collection_path, "postcards", "--limit", 3, "--json").stdout)
    expected = tapseek.open(collection_path).search("postcards", limit=3)
    assert printed["results"] == json.loads(json.dumps(expected["results"]))
    assert "holiday_reel" in run("search", "-c", collection_path, "postcards").stdout.splitlines()[0]


def test_items_lists_the_public_fields(collection_path):
    items = {item["item"]: item for item in json.loads(run("items", "-c", collection_path, "--json").stdout)}
    assert items["IMG_20240518_0740"]["taken_at"] == "2024-05-18T07:40:00"
    assert items["IMG_20240518_0740"]["duration"] is None
    assert items["weekend_vlog"]["shots"] > 1
    assert {"kind", "width", "height", "duration", "taken_at", "lat", "lon", "shots"} <= set(items["weekend_vlog"])


def test_evaluate_scores_topics_and_writes_a_run(collection_path, tmp_path):
    topics, qrels, written = tmp_path / "topics.tsv", tmp_path / "qrels.txt", tmp_path / "run.txt"
    topics.write_text("a\tHelmholtz\nb\tpostcards\n")
    qrels.write_text("a 0 biology_lesson 1\nb 0 big_buck_bunny 1\n")
    options = ["evaluate", "-c", collection_path, "--topics", topics, "--qrels", qrels, "--json"]
    scores = json.loads(run(*options, "--run", written).stdout)
    assert (scores["topics"], scores["R@1"], scores["R@100"]) == (2, 0.5, 1)
    assert written.read_text().startswith("a Q0 biology_lesson 1 ")
    qrels.write_text("a 0 another_collection 1\n")
    assert "None of the items" in run(*options).stderr


def test_the_only_collection_need_not_be_named(collection_path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "no collection" in run("status").stderr
    shutil.copytree(collection_path, "indexes/one")
    assert "16 photos" in run("status").stdout
    shutil.copytree(collection_path, "indexes/two")
    assert "Choose a collection" in run("status").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["search", "x", "--limit", "0"], "limit"),
        (["search", "x", "--after", "yesterday"], "filters.after"),
        (["search", "--concept", "unicorn"], "no concept"),
        (["index", "no-such-folder"], "no file or folder"),
        (["index", "--stages", "smell"], "no stage"),
        (["remove"], "Name the files"),
    ],
)
def test_mistakes_get_a_message(collection_path, arguments, message):
    result = run(*arguments, "-c", collection_path)
    assert result.exit_code != 0
    assert message in result.stderr


def test_without_java_the_command_says_so_and_ranks_alike(collection_path, tmp_path):
    command = [sys.executable, "-m", "tapseek", "search", "-c", collection_path, "Hellmholts", "--json"]
    done = subprocess.run(command, env={**os.environ, "JAVA_HOME": str(tmp_path)}, capture_output=True, text=True)
    assert done.stderr.splitlines() == [
        "Java was not found, so text is ranked by the built-in engine in place of Terrier."
    ]
    expected = tapseek.open(collection_path).search("Hellmholts")["results"]
    assert [r["item"] for r in json.loads(done.stdout)["results"]] == [r["item"] for r in expected]


def test_tune_stores_weights_that_do_better_on_held_out_topics(collection_path, tmp_path):
    folder = shutil.copytree(collection_path, tmp_path / "copy")
    change_settings(folder / "settings.toml", weights={"metadata": 0.0, "phonetic": 0.0})
    dated = [item for item in tapseek.open(folder).items() if item.kind == "photo"]
    topics, qrels = tmp_path / "topics.tsv", tmp_path / "qrels.txt"
    photos, days = [item.name for item in dated], [datetime.fromisoformat(item.taken_at) for item in dated]
    topics.write_text("".join(f"t{number}\t{name} on a {days[number]:%A}\n" for number, name in enumerate(photos)))
    qrels.write_text("".join(f"t{number} 0 {name} 1\n" for number, name in enumerate(photos)))
    options = ["-c", folder, "--topics", topics, "--qrels", qrels, "--json"]
    before = json.loads(run("evaluate", *options).stdout)["RR"]
    tuned = json.loads(run("tune", *options).stdout)
    assert tuned["before"] == pytest.approx(before, abs=0.01)
    assert tuned["stored"]
    assert json.loads(run("evaluate", *options).stdout)["RR"] >= tuned["after"] > 0.9
    assert len(tapseek.open(folder).summary()["concepts"]) == 33


def test_doctor_passes_a_sound_collection_and_finds_damage(collection_path, tmp_path):
    def faults():
        return [f["subject"] for f in json.loads(run("doctor", "-c", folder, "--json").stdout) if f["level"] == "fault"]

    folder = shutil.copytree(collection_path, tmp_path / "copy")
    assert faults() == []
    (embeddings,) = folder.glob("embeddings/*/keyframes.f16")
    embeddings.write_bytes(bytes(embeddings.stat().st_size))
    (folder / "log.db").write_text("not a database, " * 100)
    assert faults() == ["Databases", "Index"]
    assert run("doctor", "-c", folder).exit_code == 1


@pytest.mark.parametrize("is_sound", [True, False])
def test_a_java_runtime_alone_is_enough_and_a_broken_one_is_done_without(collection_path, tmp_path, is_sound):
    (java := tmp_path / "bin" / "java").parent.mkdir()
    java.symlink_to(shutil.which("java" if is_sound else "false"))
    env = {name: value for name, value in os.environ.items() if name != "JAVA_HOME"} | {"PATH": str(java.parent)}
    command = [sys.executable, "-m", "tapseek", "search", "-c", collection_path, "postcards"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert "holiday_reel" in done.stdout.splitlines()[0]
    assert ("could not start" in done.stderr) != is_sound
