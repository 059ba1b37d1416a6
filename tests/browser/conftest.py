import shutil

import pytest

from support.browser import chromium, tablet
from support.searching import Screen
from support.server import serve

# Under any name but localhost, a page over HTTP lacks the secure-context features, as it does on a LAN.
LAN_NAME = "tapseek.test"


@pytest.fixture(scope="module")
def browser():
    with chromium(f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1") as running:
        yield running


@pytest.fixture(scope="session")
def demo_path(collection_path, tmp_path_factory):
    return shutil.copytree(collection_path, tmp_path_factory.mktemp("browser") / "demo")


@pytest.fixture(scope="session")
def demo_server(demo_path):
    with serve(demo_path, "--allow-host", LAN_NAME) as served:
        yield served


@pytest.fixture
def screen(browser, demo_server, demo_path):
    """The first screen of the demo collection, on a tablet far from the photos' time zone."""
    with tablet(browser, timezone_id="Pacific/Honolulu") as page:
        opened = Screen(page, demo_path).open(demo_server.link.replace("127.0.0.1", LAN_NAME))
        assert not page.evaluate("isSecureContext")
        yield opened
