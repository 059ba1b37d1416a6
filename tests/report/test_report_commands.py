import csv
import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from support.study_data import attempt, study
from tapseek.cli.main import main
from tapseek.study.log import Log, put_record
from tapseek.study.records import log_path, save


@pytest.fixture
def folder(tmp_path):
    """A study with one real find, and one simulated miss."""
    (tmp_path / "study.toml").touch()
    for simulated, found_at in [(False, 30), (True, None)]:
        data = study({"experts": 1, "novices": 1}, simulated=simulated)
        attempt(data, "P1", "t0", found_at)
        with closing(Log(log_path(tmp_path, simulated))) as log:
            records = map(save, [*data.participants, *data.attempts, *data.checks])
            log.write(put_record("plan", "plan", data.plan.model_dump()), *records)
    return tmp_path


def run(*arguments):
    result = CliRunner().invoke(main, ["study", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_real_and_simulated_reports_are_kept_apart(folder):
    assert "experts: 1 task, 100% found, mean 30.0 s" in run("report", folder)
    simulated = json.loads(run("report", folder, "--simulated", "--json"))
    assert (simulated["groups"]["experts"]["found"], simulated["groups"]["experts"]["mean_seconds"]) == (0, 300)
    assert json.loads((folder / "report.json").read_bytes())["groups"]["experts"]["found"] == 1
    assert b"Simulated" in (folder / "report-simulated.html").read_bytes()
    assert b"Simulated" not in (folder / "report.html").read_bytes()


def test_export_writes_the_tasks(folder):
    run("export", folder, folder / "new/out")
    [task] = csv.DictReader((folder / "new/out/tasks.csv").read_text().splitlines())
    assert (task["participant"], task["found"], float(task["seconds"]), task["simulated"]) == ("P1", "1", 30, "0")
