from contextlib import closing

import pytest

from support.dres import PASSWORD, USERNAME, dres_server
from tapseek.study.dres.client import DresClient
from tapseek.study.dres.team import Team
from tapseek.study.log import Log


@pytest.fixture(params=["alone", "with the OpenAPI file"])
def dres(request):
    openapi = None if request.param == "alone" else request.getfixturevalue("shared") / "formats/dres/oas-client.json"
    with dres_server(openapi) as server:
        yield server


@pytest.fixture
def client(dres):
    return DresClient(dres.url, USERNAME, PASSWORD)


@pytest.fixture
def log(tmp_path):
    with closing(Log(tmp_path / "log.db")) as opened:
        yield opened


@pytest.fixture
def team(client, log):
    with closing(Team(client, log, poll_seconds=3600)) as team:
        yield team
