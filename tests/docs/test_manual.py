"""The manual's commands run, its links lead somewhere, and it leaves nothing out."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
import requests

from tapseek.cli.main import COMMANDS
from tapseek.collection.settings import Settings, Weights
from tapseek.search.query import Filters, Query
from tapseek.study.design import Feature

ROOT = Path(__file__).parents[2]
PAGES = {path: path.read_text() for path in [ROOT / "README.md", ROOT / "indexes/README.md", *ROOT.glob("docs/*.md")]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)


@pytest.fixture(scope="module")
def home(library, tmp_path_factory):
    """Somebody's home, with a few videos and topics. Caches stay where they are."""
    folder = tmp_path_factory.mktemp("home")
    (folder / "Videos").mkdir()
    for name in ("holiday_reel", "weekend_vlog"):
        for path in library.rglob(f"{name}*"):
            shutil.copy(path, folder / "Videos")
    (folder / "topics.tsv").write_text("a\tpostcards\nb\ta red motorbike\nc\ta pagoda\n")
    (folder / "qrels.txt").write_text("a 0 holiday_reel 1\nb 0 weekend_vlog 1\nc 0 holiday_reel 1\n")
    return folder


def session_of(command, folder):
    """Run a command that serves, and give what it offers to a browser that opens its link."""
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            link = next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1\S+", line)))
            http = requests.Session()
            http.trust_env = False
            http.get(link).raise_for_status()
            return http.get(link.split("/?")[0].removesuffix("/console") + "/api/session").json()
        finally:
            os.killpg(server.pid, signal.SIGINT)


def test_the_readmes_commands_run(home):
    *commands, serve = (shlex.split(line.replace("~", str(home))) for line in blocks("README.md", "sh")[1].splitlines())
    for command in commands:
        subprocess.run([sys.executable, "-m", *command], cwd=home, check=True)
    assert session_of([sys.executable, "-m", *serve, "--port=0"], home)["collection"]["items"] == 2


def test_make_run_serves_a_folder(home):
    command = shlex.split(blocks("README.md", "sh")[0].splitlines()[0].replace("~", str(home)), comments=True)
    # The install is taken as done, since these tests are running on it.
    local = [word for word in command if word != "LAN=1"] + ["-o", "install", f"BIN={Path(sys.executable).parent}"]
    assert session_of([*local, "PORT=0", f"COLLECTION={home}/made"], ROOT)["collection"]["name"] == "made"


def test_the_python_example_runs(home):
    (example,) = blocks("docs/python.md", "python")
    subprocess.run([sys.executable, "-c", example.replace("~", str(home))], cwd=home, check=True)


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("settings", [*set(Settings.model_fields) - {"weights", "concepts"}, *Weights.model_fields]),
        ("api", Query.model_fields),
        ("lifelogs", Filters.model_fields),
        ("studies", get_args(Feature)),
    ],
)
def test_every_field_is_documented(page, names):
    assert [name for name in names if f"`{name}`" not in PAGES[ROOT / "docs" / f"{page}.md"]] == []


def test_every_command_is_documented():
    assert [name for name in COMMANDS if not any(f"tapseek {name}" in text for text in PAGES.values())] == []


def test_every_link_leads_to_a_file_and_heading():
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}

    links = [
        ((page.parent / target).resolve() if target else page, anchor)
        for page, text in PAGES.items()
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text)
    ]
    assert [(path, anchor) for path, anchor in links if not path.exists() or anchor not in anchors(path)] == []
