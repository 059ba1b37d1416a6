import csv
import io
import json
from xml.etree import ElementTree

import ir_measures
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.study_data import attempt, check, respond, search, study
from tapseek.errors import TapseekError
from tapseek.study.analysis.report import build_report
from tapseek.study.export.folder import export_study
from tapseek.study.export.tables import as_csv

FORMULA = '=HYPERLINK("x","<script>alert(1)</script>")'


@pytest.fixture
def data():
    data = study({"Experts": 2, "novices": 1})
    search(data, attempt(data, "P1", "practice", 5), 1, text="practice")
    search(data, attempt(data, "P1", "t0", 80), 2, 3, text=FORMULA)
    check(data, attempt(data, "P1", "t1"), 9, "WRONG", text=FORMULA)
    attempt(data, "P2", "t0", 42.25)
    dogs = attempt(data, "P3", "dogs", outcome="finished")
    check(data, dogs, 11, "WRONG", item="a cat, 猫", judged=True)
    check(data, dogs, 12, "CORRECT", item="=dog", judged=True)
    respond(data, "P1", "final", satisfaction=6, remarks=FORMULA)
    respond(data, "P2", "final", satisfaction=7)
    return data


@pytest.fixture
def out(data, tmp_path):
    export_study(data, tmp_path / "out")
    return tmp_path / "out"


def rows(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8"))))


def test_tasks_csv_has_the_tasks_that_count(out):
    assert [list(row.values())[:5] for row in rows(out / "tasks.csv")] == [
        ["P1", "Experts", "t0", "1", "80"],
        ["P1", "Experts", "t1", "0", "300"],
        ["P2", "Experts", "t0", "1", "42.25"],
        ["P3", "novices", "dogs", "1", "12"],
    ]
    assert list(rows(out / "tasks.csv")[0])[:5] == ["participant", "group", "topic", "found", "seconds"]


def test_events_join_their_tasks_and_keep_their_text(out):
    practice, _, query, _ = map(json.loads, (out / "events.jsonl").read_text(encoding="utf-8").splitlines())
    assert (practice["counts"], query["counts"], query["data"]["query"]["text"]) == (False, True, FORMULA)
    assert str(query["task"]) == rows(out / "tasks.csv")[0]["task"]
    assert json.loads(rows(out / "events.csv")[2]["data"]) == query["data"]


def test_a_formula_stays_text(out):
    assert f"'{FORMULA}" in [row["text"] for row in rows(out / "checks.csv")]
    assert f"'{FORMULA}" in [row["answer"] for row in rows(out / "questionnaires.csv")]


@given(st.text("=+-@\t\r\n ,\"'a"))
def test_no_cell_can_start_a_formula_or_spill_into_the_next(text):
    [[cell, number]] = csv.reader(io.StringIO(as_csv([[text, -1.5]]), newline=""))
    assert cell in (text, f"'{text}")
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert number == "-1.5"


def test_nothing_that_grants_access_or_identifies_a_machine_is_exported(data, out):
    everything = b"".join(path.read_bytes() for path in out.rglob("*.*"))
    for secret in ["browser-id", "/home/someone", *(task.id for task in data.attempts)]:
        assert secret.encode() not in everything


def test_the_trec_run_scores_as_the_reports_best_run(data, out):
    qrels = [qrel for qrel in ir_measures.read_trec_qrels(str(out / "runs/qrels.txt")) if qrel.query_id in ("t0", "t1")]
    scores = ir_measures.calc_aggregate(
        [ir_measures.RR], qrels, ir_measures.read_trec_run(str(out / "runs/experts.trec"))
    )
    assert scores[ir_measures.RR] == build_report(data)["groups"]["Experts"]["best_run"]["mean_inverted_rank"] == 0.5
    assert [line.split()[2] for line in (out / "runs/novices.trec").read_text("utf-8").splitlines()] == [
        "a%20cat,%20猫",
        "=dog",
    ]


def test_the_trecvid_run_has_each_topics_best_time(out):
    assert b"ISO-8859-1" in (out / "runs/experts.trecvid.xml").read_bytes()[:60]
    [run] = ElementTree.parse(out / "runs/experts.trecvid.xml").getroot()
    assert (run.tag, run.get("pType"), run.get("usersat")) == ("videoSearchRunResult", "I", "6.5")
    assert [(topic.attrib, [item.attrib for item in topic]) for topic in run] == [
        ({"tNum": "t0", "elapsedTime": "42.2", "searcherId": "P2"}, [{"seqNum": "1", "shotId": "v0"}]),
        ({"tNum": "t1", "elapsedTime": "300.0", "searcherId": "P1"}, []),
    ]
    assert ElementTree.parse(out / "runs/novices.trecvid.xml").find(".//item").get("shotId") == "a cat, 猫"


def test_the_ntcir_run_has_a_line_for_each_image(out):
    assert (out / "runs/experts.ntcir.csv").read_text().splitlines()[1:] == ["Tapseek, experts, t0, v0, 42, 1.0000"]
    lines = (out / "runs/novices.ntcir.csv").read_text("utf-8").splitlines()
    assert [line.split(", ")[3] for line in lines] == ["IMAGE-ID", "a%20cat%2C%20猫", "'=dog"]


def test_exporting_again_leaves_no_stale_run_and_keeps_the_users_files(data, out):
    (out / "runs/notes.txt").write_text("mine")
    data.attempts[:] = [task for task in data.attempts if task.participant != "P3"]
    export_study(data, out)
    assert not list(out.glob("runs/novices*"))
    assert (out / "runs/notes.txt").read_text() == "mine"


def test_it_will_not_write_among_other_files_or_mix_simulated_with_real(out, tmp_path):
    with pytest.raises(TapseekError, match="holds real data"):
        export_study(study({"all": 1}, simulated=True), out)
    with pytest.raises(TapseekError, match="already holds other files"):
        export_study(study({"all": 1}), tmp_path)


def test_group_names_cannot_collide_or_leave_the_folder(tmp_path):
    data = study({"../a": 1, "A": 1, "専門": 1}, simulated=True)
    for who in ("P1", "P2", "P3"):
        attempt(data, who, "t0", 5)
    runs = [path for path in export_study(data, tmp_path) if path.suffix == ".trec"]
    assert runs == [tmp_path / f"runs/sim-{name}.trec" for name in ("a", "group_2", "group_3")]
    assert {row["simulated"] for row in rows(tmp_path / "tasks.csv")} == {"1"}
