import pytest

from support.dres import PASSWORD, USERNAME, dres_server
from tapseek.study.dres.client import DresClient
from tapseek.study.dres.team import Team


@pytest.fixture(params=["alone", "with the OpenAPI file"])
def dres(request):
    openapi = None if request.param == "alone" else request.getfixturevalue("shared") / "formats/dres/oas-client.json"
    with dres_server(openapi) as server:
        yield server


@pytest.fixture
def client(dres):
    return DresClient(dres.url, USERNAME, PASSWORD)


@pytest.fixture
def team(client):
    team = Team(client, poll_seconds=3600)
    yield team
    team.close()
