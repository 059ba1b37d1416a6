import csv
import json
import shutil

import pytest
from click.testing import CliRunner

from support.study import CAT, COFFEE, TOPICS, edit_design, make_study
from tapseek.cli.main import main
from tapseek.errors import TapseekError
from tapseek.study.folder import StudyFolder
from tapseek.study.ledger import Ledger
from tapseek.study.planning import make_plan, pinned_searcher
from tapseek.study.records import load_study


def run(*arguments, fails=False):
    result = CliRunner().invoke(main, ["study", *map(str, arguments)], catch_exceptions=False)
    assert bool(result.exit_code) == fails, result.output
    return result.output if fails else result.stdout


@pytest.fixture
def study(tmp_path, searcher):
    return make_study(tmp_path / "study", searcher.collection.path, ["cat", "coffee"]).path


@pytest.mark.parametrize(("given", "used", "each"), [(1, 1, 1), (2, 1, 1), (8, 7, 7), (25, 24, 12), (40, 24, 12)])
def test_a_new_study_runs_as_it_is_with_any_number_of_topics(tmp_path, searcher, given, used, each):
    topics, qrels, study = tmp_path / "topics.tsv", tmp_path / "qrels.txt", tmp_path / "study"
    topics.write_text("".join(f"t{n}\ta cat {n}\n" for n in range(given)) + "lost\ta ghost\n")
    qrels.write_text("".join(f"t{n} 0 {CAT} 1\n" for n in range(given)) + "lost 0 nowhere 1\n")
    arguments = ["new", study, "-c", searcher.collection.path, "--topics", topics, "--qrels", qrels]
    run(*arguments)
    assert len({seat["code"] for seat in json.loads(run("codes", study, "--json"))}) == 18
    data = load_study(study)
    assert len(data.plan.topics) == used and (data.plan.training is None) == (given == 1)
    assert {sum(not task.training for task in person.tasks) for person in data.participants} == {each}
    assert (study / "codes.html").read_text().count("<img") == 18
    assert "already exists" in run(*arguments, fails=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"time_limt": 3}, "time_limt: there is no such field"),
        ({"time_limit": -1}, "time_limit"),
        ({"format": 2, "novelty": 1}, "Upgrade Tapseek"),
        ({"topics": {"count": 9}}, "asks for 9 topics"),
        ({"topics": {"per_participant": 9}}, "per_participant is 9"),
        ({"topics": {"use": ["dog"]}}, "no topic dog"),
        ({"conditions": [{"name": "x", "disable": ["colour"]}]}, "'similarity'"),
        ({"groups": [{"name": "g", "participants": 2, "conditions": ["x"]}]}, "not defined"),
        ({"groups": [{"name": "g", "participants": 2}] * 2}, "given 2 times"),
    ],
)
def test_a_faulty_design_is_refused_with_its_cause(study, change, message):
    edit_design(study, **change)
    output = run("codes", study, fails=True)
    assert "study.toml" in output and message in output


def test_a_design_saved_by_windows_is_the_same_design(study):
    design, path = StudyFolder(study).design(), study / "study.toml"
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert StudyFolder(study).design() == design


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("version", "0.0.1", "install that version"),
        ("uid", "x", "another collection"),
        ("generation", 999, "generation"),
    ],
)
def test_a_study_will_not_run_on_another_system(study, field, value, message):
    pin = study / "pin.json"
    pin.write_text(json.dumps(json.loads(pin.read_text()) | {field: value}))
    assert message in run("simulate", study, fails=True)


def test_a_study_keeps_its_settings_when_the_collection_moves_and_changes(study, searcher, tmp_path):
    moved = shutil.copytree(searcher.collection.path, tmp_path / "moved")
    (moved / "settings.toml").write_text('weighting_model = "PL2"')
    assert pinned_searcher(StudyFolder(study), moved).settings == searcher.settings


def test_the_design_is_fixed_once_someone_has_consented(room_for, searcher):
    room = room_for("cat")
    room.close()
    edit_design(room.folder.path, time_limit=60)
    room.open()
    assert room.participant().start()["limit"] == 60
    with pytest.raises(TapseekError, match="already running"):
        Ledger(room.folder.path)
    room.close()
    edit_design(room.folder.path, analysis={"margin_seconds": 5})
    with pytest.raises(TapseekError, match="its `analysis` in"):
        Ledger(room.folder.path, make_plan(room.folder, searcher.generation))


def test_a_running_study_is_backed_up_and_carries_on_from_the_copy(room_for, tmp_path):
    room = room_for("cat")
    me = room.searching()
    me.check(item=room.id_of(COFFEE))
    run("backup", room.folder.path, tmp_path / "copy.zip")
    assert "already exists" in run("restore", tmp_path / "copy.zip", room.folder.path, fails=True)
    assert "not a backup" in run("restore", room.folder.path / "pin.json", tmp_path / "restored", fails=True)
    run("restore", tmp_path / "copy.zip", tmp_path / "restored")
    assert load_study(tmp_path / "restored") == room.data
    room.close()
    room.folder = StudyFolder(tmp_path / "restored")
    room.open()
    assert room.participant().state["task"]["attempt"] == me.attempt


def test_a_participant_is_withdrawn_from_the_command_line(room_for):
    room = room_for("cat")
    room.searching()
    assert "console" in run("withdraw", room.folder.path, "P01", "--yes", fails=True)
    room.close()
    assert "no such participant" in run("withdraw", room.folder.path, "P99", "--yes", fails=True)
    (report := room.folder.path / "report.html").touch()
    run("withdraw", room.folder.path, "p01", "--yes")
    assert not report.exists()
    assert room.data.attempts == []


def test_difficulty_follows_the_targets_rank(tmp_path, searcher):
    folder = make_study(tmp_path / "study", searcher.collection.path, ["cat", "clip"])
    misleading = TOPICS["cat"].model_copy(update={"id": "odd", "text": "a rocket on its launch pad"})
    folder.write_topics([*folder.topics(), misleading])
    assert [rating["level"] for rating in json.loads(run("difficulty", folder.path, "--json"))] == [
        "easy",
        "unrated",
        "medium",
    ]


def test_a_simulation_does_every_kind_of_task_and_never_touches_real_data(room_for, tmp_path):
    limited = [{"name": "full"}, {"name": "plain", "disable": ["similarity", "feedback"]}]
    room = room_for(*TOPICS, topics={"training": "coffee"}, time_limit=90, conditions=limited, questionnaires=None)
    room.participant()
    study, real = room.folder.path, room.data
    run("simulate", study)
    assert room.data == real
    data = load_study(study, simulated=True)
    assert data.plan.simulated and sum(attempt.counts for attempt in data.attempts) == 3 * 7
    assert all(5 < attempt.seconds <= 90 for attempt in data.attempts)
    assert {"query", "results", "seen", "tap", "check"} <= {event.type for event in data.events}
    assert len(data.responses) == 3 * (3 + 7)

    run("export", study, tmp_path / "out", "--simulated")
    with (tmp_path / "out/tasks.csv").open(encoding="utf-8-sig") as table:
        assert len(list(csv.DictReader(table))) == 21
    exported = b"".join(path.read_bytes() for path in (tmp_path / "out").rglob("*.*"))
    assert room.server.access.token.encode() not in exported

    room.close()
    (study / "simulated.db").replace(study / "log.db")
    assert "holds simulated data" in run("report", study, fails=True)
    assert "holds simulated data" in run("codes", study, fails=True)
