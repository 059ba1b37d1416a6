"""The main path in WebKitGTK, the nearest that Linux has to an iPad's browser. It takes clicks, not touches."""

import os
import shutil
import signal
import subprocess

import pytest
from selenium import webdriver
from selenium.webdriver.common.utils import free_port, is_connectable
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.support.wait import WebDriverWait


@pytest.fixture
def webkit():
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("needs webkit2gtk-driver and xvfb")
    port = free_port()
    command = ["xvfb-run", "-a", "-s", "-screen 0 1280x1280x24", "WebKitWebDriver", f"--port={port}"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **quiet) as driver:
        try:
            WebDriverWait(None, 30, 0.1).until(lambda _: is_connectable(port, "127.0.0.1"))
            connection = RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}"))
            with webdriver.Remote(connection, options=webdriver.WebKitGTKOptions()) as browser:
                browser.implicitly_wait(60)
                yield browser
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


def test_search_play_double_tap_and_back(webkit, demo_server):
    def find(selector):
        return webkit.find_element("css selector", selector)

    def wait(script):
        return WebDriverWait(webkit, 60, 0.1).until(lambda _: webkit.execute_script(f"return {script}"))

    webkit.get(demo_server.link)
    find("input[type=search]").send_keys("Robert Hooke\n")
    wait("document.querySelector('.row h2')?.textContent === 'The body up close'")
    wait("document.querySelector('.row .lead img').naturalWidth")

    find(".row .lead").click()
    wait("document.querySelector('video')?.played.length && !document.querySelector('video').muted")
    assert 8 <= webkit.execute_script("return document.querySelector('video').played.start(0)") < 12
    find(".viewer [aria-label=Back]").click()
    wait("!document.querySelector('.viewer')")

    webdriver.ActionChains(webkit, duration=0).double_click(find(".row .lead")).perform()
    wait("document.querySelector('.card') && document.querySelector('.chip.active').textContent === 'Similar to this'")
    webkit.back()
    wait("document.querySelector('.row h2')?.textContent === 'The body up close'")
    assert find("input[type=search]").get_property("value") == "Robert Hooke"
